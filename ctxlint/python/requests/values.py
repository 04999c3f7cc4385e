"""Why a hole's value changes: the sources and seeds that its slice reaches."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from math import prod

from ctxlint.prompt import CHANGES, Basis, Cause, Confidence
from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT
from ctxlint.python.flow import calls, graph, local, members, origins
from ctxlint.python.flow.members import is_relayed
from ctxlint.python.flow.nodes import (
    Arguments,
    Digest,
    Extras,
    Instance,
    Node,
    Pair,
    Part,
    Ref,
    View,
    anchor,
    fact_of,
    place_of,
)
from ctxlint.python.flow.slices import Trail, search
from ctxlint.python.libraries import clocks
from ctxlint.python.libraries.names import suggests
from ctxlint.python.requests import orders, seeds, sources
from ctxlint.python.requests.context import Context, cause_at
from ctxlint.python.requests.records import records_of
from ctxlint.python.text.pieces import Hole, Probe, TemplateExpression

_OPAQUE_COST = 2
_UNSHOWN_COST = 5  # What only decides a value, and from this far away, decides little.
_SHOWING_ROLES = frozenset({
    "text", "number", "join", "replace", "substitute", "format", "dollars", "render", "template",
    "json", "dump", "path", "buffer", "copy", "sorted", "set", "reversed", "dict", "chain", "split",
    "load",
})  # fmt: skip
_HIDING_OPERATORS = frozenset({
    "Not", "Eq", "NotEq", "Lt", "LtE", "Gt", "GtE", "Is", "IsNot", "In", "NotIn", "match",
})  # fmt: skip


def causes_of(hole: Hole, context: Context) -> list[Cause]:
    if isinstance(hole.node, TemplateExpression):
        return sources.of_template(hole.node, hole, context)
    if hole.probe is Probe.ORDER:
        return orders.causes_of(hole.node, hole, context)
    if hole.probe is Probe.GROWTH:
        return seeds.growth(hole, context)
    if hole.probe is Probe.CONDITION:
        turned = causes_of(
            hole._replace(probe=Probe.VALUE), context._replace(is_gate=True, reach=0)
        )
        return [cause for cause in turned if cause.basis is Basis.COUNTER] or _of_search(
            hole, context
        )
    found: list[Cause] = []
    best: list[Cause] = []
    declared = context.settings.sources
    start = Trail(hole.node, finest=hole.finest, is_stored=hole.is_stored)
    # The passes of a loop put many holes at one place, and most of their slices are the same.
    place = place_of(hole.entry or hole.node), hole.placeholder, hole.is_stored, context.reach
    seen = None if context.is_gate else context.searched.setdefault(place, set())
    for trail in search(start, partial(extend, context=context), context.reach, seen):
        if declared and (own := sources.declared_at(trail, hole, declared)):
            found.append(own)
        if trail.is_shown:
            found += sources.causes_at(trail, hole, context)
        if trail.is_shown and trail.cost <= _OPAQUE_COST:
            found += orders.when_shown(trail, hole, context)
        if not best or best[0].confidence is not Confidence.PROVEN:
            every = [*best, *seeds.at(trail, hole, context)]
            best = every and [max(every, key=lambda c: (c.confidence, CHANGES.index(c.changes)))]
    # A clock that passes through a parameter is that clock, and a new value has no fixed keys.
    if any(cause.kind == "volatile" and not cause.is_weak for cause in found):
        return found
    return [*(cause for cause in found if not (best and cause.kind == "json")), *best]


def _of_search(hole: Hole, context: Context) -> list[Cause]:
    """Return the cause if a text is added only for some questions."""
    test = hole.node
    if not isinstance(test, Ref) or context.question.isdisjoint(_examined(test)):
        return []
    cause = cause_at(Trail(test), hole, "request", "sometimes", "text that depends on {}")
    is_anew = context.path.how_often(test) == "request"
    return [cause._replace(basis=Basis.QUESTION)] if is_anew else []


def _examined(test: Ref) -> list[Node]:
    """Return what `x` is made from, in `"word" in x` and `is_about_code(x)`."""
    operands = local.operands(test)
    if type(test.fact) is model.Call:
        is_own = not calls.role(test) and calls.library_name(test) not in calls.PURE
        texts = [test.at(at) for at in test.fact.arguments if is_own]
    else:
        is_search = local.is_operation(test, "In") and isinstance(graph.constant(operands[0]), str)
        texts = [each for each in local.walk(operands[-1]) if is_search]
    return [leaf for each in texts for leaf in graph.leaves(each)]


def extend(trail: Trail, context: Context) -> Iterator[Trail]:
    """Yield the trail extended to each thing that its end depends on."""
    node, stable = trail.node, context.settings.stable
    is_far = not trail.is_shown and trail.cost >= _UNSHOWN_COST
    if (stable and sources.setting_for(node, stable)) or (
        is_far and not origins.is_on_route(node, context.route)
    ):
        return
    # Of a call in a condition, it is enough to know what it is given.
    is_skipped = context.is_gate and type(fact_of(node)) is model.Call
    following = None if is_skipped else graph.step(node)
    if following is not None:
        is_call = type(fact_of(node)) is model.Call
        cost = origins.fan_cost(len(following)) + (not trail.is_shown) if is_call else 0
        yield from (trail.to(each, cost) for each in following)
        if trail.is_shown and (picks := _picks(node)):
            yield trail.to(picks, is_shown=False)
    elif is_relayed(node) and (records := records_of(node)):
        yield trail.to(records, is_shown=False)
    elif is_relayed(node):
        yield from (
            trail.to(each, _OPAQUE_COST, False)
            for each in calls.calls_among(graph.leaves(anchor(node)))
        )
    elif not is_skipped and graph.is_open(node):
        for each in trail.across(context.route):
            yield (
                each._replace(cost=trail.cost + origins.FIELD_COST)
                if sources.is_put_in_directly(each, trail)
                else each
            )
        if type(fact_of(anchor(node))) is model.Call:
            yield from _of_leaf(trail)
    else:
        # All the terms of a condition count alike.
        yield from (
            each._replace(cost=trail.cost) if context.is_gate else each for each in _of_leaf(trail)
        )


def _picks(node: Node) -> Ref | None:
    """Return `best` for the `chunks[i]` in `chunks[i] for i in best`."""
    if not isinstance(node, Ref) or type(node.fact) is not model.Index:
        return None
    key = local.plain(node.at(node.fact.key))
    is_item = type(key.fact) is model.LoopItem
    iterable = node.frame.body.loops[key.fact.loop].iterable if is_item else ABSENT
    return None if iterable == ABSENT else node.at(iterable)


def _of_leaf(trail: Trail) -> Iterator[Trail]:
    node = trail.node
    if isinstance(node, Part):
        yield trail.to(node.base, finest=sources.finest_of_part(node))
    elif isinstance(node, Digest):
        yield trail.to(node.messages, is_shown=False)
    elif isinstance(node, View):
        yield trail.to(node.base)
    elif isinstance(node, Pair):
        yield from map(trail.to, node.items)
    elif isinstance(node, Extras | Instance):
        yield from (trail.to(each, _OPAQUE_COST, False) for each in node.arguments.every)
    elif isinstance(node, Ref) and type(node.fact) is model.Call:
        yield from _of_call(trail, node)
    elif isinstance(node, Ref) and (kept := _after_removal(node)) is not None:
        yield from map(trail.to, kept)
    elif isinstance(node, Ref) and (changed := graph.mutator(node)):
        yield from map(trail.to, (node.at(node.fact.base), *calls.arguments(changed[1]).every))
    elif isinstance(node, Ref):
        yield from _of_expression(trail, node)


def _after_removal(ref: Ref) -> list[Ref] | None:
    """Return what is left in a dict after `del d["key"]` or `d.pop("key")`, if that is known."""
    changed = graph.mutator(ref)
    if changed and changed[0] == "pop":
        key = next(iter(calls.arguments(changed[1]).positional), None)
    elif type(ref.fact) is model.Update and ref.fact.how == "delete":
        key = ref.at(ref.fact.key)
    else:
        return None
    before, *others = graph.leaves(ref.at(ref.fact.base)) or [ref]
    values = local.keys(before) if isinstance(before, Ref) and not others else {}
    if not values or len(values) < len(fact_of(before).keys):
        return None
    return [value for name, value in values.items() if name != graph.constant(key)]


def _of_expression(trail: Trail, ref: Ref) -> Iterator[Trail]:
    operands = local.operands(ref)
    if type(ref.fact) is model.Slice:
        stop = graph.constant(operands[-1]) if ref.fact.lower < 0 < ref.fact.upper else None
        yield trail.to(operands[0], finest=clocks.of_start(stop if isinstance(stop, int) else 0))
    elif local.is_operation(ref, "Pow") or (local.is_operation(ref, "Div") and not _is_path(ref)):
        # A score that decays with age shows no time.
        yield from (trail.to(each, finest="never") for each in operands)
    elif local.is_operation(ref, "FloorDiv") and isinstance(unit := _product(operands[1]), int):
        yield trail.to(operands[0], finest=clocks.of_unit(unit))
    elif local.is_operation(ref, "format") and len(operands) > 1:
        pattern = "".join(map(str, local.constants(operands[1])))
        yield trail.to(
            operands[0], finest=clocks.of_pattern(pattern) if "%" in pattern else "request"
        )
    else:
        is_shown = getattr(ref.fact, "operator", "") not in _HIDING_OPERATORS
        # The evaluator lays out the texts that matter. One that is only reached here is a detour.
        is_detour = not is_shown or (trail.cost and len(operands) > 2)
        yield from (
            trail.to(e, 2 * bool(is_detour), is_shown)
            for e in operands
            if type(e.fact) is not model.Const
        )


def _product(number: Node) -> object:
    """Return the value of a constant, which may be written as `24 * 60 * 60`."""
    leaf = next(iter(graph.leaves(number)), None)
    if not isinstance(leaf, Ref) or not local.is_operation(leaf, "Mult"):
        return graph.constant(number)
    factors = list(map(_product, local.operands(leaf)))
    known = [each for each in factors if isinstance(each, int)]
    return prod(known) if known == factors else None


def _is_path(division: Ref) -> bool:
    terms = (leaf for each in local.operands(division) for leaf in graph.leaves(each))
    return not any(isinstance(members.literal(leaf), int | float) for leaf in terms)


def _of_call(trail: Trail, call: Ref) -> Iterator[Trail]:
    if sources.source_of(call):
        return
    role, given, holder = calls.role(call), calls.arguments(call), calls.receiver(call)
    name = calls.last_name(call)
    is_shown = role in _SHOWING_ROLES or suggests("formatting", name)
    if holder:
        is_read = role in ("read", "open")
        yield trail.to(holder, not is_shown, not is_read, sources.finest_of_method(name, given))
    elif not isinstance(fact_of(call.at(call.fact.callee)), model.Name | model.Import):
        yield trail.to(call.at(call.fact.callee), _OPAQUE_COST, False)
    # What fills a template that could not be read may or may not be shown.
    is_blind = role in ("format", "dollars", "render") and holder and graph.constant(holder) is None
    # As in `time.strftime(pattern, time.localtime())`.
    finest = (
        sources.finest_of_method(name, Arguments(given.every[:1]))
        if name == "strftime"
        else "request"
    )
    # A string's method shows the string. What `jwt.encode` is given, it does not show.
    is_shown &= not (role == "text" and calls.subject(call) is holder)
    step = _OPAQUE_COST if trail.is_shown else 1  # One unknown call has hidden the value already.
    for each in given.every:
        onward = trail.to(each, 0 if is_shown else step, is_shown, finest)
        yield onward._replace(is_guess=True) if is_blind else onward
