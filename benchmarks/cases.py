"""The commands to time, and the input that each needs in a given project."""

import json
import random
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from projects import prose, sentence

# Without -P, a module in the project could stand in for one of ctxlint's.
CTXLINT = [sys.executable, "-P", "-m", "ctxlint"]
LOGGED_REQUESTS = 200
TURNS = 20  # In each logged conversation.


class Case(NamedTuple):
    name: str  # The same in every project.
    arguments: list[str]
    edited: str | None = None  # A file to change and stage before each run.
    stdin: str = ""


def prepared_cases(root: Path, home: Path) -> list[Case]:
    """Return what can be timed in the project, which may lack instructions or Python requests."""
    return list(_cases(root, home))


def _cases(root: Path, home: Path) -> Iterator[Case]:
    files = ((root / name).resolve() for name in ("CLAUDE.md", "AGENTS.md"))
    inside = (file for file in files if file.is_file() and file.is_relative_to(root.resolve()))
    instructions = next((file.relative_to(root.resolve()).as_posix() for file in inside), None)
    request = _largest_request(root)

    def plain(command: str) -> Case:
        return Case(f"`{command}`", command.split())

    yield plain("check --no-cache")
    yield plain("check")
    if instructions:
        name = "`check --hook`, instructions edited"
        yield Case(name, ["check", "--hook", instructions], edited=instructions)
    if request:
        name = "`check --hook`, Python edited"
        yield Case(name, ["check", "--hook", request["path"]], edited=request["path"])
    yield plain("check --no-cache --fix --unsafe-fixes")
    for form in ("text", "json", "markdown", "html"):
        yield plain(f"audit --no-cache --format {form}")
    yield plain("context --no-cache")
    yield plain("trim --no-cache")
    yield plain("requests --no-cache")
    if request:
        log = root.with_suffix(".jsonl")
        log.write_text("".join(f"{json.dumps(body)}\n" for body in _logged(request)))
        yield Case(f"`replay`, {LOGGED_REQUESTS} requests", ["replay", str(log)])
    note = f"---\nname: n\ndescription: d\ntype: project\n---\n{sentence(random.Random(0))}\n"
    yield _guarded("a memory note", root, home / ".claude/projects/p/memory/n.md", note)
    yield _guarded("other Markdown", root, root / "docs/plan.md", "# Plan\n")
    yield _guarded("code", root, root / "main.go", "package main\n")
    if instructions:
        text = (root / instructions).read_text(encoding="utf-8", errors="replace")
        more = prose(random.Random(0), 1, instructions)
        yield _guarded("instructions", root, root / instructions, f"{text}\n{more}")
        yield Case("`tokens`, instructions", ["tokens", instructions])


def _guarded(what: str, root: Path, path: Path, content: str) -> Case:
    event = {"hook_event_name": "PreToolUse", "cwd": str(root), "tool_name": "Write"}
    change = {"file_path": str(path), "content": content}
    return Case(f"`guard`, {what}", ["guard"], stdin=json.dumps({**event, "tool_input": change}))


def _largest_request(root: Path) -> Any:
    command = [*CTXLINT, "requests", "--no-cache", "--format=json"]
    listed = json.loads(subprocess.check_output(command, cwd=root))["requests"]
    return max(listed, key=lambda request: request["tokens"], default=None)


def _logged(request: Any) -> Iterator[dict[str, Any]]:
    """Yield conversations under the project's own prompt, whose holes differ each time."""
    rng = random.Random(0)
    messages: list[dict[str, str]] = []
    for number in range(LOGGED_REQUESTS):
        if number % TURNS == 0:
            messages = []
        messages.append({"role": "user", "content": prose(rng, 2, "main.py")})
        yield {
            "model": "claude-sonnet-4-6",
            "max_tokens": 500,
            "system": "".join(segment["text"] or str(number) for segment in request["segments"]),
            "messages": list(messages),
            "cache_control": {"type": "ephemeral"},
        }
        messages.append({"role": "assistant", "content": sentence(rng)})
