"""The recorder's own logic, with a stand-in for the client."""

import json
import sys

import pytest
from recorder import RecordError
from recorder.clients import capture, find_client
from recorder.markers import observe
from recorder.sandbox import Sandbox, sandbox

# It sends CLAUDE.md, then the file that the model asks to read.
STAND_IN = """
import json, os, sys, urllib.request

def send(*texts, tools=("Read",)):
    body = {"model": "m", "messages": texts, "tools": tools, "env": {**os.environ}}
    url = os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages?beta=true"
    lines = urllib.request.urlopen(url, json.dumps(body).encode()).read().splitlines()
    return [json.loads(line[6:]) for line in lines if line.startswith(b"data: ")]

if "--version" in sys.argv:
    print("9.8.7 (Stand-in)")
else:
    send("Give this a title.", tools=())
    delta = send(open("CLAUDE.md").read())[2]["delta"]
    send(open(json.loads(delta["partial_json"])["file_path"]).read())
"""
READ = {"name": "Read", "input": {"file_path": "{root}/web/CLAUDE.md"}}
CASE = {
    "files": {"CLAUDE.md": "BODY_A", "web/CLAUDE.md": "BODY_B", "~/x.md": "BODY_C"},
    "steps": [READ],
}


@pytest.fixture
def box(tmp_path):
    made = Sandbox(tmp_path.resolve())
    made.populate({})
    return made


@pytest.fixture
def client(box):
    if sys.platform == "win32":
        pytest.skip("the stand-in is started by its #! line")
    executable = box.base / "claude"
    executable.write_text(f"#!{sys.executable}\n{STAND_IN}")
    executable.chmod(0o755)
    return find_client(executable, box)


def test_a_case_is_recorded(client, box, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "the user's own")
    requests = capture(client, CASE, box)
    assert (client.agent, client.version) == ("claude", "9.8.7")
    assert observe(CASE, requests) == {
        "startup": ["CLAUDE.md"],
        "listed": [],
        "present": ["BODY_A"],
        "absent": ["BODY_B", "BODY_C"],
        "lazy": ["web/CLAUDE.md"],
    }
    assert requests[0]["env"]["HOME"] == str(box.home)
    assert "the user's own" not in json.dumps(requests)


def test_a_client_that_stops_early_is_not_recorded(client, box):
    with pytest.raises(RecordError, match=r"2 request\(s\) for 2 step"):
        capture(client, CASE | {"steps": [READ, READ]}, box)


def test_a_case_stays_in_its_sandbox(box):
    with pytest.raises(RecordError, match="outside the sandbox"):
        box.populate({"../../../x.md": ""})


def test_instructions_above_the_sandbox_are_refused(tmp_path):
    (tmp_path / "GEMINI.md").touch()
    with pytest.raises(RecordError, match="would leak in"), sandbox(tmp_path):
        pass
