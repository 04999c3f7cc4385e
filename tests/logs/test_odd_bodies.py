"""Whatever a field holds, a record is replayed or skipped, and the run goes on."""

import copy

import pytest
from log_samples import MARKER, POLICY, chat, history, lines, marked

TOOL = {
    "name": "f",
    "description": "Does it.",
    "input_schema": {"properties": {"a": {"enum": [1]}}},
}
CALL = {"type": "tool_use", "id": "c", "name": "f", "input": {"a": 1}}
RESULT = {"type": "tool_result", "tool_use_id": "c", "content": [{"type": "text", "text": "ok"}]}
TURNS = [{"role": "assistant", "content": [CALL]}, {"role": "user", "content": [RESULT]}]
RECORD = {
    "time": 1,
    "url": "/v1/messages",
    "body": chat(
        marked(POLICY), history("a", 2) + TURNS, tools=[TOOL], tool_choice={"type": "any"}
    ),
    "response": {"status": 200, "usage": {"input_tokens": 2000, "cache_read_input_tokens": 0}},
}
ODD = [
    None,
    0,
    -1,
    1e400,
    10**400,
    True,
    "",
    "\ud800",
    "nan",
    "gpt-4o",
    "gpt-6-sol",
    "gemini",
    [],
    [[]],
    [None],
    {},
    MARKER,
    CALL,
    TOOL,
    POLICY,
]


def paths(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from paths(value[key], (*path, key))


def edited(record, path, value):
    record = holder = copy.deepcopy(record)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return record


@pytest.mark.parametrize("model", ["claude-sonnet-4-5", "gpt-4o", "gpt-6-sol"])
def test_no_record_stops_the_run(tree, model):
    sound = edited(RECORD, ("body", "model"), model)
    records = [edited(sound, path, value) for path in paths(sound) for value in ODD]
    tree.write({"log.jsonl": lines([*records, sound])})
    result = tree.run("replay", "log.jsonl", "--format", "json").json
    assert result["requests"][-1]["line"] == len(records) + 1
    assert 0 <= result["usd_fixed"] <= result["usd"]
    assert 0 <= result["hit_rate"] <= result["hit_rate_fixed"] <= 1
    assert tree.run("replay", "log.jsonl").status == 0
