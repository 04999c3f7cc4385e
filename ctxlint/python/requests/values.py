"""Why a hole's value changes: the sources and seeds that its slice reaches."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from math import prod

from ctxlint.findings import quote
from ctxlint.prompt import CHANGES, Cause, Change, Confidence
from ctxlint.python.facts import model
from ctxlint.python.flow import calls, graph, local, members, origins
from ctxlint.python.flow.members import is_relayed
from ctxlint.python.flow.nodes import (
    Access,
    Arguments,
    Digest,
    External,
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
from ctxlint.python.libraries import clocks, tables
from ctxlint.python.libraries.names import suggests
from ctxlint.python.requests import orders, seeds
from ctxlint.python.requests.context import Context, cause_at
from ctxlint.python.text.pieces import Hole, Probe, TemplateExpression

_OPAQUE_COST = 2
_FAR = 6  # The cost of a path.
_UNSHOWN_COST = 5  # What only decides a value, and from this far away, decides little.
_SHOWING_ROLES = frozenset({
    "text", "number", "join", "replace", "substitute", "format", "dollars", "render", "template",
    "json", "dump", "path", "buffer", "copy", "sorted", "set", "reversed", "dict", "chain", "split",
})  # fmt: skip
_HIDING_OPERATORS = frozenset({
    "Not", "Eq", "NotEq", "Lt", "LtE", "Gt", "GtE", "Is", "IsNot", "In", "NotIn", "match",
})  # fmt: skip
_TEMPLATE_CLOCKS = ("now(", "utcnow(", "time(")


def causes_of(hole: Hole, context: Context) -> list[Cause]:
    if isinstance(hole.node, TemplateExpression):
        return _of_template(hole.node, hole, context)
    if hole.probe is Probe.ORDER:
        return orders.causes_of(hole.node, hole, context)
    if hole.probe is Probe.GROWTH:
        return seeds.growth(hole, context)
    if hole.probe is Probe.CONDITION:
        turned = causes_of(
            hole._replace(probe=Probe.VALUE), context._replace(is_gate=True, reach=0)
        )
        return [cause for cause in turned if cause.is_counter] or _of_search(hole, context)
    found: list[Cause] = []
    picked: list[Cause] = []
    declared = context.settings.sources
    start = Trail(hole.node, finest=hole.finest, is_stored=hole.is_stored)
    # The passes of a loop put many holes at one place, and most of their slices are the same.
    place = place_of(hole.entry or hole.node), hole.placeholder, hole.is_stored, context.reach
    seen = None if context.is_gate else context.searched.setdefault(place, set())
    for trail in search(start, partial(extend, context=context), context.reach, seen):
        if declared and (own := _declared(trail, hole, declared)):
            found.append(own)
        if trail.is_shown:
            found += _of_source(trail, hole, context)
        if trail.is_shown and trail.cost <= _OPAQUE_COST:
            found += orders.when_shown(trail, hole, context)
        if not any(each.confidence is Confidence.PROVEN for each in picked):
            picked += seeds.at(trail, hole, context)
    best = sorted(picked, key=lambda c: (-c.confidence, -CHANGES.index(c.changes)))[:1]
    # A clock that passes through a parameter is that clock, and a new value has no fixed keys.
    if any(cause.kind == "volatile" and not cause.is_weak for cause in found):
        return found
    return [*(cause for cause in found if not (best and cause.kind == "json")), *best]


def _of_search(hole: Hole, context: Context) -> list[Cause]:
    """Return the cause if a text is added only when the question holds some word."""
    test = hole.node
    if not isinstance(test, Ref) or not local.is_operation(test, "In"):
        return []
    word, text = local.operands(test)[0], local.operands(test)[-1]
    if not isinstance(graph.constant(word), str) or context.question.isdisjoint(
        leaf for each in local.walk(text) for leaf in graph.leaves(each)
    ):
        return []
    cause = cause_at(Trail(test), hole, "request", "sometimes", "text that depends on {}")
    return [cause] if context.path.how_often(test) == "request" else []


def extend(trail: Trail, context: Context) -> Iterator[Trail]:
    """Yield the trail extended to each thing that its end depends on."""
    node, stable = trail.node, context.settings.stable
    if (stable and _setting_for(node, stable)) or (
        not trail.is_shown and trail.cost >= _UNSHOWN_COST
    ):
        return
    # Of a call in a condition, it is enough to know what it is given.
    is_skipped = context.is_gate and type(fact_of(node)) is model.Call
    following = None if is_skipped else graph.step(node)
    if following is not None:
        is_call = type(fact_of(node)) is model.Call
        cost = origins.fan_cost(len(following)) + (not trail.is_shown) if is_call else 0
        yield from (trail.to(each, cost) for each in following)
    elif is_relayed(node):
        yield from (
            trail.to(each, _OPAQUE_COST, False)
            for each in calls.calls_among(graph.leaves(anchor(node)))
        )
    elif not is_skipped and graph.is_open(node):
        yield from trail.across(context.route)
        if type(fact_of(anchor(node))) is model.Call:
            yield from _of_leaf(trail)
    else:
        # All the terms of a condition count alike.
        yield from (
            each._replace(cost=trail.cost) if context.is_gate else each for each in _of_leaf(trail)
        )


def _of_leaf(trail: Trail) -> Iterator[Trail]:
    node = trail.node
    if isinstance(node, Part):
        yield trail.to(node.base, finest=_finest_of_part(node))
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
    elif isinstance(node, Ref) and (changed := graph.mutator(node)):
        yield from map(trail.to, (node.at(node.fact.base), *calls.arguments(changed[1]).every))
    elif isinstance(node, Ref):
        yield from _of_expression(trail, node)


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
    if source_of(call):
        return
    role, given, holder = calls.role(call), calls.arguments(call), calls.receiver(call)
    name = calls.last_name(call)
    is_shown = role in _SHOWING_ROLES or suggests("formatting", name)
    if holder:
        is_read = role in ("read", "open")
        yield trail.to(holder, not is_shown, not is_read, _finest_of_method(name, given))
    elif not isinstance(fact_of(call.at(call.fact.callee)), model.Name | model.Import):
        yield trail.to(call.at(call.fact.callee), _OPAQUE_COST, False)
    # What fills a template that could not be read may or may not be shown.
    is_blind = role in ("format", "dollars", "render") and holder and graph.constant(holder) is None
    for each in given.every:
        onward = trail.to(each, 0 if is_shown else _OPAQUE_COST, is_shown)
        yield onward._replace(is_guess=True) if is_blind else onward


def _finest_of_part(node: Part) -> Change:
    if node.access is Access.ATTRIBUTE:
        return clocks.of_field(node.key)
    is_split = any(calls.role(call) == "split" for call in calls.calls_among([node.base]))
    return "day" if is_split and node.key == 0 else "request"


def _finest_of_method(name: str, given: Arguments) -> Change:
    if name in ("strftime", "format") and len(given.every) == 1:
        patterns = [members.literal(leaf) for leaf in graph.leaves(given.every[0])]
        known = [clocks.of_pattern(each) for each in patterns if isinstance(each, str)]
        return max(known, key=CHANGES.index, default="request")
    return clocks.of_rounding(given.keywords) if name == "replace" else clocks.of_field(name)


def source_of(node: Node) -> tables.Source | None:
    """Return the source that a call, or a function that is passed to be called, is."""
    if isinstance(node, External):
        found = tables.sources().get(node.name) if "." in node.name else None
    elif isinstance(node, Ref) and type(node.fact) is model.Call:
        name = calls.library_name(node)
        is_now = name == "time.strftime" and len(calls.arguments(node).every) == 1
        found = tables.sources().get("time.time" if is_now else name)
    else:
        return None
    return found if found and found.kind == "volatile" else None


def _of_source(trail: Trail, hole: Hole, context: Context) -> Iterator[Cause]:
    source = source_of(trail.node)
    if (
        not source
        or not (ref := trail.ref)
        or any(_setting_for(call, context.settings.stable) for call in ref.frame.callers())
    ):
        return
    finest = trail.finest if source.is_clock else "request"
    if type(ref.fact) is model.Call and calls.library_name(ref) == "time.strftime":
        finest = min(finest, _finest_of_method("strftime", calls.arguments(ref)), key=CHANGES.index)
    if finest == "never":
        return
    changes = min(source.changes, finest, key=CHANGES.index)
    if CHANGES.index(changes) > CHANGES.index("process"):
        changes = min(changes, context.path.how_often(ref), key=CHANGES.index)
    what = "the date {}" if source.is_clock and finest == "day" else source.what
    cause = cause_at(trail, hole, "volatile", changes, what)._replace(is_clock=source.is_clock)
    # What has gone through many hands has usually become a key, a file's name or a record.
    reach = (
        origins.NEAR_COST if not source.is_clock else _FAR if trail.is_stored else origins.MAX_COST
    )
    yield cause._replace(confidence=Confidence.WEAK) if trail.cost > reach else cause


def _of_template(node: TemplateExpression, hole: Hole, context: Context) -> list[Cause]:
    if not any(clock in node.code for clock in _TEMPLATE_CLOCKS):
        return []
    rendered = context.path.how_often(hole.entry) if hole.entry else "request"
    changes = min(clocks.of_code(node.code), rendered, key=CHANGES.index)
    what = f"the clock {quote(node.code)}"
    cause = Cause("volatile", changes, what, node.span, node.span, is_clock=True)
    return [] if changes == "never" else [cause]


def _setting_for(node: Node, names: Iterable[str]) -> str | None:
    """Return the name in the settings that an expression's dotted name ends with."""
    written = f".{local.dotted(node)}" if isinstance(node, Ref) else ""
    return next((name for name in names if written.endswith(f".{name}")), None)


def _declared(trail: Trail, hole: Hole, sources: Mapping[str, Change]) -> Cause | None:
    """Return the cause that the project's settings declare for an expression."""
    is_outermost = not trail.previous or not _setting_for(trail.previous.node, sources)
    name = _setting_for(trail.node, sources) if is_outermost else None
    return cause_at(trail, hole, "volatile", sources[name], "{}") if name else None
