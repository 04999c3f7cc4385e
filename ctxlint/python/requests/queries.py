"""Calls that are given the question, and return text that is picked for it."""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT
from ctxlint.python.flow import calls, graph, local
from ctxlint.python.flow.nodes import Node, Part, Ref, anchor, fact_of, holders_of, remembered
from ctxlint.python.flow.slices import Trail
from ctxlint.python.libraries.names import suggests
from ctxlint.python.requests import lookups, parameters
from ctxlint.python.requests.context import Context
from ctxlint.python.text.pieces import Hole

_NEAR = 2  # The cost of a path.


def search_around(trail: Trail, hole: Hole, context: Context) -> Ref | None:
    """Return a call that is given the question, and within which this value is read.

    The question's own way to that value is often too long to follow, as through an HTTP client,
    or only ranks it among others.
    """
    read = trail.ref
    if context.is_gate or (not trail.is_shown and trail.cost) or trail.cost > _NEAR or not read:
        return None
    if not any(map(_may_search, calls.calls_among([anchor(trail.node)]))):
        return None
    # A call that puts text together is given all kinds of things.
    writing = {*context.builders, *(hole.entry.frame.callers() if hole.entry else ())}
    inner = (c for c in read.frame.callers() if c not in context.evaluator.laid_out)
    around = [c for c in inner if c not in writing]
    found = [
        call
        for call in calls.calls_among([anchor(trail.node), *around])
        if _may_search(call)
        and (_is_given_the_question(call, context) or (not trail.cost and _has_a_query(call)))
    ]
    return found[-1] if found else None


def _may_search(call: Ref) -> bool:
    is_made = calls.last_name(call)[:1].isupper() or calls.library_name(call) in calls.PURE
    return calls.role(call) in lookups.READING and not is_made


def _is_given_the_question(call: Ref, context: Context) -> bool:
    arguments = calls.arguments(call)
    given = (leaf for node in arguments.every for leaf in graph.leaves(node))
    queries = (e for name, e in arguments.keywords.items() if suggests("question", name))
    return any(_is_the_question(leaf, context) for leaf in given) or any(
        _is_from_the_history(each, context) for each in queries if isinstance(each, Ref)
    )


def _is_from_the_history(query: Ref, context: Context) -> bool:
    terms = list(local.walk(query))
    items = (each for each in terms if isinstance(each.fact, model.LoopItem | model.LoopEnd))
    lists = (query.frame.body.loops[each.fact.loop].iterable for each in items)
    terms += [term for at in lists if at != ABSENT for term in local.walk(query.at(at))]
    return any(not context.history.isdisjoint(graph.leaves(term)) for term in terms)


def _is_the_question(leaf: Node, context: Context) -> bool:
    is_last_turn = is_newest(leaf) and not context.history.isdisjoint(holders_of(leaf))
    return is_last_turn or leaf in context.question


def is_newest(node: Node) -> bool:
    """Recognise `x[-1]`, and a part of it."""
    return any(isinstance(each, Part) and each.key == -1 for each in holders_of(node))


@remembered(False)
def _has_a_query(call: Ref) -> bool:
    """Tell whether a call is given a value from outside that either side names as a question."""
    return any(
        suggests("question", name) and any(map(_is_from_outside, graph.leaves(value)))
        for name, value in _named_arguments(call)
    )


def _named_arguments(call: Ref) -> Iterator[tuple[str, Node]]:
    given = calls.arguments(call)
    yield from given.keywords.items()
    yield from ((local.dotted(e).rpartition(".")[2], e) for e in given.every if isinstance(e, Ref))
    for frame in calls.frames(call):
        yield from ((frame.ref(at).fact.name, frame.ref(at)) for at in frame.body.parameters)


def _is_from_outside(leaf: Node) -> bool:
    """SQL is called a query too, but is written in the code."""
    if isinstance(leaf, Ref) and local.is_operation(leaf, "text", "Add"):
        terms = (e for e in local.walk(leaf) if suggests("question", local.dotted(e)))
        return any(_is_given(each) for term in terms for each in graph.leaves(term))
    return _is_given(leaf)


def _is_given(leaf: Node) -> bool:
    return type(fact_of(anchor(leaf))) is model.Parameter and not parameters.is_constant(leaf)
