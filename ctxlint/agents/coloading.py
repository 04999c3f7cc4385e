"""How often each text is paid for, and which texts share a context window."""

from collections.abc import Iterator
from typing import NamedTuple

from ctxlint.agents.catalog import catalog
from ctxlint.agents.launch import claude_files
from ctxlint.agents.memory import memory_folders
from ctxlint.agents.others import codex_chain, gemini_imports, is_unconditional
from ctxlint.agents.texts import text_at
from ctxlint.agents.visible_files import is_within
from ctxlint.findings import Per
from ctxlint.markdown.prompt_text import INSTRUCTION_KINDS, PromptText
from ctxlint.project.files import Project, per_project


class LoadContext(NamedTuple):
    """One way in which a text gets into a window."""

    client: str
    folder: str  # It is there when the agent works in this folder.
    occasion: str = ""  # And, unless this is empty, only on this occasion.


def per(project: Project, text: PromptText) -> Per:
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
    return tuple(t for t in texts if t.kind in INSTRUCTION_KINDS and per(project, t) == "launch")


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
        yield path, LoadContext("claude", loaded.folder, ",".join(loaded.patterns))
    for placed in catalog(project):
        path, text = placed.path, text_at(project, placed.path)
        if text is None:
            continue
        context = LoadContext(placed.client, placed.folder)
        if placed.kind not in INSTRUCTION_KINDS:
            yield path, context._replace(occasion=text.path)
        elif placed.client == "agents":
            if path in codex_chain(project, placed.folder):
                yield path, context
        elif placed.client != "claude":
            always = placed.kind != "rule" or is_unconditional(placed, text.document.header)
            yield path, context if always else context._replace(occasion=path)
        if placed.client == "gemini":
            yield from ((d.source.path, context) for d in gemini_imports(project, text.document))
    for memory in memory_folders(project):
        owner = memory.path.partition(".claude/")[0].rstrip("/") * (".claude/" in memory.path)
        for text in filter(None, (memory.index, *memory.notes)):
            yield text.path, LoadContext("claude", owner, f"memory {memory.path}")
