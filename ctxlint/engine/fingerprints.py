"""What identifies a finding while the text around it moves or is reformatted.

Baselines store these hashes, so a change to any of them needs a new version of that file.
"""

import ast
import hashlib
import re
from bisect import bisect_right
from copy import copy
from functools import lru_cache

from ctxlint.findings import Finding
from ctxlint.lazy_regex import lazy_regex
from ctxlint.project.files import Project
from ctxlint.source import Source, Span

# A list item is the same item under another number or bullet.
_MARKER = lazy_regex(r"\A(?:[-*+]|\d+[.)]) ")
# What formatters add, remove or swap: list markers, space, quotes, brackets, commas and emphasis.
_LAYOUT = lazy_regex(r"""(?m)^[ \t>]*+(?:[-*+]|\d+[.)]) |\b_+|_++\b|[ \t]++|[\s'"`(),\\*]""")
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")


def fingerprint(project: Project, finding: Finding) -> str:
    """Hash the words on a finding's lines or, for one of size, its unit."""
    if size := finding.problem.size:
        return digest(size[1])
    return words_digest(flagged_lines(project, finding.span))


def context_hash(project: Project, finding: Finding) -> str:
    """Hash the statement or paragraph around a finding, which a formatter may wrap anew.

    For a finding about a whole file it is the file, which is how a renamed one is known.
    """
    span = finding.span
    source = project.unmasked(span.path) if project.is_file(span.path) else None
    if source is None or span.line > len(source.lines):
        return ""
    if is_about_a_file(finding):
        return words_digest(source.text)
    first, last = (
        source.line_starts[min(n, len(source.lines)) - 1] for n, _ in (span.start, span.end)
    )
    flagged = source.text[first + span.column - 1 : last + span.end_column - 1]
    around = _statement(source, span.line) if span.path.endswith(".py") else None
    return words_digest(words_digest(around or _paragraph(source, span.line)) + flagged)


def is_about_a_file(finding: Finding) -> bool:
    return finding.span.is_whole_file or finding.problem.size is not None


def flagged_lines(project: Project, span: Span) -> str:
    """Return a span's lines with any credential in them, or none if it stands for the file."""
    source = None if span.is_whole_file else project.unmasked(span.path)
    return "\n".join(source.lines[span.line - 1 : span.end_line]) if source else ""


def one_line(lines: str) -> str:
    return _MARKER.sub("", " ".join(lines.split()))


@lru_cache(maxsize=8)  # One long line or paragraph can hold thousands of findings.
def words_digest(text: str) -> str:
    return digest(_LAYOUT.sub("", text))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def _paragraph(source: Source, line: int) -> str:
    starts, paragraphs = _paragraphs(source)
    return paragraphs[bisect_right(starts, source.line_starts[line - 1]) - 1] if starts else ""


@lru_cache(maxsize=1)
def _paragraphs(source: Source) -> tuple[list[int], list[str]]:
    found = list(re.finditer(r"(?m)(?:^[ \t]*+\S.*+\n?)++", source.text))
    return [match.start() for match in found], [match[0] for match in found]


def _statement(source: Source, line: int) -> str | None:
    starts, statements = _statements(source)
    at = bisect_right(starts, line) - 1
    return _without_blocks(statements[at]) if at >= 0 else None


@lru_cache(maxsize=1)
def _statements(source: Source) -> tuple[list[int], list[ast.stmt]]:
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source.text)
    except (SyntaxError, ValueError, RecursionError):
        return [], []
    found = sorted((n for n in ast.walk(tree) if isinstance(n, ast.stmt)), key=lambda n: n.lineno)
    return [node.lineno for node in found], found


@lru_cache(maxsize=1)
def _without_blocks(statement: ast.stmt) -> str | None:
    head = copy(statement)
    vars(head).update({name: [] for name in _BLOCKS if hasattr(head, name)})
    try:
        return ast.unparse(head)
    except (ValueError, RecursionError):
        return None
