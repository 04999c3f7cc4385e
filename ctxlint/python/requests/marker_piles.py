"""Markers that stay in a stored history, and the code that removes them."""

from __future__ import annotations

from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT
from ctxlint.python.flow import calls, graph, limits, local
from ctxlint.python.flow.callers import callers, is_unused
from ctxlint.python.flow.frequency import guards_of
from ctxlint.python.flow.nodes import Carried, Field, Node, Ref, anchor, remembered
from ctxlint.python.flow.program import Scope
from ctxlint.python.flow.writes import writes
from ctxlint.python.libraries.names import suggests
from ctxlint.python.requests.marks import holders_of, is_in_place, is_key, marking_scopes
from ctxlint.python.requests.messages import MessageLists


@remembered(())
def _removals(scope: Scope) -> list[Ref]:
    deleted = (
        r
        for r in scope.refs(model.Update)
        if r.fact.how == "delete" or getattr(r.at(r.fact.value).fact, "value", 1) is None
    )
    popped = (
        r for r in scope.refs(model.Call) if calls.method_name(r) == "pop" and r.fact.arguments
    )
    filtered = (
        r
        for r in scope.refs(model.Operation)
        if r.fact.operator in ("NotEq", "NotIn") and any(map(is_key, local.operands(r)[1:]))
    )
    return [
        *(ref for ref in deleted if is_key(ref.at(ref.fact.key))),
        *(ref for ref in popped if is_key(ref.at(ref.fact.arguments[0]))),
        *filtered,
    ]


def removal_after(mark: Ref) -> Ref | None:
    """Return a loop's removal that reaches a marker before anything can send it."""
    for removal in _removals(mark.scope) if type(mark.fact) is model.Update else ():
        numbers = [n for n in local.loops_around(removal) if n not in local.loops_around(mark)]
        if removal.index < mark.index or not numbers or type(removal.fact) is model.Operation:
            continue
        loop = mark.frame.body.loops[numbers[0]]
        between = calls.calls_among(map(mark.at, range(mark.index, loop.first)))
        is_whole = loop.iterable != ABSENT and not any(
            isinstance(e.fact, model.Slice) or (type(e.fact) is model.Call and calls.role(e))
            for e in [local.plain(mark.at(loop.iterable))]
        )
        tests = (g.at(g.fact.test) for g in guards_of(removal) if g.fact.test >= loop.first)
        spares = any(
            local.is_operation(e, "Is", "IsNot", "Lt", "Gt", "LtE", "GtE")
            for t in tests
            for e in local.walk(t)
        )
        if (
            is_whole
            and not spares
            and not loop.breaks
            and all(calls.method_name(c) in model.MUTATORS for c in between)
        ):
            return removal
    return None


def is_cleaned(mark: Ref) -> bool:
    """Tell whether this file, or code that it calls or is called by, removes markers."""
    near = {
        mark.scope.file,
        *(frame.call.scope.file for frame in callers(mark.scope) if frame.call),
    }
    removers = [
        scope
        for scope in marking_scopes(mark.scope.program)
        if _removals(scope) and not is_unused(scope)
    ]
    users = (frame.call.scope for scope in removers for frame in callers(scope) if frame.call)
    return any(scope.file in near for scope in (*removers, *users))


def piles_up(mark: Ref, block: Ref | None = None, distance: int = 0) -> list[Ref]:
    """Return the mark and the calls by which it gets into a history that is kept, if it does."""
    if block is None and is_in_place(mark):
        block = mark.at(mark.fact.base)
        if any(map(_is_copy, graph.leaves(block))) or _is_at_a_fixed_place(block):
            return []
    body = mark.frame.body
    if any(
        calls.role(call) == "clone"
        for call in mark.scope.refs(model.Call)
        if call.index < mark.index
    ):
        return []
    holders = holders_of(mark)
    additions = (mark.at(at) for at in sorted(holders) if graph.mutator(mark.at(at)))
    if any(_is_kept(each.at(each.fact.base), each) for each in additions):
        return [mark]
    whole = block and _list_of(block)
    if whole and whole is not block and _is_kept(whole, mark):
        return [mark]
    if any(store.value in holders and _is_grown_from(mark, store.name) for store in body.stores):
        return [mark]
    lists = MessageLists({}).items(whole) if whole and whole is not block else ()
    starts = (
        anchor(each)
        for each in (
            *(item.whole for item in lists if item.whole),
            *(graph.leaves(whole) if whole else ()),
        )
    )
    given = [
        each for each in starts if isinstance(each, Ref) and type(each.fact) is model.Parameter
    ]
    if not (given or body.result in holders) or limits.exceeds(limits.HELPERS, distance + 1, mark):
        return []
    for frame in callers(mark.scope):
        passed = [
            each
            for ref in given[:1]
            for each in graph.step(frame.ref(ref.index)) or ()
            if isinstance(each, Ref)
        ]
        if frame.call and not frame.is_guess:
            if whole is not block and any(_is_kept(each, frame.call) for each in passed):
                return [mark, frame.call]
            if found := piles_up(frame.call, next(iter(passed), frame.call), distance + 1):
                return [mark, *found]
    return []


def _is_copy(leaf: Node) -> bool:
    """Tell whether a block was made for this request from another."""
    if not isinstance(leaf, Ref):
        return False
    return type(leaf.fact) is model.Call or (
        type(leaf.fact) is model.Mapping and ABSENT in leaf.fact.keys
    )


def _is_at_a_fixed_place(block: Ref) -> bool:
    """To mark the first message again adds no marker."""
    loops = (block.frame.body.loops[number] for number in local.loops_around(block))
    lists = (local.plain(block.at(loop.iterable)) for loop in loops if loop.iterable != ABSENT)
    if any(type(each.fact) is model.Slice and each.fact.lower == ABSENT for each in lists):
        return True
    keys = []
    while isinstance(block.fact, model.Index | model.Update):
        keys.append(graph.constant(block.at(block.fact.key)))
        block = block.at(block.fact.base)
    numbers = [key for key in keys if isinstance(key, int)]
    return bool(numbers) and numbers[-1] >= 0


def _list_of(block: Ref) -> Ref:
    """Return `x` for `x[-1]["content"][-1]`."""
    while isinstance(block.fact, model.Index | model.Update) or (
        type(block.fact) is model.Attribute and block.fact.name == "content"
    ):
        block = block.at(block.fact.base)
    return block


def _is_kept(messages: Ref, near: Ref) -> bool:
    """Tell whether a list outlives the request, and grows."""
    for item in MessageLists({}).items(messages):
        start = item.whole and anchor(item.whole)
        if isinstance(start, Carried):
            loop = start.start.frame.body.loops[start.start.fact.loop]
            counted = (
                calls.calls_among(graph.leaves(start.start.at(loop.iterable)))
                if loop.iterable != ABSENT
                else None
            )
            is_history = suggests("history", start.start.fact.name) or _is_sent_in(start, loop)
            if is_history and (counted is None or any(calls.role(c) == "range" for c in counted)):
                return True
        if (
            isinstance(start, Field)
            and item.whole is start
            and not start.owner.is_function  # A closure's list is made anew by each call.
            and any(not w.is_first for w in writes(start))
        ):
            return True
    return False


def _is_sent_in(carried: Carried, loop: model.Loop) -> bool:
    """Tell whether each pass of a loop gives a list to a call as its messages."""
    for call in calls.calls_among(map(carried.start.at, range(loop.first, loop.end))):
        given = calls.arguments(call).keywords.get("messages")
        if isinstance(given, Ref) and carried.start in local.walk(given):
            return True
    return False


def _is_grown_from(call: Ref, name: str) -> bool:
    """Recognise `self.history = marked(self.history + [new])`."""
    return type(call.fact) is model.Call and any(
        getattr(e.fact, "name", "") == name for e in local.walk(call)
    )
