import os
import posixpath
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import get_args
from urllib.parse import unquote

from ctxlint.agents.paths import without_dots
from ctxlint.checks._authorship import is_the_owners, left_to_its_source
from ctxlint.checks._moved_paths import likely_place
from ctxlint.checks.instructions import _claims
from ctxlint.checks.instructions._missing_names import missing_names
from ctxlint.checks.instructions._missing_paths import (
    MOST_MENTIONS,
    MOST_PATHS,
    TextPaths,
    has_broken_link,
    is_about_this_project,
)
from ctxlint.checks.instructions._missing_symbols import missing_symbols
from ctxlint.checks.instructions._rooted_paths import missing_rooted_paths
from ctxlint.checks.instructions._tasks import Tasks, tasks_lacking
from ctxlint.findings import Problem, quote
from ctxlint.markdown import phrases
from ctxlint.markdown.document import Document
from ctxlint.markdown.prompt_text import INSTRUCTION_KINDS, MEMORY_KINDS, Kind, PromptText
from ctxlint.markdown.references import (
    PathReference,
    RootedReference,
    TaskReference,
    home_references,
    task_references,
)
from ctxlint.project.files import Project
from ctxlint.source import Source, Span

KINDS = frozenset(get_args(Kind)) - {"python", "output-style"}
_OPENING = 300  # Characters.
_WHOLE = 300  # A path is quoted in full, because a cut one cannot be searched for.


def check_file(text: PromptText, project: Project) -> Iterator[Problem]:
    if text.specimen:  # Its paths are those of the project that it will be copied into.
        return
    yield from _rooted_problems(text, project)
    yield from _home_problems(text)
    if _is_about_another_checkout(text):
        return
    paths = TextPaths(text, project)
    problems = [_path_problem(paths, mentions) for mentions in paths.stale()]
    if is_about_this_project(text):
        problems += _task_problems(paths, project)
    if text.kind in MEMORY_KINDS:
        problems += _symbol_problems(paths, project)
    if text.kind in MEMORY_KINDS | INSTRUCTION_KINDS and is_about_this_project(text):
        problems += _name_problems(text, project)
    for problem in problems:
        offset = text.source.line_starts[problem.span.line - 1]
        yield problem if is_the_owners(text, offset) else left_to_its_source(problem)


def names_existing_files(text: PromptText, project: Project) -> bool:
    """A broken link may have meant one, and a note may quote a name that has left one."""
    return text.kind in MEMORY_KINDS or has_broken_link(text, project)


def _is_about_another_checkout(text: PromptText) -> bool:
    """One memory folder may serve several projects, and a note says first which it is about."""
    if text.kind != "memory-note":
        return False
    opening = text.source.text[: text.document.header.end + _OPENING]
    return phrases.has("reference-elsewhere", opening)


def _rooted_problems(text: PromptText, project: Project) -> Iterator[Problem]:
    for target, mentions in missing_rooted_paths(text, project):
        span, *others = _spans(text.source, mentions)
        written = text.source.text[mentions[0].start : mentions[0].end]
        yield Problem(
            span,
            f"{quote(written, _WHOLE)} stands for {quote(target, _WHOLE)}, which does not exist.",
            _where_now(likely_place(project, target)),
            related=tuple(others),
            involves=(target,),
        )


def _home_problems(text: PromptText) -> Iterator[Problem]:
    # Memory and local instructions are one person's, and so is what lies outside the project.
    if text.kind in MEMORY_KINDS or ".local." in text.path or os.path.isabs(text.path):
        return
    mentions = [
        each
        for each in islice(home_references(text.source.text), MOST_MENTIONS)
        if not _claims.is_illustration(text.document, each.start, each.end)
    ]
    if mentions:
        span, *others = _spans(text.source, mentions)
        yield Problem(
            span,
            f"{quote(mentions[0].path, _WHOLE)} exists only on one person's machine.",
            "Write it from the project's root, or from `~`.",
            related=tuple(others),
            level="info",
        )


def _symbol_problems(paths: TextPaths, project: Project) -> Iterator[Problem]:
    source = paths.text.source
    for start, end, path in missing_symbols(paths, project):
        yield Problem(
            source.span(start, end),
            f"{quote(source.text[start:end])} is no longer in {quote(path)} "
            "or any other source file.",
            "Correct the note or delete it: an agent takes its memory for fact.",
            level="info",
            involves=(without_dots(path),),
        )


def _name_problems(text: PromptText, project: Project) -> Iterator[Problem]:
    for name in missing_names(text.document, project):
        yield Problem(
            text.source.span(name.start, name.start + len(name.text)),
            f"The {name.noun} {quote(name.text)} is nowhere in the code, "
            "though those listed beside it are.",
            "Give its present name, or delete the entry.",
            level="info" if text.kind == "import" else None,  # It may be a design, not a map.
        )


def _where_now(place: str | None) -> str:
    if place:
        return f"It is probably {quote(place, _WHOLE)} now; point there."
    return "Point to where it is now, or delete the reference."


def _path_problem(paths: TextPaths, mentions: Sequence[PathReference]) -> Problem:
    first = mentions[0]
    tail = without_dots(unquote(first.path))
    place = tail if paths.index.has(tail) else likely_place(paths.project, tail)
    if place and first.form == "link":  # As the link would have to be written.
        place = posixpath.relpath(place, paths.bases[0] or ".")
    span, *others = _spans(paths.text.source, mentions)
    what = "The link to {} leads nowhere" if first.form == "link" else "{} does not exist"
    return Problem(
        span,
        f"{what.format(quote(first.path, _WHOLE))}, so an agent will search for it or guess.",
        _where_now(place),
        related=tuple(others),
        involves=tuple(dict.fromkeys((*paths.meanings(first), tail))),
    )


def _task_problems(paths: TextPaths, project: Project) -> Iterator[Problem]:
    source, document = paths.text.source, paths.document
    missing: dict[str, tuple[Tasks, list[TaskReference]]] = {}
    defined = 0
    for task in task_references(source.text):
        command = source.text[task.start : task.end]
        if tasks := tasks_lacking(project, task, command):
            missing.setdefault(command, (tasks, []))[1].append(task)
        else:
            defined += 1
    # A skill or subagent that was copied in names the usual tasks of any project.
    is_standing = paths.text.kind in INSTRUCTION_KINDS | MEMORY_KINDS
    if not is_standing and not (paths.is_mostly_right and defined >= len(missing)):
        return
    for command, (tasks, every) in list(missing.items())[:MOST_PATHS]:
        mentions = every[:MOST_MENTIONS]
        claimed = [task for task in mentions if _is_to_run(document, task)]
        if claimed and not any(_claims.is_said_absent(document, t.start, t.end) for t in mentions):
            from difflib import get_close_matches

            span, *others = _spans(source, claimed)
            name = claimed[0].name
            nearest = get_close_matches(name, sorted(tasks.names), n=1)
            yield Problem(
                span,
                f"{quote(command)} will fail: the project defines no {tasks.noun} {quote(name)}.",
                f"The nearest is {quote(nearest[0])}; name the one that is meant."
                if nearest
                else f"Name the {tasks.noun} that does this now, or delete the line.",
                related=tuple(others),
                involves=tasks.files,
            )


def _is_to_run(document: Document, task: TaskReference) -> bool:
    block = document.block_at(task.start)
    if block and block.kind == "code":
        # In a block with no language, "make sure" and "just run" are as likely.
        is_plain_word = task.tool in ("make", "just") and block.language in ("", "text")
        is_command = _claims.in_shell_block(document, task.start) and not (
            is_plain_word and document.source.text[task.end : task.end + 2].strip(" \n#")
        )
    else:
        is_command = _claims.code_span_start(document, task.start) is not None
    return is_command and not _claims.is_illustration(document, task.start, task.end)


def _spans(
    source: Source, mentions: Sequence[PathReference | RootedReference | TaskReference]
) -> list[Span]:
    return [source.span(m.start, m.end, "also here" if n else "") for n, m in enumerate(mentions)]
