"""Replays what the real clients sent for each tree. docs/loading.md says how to record again."""

import json
from pathlib import Path

import pytest
from recorder.markers import observe
from recorder.sandbox import Sandbox

CASES = json.loads(Path(__file__).with_name("recordings.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_context_matches_the_recording(tree, tmp_path, monkeypatch, case):
    box = Sandbox(tmp_path.resolve())
    monkeypatch.chdir(box.prepare(case))
    for name, value in {"HOME": str(box.home), **case.get("env", {})}.items():
        monkeypatch.setenv(name, value)
    steps = case.get("steps", [])
    inputs = [step["input"] for step in steps if step["name"] in ("Read", "read_file", "read")]
    reads = [box.expand(given.get("file_path") or given["filePath"]) for given in inputs]
    options = [word for path in reads for word in ("--read", path)]
    options += ("--agent", case.get("agent", "claude"))
    options += case["args"] if "--model" in case.get("args", ()) else ()
    context = tree.run("context", "--user", "--format", "json", *options).json

    def request(*parts):
        return {"messages": [entry["text"] for part in parts for entry in context[part]]}

    seen = observe(case, [request("startup", "listed"), request("on_read")])
    keys = ["startup", "listed", "present"] + ["lazy"] * (0 < len(reads) == len(steps))
    assert {key: seen[key] for key in keys} == {key: case[key] for key in keys}


def test_the_tree_says_what_never_loads_and_why(tree):
    tree.write(
        {"CLAUDE.md": "Use tabs.\n", "AGENTS.md": "Use spaces.\n", "web/CLAUDE.md": "Use Vue.\n"}
    )
    shown = tree.run("context").out
    for words in ("Loaded at launch", "after reading web/", "`CLAUDE.md` hides it"):
        assert words in shown
    assert "Use Vue." in tree.run("context", "--read", "web/a.js", "--print").out
