"""What is new for each request or user: loops, handlers, the question, the history and state."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ctxlint.findings import quote
from ctxlint.prompt import CHANGES, Cause, Change
from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT
from ctxlint.python.flow import calls, classes, graph, local, origins, spellings, variables
from ctxlint.python.flow.callers import callers, telling_callers
from ctxlint.python.flow.members import is_relayed
from ctxlint.python.flow.nodes import (
    Access,
    Carried,
    External,
    Node,
    Part,
    Ref,
    anchor,
    fact_of,
    part,
    place_of,
)
from ctxlint.python.flow.program import Program, Scope
from ctxlint.python.flow.slices import Trail, search
from ctxlint.python.flow.writes import CONSTRUCTORS
from ctxlint.python.libraries.names import suggests
from ctxlint.python.requests import kept_state, lookups, loop_variables
from ctxlint.python.requests.context import Context, cause_at, edited_at, is_decorated
from ctxlint.python.requests.outer_state import writer_of
from ctxlint.python.text.pieces import Hole

_BY_NAME = "its name"
_NEAR = 5  # The cost of a path. A seed that is further away than this seldom decides a value.
_WEB_REQUESTS = ("flask.request", "quart.request")


class Seed(NamedTuple):
    changes: Change
    reason: str = ""  # What it rests on, if it is a guess.
    is_counter: bool = False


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
    if graph.step(node) is None and not loop_variables.may_stay(anchor(node), hole):
        seed = _of_open(trail, context) if graph.is_open(node) else _of_opaque(trail, context)
    # What an object is made with stays as it is, though each user may have an object.
    if seed and (seed.changes == "user" or not kept_state.is_set_up(trail, context)):
        yield from _caused(trail, hole, seed, context)
    if not context.is_gate and (lookup := lookups.lookup_at(trail, hole, context)):
        cause = cause_at(trail, hole, "request", "sometimes", quote(lookup.code), _BY_NAME)
        yield edited_at(cause, lookup.span)


def growth(hole: Hole, context: Context) -> list[Cause]:
    """Return the cause if requests add to a list or text that is kept."""

    def extend(trail: Trail) -> Iterator[Trail]:
        following = graph.step(trail.node)
        if following is None and graph.is_open(trail.node) and trail.cost < origins.NEAR_COST:
            return trail.across(context.route)
        return map(trail.to, following or ())

    for trail in search(Trail(hole.node, is_stored=hole.is_stored), extend):
        write, start = trail.edge and trail.edge.write, anchor(trail.node)
        if write and kept_state.is_growth(write, trail.node, context):
            return [kept_state.cause_of(trail, hole, write)]
        if (
            isinstance(start, Carried)
            and graph.step(trail.node) is None
            and not loop_variables.may_stay(start, hole)
            and loop_variables.is_changed(trail.node, start, context)
        ):
            return list(
                _caused(trail.to(start.start), hole, Seed("request", is_counter=True), context)
            )
    return []


def _caused(trail: Trail, hole: Hole, seed: Seed, context: Context) -> Iterator[Cause]:
    """A value changes no more often than the text that it is put in is built."""
    joined = hole.entry or anchor(hole.node)
    built = context.path.how_often(joined) if isinstance(joined, Ref) else "request"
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
    yield cause._replace(what=quote(code) if code else cause.what, is_counter=seed.is_counter)


def _code(ref: Ref) -> str:
    return ref.fact.name if type(ref.fact) is model.Parameter else ref.code


def _is_telling(ref: Ref) -> bool:
    return not isinstance(ref.fact, model.Const | model.LoopItem) and not ref.span.is_whole_file


def _of_opaque(trail: Trail, context: Context) -> Seed | None:
    """Judge what a library returns: the question, a model's reply, or state kept outside."""
    node = trail.node
    if not context.question.isdisjoint(_holders(node)):
        return Seed("request")
    if calls.qualified_name(node).startswith(_WEB_REQUESTS) and trail.is_shown:
        return Seed("user")
    for call in calls.calls_among([node] if trail.is_shown and not context.is_gate else []):
        program = call.scope.program
        is_reply = place_of(call) in program.sends or any(
            getattr(e, "scope", None) in program.senders for e in calls.targets(call)
        )
        if is_reply and trail.is_stored:
            return Seed("sometimes")
        if (
            not is_reply
            and calls.role(call) in (*lookups.READING, "get")
            and writer_of(call, context)
        ):
            return Seed("sometimes")
    return None


def _of_open(trail: Trail, context: Context) -> Seed | None:
    node, start = trail.node, anchor(trail.node)
    holders = _holders(node)
    is_text = not context.is_gate and (trail.is_shown or trail.cost <= origins.NEAR_COST)
    if (
        is_text
        and not context.history.isdisjoint(holders)
        and (not is_relayed(node) or _is_newest(node))
    ):
        return Seed("request")
    if isinstance(start, Carried):
        is_number = context.is_gate and isinstance(
            graph.constant(start.start.at(start.start.fact.before)), int
        )
        is_counter = (is_text or is_number) and loop_variables.is_changed(node, start, context)
        return _counter(context) if is_counter else None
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
    if not asked.isdisjoint(holders) and not _is_constant(node):
        return Seed("request")
    return (
        None if origins.is_on_route(node, context.route) else _of_parameter(trail, start, context)
    )


def _counter(context: Context) -> Seed:
    """A test of a counter turns only now and then."""
    return Seed("sometimes" if context.is_gate else "request", is_counter=True)


def _is_newest(node: Node) -> bool:
    return any(isinstance(each, Part) and each.key == -1 for each in _holders(node))


def _is_raised_by_recursion(parameter: Ref) -> bool:
    own = (
        call
        for call in parameter.scope.refs(model.Call)
        if calls.last_name(call) == parameter.scope.name
    )
    given = (each for call in own for each in calls.arguments(call).every if isinstance(each, Ref))
    sums = (each for each in given if local.is_operation(each, "Add", "Sub"))
    return any(
        local.plain(local.operands(each)[0]) is parameter
        and graph.constant(local.operands(each)[-1]) == 1
        for each in sums
    )


def _is_returned_changed(scope: Scope, key: str) -> bool:
    """Recognise a graph's node, which returns the keys of the state that it changes."""
    results = (leaf for leaf in graph.leaves(calls.result(scope.root)) if isinstance(leaf, Ref))
    return not callers(scope) and any(key in local.keys(leaf) for leaf in results)


def _of_parameter(trail: Trail, start: Ref, context: Context) -> Seed | None:
    node, scope = trail.node, start.scope
    keys = [
        e.key for e in reversed(_holders(node)) if isinstance(e, Part) and isinstance(e.key, str)
    ]
    name = ".".join([start.fact.name, *keys])
    if suggests("system", name):  # A hook's own copy of the prompt, which it adds to.
        return None
    is_personal = suggests("user", name) or suggests("user", start.fact.name)
    if node is start and _is_raised_by_recursion(start):
        return _counter(context)
    if (
        keys
        and not context.is_gate
        and context.path.sites_in(scope)
        and _is_returned_changed(scope, keys[0])
    ):
        return Seed("sometimes")
    if scope in context.path.hooks and keys:
        if "messages" in keys:
            return Seed("request")
        if _is_written_by_a_tool(scope.program, keys[-1]):
            return Seed("sometimes")
        if suggests("turn", start.fact.name) and trail.is_shown and not suggests("user", name):
            return Seed("request", _BY_NAME)
    if is_decorated("tool", scope) and trail.is_stored and trail.is_shown:
        return Seed("sometimes")
    if scope.name in CONSTRUCTORS:
        return None
    if suggests("request", name) and not _is_constant(node):
        return Seed("request", "" if is_decorated("handler", scope) else _BY_NAME)
    if (
        context.has_fixed_messages
        and not context.is_gate
        and trail.is_shown
        and not suggests("setup", start.fact.name)
        and not _is_constant(node)
    ):
        return Seed("request", "the messages being the same each time")
    if not trail.is_shown and not (context.is_gate and trail.cost <= origins.NEAR_COST):
        return None
    if is_decorated("handler", scope) and not _is_injected(start) and not context.is_gate:
        return Seed("user")
    return Seed("user", _BY_NAME) if is_personal and not _is_constant(node) else None


def _is_injected(parameter: Ref) -> bool:
    defaults = [parameter.at(parameter.fact.default)] if parameter.fact.default != ABSENT else []
    return any(calls.last_name(call) == "Depends" for call in calls.calls_among(defaults))


def _holders(node: Node) -> list[Node]:
    """Return `x.a.b`, `x.a` and `x`."""
    found = [node]
    while isinstance(node, Part):
        found.append(node := node.base)
    return found


def _is_constant(leaf: Node) -> bool:
    """Tell whether every caller gives a literal, or something of the environment."""

    def is_fixed(each: Node) -> bool:
        name = calls.qualified_name(each)
        is_setting = isinstance(each, External) or name.startswith(("argparse.", "os.", "sys."))
        return is_setting or type(fact_of(each)) is model.Const

    start = anchor(leaf)
    is_called = isinstance(start, Ref) and telling_callers(start.scope)
    return bool(is_called) and all(map(is_fixed, origins.near_origins(leaf)))


def _of_loop_item(item: Ref, context: Context) -> Seed | None:
    """Return a seed if a loop sends the request for each item, unless they are a set of options."""
    loop = item.frame.body.loops[item.fact.loop]
    if loop.iterable == ABSENT or not context.path.repeats_in(item, item.fact.loop):
        return None
    iterable = item.at(loop.iterable)
    if any(calls.role(call) == "range" for call in calls.calls_among(graph.leaves(iterable))):
        return _counter(context)
    if context.is_gate:
        return None
    each = origins.near_origins(part(iterable, Access.EACH))
    is_listed = all(
        type(fact_of(e)) in (model.Const, model.Mapping) or classes.types(e) for e in each
    )
    if (each and is_listed) or suggests("setup", local.dotted(iterable)):
        return None
    # Each item of a batch may start a conversation of its own.
    return Seed("conversation" if context.path.is_repeated_below(item) else "request")


def _is_written_by_a_tool(program: Program, name: str) -> bool:
    files = [file for file in program.files_with(name) if file.holds("tool")]
    scopes = program.scopes_using(files, name, spellings.OTHERS_FIELD_WRITTEN)
    writers = (scope for scope in scopes if any(store.name == name for store in scope.body.stores))
    return any(is_decorated("tool", scope) for scope in writers)
