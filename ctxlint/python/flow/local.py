"""Questions about one body's facts, which need nothing outside it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT
from ctxlint.python.flow.nodes import Field, Node, Part, Ref, remembered


def operands(ref: Ref) -> list[Ref]:
    """Return the expressions that one is made from."""
    fact, indices = ref.fact, operand_indices(ref.fact)
    if type(fact) is model.LoopEnd:
        indices += (ref.frame.body.loops[fact.loop].ends[fact.name],)
    return [ref.at(at) for at in indices if at != ABSENT]


def operand_indices(fact: Any) -> tuple[int, ...]:
    kind = type(fact)
    if kind is model.Call:
        return fact.callee, *fact.arguments
    if kind in (model.Operation, model.Sequence, model.Returns):
        return tuple(fact[1])
    if kind is model.Mapping:
        return *fact.keys, *fact.values
    if kind is model.Update:
        return fact.base, fact.key, fact.value
    if kind in (model.LoopStart, model.LoopEnd):
        return (fact.before,)
    return tuple(fact[: _LEADING_OPERANDS.get(kind, 0)])


def walk(ref: Ref) -> Iterator[Ref]:
    """Yield an expression and all that it is made from."""
    found = {ref: None}
    pending = [ref]
    while pending:
        yield (each := pending.pop())
        new = [other for other in operands(each) if other not in found]
        found |= dict.fromkeys(new)
        pending += new


def constants(ref: Ref) -> list[Any]:
    return [each.fact.value for each in walk(ref) if type(each.fact) is model.Const]


def keys(ref: Ref) -> dict[Any, Ref]:
    """Return the values of a dict's constant keys, or nothing for any other expression."""
    pairs = zip(*ref.fact, strict=True) if type(ref.fact) is model.Mapping else ()
    known = ((ref.at(key).fact, value) for key, value in pairs if key != ABSENT)
    return {key.value: ref.at(value) for key, value in known if type(key) is model.Const}


def own_name(node: Node | None) -> str:
    """Return the variable, field or key that a node is read by, or "" if it has none."""
    if isinstance(node, Ref):
        return dotted(node)
    return str(node.key) if isinstance(node, Part) else node.name if isinstance(node, Field) else ""


def plain(ref: Ref) -> Ref:
    """Skip the fact that only gives a use of a variable its place in the code."""
    while type(ref.fact) is model.Choice and ref.fact.then == ref.fact.otherwise:
        ref = ref.at(ref.fact.then)
    return ref


def loops_around(ref: Ref) -> list[int]:
    """Return the numbers of the loops that hold an expression, from the outermost."""
    return [n for n, loop in enumerate(ref.frame.body.loops) if loop.first <= ref.index < loop.end]


def is_operation(ref: Ref, *operators: str) -> bool:
    return type(ref.fact) is model.Operation and ref.fact.operator in operators


@remembered("")
def dotted(ref: Ref) -> str:
    """Return `a.b.c` for such an expression, through calls, items and changes in place."""
    fact = plain(ref).fact
    if isinstance(fact, model.Name | model.Parameter | model.LoopStart | model.LoopEnd):
        return fact.name
    if isinstance(fact, model.Import):
        return fact.name or fact.module
    if isinstance(fact, model.Attribute):
        return f"{dotted(ref.at(fact.base))}.{fact.name}".lstrip(".")
    if isinstance(fact, model.Call | model.Index | model.Slice | model.Update | model.Passed):
        return dotted(ref.at(fact[0]))
    return dotted(ref.at(fact.otherwise)) if isinstance(fact, model.Choice) else ""


_LEADING_OPERANDS = {
    model.Attribute: 1,
    model.Index: 2,
    model.Slice: 4,
    model.Choice: 3,
    model.Guard: 1,
    model.Passed: 2,
    model.Touched: 2,
}
