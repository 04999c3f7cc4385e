"""Reads that their names show to be of memories or live state."""

from __future__ import annotations

from ctxlint.python.facts import model
from ctxlint.python.flow import calls, graph, local, origins
from ctxlint.python.flow.nodes import (
    Field,
    Ref,
    anchor,
    fact_of,
)
from ctxlint.python.flow.slices import Trail
from ctxlint.python.flow.writes import writes
from ctxlint.python.libraries.names import suggests
from ctxlint.python.requests import kept_state
from ctxlint.python.requests.context import Context
from ctxlint.python.text.pieces import Hole

READING = ("", "read", "load", "fetch")  # The roles of calls that may read a store.


def lookup_at(trail: Trail, hole: Hole, context: Context) -> Ref | None:
    """Return the call that reads, for each request, what its name calls memories or live state."""
    start = anchor(trail.node)
    call = next(iter(calls.calls_among([start])), None)
    is_call = call and calls.role(call) in READING and calls.library_name(call) not in calls.PURE
    if not (is_call or isinstance(start, Field)) or not (
        trail.is_shown or trail.cost <= origins.NEAR_COST
    ):
        return None
    joining = hole.entry.frame.callers() if hole.entry else []
    passed = calls.calls_among(each.node for each in trail.steps())
    if call and graph.step(call) is not None:
        # A function that only writes words about memory reads none.
        is_text = all(
            isinstance(fact_of(e), model.Const | model.Operation) for e in graph.leaves(call)
        )
        around = [] if is_text else [call]
    else:
        around = [
            *reversed(call.frame.callers() if call else ()),
            *reversed(passed),
            *reversed(joining),
        ]
        around += [call] if call else []
    found = next(filter(_is_named_live, around), None)
    if not found or (isinstance(start, Field) and all(write.is_first for write in writes(start))):
        return None
    is_kept = found not in joining and kept_state.is_set_up(trail, context)
    return found if not is_kept and context.path.how_often(found) == "request" else None


def _is_named_live(call: Ref) -> bool:
    name = ".".join(local.dotted(call).split(".")[-2:])
    return suggests("recall", name) or suggests("live", name)
