"""`ctxlint requests`, as text and as JSON."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from ctxlint.audit.request_bills import RequestBill
from ctxlint.caching.steady_state import breaking_cause
from ctxlint.credentials import redact
from ctxlint.findings import plural
from ctxlint.project.files import Project
from ctxlint.prompt import HOW_OFTEN, NotFollowed, Request, Segment
from ctxlint.report import request_words as words
from ctxlint.report.display import inert, plain, shown_path, tokens
from ctxlint.report.wrapping import wrapped
from ctxlint.source import Span

_MOST_DESCRIBED = 10
_MOST_PLACES = 5  # For one reason.
_MOST_REASONS = 15
_GUTTER = 26
_UNSURE = {
    "shape": "It has the shape of a request, but the call that sends it was not found.",
    "name": "Only its name says that this is a prompt; no call that sends it was found.",
}


def requests_json(
    project: Project, bills: Sequence[RequestBill], left_out: Sequence[NotFollowed]
) -> dict[str, Any]:
    return {
        "requests": [
            words.bill_json(project, bill)
            | {
                "evidence": bill.request.evidence,
                "segments": [_segment_json(project, each) for each in bill.request.segments],
            }
            for bill in bills
        ],
        "not_followed": [
            {"path": shown_path(project, path), "line": line or None, "reason": redact(reason)}
            for path, line, reason in left_out
        ],
    }


def _segment_json(project: Project, segment: Segment) -> dict[str, Any]:
    cause = breaking_cause(segment)
    return {
        "part": segment.part,
        "number": segment.number,
        "role": segment.role or None,
        "text": segment.text and redact(segment.text),
        "name": redact(segment.name) or None,
        "path": shown_path(project, segment.span.path),
        "line": segment.span.line,
        "changes": cause and cause.changes,
        "cause": cause and redact(cause.what),
        "repeats": segment.repeats,
        "breakpoint": segment.breakpoint,
    }


def requests_text(
    project: Project, bills: Sequence[RequestBill], left_out: Sequence[NotFollowed], in_full: bool
) -> Iterator[str]:
    if not bills:
        yield "No request to a model was found in Python."
    elif len(bills) > 1:
        yield f"{plural(len(bills), 'request')}, the main ones first."
    described = bills if in_full else bills[:_MOST_DESCRIBED]
    for number, bill in enumerate(described, 1):
        if len(bills) > 1:
            yield ""
        yield from _summary(project, number, bill)
        if in_full:
            yield from _rebuilt(project, bill.request)
    if rest := bills[len(described) :]:
        yield "\nThe rest, with their known tokens. Give one's PATH:LINE to see more."
    for number, bill in enumerate(rest, len(described) + 1):
        size = tokens(bill.tokens, bill.exact)
        yield plain(f"{number}. {size:>7}  {words.name(project, bill)}")
    yield from _left_out(project, left_out)
    if bills and not in_full:
        yield "\n? is text that is not known until the code runs. `--print` shows the text."


def _summary(project: Project, number: int, bill: RequestBill) -> Iterator[str]:
    request, label = bill.request, f"{number}. "
    indent = " " * len(label)
    yield from wrapped(words.title(project, bill), label, indent)
    sent_at = (
        f"Sent at {words.line_of(project, request.span)}." if bill.span != request.span else ""
    )
    lines = (
        "".join(text for text, _ in words.diagram(bill)),
        words.cost(bill),
        words.first_change(project, bill),
        _UNSURE.get(request.evidence, sent_at),
    )
    for line in filter(None, lines):
        yield from wrapped(line, indent, indent)


def _rebuilt(project: Project, request: Request) -> Iterator[str]:
    """Show the text as the model reads it, with each line's origin in the margin."""
    for _, run in groupby(request.segments, lambda each: (each.part, each.number, each.repeats)):
        segments = list(run)
        yield f"\n{'':<{_GUTTER}} ── {plain(_heading(segments[0]))}"
        yield from _lines(project, segments)
    if request.marker:
        yield _breakpoint(project, request.marker, request.ttl, "top-level breakpoint")


def _heading(first: Segment) -> str:
    if first.part != "messages":
        return f"tool {first.number + 1}" if first.part == "tools" else "system"
    return "messages, any number" if first.repeats else f"{first.role or 'a'} message"


def _lines(project: Project, segments: Sequence[Segment]) -> Iterator[str]:
    margin = _Margin()
    for segment in segments:
        origin = words.line_of(project, segment.span)
        text = f"«{segment.name or '?'}»" if segment.text is None else redact(segment.text)
        for number, piece in enumerate(text.split("\n")):
            if number:
                yield from margin.end_line()
            # A line shows one origin, so text from another file starts a line of its own.
            if piece and margin.path not in ("", segment.span.path) and segment.text:
                yield from margin.end_line(is_continued=True)
            margin.add(piece, origin, segment.span.path if segment.text else "")
        if cause := breaking_cause(segment):
            place = words.line_of(project, cause.source)
            margin.notes.append(f"{cause.what}, from {place}, changes {HOW_OFTEN[cause.changes]}")
        if segment.marker:
            yield from margin.end_line() if margin.text else ()
            yield _breakpoint(project, segment.marker, segment.ttl, "breakpoint")
    yield from margin.end_line() if margin.text or margin.notes else ()


class _Margin:
    """Gathers one line of a prompt, and shows its origin only where that changes."""

    def __init__(self) -> None:
        self.text = self.path = self._origin = self._shown = ""
        self.notes: list[str] = []

    def add(self, piece: str, origin: str, path: str) -> None:
        if piece:
            self.text += piece
            self._origin = self._origin or origin
            self.path = self.path or path

    def end_line(self, is_continued: bool = False) -> Iterator[str]:
        origin = self._origin if self._origin != self._shown else ""
        origin = origin if len(origin) <= _GUTTER else f"…{origin[1 - _GUTTER :]}"
        ending = " ⤶" if is_continued else ""
        yield inert(f"{origin:>{_GUTTER}} │ {self.text}{ending}").rstrip()
        yield from (plain(f"{'':<{_GUTTER}} ! {note}") for note in self.notes)
        self._shown = self._origin or self._shown
        self.text = self.path = self._origin = ""
        self.notes = []


def _breakpoint(project: Project, marker: Span, ttl: str, name: str) -> str:
    lifetime = f" for {ttl}" if ttl not in ("", "?") else ""
    return plain(f"{'':<{_GUTTER}} ══ {name}{lifetime}, {words.line_of(project, marker)}")


def _left_out(project: Project, left_out: Sequence[NotFollowed]) -> Iterator[str]:
    places: dict[str, list[str]] = {}
    for path, line, reason in left_out:
        place = shown_path(project, path)
        places.setdefault(reason, []).append(f"{place}:{line}" if line else place)
    if places:
        yield "\nSkipped or not followed"
    for reason, found in list(places.items())[:_MOST_REASONS]:
        more = f" and {len(found) - _MOST_PLACES:,} more" if len(found) > _MOST_PLACES else ""
        yield from wrapped(f"{', '.join(found[:_MOST_PLACES])}{more}: {reason}", "  ", "    ")
    if len(places) > _MOST_REASONS:
        yield f"  {len(places) - _MOST_REASONS:,} more; `--format json` lists all."
