"""Whether the items of a container come in a fixed order."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ctxlint.prompt import Cause, Confidence
from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT
from ctxlint.python.flow import calls, graph, local, members, origins
from ctxlint.python.flow.containers import ADDERS
from ctxlint.python.flow.nodes import (
    Access,
    Class,
    Digest,
    External,
    Function,
    Instance,
    Node,
    Part,
    Ref,
    View,
    fact_of,
    part,
    remembered,
)
from ctxlint.python.flow.origins import Route
from ctxlint.python.flow.slices import Trail, search
from ctxlint.python.libraries import tables
from ctxlint.python.libraries.names import suggests
from ctxlint.python.requests.context import Context, cause_at, edited_at
from ctxlint.python.text.pieces import Hole
from ctxlint.source import Span

_OTHER_SORTED = (
    r"""(?m)^(?:[^#\n"']|"[^"\n]*"|'[^'\n]*')*?"""  # Outside comments and strings.
    r"(?:\b(?:def|class)\s+sorted\b|(?<![\w.])sorted\b(?!\s*\())"
)
_TYPES = ("bool", "bytes", "dict", "float", "int", "list", "str")
_SURE, _FAR = 2, 5  # Costs of a path.
_SET_OPERATORS = ("BitAnd", "BitOr", "BitXor", "Sub")
_KEEPING = frozenset(
    {"copy", "reversed", "deque", "window", "dict", "chain", "filter", "map", "zip"}
)


def causes_of(
    container: Node, hole: Hole, context: Context, start: Trail | None = None
) -> list[Cause]:
    found = []
    for trail in search(
        start.to(container) if start else Trail(container),
        partial(_extend, route=context.route),
        min(context.reach, _FAR),
    ):
        if isinstance(trail.node, Ref) and (source := _source(trail.node)):
            changes = source.changes
            if changes == "request":
                changes = context.path.how_often(trail.node)
            cause = cause_at(trail, hole, "order", changes, source.what)
            # An order that is read once and kept is nearly always the same the next time.
            is_kept = changes == "deploy" and (trail.is_stored or trail.cost > origins.CALLER_COST)
            if is_kept or trail.cost > _SURE or cause.reason:
                cause = cause._replace(confidence=Confidence.WEAK)
            target = _target(trail, trail.node, source)
            found.append(edited_at(cause, cause.source)._replace(target=target))
    return found


def when_shown(trail: Trail, hole: Hole, context: Context) -> Iterator[Cause]:
    """Yield the causes in a container that is turned into text whole."""
    node = trail.node
    if not isinstance(node, Ref):
        return
    role = calls.role(node) if type(node.fact) is model.Call else ""
    if local.is_operation(node, "format"):
        yield from causes_of(node.at(node.fact.operands[0]), hole, context, trail)
    elif role in ("text", "join", "json", "dump") and (given := calls.arguments(node)).positional:
        is_sorted = "sort_keys" in given.keywords or bool(given.spreads)
        found = causes_of(given.positional[0], hole, context, trail)
        is_dict = any(
            isinstance(fact_of(e), model.Mapping | model.Update)
            for e in graph.leaves(given.positional[0])
        )
        yield from () if is_sorted and is_dict else found
        if role == "json" and not found and (cause := unsorted_json(trail, hole)):
            yield cause


def unsorted_json(trail: Trail, hole: Hole) -> Cause | None:
    call = trail.node
    assert isinstance(call, Ref)
    given = calls.arguments(call)
    if "sort_keys" in given.keywords or given.spreads or not given.positional:
        return None
    data = given.positional[0]
    if isinstance(data, Ref) and suggests("fixed-order", local.dotted(data)):
        return None
    if all(map(_has_fixed_keys, origins.near_origins(data))):
        return None
    cause = cause_at(trail, hole, "json", "deploy", "{}")
    return cause._replace(target=None if _has_other_keys(call) else call.span)


def _has_other_keys(call: Ref) -> bool:
    """Tell whether a dict that goes into a call has a constant key that is no string."""
    values = (leaf for each in local.walk(call) for leaf in (each, *graph.leaves(each)))
    for ref in (each for leaf in values if isinstance(leaf, Ref) for each in local.walk(leaf)):
        keys = ref.fact.keys if type(ref.fact) is model.Mapping else ()
        for at in (ref.fact.key,) if type(ref.fact) is model.Update else keys:
            known = () if at == ABSENT else map(fact_of, graph.leaves(ref.at(at)))
            if any(type(key) is model.Const and type(key.value) is not str for key in known):
                return True
    return False


def sequence_edges(trail: Trail, route: Route) -> Iterator[Trail]:
    """Yield the trail extended to each container whose items its end holds, in their order."""
    node = trail.node
    following = graph.step(node)
    if following is not None:
        cost = origins.fan_cost(len(following)) if type(fact_of(node)) is model.Call else 0
        yield from (trail.to(each, cost) for each in following)
    elif graph.is_open(node):
        yield from trail.across(route)
    elif isinstance(node, View):
        yield trail.to(node.base)
    elif isinstance(node, Ref | Digest):
        yield from map(trail.to, sources_of_items(node))


def _extend(trail: Trail, route: Route) -> Iterator[Trail]:
    node = trail.node
    if isinstance(node, Ref):
        changed = graph.mutator(node) if graph.step(node) is None else None
        if (changed and changed[0] == "sort") or _source(node):
            return iter(())
    return sequence_edges(trail, route)


def sources_of_items(ref: Ref | Digest) -> list[Node]:
    """Return the containers that a leaf takes its items from."""
    if isinstance(ref, Digest):
        return [ref.messages]
    fact, changed = ref.fact, graph.mutator(ref)
    if changed or type(fact) is model.Update:
        found: list[Node] = [ref.at(fact.base)]
        if changed and changed[0] in ("extend", "update"):
            found += calls.arguments(changed[1]).positional
        # A loop adds its items in the order of what it runs over.
        is_adding = (
            changed[0] in (*ADDERS, "extend", "update", "setdefault")
            if changed
            else fact.how == "item"
        )
        return [*found, *_iterated(ref), *_stepped_through(ref)] if is_adding else found
    if type(fact) is model.Slice:
        return [ref.at(fact.base)]
    if type(fact) is model.Sequence:
        spread = (each for each in local.operands(ref) if local.is_operation(each, "unpack"))
        return [each.at(each.fact.operands[0]) for each in spread]
    if type(fact) is model.Mapping:
        return [ref.at(value) for key, value in zip(*fact, strict=True) if key == ABSENT]
    if local.is_operation(ref, "Add", "BitOr"):
        return [*local.operands(ref), *_iterated(ref)]
    if type(fact) is model.Call and calls.role(ref) in _KEEPING:
        return list(
            filter(None, dict.fromkeys([calls.subject(ref), *calls.arguments(ref).positional]))
        )
    return []


def _iterated(ref: Ref) -> list[Node]:
    """Return what the loops run over that add to a container from outside them."""
    loops = ref.frame.body.loops
    bases = [
        each.index
        for each in local.walk(local.operands(ref)[0])
        if isinstance(each.fact, model.LoopStart | model.Name)
    ]
    found: list[Node] = []
    for number in local.loops_around(ref):
        loop = loops[number]
        is_outside = any(getattr(ref.at(at).fact, "loop", number) == number for at in bases)
        if loop.iterable != ABSENT and is_outside and ref.frame.pass_of(number):
            found.append(ref.at(loop.iterable))
    return found


def _stepped_through(ref: Ref) -> list[Node]:
    """Return `x` for `kept.append(x[at])`, where a `while` loop raises `at`."""
    changed = graph.mutator(ref)
    added = (local.plain(ref.at(at)) for at in (changed[1].fact.arguments if changed else ()))
    return [
        each.at(each.fact.base)
        for each in added
        if type(each.fact) is model.Index
        and type(local.plain(each.at(each.fact.key)).fact) is model.LoopStart
    ]


def _source(ref: Ref) -> tables.Source | None:
    if graph.step(ref) is not None:
        return None
    if _is_set(ref):
        return tables.Source("the order of the set {}", "order", "process", sortable=True)
    if (changed := graph.mutator(ref)) and changed[0] == "shuffle":
        return tables.Source("the order after {}", "order", "request")
    if type(ref.fact) is not model.Call:
        return None
    known, method = tables.sources(), calls.method_name(ref)
    found = known.get(calls.library_name(ref)) or known.get(f".{method}")
    is_remote = method.startswith("list_tools") and not suggests("connection", local.dotted(ref))
    return found if found and found.kind == "order" and not is_remote else None


@remembered(False)
def _is_set(ref: Ref) -> bool:
    if type(ref.fact) is model.Sequence:
        items = [members.literal(each) for each in local.operands(ref)]
        is_fixed = len(items) == 1 or (items and all(isinstance(each, int) for each in items))
        return ref.fact.kind == "set" and not is_fixed
    if local.is_operation(ref, *_SET_OPERATORS):
        sides = (leaf for each in local.operands(ref) for leaf in graph.leaves(each))
        return any(
            isinstance(e, Ref)
            and (_is_set(e) or (type(e.fact) is model.Call and calls.method_name(e) == "keys"))
            for e in sides
        )
    return type(ref.fact) is model.Call and calls.role(ref) == "set"


def _target(trail: Trail, source: Ref, known: tables.Source) -> Span | None:
    """Return the expression to put `sorted` around, unless the code shows that it would fail."""
    target: Ref | None = source
    if _is_set(source):
        # The set may be needed as one, so it is sorted where it is read.
        readers = [each.node for each in trail.steps() if isinstance(each.node, Ref)][1:]
        is_inline = not readers or (
            readers[0].frame is source.frame and type(readers[0].fact) is model.Call
        )
        target = next(filter(_is_use, readers), source if is_inline else None)
    if not target or not known.sortable or not _can_be_sorted(source, target):
        return None
    # Any other use of the name in the file may be a variable that hides the built-in.
    return None if target.scope.file.matches(_OTHER_SORTED) else target.span


def _is_use(ref: Ref) -> bool:
    if type(ref.fact) is model.Call:
        return calls.library_name(ref) == "list"
    return type(ref.fact) is model.Choice and ref.fact.then == ref.fact.otherwise


def _can_be_sorted(*containers: Ref) -> bool:
    given = (e for call in calls.calls_among(containers) for e in calls.arguments(call).positional)
    items = [leaf for each in containers for leaf in origins.near_origins(part(each, Access.EACH))]
    is_enum = any(isinstance(leaf, Class) for each in given for leaf in graph.leaves(each))
    return not is_enum and _are_comparable(items)


def _are_comparable(items: list[Node]) -> bool:
    facts = [fact_of(each) for each in items]
    kinds: set[type] = {type(fact.value) for fact in facts if type(fact) is model.Const}
    rows = [e for e in items if isinstance(e, Ref) and type(e.fact) is model.Sequence]
    columns = zip(*map(local.operands, rows), strict=False)
    return (
        len(kinds) + bool(rows) < 2
        and not any(isinstance(each, Instance | Class | Function) for each in items)
        and not any(isinstance(each, External) and each.name in _TYPES for each in items)
        # An enum's members are constants in a class's body.
        and not any(isinstance(each, Ref) and each.scope.is_class for each in items)
        and all(_are_comparable([e for c in column for e in graph.leaves(c)]) for column in columns)
    )


@remembered(True)
def _has_fixed_keys(leaf: Node) -> bool:
    """Tell whether the code, a file or a class decides the order of a value's keys."""
    if isinstance(leaf, Ref) and local.is_operation(leaf, "BitOr"):
        return all(
            _has_fixed_keys(each) for o in local.operands(leaf) for each in origins.near_origins(o)
        )
    if isinstance(leaf, Ref) and type(leaf.fact) is model.Call:
        return (
            bool(calls.role(leaf))
            or suggests("fixed-order", calls.last_name(leaf))
            or calls.last_name(leaf) in ("dict", "to_dict")
        )
    return not graph.is_open(leaf) and not isinstance(leaf, Part)
