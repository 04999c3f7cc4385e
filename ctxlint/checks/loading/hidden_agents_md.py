import posixpath
import re
from collections.abc import Iterator

from ctxlint.agents.catalog import catalog
from ctxlint.agents.launch import checked_launch, claude_files
from ctxlint.agents.texts import text_at
from ctxlint.findings import Problem, plural, quote
from ctxlint.markdown.prompt_text import PromptText
from ctxlint.markdown.stripping import sent_text
from ctxlint.project.files import Project
from ctxlint.source import Span

_POINTER = 600  # Characters. A shorter file that names CLAUDE.md only sends other agents there.
_OWN_FILE = 1500  # Characters.
_MOST_RELATED = 20


def check_project(project: Project) -> Iterator[Problem]:
    instructions = checked_launch(project).instructions
    hidden: dict[str, list[PromptText]] = {}
    for placed in catalog(project):
        # One in a folder such as `.codex/` is for that tool.
        is_for_another = re.search(r"(?:^|/)\.(?!claude/)", placed.path)
        is_agents = posixpath.basename(placed.path) == "AGENTS.md" and not is_for_another
        text = text_at(project, placed.path) if is_agents else None
        if (
            not text
            or text.specimen
            or text.path in claude_files(project)
            or instructions.refusal(placed.path)
        ):
            continue
        beside = posixpath.join(placed.folder, "CLAUDE.md")
        hider = beside if beside in project.files else instructions.hider_of(placed.folder)
        if hider and instructions.hider_of(placed.folder) and _has_news(project, text):
            is_beside = (
                posixpath.dirname(hider).removesuffix(".claude").rstrip("/") == placed.folder
            )
            if is_beside or not _is_pointed_to(project, placed.path):
                hidden.setdefault(hider if is_beside else f"{hider}/", []).append(text)
    for hider, texts in hidden.items():
        yield (
            _nested(hider[:-1], texts) if hider.endswith("/") else _beside(project, hider, texts[0])
        )


def _is_pointed_to(project: Project, path: str) -> bool:
    """A nested file that the launch names is read when it matters, as it would be if it loaded."""
    return any(path in loaded.entry.text for loaded in checked_launch(project).instructions.startup)


def _has_news(project: Project, text: PromptText) -> bool:
    content = sent_text(text.document)
    if "CLAUDE.md" in content and len(content) < _POINTER:
        return False
    folder = posixpath.dirname(text.path)
    near = (each for each in claude_files(project).values() if each.folder in (folder, ""))
    known = {line.strip() for loaded in near for line in loaded.entry.text.split("\n")}
    lines = [line.strip() for line in content.split("\n") if len(line.strip()) > 20]
    return sum(line not in known for line in lines) * 4 > len(lines)


def _beside(project: Project, hider: str, text: PromptText) -> Problem:
    source = project.read(hider)
    path = posixpath.relpath(text.path, posixpath.dirname(hider) or ".")
    cause, advice = "is there and does not import it", f"Add the line `@{path}` to it."
    if source and source.text.strip() in (path, f"./{path}"):
        cause = "holds only its name, as a symbolic link does when git checks it out as text"
        advice = f"Make it a plain file that says `@{path}`."
    elif source and "AGENTS.md" in source.text:
        cause = "only mentions it, which loads nothing"
    # A full CLAUDE.md of its own is the owner's choice of what Claude Code is told.
    is_own = source and len(source.text) > max(_OWN_FILE, len(text.source.text) / 3)
    return Problem(
        Span(text.path),
        f"Claude Code does not load this file, because {quote(hider)} {cause}.",
        advice,
        (Span(hider, label="this hides it"),),
        level="info" if is_own else None,
    )


def _nested(hider: str, texts: list[PromptText]) -> Problem:
    first, *others = texts
    more = f" or {plural(len(others), 'other')} like it" if others else ""
    return Problem(
        Span(first.path),
        f"Claude Code does not load this file{more}, "
        f"because {quote(hider)} hides every AGENTS.md below it.",
        "Put a CLAUDE.md that says `@AGENTS.md` beside each.",
        tuple(Span(text.path, label="hidden too") for text in others[:_MOST_RELATED]),
        size=(len(texts), "hidden files"),
    )
