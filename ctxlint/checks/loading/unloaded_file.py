from collections.abc import Iterator
from posixpath import dirname

from ctxlint.agents.agent_choice import recorded_others
from ctxlint.agents.catalog import has_plugins
from ctxlint.agents.launch import claude_files
from ctxlint.agents.misplaced import Misplaced, misplaced_files
from ctxlint.agents.specimens import is_specimen
from ctxlint.agents.strays import stray_files
from ctxlint.agents.texts import text_at
from ctxlint.findings import Level, Problem, plural
from ctxlint.project.files import Project
from ctxlint.source import Span


def check_project(project: Project) -> Iterator[Problem]:
    # The files of one wrong folder are one mistake.
    groups: dict[tuple[str, str, Level], list[Misplaced]] = {}
    for found in {found.path: found for found in _found(project)}.values():
        level = "info" if is_specimen(project, found.path) else found.level
        folder = dirname(found.path.removesuffix("/SKILL.md"))
        groups.setdefault((folder, found.cause, level), []).append(found)
    for (_, cause, level), (first, *others) in groups.items():
        more = f", nor {'are' if others[1:] else 'is'} {plural(len(others), 'other')} beside it"
        yield Problem(
            Span(first.path),
            f"This file is not loaded{more if others else ''}: {cause}.",
            first.advice,
            tuple(Span(other.path, label="not loaded either") for other in others),
            level=None if level == "error" else level,
            involves=first.involves,
        )


def _found(project: Project) -> Iterator[Misplaced]:
    for found in misplaced_files(project):
        if not _loads_another_way(project, found.path):
            yield found
    yield from stray_files(project)
    if has_plugins(project):
        from ctxlint.agents.plugins.misplaced import misplaced_in_plugins

        yield from misplaced_in_plugins(project)


def _loads_another_way(project: Project, path: str) -> bool:
    """Tell whether an import or a setting reaches a file, or it is a memory."""
    text, real = text_at(project, path), project.real(path)
    if text and text.kind in ("import", "memory-note", "memory-index"):
        return True
    launched = (entry.path for started in recorded_others(project) for entry in started.startup)
    return real in claude_files(project) or real in launched
