"""Fields and containers that outlive a request, and the writes that change them."""

from __future__ import annotations

from ctxlint.findings import quote
from ctxlint.prompt import Basis, Cause, Confidence
from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT
from ctxlint.python.flow import calls, graph, local, variables
from ctxlint.python.flow.nodes import (
    Access,
    Class,
    Field,
    Node,
    Part,
    Ref,
)
from ctxlint.python.flow.slices import Trail
from ctxlint.python.flow.writes import Write
from ctxlint.python.libraries.names import suggests
from ctxlint.python.requests.context import Context, cause_at, first_line, is_decorated
from ctxlint.python.text.pieces import Hole

_GROWING = ("append", "extend", "insert", "appendleft", "add")


def cause_of(trail: Trail, hole: Hole, write: Write) -> Cause:
    stored = (
        store.name for store in write.value.frame.body.stores if store.value == write.value.index
    )
    name = next(stored, write.value.code)
    cause = cause_at(trail, hole, "request", "sometimes", f"the state in {quote(name)}")
    if suggests("setup", name):  # A registry is filled at the start, by code that could run later.
        cause = cause._replace(confidence=Confidence.WEAK)
    return cause._replace(source=first_line(write.value.span), basis=Basis.STATE)


def is_growth(write: Write, read: Node, context: Context) -> bool:
    """Tell whether a write adds to what a field held, between the requests of a conversation."""
    value = write.value
    changed = graph.mutator(value)
    if changed and changed[0] in _GROWING:
        before = value.at(value.fact.base)
    elif sums := [each for each in _unbounded(value) if local.is_operation(each, "Add", "Sub")]:
        before = local.operands(sums[0])[0]
    elif raised := _raised_item(value, read):
        before = local.operands(raised)[0]
    else:
        return False
    is_kept = any(isinstance(leaf, Field | Part) for leaf in graph.leaves(before))
    # A field of an argument, such as a request that a hook edits, may be new for each call.
    owners = (store.owner for store in value.frame.body.stores if store.value == value.index)
    is_own = all(at == ABSENT or _is_of_self(value.at(at)) for at in owners)
    return is_kept and (is_own or is_decorated("tool", value.scope)) and _is_live(write, context)


def _unbounded(value: Ref) -> list[Ref]:
    """Return the terms of `max(0, x - 1)`, or else the value."""
    is_bounded = type(value.fact) is model.Call and calls.role(value) == "number"
    return [local.plain(value.at(at)) for at in value.fact.arguments] if is_bounded else [value]


def _is_of_self(owner: Ref) -> bool:
    """Recognise `self`, and an object that it holds, such as `self.state`."""
    is_field = type(owner.fact) is model.Attribute
    return _is_of_self(owner.at(owner.fact.base)) if is_field else variables.is_any_self(owner)


def _raised_item(value: Ref, read: Node) -> Ref | None:
    """Return the sum in `counts["a"] += 1`, unless another key is the one that is read."""
    if type(value.fact) is not model.Update or value.fact.how != "item":
        return None
    key, new = graph.constant(value.at(value.fact.key)), value.at(value.fact.value)
    is_read = not isinstance(read, Part) or read.access is not Access.KEY or read.key == key
    return new if is_read and local.is_operation(new, "Add", "Sub") else None


def _is_live(write: Write, context: Context) -> bool:
    return not write.is_first and context.path.how_often(write.value) in ("sometimes", "request")


def is_set_up(trail: Trail, context: Context) -> bool:
    """Tell whether a trail leaves a field through a write that requests do not repeat."""
    if not trail.is_stored:
        return False
    edges = [each.edge for each in trail.steps() if each.edge and each.edge.is_stored]
    if not edges:
        return not (trail.ref and context.path.how_often(trail.ref) == "request")
    is_live = all(edge.write and _is_live(edge.write, context) for edge in edges)
    return not is_live and not (len(edges) == 1 and _is_made_for_the_request(trail, context))


def _is_made_for_the_request(trail: Trail, context: Context) -> bool:
    """Tell whether a trail leaves a constructor that is called on the way to each request."""
    made = (each.edge.call for each in trail.steps() if each.edge and each.edge.call)
    return any(
        any(isinstance(target, Class) for target in calls.targets(call))
        and context.path.sites_in(call.scope)
        and context.path.how_often(call) == "request"
        for call in made
    )
