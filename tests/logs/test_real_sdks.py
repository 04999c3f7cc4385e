"""Small programs, run with the real SDKs against a loopback mock, and logged as the docs say."""

import json
import os
import re
import runpy
import subprocess
import sys
import threading
import time
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import mean

import anthropic
import pytest
from log_samples import prose

from ctxlint.caching.usage import Usage
from ctxlint.tokens.models import find_model

openai = pytest.importorskip("openai")

DOCS = Path(__file__).parents[2] / "docs" / "replay.md"
PROGRAMS = sorted((Path(__file__).parent / "programs").glob("*.py"))
QUESTIONS = "Where is it?\nCan I return it?\nIs it insured?\nWho signs?\nWhen?\nHow much?\n"
TEXT = {"type": "text", "text": "Yes."}
MESSAGE = {"role": "assistant", "content": [TEXT], "usage": {"output_tokens": 1}}
REPLIES = {
    "/v1/messages": MESSAGE,
    "/v1/chat/completions": {"choices": [{"message": {"role": "assistant", "content": "Yes."}}]},
    "/v1/responses": {"output": [{"type": "message", "content": [TEXT | {"type": "output_text"}]}]},
}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.bodies.append(body)
        kind, reply = "application/json", json.dumps(REPLIES[self.path])
        if body.get("stream"):
            event = json.dumps({"type": "message_start", "message": MESSAGE})
            kind, reply = "text/event-stream", f"event: message_start\ndata: {event}\n\n"
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(reply.encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def mock_api(isolated, monkeypatch):
    for name in [name for name in os.environ if name.startswith("OPENAI_")]:
        monkeypatch.delenv(name)
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.bodies = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        for sdk, url in {"ANTHROPIC": address, "OPENAI": f"{address}/v1"}.items():
            monkeypatch.setenv(f"{sdk}_BASE_URL", url)
            monkeypatch.setenv(f"{sdk}_API_KEY", "unused")
        yield server
        server.shutdown()


def install(tree, program):
    files = {"policy.md": prose("returns", 500), "questions.txt": QUESTIONS}
    tree.write({"app.py": program.read_bytes(), **files})


def run_with_the_documented_hook(monkeypatch):
    hook, clients = re.findall(r"(?s)```python\n(.*?)```", DOCS.read_text(encoding="utf-8"))
    names = {"json": json, "time": time, "anthropic": anthropic, "openai": openai}
    exec(hook, names)
    for line, (sdk, name) in zip(
        clients.splitlines(), [(anthropic, "Anthropic"), (openai, "OpenAI")], strict=True
    ):
        exec(line, names)
        monkeypatch.setattr(sdk, name, partial(lambda client: client, names["client"]))
    runpy.run_path("app.py", run_name="__main__")


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_replay_and_the_audit_agree(tree, mock_api, monkeypatch, program):
    install(tree, program)
    run_with_the_documented_hook(monkeypatch)
    logged = [json.loads(line)["body"] for line in Path("requests.jsonl").read_text().splitlines()]
    assert logged == mock_api.bodies

    replayed = tree.run("replay", "requests.jsonl", "--format", "json").json
    audited = tree.run("audit", "--no-cache", "--format", "json").json["requests"][0]
    lines = enumerate(program.read_text(encoding="utf-8").splitlines(), 1)
    marked = [number for number, line in lines if line.endswith("# Changes.")]
    seen = [b["source"] for b in replayed["breaks"] if not b["kind"].endswith("-marker")]
    assert [place["line"] for place in seen] == marked
    assert [place["line"] for place in [audited["first_change"]] if place] == marked

    # The audit prices a warm cache, so the first request is left out.
    warm = replayed["requests"][1:]
    is_long = '"1h"' in program.read_text(encoding="utf-8")
    usages = [(r["tokens"], r["cache_read"], r["cache_write"]) for r in warm]
    model = find_model(warm[0]["model"])
    usd = mean(Usage(*each, each[2] * is_long).usd(model) for each in usages)
    assert audited["usd_per_1000_now"] == pytest.approx(usd * 1000, rel=0.1)


def test_the_debug_output_of_the_real_sdk(tree, mock_api):
    install(tree, PROGRAMS[0].with_name("clock_in_system.py"))
    environment = os.environ | {"ANTHROPIC_LOG": "debug"}
    done = subprocess.run([sys.executable, "app.py"], env=environment, capture_output=True)
    result = (
        tree.write({"debug.log": done.stderr}).run("replay", "debug.log", "--format", "json").json
    )
    assert (len(result["requests"]), result["skipped"]) == (len(mock_api.bodies), [])
    assert [(found["kind"], found["count"]) for found in result["breaks"]] == [("clock", 5)]
