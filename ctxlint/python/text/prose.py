"""The prose among a request's literals, as texts that the wording rules can read."""

import re
from collections.abc import Iterable, Iterator

from ctxlint.markdown.document import Document
from ctxlint.markdown.prompt_text import PromptText
from ctxlint.project.files import Project
from ctxlint.source import Source, Span

_SHORTEST = 12
_OPENING = re.compile(r"""#[^\n]*|("{3}|'{3}|["'])""")


def texts_of(spans: Iterable[Span], project: Project) -> tuple[PromptText, ...]:
    places = ((span, project.source(span.path)) for span in spans)
    pieces = (piece for span, source in places if source for piece in _pieces(span, source))
    distinct = {(piece.path, piece.line, piece.column): piece for piece in pieces}
    return tuple(PromptText("python", Document(piece)) for piece in distinct.values())


def _pieces(span: Span, source: Source) -> Iterator[Source]:
    start, end = (source.line_starts[line - 1] + at - 1 for line, at in (span.start, span.end))
    if (start, end) == (0, len(source.text)):
        yield source
        return
    is_code = source.path.endswith(".py")
    for first, last in _strings(source.text, start, end) if is_code else [(start, end)]:
        # An escaped line end starts a new piece, since the source has no line there.
        for piece in re.compile(r"(?:[^\\]++|\\[^n])++|\\n").finditer(source.text, first, last):
            if len(piece[0]) >= _SHORTEST:
                yield Source(source.path, piece[0], *source.position(piece.start()))


def _strings(code: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield what lies between the quotes of each of several strings that stand side by side."""
    while opening := _OPENING.search(code, start, end):
        start = opening.end()
        if quote := opening[1]:
            body = re.compile(rf"(?s)(?:[^\\{quote[0]}]++|\\.|(?!{quote}).)*+").match(
                code, start, end
            )
            assert body
            yield body.span()
            start = body.end() + len(quote)
