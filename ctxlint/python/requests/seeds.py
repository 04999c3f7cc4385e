"""What is new for each request or user: loops, handlers, the question, the history and state."""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.findings import quote
from ctxlint.prompt import CHANGES, Basis, Cause, Confidence
from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT
from ctxlint.python.flow import calls, classes, graph, local, origins, variables
from ctxlint.python.flow.members import is_relayed
from ctxlint.python.flow.nodes import (
    Access,
    Carried,
    Part,
    Ref,
    anchor,
    fact_of,
    holders_of,
    part,
    place_of,
)
from ctxlint.python.flow.slices import Trail, search
from ctxlint.python.flow.writes import CONSTRUCTORS
from ctxlint.python.libraries.names import suggests
from ctxlint.python.requests import kept_state, lookups, loop_variables, parameters, queries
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
_SURE = {Basis.STATE: 1, Basis.ARGUMENT: 3, Basis.ITEM: 2, Basis.COUNTER: 1}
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
    elif _is_of_each_turn(trail, context):
        seed = Seed("request", Basis.HISTORY)
    elif graph.step(node) is None and not loop_variables.may_stay(anchor(node), hole):
        seed = _of_open(trail, context) if graph.is_open(node) else _of_opaque(trail, context)
        if not seed and (query := queries.search_around(trail, hole, context)):
            asked = Seed("request", Basis.QUESTION, "a call being given the question")
            for cause in _caused(trail.to(query), hole, asked, context):
                yield edited_at(cause, query.span)._replace(what=quote(query.code))
    # A user's memories change more often than the user does.
    is_slow = not context.is_gate and (not seed or seed.changes == "user")
    if is_slow and lookups.is_named_read(trail, hole, context):
        seed = Seed("sometimes", Basis.NAMED_STATE, BY_NAME)
    if not context.is_gate and (reads := lookups.lookups_at(trail, hole, context)):
        cause = cause_at(trail, hole, "request", "sometimes", quote(reads[0].code), BY_NAME)
        yield edited_at(cause, reads[0].span)._replace(
            source=reads[-1].span, basis=Basis.NAMED_STATE
        )
    # What an object is made with stays as it is, though each user may have an object.
    if seed and (is_slow or seed.changes == "user" or not kept_state.is_set_up(trail, context)):
        yield from _caused(trail, hole, seed, context)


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
            found = _caused(trail.to(change), hole, _of_carried(kept, context), context)
            return [each._replace(what=quote(kept.start.fact.name)) for each in found]
        if not trail.cost and parameters.is_raised_by_recursion(trail.node):
            return list(_caused(trail, hole, counter_seed(context), context))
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
    is_kept = trail.is_stored and seed.basis not in (Basis.ITEM, Basis.COUNTER)
    is_far = not is_kept and trail.cost > _SURE.get(seed.basis, _NEAR)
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
        passed = trail.calls_passed()
        if calls.library_name(call) == "itertools.count" and "next" in map(calls.role, passed):
            return counter_seed(context)
        is_reply = place_of(call) in program.sends or any(
            getattr(e, "scope", None) in program.senders for e in calls.targets(call)
        )
        if is_reply and trail.is_stored:
            return Seed("sometimes", Basis.STATE)
        if (
            not is_reply
            and calls.role(call) in (*lookups.READING, "get", "open")
            and writer_of(call, context, is_data="load" in map(calls.role, passed))
        ):
            return Seed("sometimes", Basis.STATE)
    return None


def _of_open(trail: Trail, context: Context) -> Seed | None:
    node, start = trail.node, anchor(trail.node)
    holders = holders_of(node)
    is_text = not context.is_gate and (trail.is_shown or trail.cost <= origins.NEAR_COST)
    if is_text and not context.history.isdisjoint(holders) and _shows_history(trail, context):
        return Seed("request", Basis.HISTORY)
    if isinstance(start, Carried):
        is_number = _is_number(start)
        is_wanted = (is_text and not trail.cost) or (is_number and (is_text or context.is_gate))
        is_counter = is_wanted and loop_variables.change_of(node, start, context)
        return _of_carried(start, context) if is_counter else None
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
    # Where the request only shows a history, the question is what is added to one.
    is_open = not context.question and not context.is_gate and start.scope.name not in CONSTRUCTORS
    if (
        is_open
        and node is start
        and parameters.is_asked(start)
        and not parameters.is_constant(node)
    ):
        return Seed("request", Basis.ARGUMENT, "its being made a user message")
    return (
        None
        if origins.is_on_route(node, context.route)
        else parameters.seed_of(trail, start, context)
    )


def _is_number(variable: Carried) -> bool:
    return isinstance(graph.constant(variable.start.at(variable.start.fact.before)), int)


def _of_carried(variable: Carried, context: Context) -> Seed:
    """A count differs in each pass. What is shown of anything else may stay for many."""
    return counter_seed(context) if _is_number(variable) else Seed("sometimes", Basis.COUNTER)


def _shows_history(trail: Trail, context: Context) -> bool:
    """A helper that is given the history often only looks in it for the system text."""
    passed = trail.calls_passed()
    is_counted = any(calls.library_name(call) == "len" for call in passed)
    is_shown = trail.is_shown and trail.node in context.history
    is_last_asked = any(
        ("user",) in call.frame.body.facts for call in passed if calls.role(call) == "reversed"
    )
    is_newest = any(queries.is_newest(each.node) for each in trail.steps())
    return is_counted or is_shown or is_newest or is_last_asked


def _is_of_each_turn(trail: Trail, context: Context) -> bool:
    """Recognise the texts of the history's messages, and the sum of their lengths."""
    node = trail.node
    if context.is_gate or not isinstance(node, Part) or not is_relayed(node):
        return False
    passed = trail.calls_passed()
    is_used = trail.is_shown or {"len", "sum"} <= set(map(calls.library_name, passed))
    is_each = isinstance(node.base, Part) and node.base.access is Access.EACH
    return is_used and is_each and not context.history.isdisjoint(graph.leaves(anchor(node)))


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
