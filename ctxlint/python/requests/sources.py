"""Clocks and random values, and the sources that the settings declare."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from ctxlint.findings import quote
from ctxlint.prompt import CHANGES, Basis, Cause, Change, Confidence
from ctxlint.python.facts import model
from ctxlint.python.flow import calls, graph, local, members, origins
from ctxlint.python.flow.conditions import truth
from ctxlint.python.flow.frequency import guards_of
from ctxlint.python.flow.nodes import (
    Access,
    Arguments,
    External,
    Node,
    Part,
    Ref,
    fact_of,
)
from ctxlint.python.flow.slices import Trail
from ctxlint.python.flow.writes import CONSTRUCTORS
from ctxlint.python.libraries import clocks, tables
from ctxlint.python.libraries.names import suggests
from ctxlint.python.requests.context import BY_NAME, Context, cause_at
from ctxlint.python.text.pieces import Hole, TemplateExpression

_FAR = 6  # The cost of a path.
_TEMPLATE_CLOCKS = ("now(", "utcnow(", "time(")


def is_put_in_directly(onward: Trail, trail: Trail) -> bool:
    """A clock that one caller or writer puts in is no less there because many others exist."""
    if onward.cost <= trail.cost + origins.FIELD_COST or trail.cost or onward.is_guess:
        return False
    start = onward.node
    given = (graph.step(start) or ()) if type(fact_of(start)) is model.Parameter else [start]
    parts = (each for node in given if isinstance(node, Ref) for each in local.walk(node))
    return any(calls.last_name(call) in _clock_names() for call in calls.calls_among(parts))


@cache
def _clock_names() -> set[str]:
    return {name.rpartition(".")[2] for name, each in tables.sources().items() if each.is_clock}


def finest_of_part(node: Part) -> Change:
    if node.access is Access.ATTRIBUTE:
        return clocks.of_field(node.key)
    is_split = any(calls.role(call) == "split" for call in calls.calls_among([node.base]))
    return "day" if is_split and node.key == 0 else "request"


def finest_of_method(name: str, given: Arguments) -> Change:
    if name in ("strftime", "format") and len(given.every) == 1:
        patterns = map(_known_text, graph.leaves(given.every[0]))
        known = [clocks.of_pattern(each) for each in patterns if isinstance(each, str)]
        return max(known, key=CHANGES.index, default="request")
    return clocks.of_rounding(given.keywords) if name == "replace" else clocks.of_field(name)


def _known_text(leaf: Node) -> object:
    if isinstance(leaf, Ref) and local.is_operation(leaf, "text"):
        return "".join(map(str, local.constants(leaf)))
    return members.literal(leaf)


def source_of(node: Node) -> tables.Source | None:
    """Return the source that a call, or a function that is passed to be called, is."""
    if isinstance(node, External):
        found = tables.sources().get(node.name) if "." in node.name else None
    elif isinstance(node, Ref) and type(node.fact) is model.Call:
        found = tables.sources().get(calls.library_name(node))
        if found and len(calls.arguments(node).positional) > found.most_arguments:
            return None
    else:
        return None
    return found if found and found.kind == "volatile" else None


def causes_at(trail: Trail, hole: Hole, context: Context) -> Iterator[Cause]:
    source = source_of(trail.node)
    if (
        not source
        or not (ref := trail.ref)
        or any(setting_for(call, context.settings.stable) for call in ref.frame.callers())
    ):
        return
    finest = trail.finest if source.is_clock else "request"
    if type(ref.fact) is model.Call and calls.library_name(ref) == "time.strftime":
        finest = min(finest, finest_of_method("strftime", calls.arguments(ref)), key=CHANGES.index)
    if finest == "never":
        return
    changes = min(source.changes, finest, key=CHANGES.index)
    if CHANGES.index(changes) > CHANGES.index("process"):
        changes = min(changes, context.path.how_often(ref), key=CHANGES.index)
    if trail.is_stored and any(each.scope.name in CONSTRUCTORS for each in ref.frame.callers()):
        changes = min(changes, "conversation", key=CHANGES.index)
    what = "the date {}" if source.is_clock and finest == "day" else source.what
    cause = cause_at(trail, hole, "volatile", changes, what)._replace(is_clock=source.is_clock)
    # What has gone through many hands has usually become a key, a file's name or a record.
    reach = 1 if not source.is_clock else _FAR if trail.is_stored else origins.NEAR_COST
    is_weak = trail.cost > reach or _is_a_stand_in(trail) or _is_a_stamp(trail, changes)
    confidence = Confidence.WEAK if is_weak else cause.confidence
    yield cause._replace(confidence=confidence, is_conditional=_is_conditional(ref, hole))


def _is_a_stamp(trail: Trail, changes: Change) -> bool:
    """Recognise the time of an event, such as `self.paused_at`, which requests do not set."""
    writes = (each.edge.write for each in trail.steps() if each.edge and each.edge.write)
    return changes == "conversation" and any(not write.is_first for write in writes)


def _is_a_stand_in(trail: Trail) -> bool:
    """Recognise `row.get("id", uuid4())` and `row.time or now()`, which fill a gap in data."""
    for each in trail.steps():
        either = each.previous and each.previous.node
        if isinstance(either, Ref) and len(options := graph.step(either) or ()) > 1:
            is_or = local.is_operation(either, "Or")
            is_get = type(either.fact) is model.Call and calls.role(either) == "get"
            # An argument that defaults to the time, on the other hand, is usually left out.
            is_data = any(isinstance(leaf, Part) for leaf in graph.leaves(options[0]))
            if (is_or or is_get) and is_data and each.node is not options[0]:
                return True
    return False


def _is_conditional(source: Ref, hole: Hole) -> bool:
    """Tell whether a helper makes a value, or puts it in, only in some case."""
    inner = (each for each in (source, *source.frame.callers()) if each.frame.call)
    tests = (guard for each in inner for guard in guards_of(each)[:1])
    return hole.is_other_branch or any(truth(guard) is None for guard in tests)


def of_template(node: TemplateExpression, hole: Hole, context: Context) -> list[Cause]:
    if not hole.entry and suggests("retrieved", node.code):
        what, guess = quote(f"{{{node.code}}}"), Confidence.GUESS
        cause = Cause("request", "request", what, node.span, node.span, (), guess, BY_NAME)
        return [cause._replace(basis=Basis.NAMED_STATE)]
    if not any(clock in node.code for clock in _TEMPLATE_CLOCKS):
        return []
    rendered = context.path.how_often(hole.entry) if hole.entry else "request"
    changes = min(clocks.of_code(node.code), rendered, key=CHANGES.index)
    what = f"the clock {quote(node.code)}"
    cause = Cause("volatile", changes, what, node.span, node.span, is_clock=True)
    return [] if changes == "never" else [cause]


def setting_for(node: Node, names: Iterable[str]) -> str | None:
    """Return the name in the settings that an expression's dotted name ends with."""
    written = f".{local.dotted(node)}" if isinstance(node, Ref) else ""
    return next((name for name in names if written.endswith(f".{name}")), None)


def declared_at(trail: Trail, hole: Hole, sources: Mapping[str, Change]) -> Cause | None:
    """Return the cause that the project's settings declare for an expression."""
    is_outermost = not trail.previous or not setting_for(trail.previous.node, sources)
    name = setting_for(trail.node, sources) if is_outermost else None
    return cause_at(trail, hole, "volatile", sources[name], "{}") if name else None
