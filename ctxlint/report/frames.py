"""The lines of a file that a finding points to, with a marker under the span."""

from collections.abc import Iterator
from unicodedata import category, east_asian_width

from ctxlint.credentials import redact
from ctxlint.project.files import Project, per_project
from ctxlint.report.display import inert
from ctxlint.source import Span

MAX_LINES = 3
MAX_CHARACTERS = 100
LEAD = 30


def frame(project: Project, span: Span) -> Iterator[tuple[int, str, str]]:
    """Yield each line's number, its text and the marker to put under it."""
    source = None if span.is_whole_file else project.source(span.path)
    if source is None:
        return
    masked = _masked(project)
    if span.path not in masked:  # As a whole, because a private key runs over many lines.
        masked[span.path] = redact(source.text, source.credentials)
    last = min(span.end_line, len(source.lines))
    for number in range(span.line, min(last, span.line + MAX_LINES - 1) + 1):
        offset, length = source.line_starts[number - 1], len(source.lines[number - 1])
        start = span.column - 1 if number == span.line else 0
        end = span.end_column - 1 if number == span.end_line else length
        first = max(0, start - LEAD) if min(end, start + LEAD) > MAX_CHARACTERS else 0
        stop = min(length, first + MAX_CHARACTERS)
        line = inert(masked[span.path][offset + first : offset + stop])
        marked = line[start - first : end - first]
        indent = cells(line[: start - first]) + len(marked) - len(marked.lstrip()) + bool(first)
        marker = " " * indent + "^" * cells(marked.strip()) if marked.strip() else ""
        yield number, f"{'…' * bool(first)}{line}{'…' * (stop < length)}".rstrip(), marker


def cells(text: str) -> int:
    """Return the width in a terminal, where Korean takes two columns a character."""
    # Hangul that is stored as separate letters, as macOS does, still shows as one syllable.
    seen = (c for c in text if category(c) not in ("Mn", "Cf") and not "\u1160" <= c <= "\u11ff")
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in seen)


@per_project
def _masked(project: Project) -> dict[str, str]:
    return {}
