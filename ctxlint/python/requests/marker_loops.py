"""Markers that one request sets on any number of items."""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT
from ctxlint.python.flow import calls, graph, limits, local
from ctxlint.python.flow.callers import callers
from ctxlint.python.flow.frequency import guards_of
from ctxlint.python.flow.nodes import Part, Ref, fact_of
from ctxlint.python.libraries.names import suggests
from ctxlint.python.requests.marks import KEY, holders_of, is_in_place
from ctxlint.python.text.lists import Lists

_LIMIT = 4
_KINDS = frozenset({"text", "user", "assistant", "tool_result", "type", "role", "content", KEY})


def on_every_item(mark: Ref, deciders: list[Ref], distance: int = 0) -> Iterator[Ref]:
    """Yield each list, of any length, on every item of which a marker is set."""
    # LiteLLM wants each of Gemini's messages marked.
    if "gemini" in f"{mark.scope.file.path} {mark.scope.qualified_name}".lower():
        return
    tests = (guard.at(guard.fact.test) for guard in _guards(mark) if guard.fact.test != ABSENT)
    inputs = [e for ref in (*deciders, *filter(_picks, tests)) for e in local.walk(ref)]
    numbers = local.loops_around(mark)
    loops = [mark.frame.body.loops[number] for number in numbers]
    chosen = {e.fact.loop for e in inputs if isinstance(e.fact, model.LoopItem | model.LoopStart)}
    for number, loop in reversed(list(zip(numbers, loops, strict=True))):
        if (
            number in chosen
            or loop.breaks
            or loop.iterable == ABSENT
            or _returns_within(mark, loop)
        ):
            return
        if _is_long(mark.at(loop.iterable)) and _stays(mark, number):
            yield mark.at(loop.iterable)
            return
    is_for_one = is_in_place(mark) or mark.frame.body.result in holders_of(mark)
    if (
        numbers
        or not is_for_one
        or any(isinstance(e.fact, model.LoopEnd) for e in inputs)
        or limits.exceeds(limits.HELPERS, distance + 1, mark)
    ):
        return
    for frame in callers(mark.scope):
        given = [
            each
            for ref in inputs
            if type(ref.fact) is model.Parameter
            for each in graph.step(frame.ref(ref.index)) or ()
        ]
        is_off = any(
            graph.constant(e) is False or getattr(fact_of(e), "value", 1) is None for e in given
        )
        if frame.call and not frame.is_guess and not is_off:
            own = [e for e in given if isinstance(e, Ref) and e.frame is frame.call.frame]
            yield from on_every_item(frame.call, own, distance + 1)


def _guards(mark: Ref) -> list[Ref]:
    """A dict records no condition, so it has that of the call or update that takes it."""
    holders = (mark.at(at) for at in sorted(holders_of(mark)))
    return next((found for each in holders if (found := guards_of(each))), [])


def _picks(test: Ref) -> bool:
    """Tell a test that picks among items from one that only asks what kind an item is."""
    test = local.plain(test)
    if local.is_operation(test, "And", "Or", "Not"):
        return any(map(_picks, local.operands(test)))
    if type(test.fact) is model.LoopItem:  # It only leaves out the empty ones.
        return False
    if type(test.fact) is model.Call:
        return calls.last_name(test) != "isinstance" and not _KINDS.issuperset(
            local.constants(test) or [""]
        )
    if type(test.fact) is model.Operation and test.fact.operands:
        return getattr(
            local.operands(test)[-1].fact, "value", ""
        ) not in _KINDS and KEY not in local.constants(test)
    return not _KINDS.issuperset(local.constants(test) or [getattr(test.fact, "name", "")])


def _stays(mark: Ref, number: int) -> bool:
    """Tell whether the blocks that a loop marks are all there after it."""
    loop, body = mark.frame.body.loops[number], mark.frame.body
    inside = [mark.at(at) for at in range(loop.first, loop.end)]
    if any(
        not {"model", "messages"}.isdisjoint(getattr(each.fact, "names", ())) for each in inside
    ):
        return False
    is_statement = any(
        type(each.fact) is model.Passed and each.fact.call == mark.index for each in inside
    )
    if is_in_place(mark) or is_statement:
        target = mark if is_statement else mark.at(mark.fact.base)
        is_of_item = any(
            getattr(each.fact, "loop", None) == number and type(each.fact) is model.LoopItem
            for each in local.walk(target)
        )
        if is_of_item:
            return True
    kept = {
        at
        for name, at in loop.ends.items()
        if any(
            type(f) is model.LoopStart and f[:2] == (number, name)
            for f in body.facts[loop.first : loop.end]
        )
    }
    return any(graph.mutator(mark.at(at)) for at in holders_of(mark)) and not kept.isdisjoint(
        holders_of(mark)
    )


def _returns_within(mark: Ref, loop: model.Loop) -> bool:
    result = mark.frame.body.facts[mark.frame.body.result]
    return any(loop.first <= guard < loop.end for guard in getattr(result, "guards", ()))


def _is_long(iterable: Ref) -> bool:
    """Tell whether a list may have more items than a request may have markers."""
    for leaf in graph.leaves(iterable):
        base = getattr(leaf, "base", leaf) if not isinstance(leaf, Part) else leaf
        for each in graph.leaves(base):
            if isinstance(each, Ref) and type(each.fact) is model.Slice:
                bound = graph.constant(each.at(max(each.fact.lower, each.fact.upper)))
                return isinstance(bound, int) and abs(bound) > _LIMIT
            if any(
                calls.role(call) in ("range", "zip", "sorted", "set")
                for call in calls.calls_among([each])
            ):
                return False
    if suggests("chosen", local.dotted(iterable)):
        return False
    items = Lists({}).items(iterable)
    is_filtered = any(item.gates for item in items)
    return len(items) > _LIMIT or (
        not is_filtered
        and any(
            item.whole or getattr(getattr(item.node, "frame", None), "loop", None) for item in items
        )
    )
