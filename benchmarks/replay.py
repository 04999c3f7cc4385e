"""Times `ctxlint replay` on large logs of several shapes.

Run `python benchmarks/replay.py [CASE...]` where ctxlint is installed. It prints a Markdown table,
and needs 1 GB of free space in the temporary folder.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

Body = dict[str, Any]
MARKER = {"type": "ephemeral"}
_random = random.Random(0)
_WORDS = ["".join(_random.choices("etaoinshrdlu", k=_random.randint(2, 9))) for _ in range(5000)]
_TEXT = "\n".join(" ".join(_random.choices(_WORDS, k=12)) + "." for _ in range(100_000))


def words(length: int) -> str:
    start = _random.randrange(len(_TEXT) - length)
    return _TEXT[start : start + length]


def claude(system: str, messages: list[Body], **more: Any) -> Body:
    blocks = [{"type": "text", "text": system, "cache_control": MARKER}]
    return {"model": "claude-sonnet-4-6", "system": blocks, "messages": messages, **more}


def clocked() -> Iterator[Body]:
    """One long system prompt with the time in it, so every request misses."""
    head, tail = words(20_000), words(29_000)
    for second in range(10**9):
        question = [{"role": "user", "content": words(200)}]
        yield claude(f"{head} It is {1_800_000_000 + second}. {tail}", question)


def agents() -> Iterator[Body]:
    """Fifty tool loops at once, each with twenty tools and up to 140 messages."""
    schema = {"type": "object", "properties": {"path": {"description": words(60)}}}
    tools = [
        {"name": f"t{n}", "description": words(300), "input_schema": schema} for n in range(20)
    ]
    system = words(6000)
    chats: list[list[Body]] = [[] for _ in range(50)]
    for number in range(10**9):
        chat = _random.choice(chats)
        if not chat or len(chat) > 140:
            chat[:] = [{"role": "user", "content": words(300)}]
        call = {"type": "tool_use", "id": f"c{number}", "name": "t1", "input": {"path": words(30)}}
        result = {"type": "tool_result", "tool_use_id": f"c{number}", "content": words(800)}
        chat += [{"role": "assistant", "content": [call]}, {"role": "user", "content": [result]}]
        yield claude(system, chat, tools=tools, cache_control=MARKER)


def documents(length: int) -> Iterator[Body]:
    """No text is ever sent twice."""
    while True:
        yield {"model": "gpt-5", "messages": [{"role": "user", "content": words(length)}]}


CASES: dict[str, tuple[Callable[[], Iterator[Body]], int, str]] = {
    "clock": (clocked, 10_000, "jsonl"),
    "agents": (agents, 10_000, "jsonl"),
    "documents": (partial(documents, 50_000), 10_000, "jsonl"),
    "agents-1gb": (agents, 20_500, "jsonl"),
    "documents-1gb": (partial(documents, 50_000), 20_000, "jsonl"),
    "har-1gb": (clocked, 20_000, "har"),
    "cassette-1gb": (clocked, 20_000, "yaml"),
    "small": (partial(documents, 1000), 200_000, "jsonl"),
}


def write_log(path: Path, bodies: Iterator[Body], count: int, kind: str) -> None:
    url = "/v1/messages"
    with path.open("w", encoding="utf-8") as log:
        log.write({"har": '{"log": {"entries": [\n', "yaml": "interactions:\n"}.get(kind, ""))
        for number in range(count):
            text = json.dumps(next(bodies))
            if kind == "har":
                request = {"url": url, "postData": {"mimeType": "application/json", "text": text}}
                log.write("," * bool(number) + json.dumps({"request": request}))
            elif kind == "yaml":
                log.write(f"- request:\n    uri: {url}\n    body: '{text}'\n")
            else:
                log.write(f"{text}\n")
        log.write("]}}" if kind == "har" else "")


def measure(name: str) -> str:
    bodies, count, kind = CASES[name]
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / f"log.{kind}"
        write_log(log, bodies(), count, kind)
        arguments = [sys.executable, "-m", "ctxlint", "replay", log.name, "--format", "json"]
        start = time.perf_counter()
        child = subprocess.Popen(arguments, cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        seconds, size = time.perf_counter() - start, log.stat().st_size
    if status:
        raise SystemExit(f"`ctxlint replay` failed on {name}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    cpu = usage.ru_utime + usage.ru_stime
    figures = (name, f"{count:,}", f"{size / 1e6:,.0f}", f"{seconds:.1f}", f"{cpu:.1f}")
    return f"| {' | '.join(figures)} | {peak / 1e6:.0f} |"


if __name__ == "__main__":
    print("| Log | Requests | MB | Seconds | CPU seconds | Peak MB |\n|---|--:|--:|--:|--:|--:|")
    for case in sys.argv[1:] or CASES:
        print(measure(case), flush=True)
