"""How often each text is paid for, and which texts share a context window."""

import os
from collections.abc import Iterator
from posixpath import dirname
from typing import NamedTuple

from ctxlint.agents.agent_choice import recorded_others
from ctxlint.agents.catalog import PlacedFile, catalog
from ctxlint.agents.launch import claude_files
from ctxlint.agents.memory import memory_folders
from ctxlint.agents.paths import is_within
from ctxlint.agents.texts import text_at
from ctxlint.findings import Per
from ctxlint.markdown.prompt_text import INSTRUCTION_KINDS, PromptText
from ctxlint.project.files import Project, per_project


class LoadContext(NamedTuple):
    """One way in which a text gets into a window."""

    client: str
    folder: str  # It is there when the agent works in this folder.
    occasion: str = ""  # And, unless this is empty, only on this occasion.


def paid_per(project: Project, text: PromptText) -> Per:
    if text.kind in INSTRUCTION_KINDS:
        contexts = load_contexts(project).get(text.path, ())
        return (
            "launch"
            if any(not context.folder and not context.occasion for context in contexts)
            else "read"
        )
    if text.kind in ("memory-index", "output-style"):
        return "launch"
    return "read" if text.kind == "memory-note" else "request" if text.kind == "python" else "call"


def load_together(project: Project, a: PromptText, b: PromptText) -> bool:
    """Tell whether some agent has both texts in its window as a matter of course."""
    if a.specimen or b.specimen:
        return False
    contexts = load_contexts(project)
    pairs = ((x, y) for x in contexts.get(a.path, ()) for y in contexts.get(b.path, ()))
    return a is b or any(_overlap(x, y) for x, y in pairs)


@per_project
def launch_texts(project: Project) -> tuple[PromptText, ...]:
    """Return the instructions that some agent loads in the root, Claude Code's first."""
    texts = filter(None, (text_at(project, path) for path in load_contexts(project)))
    return tuple(
        t for t in texts if t.kind in INSTRUCTION_KINDS and paid_per(project, t) == "launch"
    )


def _overlap(a: LoadContext, b: LoadContext) -> bool:
    nested = is_within(a.folder, b.folder) or is_within(b.folder, a.folder)
    return a.client == b.client and nested and len({a.occasion, b.occasion} - {""}) < 2


@per_project
def load_contexts(project: Project) -> dict[str, list[LoadContext]]:
    contexts: dict[str, list[LoadContext]] = {}
    for path, context in _contexts(project):
        contexts.setdefault(project.real(path), []).append(context)
    return contexts


def _contexts(project: Project) -> Iterator[tuple[str, LoadContext]]:
    for path, loaded in claude_files(project).items():
        folder = "" if os.path.isabs(loaded.folder) else loaded.folder  # It is above the project.
        yield path, LoadContext("claude", folder, ",".join(loaded.patterns))
    for placed in catalog(project):
        text = text_at(project, placed.path)
        if text and (occasion := _occasion(project, placed, text)) is not None:
            yield placed.path, LoadContext(placed.client, placed.folder, occasion)
    for started in recorded_others(project):
        yield from ((entry.path, LoadContext(started.agent, "")) for entry in started.startup)
        folders: dict[str, str] = {}
        for entry in started.on_read:
            folders[entry.path] = folders.get(entry.importer or "") or dirname(entry.path)
            yield entry.path, LoadContext(started.agent, folders[entry.path])
    for memory in memory_folders(project):
        above, is_in_claude, _ = memory.path.partition(".claude/")
        owner = above.rstrip("/") if is_in_claude and not os.path.isabs(above) else ""
        for text in filter(None, (memory.index, *memory.notes)):
            yield text.path, LoadContext("claude", owner, f"memory {memory.path}")


def _occasion(project: Project, placed: PlacedFile, text: PromptText) -> str | None:
    """Return when a file of the catalog loads. None if its place alone does not make it load."""
    if placed.kind not in INSTRUCTION_KINDS:
        return text.path
    if placed.client == "claude":
        return None
    if placed.kind == "rule":
        from ctxlint.agents.editor_rules import is_unconditional

        return "" if is_unconditional(placed.client, text.document.header) else placed.path
    is_overridden = placed.path.replace("AGENTS.md", "AGENTS.override.md") in project.files
    is_in_folder = dirname(placed.path) == placed.folder
    is_passed_over = placed.path.endswith("AGENTS.md") and (is_overridden or not is_in_folder)
    return None if is_passed_over else ""
