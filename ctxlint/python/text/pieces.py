"""What text is laid out as: literal pieces, and holes for what only a run would tell."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple, TypeVar

from ctxlint.prompt import Change
from ctxlint.python.flow.nodes import Data, Node, Ref
from ctxlint.source import Source, Span

WHOLE_PROMPT = 1200  # Characters. A longer text is a prompt, and not an addition to one.
_WORTH_KEEPING = 12  # Characters. Another branch's text is kept only for its wording.
_HOLE_WEIGHT = 40  # Characters. A value is a likelier text than a short stand-in for it.


class Literal(NamedTuple):
    text: str
    origin: Ref | Data
    is_other_branch: bool = False  # It belongs to a shorter alternative than the one laid out.

    @property
    def key(self) -> object:
        return self.origin, self.text

    @property
    def source(self) -> Source | None:
        return self.origin.scope.file.source if isinstance(self.origin, Ref) else self.origin.source

    @property
    def span(self) -> Span | None:
        if isinstance(self.origin, Ref):
            return self.origin.span
        return self.source.span(self.origin.start, self.origin.end) if self.source else None

    def span_of(self, token: str) -> Span | None:
        """Return where some of this text, such as a placeholder, is written."""
        source, span = self.source, self.span
        if not source or not span:
            return None
        start, end = (source.line_starts[line - 1] + at - 1 for line, at in (span.start, span.end))
        found = source.text.find(token, start, end)
        return source.span(found, found + len(token)) if found >= 0 else span


class Probe(Enum):
    """What is asked about a hole. Only a `VALUE` takes up room in the text."""

    VALUE = auto()  # Does it change?
    ORDER = auto()  # Is the order of its items fixed?
    CONDITION = auto()  # It picks between texts. Does a loop around the request turn it?
    GROWTH = (
        auto()
    )  # Known text is kept in this field or variable. Is more added as requests go by?


class Hole(NamedTuple):
    node: Node
    probe: Probe = Probe.VALUE
    entry: Ref | None = None  # Where it is put among words.
    placeholder: Span | None = None  # Its place in a template.
    is_stored: bool = False  # It was kept in a field or variable on its way.
    finest: Change = "request"  # The most often that a time could change, as a template shows it.
    is_other_branch: bool = False

    @property
    def key(self) -> object:
        return self.node, self.probe, self.placeholder


class TemplateExpression(Node):
    """Code in a template that uses none of the values given to it, as in `{{ now() }}`."""

    __slots__ = ("code", "span")

    def __init__(self, code: str, span: Span) -> None:
        self.known = {}
        self.code, self.span = code, span


Piece = Literal | Hole
Pieces = tuple[Piece, ...]
Mergeable = TypeVar("Mergeable", bound=Any)


def literal_text(pieces: Iterable[Piece]) -> str:
    return "".join(p.text for p in pieces if isinstance(p, Literal) and not p.is_other_branch)


def weight(pieces: Sequence[Piece]) -> int:
    own = (piece for piece in pieces if not piece.is_other_branch)
    return sum(
        len(piece.text)
        if isinstance(piece, Literal)
        else _HOLE_WEIGHT * (piece.probe is Probe.VALUE)
        for piece in own
    )


def merge(
    options: Iterable[tuple[Mergeable, ...]], size: Callable[[Sequence[Mergeable]], int]
) -> tuple[Mergeable, ...]:
    """Lay out alternatives as one: what they share, and the larger of what they do not.

    The rest is kept as `is_other_branch`. It may hold a fault, but is never sent with the larger.
    """
    merged: tuple[Mergeable, ...] = ()
    for option in options:
        if not merged or option is merged:
            merged = option or merged
            continue
        head, limit = 0, min(len(merged), len(option))
        while head < limit and merged[head] is option[head]:
            head += 1
        tail = 0
        while tail < limit - head and merged[-1 - tail] is option[-1 - tail]:
            tail += 1
        larger, smaller = merged[head : len(merged) - tail], option[head : len(option) - tail]
        if smaller and size(smaller) > size(larger):
            larger, smaller = smaller, larger
        merged = (*merged[:head], *larger, *others(smaller, larger), *merged[len(merged) - tail :])
    return merged


def others(pieces: Iterable[Mergeable], sent: Iterable[Mergeable] = ()) -> list[Mergeable]:
    """Return pieces as those of another branch: each once, and none that `sent` has."""
    wanted = {
        p.key: p for p in pieces if not isinstance(p, Literal) or len(p.text) >= _WORTH_KEEPING
    }
    for each in sent if wanted else ():
        wanted.pop(each.key, None)
    return [p if p.is_other_branch else p._replace(is_other_branch=True) for p in wanted.values()]
