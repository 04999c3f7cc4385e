"""Builds request bodies and logs, for the tests of `replay`."""

import json

CLAUDE = "claude-sonnet-4-6"
MARKER = {"type": "ephemeral"}


def prose(topic, sentences=150):
    """Return about twelve tokens a sentence, no two of them the same."""
    return " ".join(
        f"The {topic} rule {n} covers parcels over {n % 7} kilos." for n in range(sentences)
    )


POLICY = prose("returns")


def marked(text, **marker):
    return [{"type": "text", "text": text, "cache_control": MARKER | marker}]


def ask(system, question="Where is it?", **more):
    messages = [{"role": "user", "content": question}]
    return {"model": CLAUDE, "system": system, "messages": messages} | more


def history(name, turns):
    """Return a conversation that ends in its user's turn number `turns`."""
    said = []
    for turn in range(turns):
        said.append({"role": "user", "content": prose(f"{name} question {turn}", 12)})
        said.append({"role": "assistant", "content": prose(f"{name} answer {turn}", 12)})
    return said[:-1]


def chat(system, messages, **more):
    return ask(system, messages=messages, cache_control=MARKER) | more


def lines(records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def replay(tree, records, *options):
    tree.write({"log.jsonl": lines(records)})
    outcome = tree.run("replay", "log.jsonl", "--format", "json", *options)
    assert outcome.status == 0, outcome.err
    return outcome.json


def hits(result):
    return [bool(request["cache_read"]) for request in result["requests"]]


def causes(result):
    return [(found["kind"], found["part"], found["count"]) for found in result["breaks"]]
