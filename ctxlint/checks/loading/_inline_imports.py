"""The `@words` of files that other clients load: failed imports, and imports that are only text."""

import re
from collections.abc import Iterator
from posixpath import dirname

from ctxlint.agents.agent_choice import agents_of, recorded_others
from ctxlint.agents.launch import claude_files
from ctxlint.agents.other_clients.inline_imports import InlineImport
from ctxlint.agents.other_clients.launch import OtherLaunch
from ctxlint.agents.paths import resolve
from ctxlint.agents.specimens import is_example
from ctxlint.agents.visible_files import checked_files
from ctxlint.checks._path_index import path_index
from ctxlint.checks.loading._body_imports import is_alone_on_its_line
from ctxlint.findings import Edit, Fix, Level, Problem, quote
from ctxlint.markdown.prompt_text import PromptText
from ctxlint.project.files import Project, per_project

_FILE = r".*?\.(?:mdx?|txt|json|ya?ml|toml)(?![A-Za-z0-9/_-])"


def failed_imports(text: PromptText, project: Project) -> Iterator[Problem]:
    """Yield the imports of a file that a client replaces by a comment or leaves alone."""
    for started, found in _failures(project).get(text.path, {}).values():
        if _names_a_file(project, found) and not path_index(project).is_output(found.target):
            yield from _failed(project, started, found)
    if "claude" not in agents_of(project) or text.path not in claude_files(project):
        yield from _left_as_text(text, project)


def mistaken_words(text: PromptText, project: Project) -> Iterator[Problem]:
    """Yield one problem for the handles and tags of a file that a client takes for imports."""
    failures = _failures(project).get(text.path, {}).values()
    words = [
        pair
        for pair in failures
        if pair[1].outcome == "missing" and not _names_a_file(project, pair[1])
    ]
    for started, found in words[:1]:
        yield Problem(
            text.source.span(found.start, found.end),
            f"{started.title} takes {quote('@' + found.word)} for an import, and sends an "
            "`Import failed` comment in its place.",
            "Put it in backticks.",
            tuple(text.source.span(x.start, x.end, "this too") for _, x in words[1:20]),
            level="info",
        )


@per_project
def _failures(project: Project) -> dict[str, dict[int, tuple[OtherLaunch, InlineImport]]]:
    """Return, by file and offset, the imports that load nothing however the file is reached."""
    failures: dict[str, dict[int, tuple[OtherLaunch, InlineImport]]] = {}
    for started in recorded_others(project):
        met = started.inline_imports()
        sound = {(x.source.path, x.start) for x in met if x.outcome in ("loads", "again")}
        for found in met:
            if (found.source.path, found.start) not in sound:
                failures.setdefault(found.source.path, {})[found.start] = (started, found)
    return failures


def _names_a_file(project: Project, found: InlineImport) -> bool:
    is_path = found.word.startswith(("./", "../")) or re.match(_FILE, found.word)
    return bool(is_path) or found.target in project.files


def _failed(project: Project, started: OtherLaunch, found: InlineImport) -> Iterator[Problem]:
    visible, path = checked_files(project), found.source.path
    span, file = found.source.span(found.start, found.end), re.match(_FILE, found.word)
    cause, advice, fix = "there is no such file", "Correct the path, or delete it.", None
    level: Level | None = None
    if found.outcome == "too-deep":
        cause = f"it is more than {started.instructions.importer.hops} imports away"
        advice = "Import it from the first file itself."
    elif found.outcome == "outside":
        cause, advice = "it is outside the project", "Move the text into the project."
    elif file and visible.has(resolve(dirname(path), file[0])):
        rest = found.word[file.end() :]
        cause, advice = f"{quote(rest)} is taken as part of its name", "Put a space after the name."
        fix = Fix((Edit(span, f"@{file[0]} {rest}"),))
    elif found.target in project.folders:
        cause, advice, level = "it is a folder", "Import each file, or drop the `@`.", "warning"
    elif (
        path in claude_files(project) or is_example(path) or re.search("path/to|[<{$]", found.word)
    ):
        return  # What is missing for Claude Code too is reported once, for that.
    summary = f"{quote('@' + found.word)} loads nothing in {started.title} because {cause}."
    yield Problem(span, summary, advice, level=level, fix=fix, involves=(found.target,))


def _left_as_text(text: PromptText, project: Project) -> Iterator[Problem]:
    launches = recorded_others(project)
    readers = [each for each in launches if text.path in {entry.path for entry in each.startup}]
    if not readers or any(each.instructions.importer.hops for each in readers):
        return
    loaded = {entry.path for each in readers for entry in each.startup}
    for found in re.finditer(r"(?m)(?<!\S)@([\w./-]{1,300}\.md)$", text.source.text):
        target, block = resolve(dirname(text.path), found[1]), text.document.block_at(found.start())
        is_import = is_alone_on_its_line(text.source.text, *found.span()) and target not in loaded
        if is_import and block and block.kind != "code" and target in project.files:
            yield Problem(
                text.source.span(*found.span()),
                f"{quote(found[0])} loads nothing because {readers[0].title} has no imports.",
                "Put the text here, or say in words when to read the file.",
                level="warning",
            )
