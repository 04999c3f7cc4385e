"""Cache markers that one request has too many of, or that are gone before it is sent."""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.prompt import Fault, Observation
from ctxlint.python.flow.program import Program
from ctxlint.python.requests.marker_loops import on_every_item
from ctxlint.python.requests.marker_piles import is_cleaned, piles_up, removal_after
from ctxlint.python.requests.marks import marks


def observations(program: Program) -> Iterator[Observation]:
    for mark, value in marks(program):
        if found := list(on_every_item(mark, [value])):
            loops = tuple(dict.fromkeys(each.span._replace(label="the loop") for each in found))
            yield Observation(Fault.MARKS_EVERY_ITEM, mark.span, found[0].code, loops)
        elif removal := removal_after(mark):
            related = removal.span._replace(label="removed here")
            yield Observation(Fault.MARKER_REMOVED, mark.span, related=(related,))
        elif not is_cleaned(mark) and (uses := piles_up(mark)):
            called = tuple(use.span._replace(label="called here") for use in uses[1:])
            yield Observation(Fault.MARKERS_PILE_UP, mark.span, related=called)
