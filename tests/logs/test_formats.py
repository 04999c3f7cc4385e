import base64
import gzip
import io
import json
import sys
from pathlib import Path

import pytest
import yaml
from log_samples import CLAUDE, POLICY, ask, causes, hits, lines, marked, replay

from ctxlint.logs import counting, json_logs

URL = "https://api.example.invalid/v1/messages"
BODIES = [ask(marked(f"{POLICY} 지금은 10:0{n}.")) for n in range(3)]
USAGE = {"input_tokens": 7, "cache_creation_input_tokens": 2000, "cache_read_input_tokens": 0}
REPLY = json.dumps({"content": [], "usage": USAGE})
STREAM = (
    f'event: message_start\ndata: {{"message": {REPLY}}}\n\n'
    'event: message_delta\ndata: {"usage": {"output_tokens": 9}}\n\n'
)


def each(build):
    return [build(body) for body in BODIES]


def vcr(body, reply=REPLY):
    request = {"uri": URL, "method": "POST", "body": json.dumps(body)}
    return {"request": request, "response": {"status": {"code": 200}, "body": {"string": reply}}}


def har(body):
    content = {"encoding": "base64", "text": base64.b64encode(REPLY.encode()).decode()}
    request = {"url": URL, "postData": {"mimeType": "application/json", "text": json.dumps(body)}}
    return {"request": request, "response": {"status": 200, "content": content}}


def litellm(body):
    return {
        "call_type": "acompletion",
        "model": CLAUDE,
        "messages": [{"role": "system", "content": body["system"]}, *body["messages"]],
        "model_parameters": {},
        "metadata": {"usage_object": {"prompt_tokens": 2007, "cache_creation_input_tokens": 2000}},
    }


def bedrock(body):
    return {
        "schemaType": "ModelInvocationLog",
        "modelId": f"arn:aws:bedrock:us-east-1:1:inference-profile/global.anthropic.{CLAUDE}",
        "operation": "InvokeModelWithResponseStream",
        "input": {"inputBodyJson": body},
        "output": {"outputBodyJson": [{"message": {"usage": USAGE}}]},
    }


def ruby(body):
    encoded = base64.b64encode(json.dumps(body).encode()).decode()
    return vcr(body) | {"request": {"uri": URL, "body": {"base64_string": encoded}}}


def parsed(body):
    return {
        "request": {"uri": URL, "parsed_body": body},
        "response": {"parsed_body": {"usage": USAGE}},
    }


def debug(body):
    options = (
        f"{{'url': '/v1/messages', 'post_parser': <function f at 0x1>, 'json_data': {body!r}}}"
    )
    prefix = "[2027-01-02 10:00:00 - anthropic._base_client:704 - DEBUG]"
    return f"{prefix} Request options: {options}\nHi\n"


WITH_USAGE = {
    "har": json.dumps({"log": {"pages": [], "entries": each(har)}}, indent=2),
    "har on one line": json.dumps({"log": {"entries": each(har)}}),
    "vcrpy": yaml.dump({"interactions": each(vcr), "version": 1}),
    "vcrpy as json": json.dumps({"version": 1, "interactions": each(vcr)}, indent=4),
    "gzipped stream": yaml.dump(
        {"interactions": each(lambda b: vcr(b, gzip.compress(STREAM.encode())))}
    ),
    "pydantic-ai, with aliases": yaml.dump({"interactions": each(parsed)}, sort_keys=False),
    "ruby": yaml.dump({"http_interactions": each(ruby)}),
    "langchain-aws": yaml.dump({f"{key}s": [one[key] for one in each(vcr)] for key in vcr({})}),
    "rig": yaml.dump_all(
        each(
            lambda b: {
                "when": {"path": "/v1/messages", "body": json.dumps(b)},
                "then": {"body": STREAM},
            }
        )
    ),
    "litellm": lines(each(litellm)),
    "litellm printed": "".join(f"Hi\n{json.dumps(one, indent=4)}\n" for one in each(litellm)),
    "bedrock": lines(each(bedrock)),
    "cloudwatch": json.dumps({"events": each(lambda b: {"message": json.dumps(bedrock(b))})}),
}
WITHOUT_USAGE = {
    "bodies": lines(BODIES),
    "lines out of an array": lines(BODIES).replace("\n", ",\n"),
    "array": json.dumps(BODIES),
    "after a logger's prefix": "".join(f"INFO sent {json.dumps(body)}\n" for body in BODIES),
    "anthropic batch": json.dumps({"requests": each(lambda b: {"custom_id": "a", "params": b})}),
    "batch lines": lines(each(lambda b: {"custom_id": "a", "url": "/v1/messages", "body": b})),
    "debug": "".join(each(debug)),
}
SAVED = {
    "plain": str.encode,
    "gzip": lambda text: gzip.compress(text.encode()),
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
}


def run(tree, content):
    return tree.write({"log": content}).run("replay", "log", "--format", "json")


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", [*WITH_USAGE, *WITHOUT_USAGE])
def test_every_format_gives_the_same_break(tree, name, saved):
    result = run(tree, SAVED[saved]((WITH_USAGE | WITHOUT_USAGE)[name])).json
    assert (causes(result), result["skipped"]) == ([("clock", "system", 2)], [])
    assert result["breaks"][0]["after"].endswith("지금은 10:01.")
    recorded = (
        {"tokens": 2007, "cache_read": 0, "cache_write": 2000} if name in WITH_USAGE else None
    )
    assert [request["recorded"] for request in result["requests"]] == [recorded] * 3


@pytest.mark.parametrize(
    "reply",
    [
        {"usage": {"input_tokens": 100, "cache_read_input_tokens": 900}},
        {"usage": {"prompt_tokens": 1000, "prompt_tokens_details": {"cached_tokens": 900}}},
        {"usage": {"input_tokens": 1000, "input_tokens_details": {"cached_tokens": 900}}},
        {"usage": {"prompt_tokens": 1000, "prompt_cache_hit_tokens": 900}},
        {"usage": {"inputTokens": 100, "cacheReadInputTokens": 900}},
        {"usageMetadata": {"promptTokenCount": 1000, "cachedContentTokenCount": 900}},
    ],
)
def test_each_providers_usage(tree, reply):
    result = replay(tree, [{"body": BODIES[0], "response": reply}])
    assert (result["tokens"], result["hit_rate"]) == (1000, 0.9)


def test_a_batch_costs_half(tree):
    batch = run(tree, WITHOUT_USAGE["anthropic batch"]).json
    assert batch["usd"] == pytest.approx(replay(tree, BODIES)["usd"] / 2)


def test_a_list_is_read_across_chunks_with_its_line_numbers(tree, monkeypatch):
    monkeypatch.setattr(json_logs, "_CHUNK", 50)
    text = WITH_USAGE["har"]
    starts = [n for n, line in enumerate(text.split("\n"), 1) if line == "      {"]
    assert [request["line"] for request in run(tree, text).json["requests"]] == starts


def test_broken_lines_are_named_and_skipped(tree):
    good = json.dumps(BODIES[0])
    odd = json.dumps(BODIES[0] | {"tools": [3]})
    result = run(tree, "\n".join([good[40:], good, "", good[:90], odd, '{"a": 1}', good])).json
    assert hits(result) == [False, True]
    assert sorted(p["line"] for each in result["skipped"] for p in each["first"]) == [1, 4, 5, 6]


@pytest.mark.parametrize("name", ["har", "vcrpy", "litellm printed"])
@pytest.mark.parametrize("saved", ["plain", "gzip"])
def test_a_file_that_is_cut_short_keeps_what_came_before(tree, name, saved):
    text = WITH_USAGE[name]
    result = run(tree, SAVED[saved](text[: len(text) * 5 // 6])).json
    assert (len(result["requests"]), len(result["skipped"])) == (2, 1)


def test_a_line_over_the_limit_is_skipped(tree, monkeypatch):
    monkeypatch.setattr(json_logs, "MAX_RECORD", 100_000)
    result = replay(tree, [BODIES[0], ask("a" * 400_000), BODIES[0]])
    assert [request["line"] for request in result["requests"]] == [1, 3]
    assert "limit" in result["skipped"][0]["reason"]


def test_failed_and_other_calls_are_not_billed(tree):
    failed = vcr(BODIES[0]) | {"response": {"status": {"code": 529}}}
    counted = {"url": f"{URL}/count_tokens", "body": BODIES[0]}
    embedded = {"url": "/v1/embeddings", "body": {"model": "m", "input": "a"}}
    assert hits(replay(tree, [failed, counted, embedded, BODIES[0]])) == [False]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("# Notes\n\nHello.\n", "is not a log of requests"),
        ('{\n  "name": "depot"\n}\n', "is not a log of requests"),
        ("", "empty"),
        (lines(BODIES).encode("utf-16"), "UTF-16"),
        (b"\x1f\x8bnot gzip at all", "broken gzip"),
    ],
)
def test_a_file_of_another_kind_is_an_error(tree, content, words):
    outcome = run(tree, content)
    assert (outcome.status, outcome.out) == (2, "")
    assert words in outcome.err


def test_a_cassette_runs_no_code_and_expands_no_bomb(tree):
    tagged = "- !!python/object/apply:os.mkdir [made]\n"
    levels = "".join(f"- &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
    cassette = f"{yaml.dump({'interactions': each(vcr)})}{tagged}- &a0 [x]\n{levels}"
    result = run(tree, cassette).json
    assert not Path("made").exists()
    assert len(result["requests"]) == 3
    assert any("limit" in each["reason"] for each in result["skipped"])


def test_logs_with_times_are_merged(tree):
    body = BODIES[0]
    times = {"a.jsonl": (1000, 1400, 1800), "b.jsonl": (1200, 1600)}
    tree.write({name: lines({"time": t, "body": body} for t in ts) for name, ts in times.items()})
    result = tree.run("replay", "b.jsonl", "a.jsonl", "--format", "json").json
    assert [request["path"][0] for request in result["requests"]] == list("ababa")
    assert hits(result) == [False, True, True, True, True]


def test_standard_input(tree, monkeypatch):
    piped = io.BufferedReader(io.BytesIO(SAVED["gzip"](lines(BODIES))))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(piped))
    assert causes(tree.run("replay", "-", "--format", "json").json) == [("clock", "system", 2)]


def test_sampled_sizes_stay_close(tree, monkeypatch):
    whole = replay(tree, BODIES)["tokens"]
    monkeypatch.setattr(counting, "FULL_COUNT_CHARACTERS", -1)
    assert replay(tree, BODIES)["tokens"] == pytest.approx(whole, rel=0.05)


def test_nothing_is_written_anywhere(tree):
    replay(tree, BODIES)
    assert [*Path.home().rglob("*"), *tree.root.iterdir()] == [tree.root / "log.jsonl"]


@pytest.mark.parametrize(
    "stamp",
    [
        lambda minute: {"time": 1_800_000_000 + 60 * minute},
        lambda minute: {"time": 1_800_000_000_000 + 60_000 * minute},
        lambda minute: {"startedDateTime": f"2027-01-02T10:{minute:02}:00.000Z"},
        lambda minute: {
            "response": {"headers": {"date": [f"Sat, 02 Jan 2027 10:{minute:02}:00 GMT"]}}
        },
    ],
)
def test_each_way_to_give_a_time(tree, stamp):
    log = [{"body": BODIES[0]} | stamp(minute) for minute in (0, 4, 10)]
    assert hits(replay(tree, log)) == [False, True, False]
