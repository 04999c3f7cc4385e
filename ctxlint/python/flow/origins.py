"""The far edges of the graph: from an open node to callers, writers, earlier passes and files."""

from __future__ import annotations

from collections.abc import Mapping
from heapq import heappop, heappush
from typing import NamedTuple

from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT
from ctxlint.python.flow import calls, classes, graph, limits, members, variables
from ctxlint.python.flow.callers import callers, constructions, is_widely_used, telling_callers
from ctxlint.python.flow.nodes import (
    Access,
    Carried,
    Class,
    Field,
    Frame,
    Instance,
    Node,
    Nodes,
    Part,
    Ref,
    anchor,
    context_of,
    fact_of,
    part,
    place_of,
    remembered,
)
from ctxlint.python.flow.program import Scope
from ctxlint.python.flow.writes import Write, first_values, writes

# The one call that is meant of each function, where a request comes through wrappers.
Route = Mapping[Scope, Frame]
# Each far edge makes a path less sure. Past `MAX_COST`, two values have little in common.
CALLER_COST, FIELD_COST, GUESS_COST, MAX_COST = 1, 2, 3, limits.PATH_COST.most
NEAR_COST = 3


class Edge(NamedTuple):
    node: Node
    cost: int = 0
    is_guess: bool = False
    call: Ref | None = None  # For an edge to a caller.
    write: Write | None = None  # For an edge to a writer.
    is_stored: bool = False  # It leads out of a field.


def edges(leaf: Node, route: Route) -> tuple[Edge, ...]:
    """Return the far edges of an open leaf. Along a route they cost nothing."""
    if is_on_route(leaf, route) and isinstance(start := anchor(leaf), Ref):
        frame = route[start.scope]
        return _carried_over(leaf, (Edge(frame.ref(start.index), 0, False, frame.call),))
    return _edges(leaf)


def least_cost(leaf: Node, route: Route) -> int:
    """Return what any far edge of an open leaf costs at least, without a search for its edges."""
    start = anchor(leaf)
    if isinstance(start, Field):
        return FIELD_COST
    if type(fact_of(start)) is not model.Parameter or is_on_route(leaf, route):
        return 0
    return FIELD_COST if variables.is_self(start) else CALLER_COST


def fan_cost(count: int) -> int:
    """The more ways there are to go, the less any one of them means."""
    return max(count.bit_length() - 2, 0) * 2


def is_on_route(leaf: Node, route: Route) -> bool:
    start = anchor(leaf)
    is_given = (
        isinstance(start, Ref) and type(start.fact) is model.Parameter and start.scope in route
    )
    return is_given and not variables.is_self(start) and not members.is_relayed(leaf)


@remembered(())
def origins(node: Node) -> Nodes:
    """Return the leaves that a value may come from, the nearest first.

    An open leaf is among them only if nothing is known beyond it.
    """
    return _origins(node, MAX_COST)


@remembered(())
def near_origins(node: Node) -> Nodes:
    """Like `origins`, for a question that is not worth a search of the whole project."""
    return _origins(node, NEAR_COST)


def _origins(node: Node, limit: int) -> Nodes:
    found: list[Node] = []
    seen: set[Node] = set()
    pending: list[tuple[int, int, Node]] = [(0, 0, node)]
    count = 0
    while pending:
        cost, _, each = heappop(pending)
        for leaf in graph.leaves(each):
            if leaf in seen:
                continue
            seen.add(leaf)
            is_near = graph.is_open(leaf) and cost + max(least_cost(leaf, {}), 1) <= limit
            following = _edges(leaf) if is_near else ()
            if not following:
                found.append(leaf)
            for edge in following:
                if cost + edge.cost > limit:
                    found.append(leaf)
                    break
                count += 1
                heappush(pending, (cost + edge.cost, count, edge.node))
    distinct = {context_of(leaf): leaf for leaf in reversed(found)}
    return tuple(reversed(distinct.values()))


@remembered(())
def _edges(leaf: Node) -> tuple[Edge, ...]:
    start = anchor(leaf)
    if start is not leaf:
        return () if members.is_relayed(leaf) else _carried_over(leaf, _edges(start))
    found = _of_anchor(leaf)
    extra = fan_cost(len(found))
    return tuple(edge._replace(cost=edge.cost + extra) for edge in found) if extra else found


def _of_anchor(leaf: Node) -> tuple[Edge, ...]:
    if isinstance(leaf, Field):
        return _of_field(leaf)
    if isinstance(leaf, Carried):
        number, name, _ = leaf.start.fact
        return (Edge(leaf.start.at(leaf.start.frame.body.loops[number].ends[name])),)
    if not isinstance(leaf, Ref):
        return ()
    if type(leaf.fact) is model.Parameter:
        return _of_parameter(leaf)
    if type(leaf.fact) is model.LoopItem:
        iterable = leaf.frame.body.loops[leaf.fact.loop].iterable
        return () if iterable == ABSENT else (Edge(part(leaf.at(iterable), Access.EACH)),)
    return _of_call(leaf) if type(leaf.fact) is model.Call else ()


def _carried_over(leaf: Node, found: tuple[Edge, ...]) -> tuple[Edge, ...]:
    """Turn the edges of `x` into those of `x.a[b]`."""
    if not isinstance(leaf, Part):
        return found
    result = []
    for edge in _carried_over(leaf.base, found):
        result.append(edge._replace(node=part(edge.node, leaf.access, leaf.key)))
        if leaf.access is Access.ATTRIBUTE and not isinstance(anchor(leaf), Carried):
            # An object that has travelled may have been changed on the way.
            made = (
                each for each in graph.leaves(edge.node) if isinstance(each, Instance) and each.call
            )
            later = (each.cls.field(leaf.key, each.built or each) for each in made)
            result += (edge._replace(node=field) for field in later if writes(field))
    return tuple(result)


def _of_parameter(ref: Ref) -> tuple[Edge, ...]:
    typed = tuple(Edge(_any_instance(each.cls), FIELD_COST) for each in classes.types(ref))
    if variables.is_self(ref):
        return typed
    if ref.frame.body.annotations.get(ref.fact.name, ())[:1] in (("type",), ("Type",)):
        named = (each for each in classes.annotated(ref, "*") if isinstance(each, Class))
        return tuple(Edge(Class(each.scope, False), CALLER_COST) for each in named)
    frames = telling_callers(ref.scope)
    found = tuple(
        Edge(f.ref(ref.index), GUESS_COST if f.is_guess else CALLER_COST, f.is_guess, f.call)
        for f in frames
    )
    if not found and ref.fact.default != ABSENT:
        return Edge(ref.at(ref.fact.default)), *typed, Edge(ref.scope.program.unknown)
    is_seen = typed and any(classes.types_of(edge.node) for edge in found)
    return found if is_seen else (*found, *typed)


@remembered(None)
def _any_instance(cls: Scope) -> Instance:
    return Instance(cls)


def _of_field(field: Field) -> tuple[Edge, ...]:
    written = (each for each in writes(field) if _may_reach(each, field.holder))
    found = [
        Edge(
            graph.settled(w.value.frame, w.value.index),
            FIELD_COST + GUESS_COST * w.is_guess,
            w.is_guess,
            None,
            w,
            True,
        )
        for w in written
    ]
    cls, name = field.owner, field.name
    if cls.is_class and field.holder is None:
        declared = dict.fromkeys([classes.declared(cls, name), *classes.overrides(cls, name)])
        given: list[Node] = [each for each in declared if each]
        if name in members.record_fields(cls) and not any(
            edge.write and edge.write.is_first for edge in found
        ):
            given += (
                node for made in constructions(cls) for node in members.record_argument(made, name)
            )
        found[:0] = (Edge(node, FIELD_COST, is_stored=True) for node in given)
    return tuple(found)


def _may_reach(write: Write, holder: Instance | None) -> bool:
    """Tell two objects of one class apart, by the receivers of the method that writes."""
    method = write.value.scope
    if not holder or not holder.call or not method.owner or is_widely_used(method):
        return True
    receivers = [frame.receiver for frame in callers(method) if frame.receiver]
    return not receivers or any(_may_be(receiver, holder) for receiver in receivers)


def _may_be(node: Node, made: Instance) -> bool:
    for leaf in graph.leaves(node):
        start = first_values(leaf) if isinstance(leaf, Field) else [leaf]
        options = [each for value in start for each in graph.leaves(value)]
        if not all(
            isinstance(e, Instance) and e.call and place_of(e) != place_of(made) for e in options
        ):
            return True
    return False


def _of_call(call: Ref) -> tuple[Edge, ...]:
    if calls.role(call) == "load":
        return tuple(map(Edge, call.scope.program.load(call)))
    reached = calls.callable_parts(_origins(call.at(call.fact.callee), NEAR_COST + FIELD_COST))
    found = calls.results(call, reached, calls.enter_all(reached, calls.arguments(call), call))
    return tuple(Edge(node, CALLER_COST) for node in found)
