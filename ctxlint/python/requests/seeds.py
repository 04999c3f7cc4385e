"""What is new for each request or user: loops, handlers, the question, the history and state."""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.findings import quote
from ctxlint.prompt import CHANGES, Basis, Cause, Confidence
from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT
from ctxlint.python.flow import calls, classes, graph, local, origins, variables
from ctxlint.python.flow.nodes import (
    Access,
    Carried,
    Node,
    Part,
    Ref,
    anchor,
    fact_of,
    holders_of,
    part,
    place_of,
)
from ctxlint.python.flow.slices import Trail, search
from ctxlint.python.libraries.names import suggests
from ctxlint.python.requests import kept_state, lookups, loop_variables, parameters
from ctxlint.python.requests.context import (
    BY_NAME,
    Context,
    Seed,
    cause_at,
    counter_seed,
    edited_at,
    entry_of,
)
from ctxlint.python.requests.outer_state import writer_of
from ctxlint.python.text.pieces import Hole

_NEAR = 5  # The cost of a path. A seed that is further away than this seldom decides a value.
# What a tool, a graph's node or a handler is given far from the text is seldom what changes in it.
_SURE = {Basis.STATE: 1, Basis.ARGUMENT: 3}
_WEB_REQUESTS = ("flask.request", "quart.request")


def at(trail: Trail, hole: Hole, context: Context) -> Iterator[Cause]:
    """Yield the cause if the end of a trail is a seed."""
    node, write = trail.node, trail.edge and trail.edge.write
    if trail.cost > _NEAR + 2 * trail.is_stored:
        return
    if (
        write
        and trail.is_shown
        and not context.is_gate
        and kept_state.is_growth(write, node, context)
    ):
        yield kept_state.cause_of(trail, hole, write)
    seed = None
    if node in context.question and graph.step(node) is not None:
        seed = Seed("request", Basis.QUESTION)
    elif graph.step(node) is None and not loop_variables.may_stay(anchor(node), hole):
        seed = _of_open(trail, context) if graph.is_open(node) else _of_opaque(trail, context)
        if not seed and (query := _search_around(trail, hole, context)):
            trail, seed = (
                trail.to(query),
                Seed("request", Basis.QUESTION, "a call being given the question"),
            )
    # What an object is made with stays as it is, though each user may have an object.
    if seed and (seed.changes == "user" or not kept_state.is_set_up(trail, context)):
        yield from _caused(trail, hole, seed, context)
    if not context.is_gate and (reads := lookups.lookups_at(trail, hole, context)):
        cause = cause_at(trail, hole, "request", "sometimes", quote(reads[0].code), BY_NAME)
        yield edited_at(cause, reads[0].span)._replace(
            source=reads[-1].span, basis=Basis.NAMED_STATE
        )
    elif not context.is_gate and not seed and lookups.is_named_read(trail, hole, context):
        yield from _caused(trail, hole, Seed("sometimes", Basis.NAMED_STATE, BY_NAME), context)


def growth(hole: Hole, context: Context) -> list[Cause]:
    """Return the cause if requests add to a list or text that is kept."""

    def extend(trail: Trail) -> Iterator[Trail]:
        following = graph.step(trail.node)
        if following is None and graph.is_open(trail.node) and trail.cost < origins.NEAR_COST:
            return trail.across(context.route)
        return map(trail.to, following or ())

    for trail in search(Trail(hole.node, is_stored=hole.is_stored), extend):
        write, kept = trail.edge and trail.edge.write, anchor(trail.node)
        if write and kept_state.is_growth(write, trail.node, context):
            return [kept_state.cause_of(trail, hole, write)]
        if (
            isinstance(kept, Carried)
            and graph.step(trail.node) is None
            and not loop_variables.may_stay(kept, hole)
            and (change := loop_variables.change_of(trail.node, kept, context))
        ):
            found = _caused(trail.to(change), hole, Seed("request", Basis.COUNTER), context)
            return [each._replace(what=quote(kept.start.fact.name)) for each in found]
    start = Trail(hole.node, is_stored=hole.is_stored)
    is_named = not context.is_gate and lookups.is_named_read(start, hole, context)
    seed = Seed("sometimes", Basis.NAMED_STATE, BY_NAME)
    return list(_caused(start, hole, seed, context)) if is_named else []


def _caused(trail: Trail, hole: Hole, seed: Seed, context: Context) -> Iterator[Cause]:
    """A value changes no more often than the text that it is put in is built."""
    joined = entry_of(hole)
    built = context.path.how_often(joined) if joined else "request"
    is_slower = CHANGES.index(built) < CHANGES.index(seed.changes)
    if built == "process" or (is_slower and context.is_gate):
        return
    cause = cause_at(
        trail, hole, "request", built if is_slower else seed.changes, "{}", seed.reason
    )
    # A seed is often a plain parameter. A reader knows it by the expression in the prompt.
    refs = [each.node for each in trail.steps() if isinstance(each.node, Ref)]
    shown = [*([] if hole.placeholder or not hole.entry else [hole.entry]), *reversed(refs)]
    code = next((_code(ref) for ref in shown if _is_telling(ref)), "")
    cause = cause._replace(what=quote(code) if code else cause.what, basis=seed.basis)
    is_far = not trail.is_stored and trail.cost > _SURE.get(seed.basis, _NEAR)
    yield cause._replace(confidence=Confidence.WEAK) if is_far else cause


def _code(ref: Ref) -> str:
    """A variable that a loop changes has the place of the loop's header."""
    is_variable = isinstance(ref.fact, model.Parameter | model.LoopStart | model.LoopEnd)
    return ref.fact.name if is_variable and ref.fact.name.isidentifier() else ref.code


def _is_telling(ref: Ref) -> bool:
    return not isinstance(ref.fact, model.Const | model.LoopItem) and not ref.span.is_whole_file


def _of_opaque(trail: Trail, context: Context) -> Seed | None:
    """Judge what a library returns: the question, a model's reply, or state kept outside."""
    node = trail.node
    if not context.question.isdisjoint(holders_of(node)):
        return Seed("request", Basis.QUESTION)
    if calls.qualified_name(node).startswith(_WEB_REQUESTS) and trail.is_shown:
        return Seed("user", Basis.ARGUMENT)
    for call in calls.calls_among([node] if trail.is_shown and not context.is_gate else []):
        program = call.scope.program
        is_reply = place_of(call) in program.sends or any(
            getattr(e, "scope", None) in program.senders for e in calls.targets(call)
        )
        if is_reply and trail.is_stored:
            return Seed("sometimes", Basis.STATE)
        if (
            not is_reply
            and calls.role(call) in (*lookups.READING, "get")
            and writer_of(call, context)
        ):
            return Seed("sometimes", Basis.STATE)
    return None


def _search_around(trail: Trail, hole: Hole, context: Context) -> Ref | None:
    """Return a call that is given the question, and gets this value from a library for it.

    The question's own way to that library is often too long to follow, as through an HTTP client.
    """
    read = anchor(trail.node)
    if context.is_gate or not trail.is_shown or trail.cost > 1 or not calls.calls_among([read]):
        return None
    assert isinstance(read, Ref)
    # A call that puts text together is given all kinds of things.
    writing = {*(hole.entry.frame.callers() if hole.entry else ())}
    around = (
        c for c in read.frame.callers() if c not in writing and c not in context.evaluator.laid_out
    )
    for call in calls.calls_among(around if calls.role(read) in lookups.READING else ()):
        given = (leaf for node in calls.arguments(call).every for leaf in graph.leaves(node))
        if any(_is_the_question(leaf, context) for leaf in given):
            return call
    return None


def _is_the_question(leaf: Node, context: Context) -> bool:
    is_last_turn = _is_newest(leaf) and not context.history.isdisjoint(holders_of(leaf))
    return is_last_turn or leaf in context.question


def _of_open(trail: Trail, context: Context) -> Seed | None:
    node, start = trail.node, anchor(trail.node)
    holders = holders_of(node)
    is_text = not context.is_gate and (trail.is_shown or trail.cost <= origins.NEAR_COST)
    if is_text and not context.history.isdisjoint(holders) and _shows_history(trail, context):
        return Seed("request", Basis.HISTORY)
    if isinstance(start, Carried):
        is_number = isinstance(graph.constant(start.start.at(start.start.fact.before)), int)
        is_wanted = (is_text and not trail.cost) or (is_number and (is_text or context.is_gate))
        is_counter = is_wanted and loop_variables.change_of(node, start, context)
        return counter_seed(context) if is_counter else None
    if not isinstance(start, Ref):
        return None
    if type(start.fact) is model.LoopItem:
        return _of_loop_item(start, context) if is_text or context.is_gate else None
    if type(start.fact) is not model.Parameter or variables.is_self(start):
        return None
    # Fields of one object that describes the turn, such as its text and its files, go together.
    asked = context.question | {
        e
        for e in map(anchor, context.question)
        if context.is_gate and suggests("turn", getattr(fact_of(e), "name", ""))
    }
    if not asked.isdisjoint(holders) and not parameters.is_constant(node):
        return Seed("request", Basis.QUESTION)
    return (
        None
        if origins.is_on_route(node, context.route)
        else parameters.seed_of(trail, start, context)
    )


def _shows_history(trail: Trail, context: Context) -> bool:
    """A helper that is given the history often only looks in it for the system text."""
    passed = calls.calls_among(each.node for each in trail.steps())
    is_counted = any(calls.library_name(call) == "len" for call in passed)
    is_shown = trail.is_shown and trail.node in context.history
    return is_counted or is_shown or _is_newest(trail.node)


def _is_newest(node: Node) -> bool:
    return any(isinstance(each, Part) and each.key == -1 for each in holders_of(node))


def _of_loop_item(item: Ref, context: Context) -> Seed | None:
    """Return a seed if a loop sends the request for each item, unless they are a set of options."""
    loop = item.frame.body.loops[item.fact.loop]
    if loop.iterable == ABSENT or not context.path.repeats_in(item, item.fact.loop):
        return None
    iterable = item.at(loop.iterable)
    if any(calls.role(call) == "range" for call in calls.calls_among(graph.leaves(iterable))):
        return counter_seed(context)
    if context.is_gate:
        return None
    each = origins.near_origins(part(iterable, Access.EACH))
    is_listed = all(
        type(fact_of(e)) in (model.Const, model.Mapping) or classes.types(e) for e in each
    )
    if (each and is_listed) or suggests("setup", local.dotted(iterable)):
        return None
    # Each item of a batch may start a conversation of its own.
    return Seed("conversation" if context.path.is_repeated_below(item) else "request", Basis.ITEM)
