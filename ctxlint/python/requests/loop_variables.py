"""What a loop around a request does to the variables that it carries from pass to pass."""

from __future__ import annotations

from ctxlint.python.facts import model
from ctxlint.python.flow import graph, local, origins
from ctxlint.python.flow.nodes import (
    Carried,
    Node,
    Ref,
    anchor,
)
from ctxlint.python.requests.context import Context
from ctxlint.python.text.pieces import Hole


def change_of(leaf: Node, carried: Carried, context: Context) -> Ref | None:
    """Return what changes a variable in a loop that sends the request."""
    start = carried.start
    if not context.path.repeats_in(start, start.fact.loop):
        return None
    loop = start.frame.body.loops[start.fact.loop]
    made = (anchor(each) for edge in origins.edges(leaf, {}) for each in graph.leaves(edge.node))
    tops = ([ref, *ref.frame.callers()][-1] for ref in made if isinstance(ref, Ref))
    return next(
        (t for t in tops if t.scope is start.scope and loop.first <= t.index < loop.end), None
    )


def may_stay(start: Node, hole: Hole) -> bool:
    """What a caller's loop only replaces, such as the stage of a job, may stay for many passes."""
    if not isinstance(start, Carried):
        return False
    calling = hole.entry.frame.callers() if hole.entry else []
    is_beside = any(each and each.scope is start.start.scope for each in (hole.entry, *calling[:1]))
    return not is_beside and not _is_added_to(start)


def _is_added_to(carried: Carried) -> bool:
    """Tell whether a loop makes a variable's new value from its old one, as `n += 1` does."""
    ends = (leaf for edge in origins.edges(carried, {}) for leaf in graph.leaves(edge.node))
    for end in (each for each in ends if isinstance(each, Ref)):
        is_change = graph.mutator(end) or type(end.fact) is model.Update
        if is_change or local.is_operation(end, "Add", "Sub"):
            return True
    return False
