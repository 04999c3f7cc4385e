"""Cuts and edits that change the start of a history on every turn."""

from __future__ import annotations

import re

from ctxlint.prompt import Cause, Confidence, Kind
from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT
from ctxlint.python.flow import calls, graph, local
from ctxlint.python.flow.callers import callers
from ctxlint.python.flow.containers import ADDERS, POPPERS
from ctxlint.python.flow.frequency import guards_of
from ctxlint.python.flow.nodes import Node, Ref, fact_of
from ctxlint.python.flow.program import Scope
from ctxlint.python.flow.slices import Trail
from ctxlint.python.flow.writes import CONSTRUCTORS
from ctxlint.python.libraries.names import suggests
from ctxlint.python.requests.context import cause_at
from ctxlint.python.text.pieces import Hole

_NEWEST_FEW = re.compile(r"(?is)\bdesc\b.{0,80}\blimit\b(?![ (]*1\b)")
_SIZE_TESTS = ("Gt", "GtE", "Lt", "LtE")
_TINY = 6  # Messages. So short a window holds less than a provider caches.
_FAR = 7  # The cost of a path.


def causes_of(trails: list[Trail]) -> list[Cause]:
    found: dict[object, Cause] = {}
    for trail in trails:
        node = trail.node
        if not isinstance(node, Ref):
            continue
        kinds: dict[Kind, Ref | None] = {"window": _window(node), "edit": _edit(node)}
        for kind, ref in kinds.items():
            if ref and not _is_occasional(node):
                what = "the window {}" if kind == "window" else "the loop over {}"
                cause = cause_at(trail.to(ref), Hole(ref, entry=ref), kind, "request", what)
                is_weak = (
                    _is_parted(ref)
                    or _is_tiny(ref)
                    or _is_idle(trail, ref)
                    or _is_an_overflow_guard(ref)
                    or _is_aside(trail, ref)
                )
                found.setdefault(
                    cause.source, cause._replace(confidence=Confidence.WEAK) if is_weak else cause
                )
    # One history has one cure. A cut by count comes before one by size, which is met later.
    ranked = sorted(found.values(), key=lambda cause: (cause.is_weak, "[" not in cause.what))
    also = [
        each.source._replace(label="it is cut here too") for each in ranked[1:] if not each.is_weak
    ]
    return [first._replace(path=(*also, *first.path)) for first in ranked[:1]]


def _window(ref: Ref) -> Ref | None:
    """Return the expression that drops the oldest messages, if this is one."""
    fact = ref.fact
    if type(fact) is model.Slice:
        return ref if _keeps_the_newest(ref) else None
    if type(fact) is model.Call:
        return ref if graph.step(ref) is None and _is_bounded(ref) else None
    if type(fact) is model.Update and fact.how == "delete":
        key = ref.at(fact.key)
        is_start = (
            type(key.fact) is model.Slice
            and key.fact.upper != ABSENT
            and not _is_stepped(key.at(key.fact.upper))
        )
        is_cut = (graph.constant(key) in (0, 1) or is_start) and _is_on_a_size(ref)
        # `del x[:-20]` needs no test of the size.
        is_always = is_start and _counts_back(key.at(key.fact.upper)) and not _size_tests(ref)
        return ref if is_cut or is_always else None
    changed = graph.mutator(ref) if graph.step(ref) is None else None
    if changed and changed[0] in POPPERS:
        given = calls.arguments(changed[1]).positional
        is_oldest = changed[0] == "popleft" or any(map(_is_the_start, given[:1]))
        is_cut = is_oldest and not _is_reversed(ref) and not _takes_the_system_message(ref)
        return changed[1] if is_cut and _is_on_a_size(ref) and not _is_moved(changed[1]) else None
    return _budget(ref) if changed else None


def _is_moved(removal: Ref) -> bool:
    """Recognise `batch.append(queue.pop(0))`, which drops nothing."""
    takers = (c for c in removal.scope.refs(model.Call) if removal.index in c.fact.arguments)
    return any(calls.method_name(call) in ADDERS for call in takers)


def _is_the_start(place: Node) -> bool:
    """An index that a loop raises also starts at 0."""
    return type(fact_of(place)) is model.Const and fact_of(place).value in (0, 1)


def _keeps_the_newest(cut: Ref) -> bool:
    base, lower, upper, stride, _ = cut.fact
    whole = local.plain(cut.at(base))
    if lower == ABSENT and upper != ABSENT and type(whole.fact) is model.Call:
        keys = map(graph.constant, calls.arguments(whole).positional[:1])
        is_newest_first = calls.method_name(whole) == "order_by" and any(
            str(k).startswith("-") for k in keys
        )
        return is_newest_first and graph.constant(cut.at(upper)) != 1
    if lower == ABSENT or upper != ABSENT or stride != ABSENT:
        return False
    start = cut.at(lower)
    if graph.constant(start) in (1, 2):  # As in `while too_long(x): x = x[1:]`.
        return type(whole.fact) is model.LoopStart and bool(_size_tests(cut))
    # A start that a loop has searched for, such as the last reset, stays where it is.
    if any(type(each.fact) is model.LoopItem for each in local.walk(start)):
        return _counts_back(start) and bool(_size_tests(cut))
    return _counts_back(start) and not _is_stepped(start) and not _is_rare(cut, start)


def _terms(number: Node) -> list[Ref]:
    """Return the expressions that a number is worked out from, through calls."""
    found = [leaf for leaf in graph.leaves(number) if isinstance(leaf, Ref)]
    for ref in found:
        inner: list[Node] = []
        if type(ref.fact) is model.Operation:
            inner = list(local.operands(ref))
        elif type(ref.fact) is model.Call and calls.role(ref) == "number":
            inner = list(calls.arguments(ref).positional)
        found += (
            e for each in inner for e in graph.leaves(each) if isinstance(e, Ref) and e not in found
        )
    return found


def _is_length(ref: Ref) -> bool:
    return type(ref.fact) is model.Call and calls.library_name(ref) == "len"


def _counts_back(start: Ref) -> bool:
    for term in _terms(start):
        is_negative = (
            type(term.fact) is model.Const
            and isinstance(term.fact.value, int)
            and term.fact.value < 0
        )
        if (is_negative and term is local.plain(start)) or local.is_operation(term, "USub"):
            return True
        if local.is_operation(term, "Sub") and any(
            map(_is_length, _terms(local.operands(term)[0]))
        ):
            return True
    return False


def _is_stepped(start: Ref) -> bool:
    """A start that is rounded, or is a share of the length, stays put for many turns."""
    divisions = (t for t in _terms(start) if local.is_operation(t, "FloorDiv", "Div", "Mod"))
    return any(
        _is_length(each) for t in divisions for o in local.operands(t)[:1] for each in _terms(o)
    )


def _is_rare(cut: Ref, start: Ref) -> bool:
    """`if len(x) > 100: x = x[-20:]` leaves the start alone for the next eighty messages."""
    name = local.dotted(cut)
    is_kept = (
        any(s.name == name.rpartition(".")[2] for s in cut.frame.body.stores) or "." not in name
    )
    tests = [test for test in _size_tests(cut) if name in map(local.dotted, local.walk(test))]
    limits = _limits(start) - {name}
    return is_kept and bool(tests) and all(limits.isdisjoint(_limits(test)) for test in tests)


def _limits(ref: Ref) -> set[object]:
    """Return the names and numbers in an expression, with the numbers that are nearly the same."""
    found: set[object] = set()
    for each in local.walk(ref):
        if (
            isinstance(number := getattr(each.fact, "value", None), int)
            and type(each.fact) is model.Const
        ):
            found.update(range(abs(number) - 1, abs(number) + 2))
        elif isinstance(each.fact, model.Name | model.Attribute | model.Parameter):
            found.add(local.dotted(each))
    return found - {"self", "len"}


def _size_tests(ref: Ref) -> list[Ref]:
    loops = (ref.frame.body.loops[number] for number in local.loops_around(ref))
    tests = [*(guard.fact.test for guard in guards_of(ref)), *(loop.test for loop in loops)]
    parts = (each for at in tests if at != ABSENT for each in local.walk(ref.at(at)))
    return [each for each in parts if local.is_operation(each, *_SIZE_TESTS)]


def _is_on_a_size(ref: Ref) -> bool:
    """Tell whether a removal, or the call of the helper that makes it, depends on a size."""
    calling = (frame.call for frame in callers(ref.scope) if frame.call)
    return (bool(_size_tests(ref)) or any(map(_size_tests, calling))) and not _is_in_bulk(ref)


def _is_in_bulk(removal: Ref) -> bool:
    """Recognise `if size > limit: while size > limit * share: ...`, which frees room for long."""
    loops = (removal.frame.body.loops[number] for number in local.loops_around(removal))
    ends = [e for loop in loops if loop.test != ABSENT for e in local.walk(removal.at(loop.test))]
    starts = [test for test in _size_tests(removal) if test not in ends]
    shares = [each for each in ends if local.is_operation(each, "Mult", "Div", "FloorDiv")]
    codes = {each.code for test in starts for each in local.walk(test)}
    return bool(starts) and any(each.code not in codes for each in shares)


def _is_bounded(call: Ref) -> bool:
    """Recognise a bounded `deque`, a library's trimming, and a query for the newest rows."""
    role, given, method = calls.role(call), calls.arguments(call), calls.method_name(call)
    if role == "deque":
        return any(map(_is_given, calls.argument(given, "maxlen", 1)))
    if (
        method == "lrange"
        and len(given.positional) == 3
        and isinstance(start := given.positional[1], Ref)
    ):
        return _counts_back(start)
    if method == "limit" and given.positional:
        return _is_descending(call) and graph.constant(given.positional[0]) != 1
    queries = given.positional[:1] if method.startswith(("exec", "fetch")) else ()
    words = (each for query in queries if isinstance(query, Ref) for each in local.constants(query))
    text = " ".join(map(str, reversed(list(words))))
    return role == "window" or bool(_NEWEST_FEW.search(text))


def _is_descending(query: Ref) -> bool:
    """Recognise `time.desc()`, `order("time", desc=True)` and `sort("time", -1)`."""
    terms = list(local.walk(query))
    names = {getattr(each.fact, "name", "").lower() for each in terms}
    orders = (e for e in calls.calls_among(terms) if calls.method_name(e) in ("order", "sort"))
    return not names.isdisjoint(("desc", "descending")) or any(
        -1 in map(graph.constant, given.positional[1:])
        or True in map(graph.constant, calls.argument(given, "desc"))
        for given in map(calls.arguments, orders)
    )


def _is_given(node: Node) -> bool:
    return any(
        getattr(getattr(leaf, "fact", None), "value", 1) is not None for leaf in graph.leaves(node)
    )


def _budget(added: Ref) -> Ref | None:
    """Recognise a loop that takes the newest messages until a budget is spent."""
    for number in local.loops_around(added)[-1:]:
        loop = added.frame.body.loops[number]
        iterable = local.plain(added.at(loop.iterable)) if loop.iterable != ABSENT else None
        if iterable and type(iterable.fact) is model.Call and calls.role(iterable) == "reversed":
            tests = (added.at(guard).fact.test for guard in loop.breaks)
            parts = (each for at in tests if at != ABSENT for each in local.walk(added.at(at)))
            return (
                iterable if any(local.is_operation(each, *_SIZE_TESTS) for each in parts) else None
            )
    return None


def _edit(ref: Ref) -> Ref | None:
    """Return the loop's list if this rewrites the content of all but the newest messages."""
    change = ref.at(ref.fact.change) if type(ref.fact) is model.Touched else ref
    if type(change.fact) is not model.Update or change.fact.how == "delete":
        return None
    inner = change.at(change.fact.value) if ref is change else change
    if (
        type(inner.fact) is not model.Update
        or graph.constant(inner.at(inner.fact.key)) != "content"
    ):
        return None
    if "cache_control" in local.constants(inner.at(inner.fact.value)):
        return None
    for number in local.loops_around(change):
        iterable = change.frame.body.loops[number].iterable
        cut = local.plain(change.at(iterable)) if iterable != ABSENT else None
        if cut and type(cut.fact) is model.Slice and cut.fact.upper != ABSENT:
            end = cut.at(cut.fact.upper)
            return cut if _counts_back(end) and not _is_stepped(end) else None
    return None


def _takes_the_system_message(removal: Ref) -> bool:
    guards = (each for each in guards_of(removal) if each.fact.test != ABSENT and each.fact.holds)
    tests = (local.plain(guard.at(guard.fact.test)) for guard in guards)
    roles = (
        each for test in tests if local.is_operation(test, "Eq") for each in local.operands(test)
    )
    return "system" in map(graph.constant, roles)


def _is_reversed(ref: Ref) -> bool:
    changes = filter(None, map(graph.mutator, local.walk(ref)))
    return any(method == "reverse" for method, _ in changes)


def _is_idle(trail: Trail, cut: Ref) -> bool:
    """Tell whether a cut of a stored history lies in a method that nothing here calls."""
    method = cut.frame.root.scope
    is_idle = trail.is_stored and method.owner and method.name not in CONSTRUCTORS
    return bool(
        is_idle and not method.decorators and not callers(method) and not _is_sender(method, trail)
    )


def _is_aside(trail: Trail, cut: Ref) -> bool:
    """A cut that lies far away is taken to happen on each turn only where the turns are added."""
    earlier = (each for each in cut.scope.refs(model.Passed) if each.index < cut.index)
    changes = filter(None, map(graph.mutator, earlier))
    added = (
        e for method, call in changes if method == "append" for e in calls.arguments(call).every
    )
    terms = (term for each in added if isinstance(each, Ref) for term in local.walk(each))
    return trail.cost > _FAR and not any(
        type(term.fact) is model.Parameter and term.fact.name != "self" for term in terms
    )


def _is_an_overflow_guard(cut: Ref) -> bool:
    """A removal that waits for a size in tokens starts only at the model's limit, if ever."""
    if type(cut.fact) is not model.Call or calls.method_name(cut) not in POPPERS:
        return False
    terms = [term for test in _size_tests(cut) for term in local.operands(test)]
    return any(suggests("tokens", local.dotted(term)) for term in terms)


def _is_sender(scope: Scope, trail: Trail) -> bool:
    return any(
        isinstance(e.node, Ref) and e.node.scope is scope and not e.is_stored for e in trail.steps()
    )


def _is_tiny(cut: Ref) -> bool:
    start = (
        graph.constant(cut.at(cut.fact.lower))
        if type(cut.fact) is model.Slice and cut.fact.lower != ABSENT
        else None
    )
    return isinstance(start, int) and -_TINY <= start < 0


def _is_parted(cut: Ref) -> bool:
    """With `x[:-n]` beside it, the list is parted, and what becomes of the rest is not known."""
    if type(cut.fact) is not model.Slice or cut.fact.lower == ABSENT:
        return False
    start = cut.at(cut.fact.lower).code
    others = (each for each in cut.scope.refs(model.Slice) if each.fact.upper != ABSENT)
    return any(each.at(each.fact.upper).code == start for each in others)


def _is_occasional(ref: Ref) -> bool:
    """Compaction and recovery from an error cut the history once, and on purpose."""
    for each in (ref, *ref.frame.callers()):
        tests = (
            guard.at(guard.fact.test) for guard in guards_of(each) if guard.fact.test != ABSENT
        )
        if any(
            suggests(kind, each.scope.qualified_name) for kind in ("compacting", "occasional")
        ) or any(local.is_operation(t, "except") for t in tests):
            return True
    return False
