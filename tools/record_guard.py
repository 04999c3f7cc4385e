#!/usr/bin/env python3
"""Try `ctxlint guard` in the real Claude Code, with the settings that the README gives.

    record_guard.py CLAUDE [--page FILE] [--work-dir DIR]

The client runs as it does in record_loading.py, and a scripted model makes one edit a session.
For each, this prints whether the file was written and what the model was told.
"""

import argparse
import json
import os
import re
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from recorder import Json, RecordError
from recorder.clients import Client, capture, find_client
from recorder.sandbox import isolate, sandbox

ROOT = Path(__file__).resolve().parents[1]
MEMORY = "{home}/.claude/projects/{project}/memory"
MADE_UP_TOKEN = "ghp_" + "Zq8vR2mX7kLp4Tn9Wb3YcH6dJf5Gs1AeUo0i"
TWO_FACTS = (
    "Release notes are in Korean.\n\n**Why:** Most readers are in Seoul.\n\n"
    "Staging is reset on Mondays.\n\n**Why:** Seed data drifts."
)


class Trial(NamedTuple):
    name: str
    steps: list[Json]  # The last one is the edit.
    files: Json
    is_written: bool
    rule: str | None  # What the model should hear of, if anything.


def write_note(body: str) -> list[Json]:
    header = "---\nname: ci\ndescription: How CI works\nmetadata:\n  type: project\n---\n\n"
    content = f"{header}{body}\n"
    return [{"name": "Write", "input": {"file_path": f"{MEMORY}/ci.md", "content": content}}]


def edit(path: str, old: str, new: str) -> list[Json]:
    change = {"file_path": path, "old_string": old, "new_string": new}
    return [{"name": "Read", "input": {"file_path": path}}, {"name": "Edit", "input": change}]


FULL_INDEX = {f"{MEMORY}/MEMORY.md": "".join(f"- Bay {n}.\n" for n in range(200))}
TRIALS = [
    Trial(
        "A note with a credential",
        write_note(f"CI signs in with {MADE_UP_TOKEN}."),
        {},
        is_written=False,
        rule="secret-in-context",
    ),
    Trial(
        "A note with several facts",
        write_note(TWO_FACTS),
        {},
        is_written=True,
        rule="multi-fact-memory",
    ),
    Trial("A good note", write_note("CI runs on each push."), {}, is_written=True, rule=None),
    Trial(
        "An index entry past the cut",
        edit(f"{MEMORY}/MEMORY.md", "- Bay 199.", "- Bay 199.\n- Bay 200."),
        FULL_INDEX,
        is_written=False,
        rule="memory-index",
    ),
    Trial(
        "An edit beside an old error",
        edit("{root}/CLAUDE.md", "Use tabs.", "Use spaces."),
        {"CLAUDE.md": "@docs/gone.md\r\n\r\nUse tabs.\r\n"},
        is_written=True,
        rule=None,
    ),
    Trial(
        "An edit when the guard fails",
        edit("{root}/CLAUDE.md", "Use tabs.", "@docs/gone.md"),
        {"CLAUDE.md": "Use tabs.\n", "ctxlint.toml": "select = ["},
        is_written=True,
        rule=None,
    ),
]


def settings_on(page: Path) -> str:
    blocks: list[str] = re.findall(r"(?s)```json\n(.*?)```", page.read_text(encoding="utf-8"))
    for block in blocks:
        if "ctxlint guard" in block:
            return block
    raise RecordError(f"{page} has no JSON block with `ctxlint guard`")


def passes(trial: Trial, client: Client, settings: str, work_dir: Path) -> bool:
    """Run a trial, print what happened, and tell whether that is what should."""
    case = {
        "files": {**trial.files, "~/.claude/settings.json": settings},
        "git": True,
        "steps": trial.steps,
        "args": ["--permission-mode", "acceptEdits"],
        "env": {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}"},
    }
    change = trial.steps[-1]["input"]
    last_line = (change.get("content") or change["new_string"]).splitlines()[-1]
    with sandbox(work_dir) as box:
        messages = capture(client, case, box)[-1]["messages"]
        edited = box.locate(change["file_path"])
        is_written = edited.exists() and last_line in edited.read_text(encoding="utf-8")
    told = re.findall(r'ctxlint (?:refused|warns)(?:\\.|[^"\\])*', json.dumps(messages))
    is_told_rightly = any(f"[{trial.rule}]" in words for words in told) if trial.rule else not told
    is_right = is_written == trial.is_written and is_told_rightly
    outcome = "written" if is_written else "not written"
    print(f"{'ok' if is_right else 'WRONG'}: {trial.name}: {outcome}")
    for words in told:
        print("    " + words.replace("\\n", "\n    "))
    return is_right


def main() -> int:
    parser = argparse.ArgumentParser(description="Try the guard in the real Claude Code.")
    parser.add_argument("client", type=Path, help="the Claude Code executable")
    parser.add_argument("--page", type=Path, default=ROOT / "README.md", help="has the settings")
    parser.add_argument("--work-dir", type=Path, default=Path(tempfile.gettempdir()))
    options = parser.parse_args()
    isolate()
    settings = settings_on(options.page)
    with sandbox(options.work_dir) as box:
        client = find_client(options.client, box)
    results = [passes(trial, client, settings, options.work_dir) for trial in TRIALS]
    print(f"{client.version}: {sum(results)} of {len(results)} as expected")
    return int(not all(results))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (RecordError, OSError) as problem:
        sys.exit(f"error: {problem}")
