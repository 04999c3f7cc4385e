"""`ctxlint: ignore[rule]` and `ctxlint: ignore-file[rule]` comments."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from ctxlint.findings import Finding
from ctxlint.pages import pages
from ctxlint.project.files import Project
from ctxlint.source import Source, Span

MARK = b"ctxlint:"
_COMMENT = r"(?:<!--|\{?#)[ \t]*ctxlint:[ \t]*ignore(-file)?\[([^\]\n]{0,500})\]"


class Ignore(NamedTuple):
    """One name in a comment."""

    name: str  # A rule or a group.
    span: Span
    line: int | None  # The line that it covers besides its own; None for the whole file.
    in_code: bool  # In a Markdown code block, where it may be just an example.
    used: bool = False


def read_ignores(project: Project, paths: Iterable[str]) -> list[Ignore]:
    sources = filter(None, map(project.source, paths))
    return [ignore for source in sources for ignore in _ignores(source)]


def apply_ignores(
    findings: Iterable[Finding], ignores: Sequence[Ignore]
) -> tuple[list[Finding], list[Ignore]]:
    """Return the findings that no comment covers, and the comments, marked if they were used."""
    by_name: dict[tuple[str, str], dict[int | None, list[Ignore]]] = {}
    for ignore in ignores:
        by_line = by_name.setdefault((ignore.span.path, ignore.name), {})
        for line in {ignore.line, ignore.line and ignore.span.line}:
            by_line.setdefault(line, []).append(ignore)
    kept, used = [], set()
    for finding in findings:
        covering = [
            ignore
            for span in finding.spans
            for name in (finding.rule, pages()[finding.rule].group)
            if (by_line := by_name.get((span.path, name), {}))
            for line in (None, *range(span.line, span.end_line + 1))
            for ignore in by_line.get(line, ())
        ]
        used.update(covering)
        if not covering:
            kept.append(finding)
    return kept, [ignore._replace(used=ignore in used) for ignore in ignores]


def unused(ignores: Sequence[Ignore], rules: Collection[str]) -> Iterator[tuple[str, Span]]:
    """Yield the names that covered nothing although every rule that they stand for was run."""
    skipped = {name for p in pages().values() if p.id not in rules for name in (p.id, p.group)}
    used = {(ignore.name, ignore.span) for ignore in ignores if ignore.used}
    for name, span in dict.fromkeys((i.name, i.span) for i in ignores if not i.in_code):
        if name not in skipped and (name, span) not in used:
            yield name, span


def _ignores(source: Source) -> Iterator[Ignore]:
    comments = list(_comments(source))
    alone = {
        span.line
        for _, span, _ in comments
        if span.column <= 200 and not source.lines[span.line - 1][: span.column - 1].strip(" \t>")
        if not source.lines[span.line - 1].partition("-->")[2].strip()
    }
    covered = 0
    for match, span, in_code in comments:
        line = span.line
        if line in alone:  # It covers the next line of text, past blank lines and its own kind.
            covered = max(covered, line)
            while covered < len(source.lines) and (
                covered in alone or not source.lines[covered - 1].strip()
            ):
                covered += 1
            line = covered
        if not (match[1] and in_code):
            for name in match[2].split(","):
                yield Ignore(name.strip(), span, None if match[1] else line, in_code)


def _comments(source: Source) -> Iterator[tuple[re.Match[str], Span, bool]]:
    """Yield each comment, and whether it lies in a code block. One in backticks is a mention."""
    from ctxlint.markdown.document import Document

    is_markdown = source.path.endswith((".md", ".mdc"))
    document = Document(source)
    for match in re.finditer(_COMMENT, source.text):
        if source.text[match.start() - 1 : match.start()] in ("`", "'", '"'):
            continue
        block = document.block_at(match.start()) if is_markdown else None
        yield match, source.span(*match.span()), block is not None and block.kind == "code"
