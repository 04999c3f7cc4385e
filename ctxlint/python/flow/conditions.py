"""Which way a condition goes, where constants and a call's own arguments decide it."""

from __future__ import annotations

from typing import Any

from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT
from ctxlint.python.flow import graph
from ctxlint.python.flow.nodes import Access, Data, Node, Pair, Part, Ref, fact_of, remembered

_UNKNOWN, _OBJECT = object(), object()
_COMPARISONS = {"Eq": True, "Is": True, "NotEq": False, "IsNot": False}
_CHEAP = (model.Parameter, model.Choice, model.Name, model.Import, model.LoopItem)


@remembered(None)
def truth(node: Node) -> bool | None:
    """Return whether a value is true, or None if that is not sure."""
    node = _follow(node)
    fact = fact_of(node)
    if isinstance(node, Ref) and type(fact) is model.Guard:
        return _guard(node)
    if isinstance(node, Ref) and type(fact) is model.Operation:
        operands = [node.at(at) for at in fact.operands]
        if fact.operator == "Not":
            return _negated(truth(operands[0]))
        if fact.operator in ("And", "Or"):
            found, decisive = set(map(truth, operands)), fact.operator == "Or"
            return decisive if decisive in found else None if None in found else not decisive
        if fact.operator in _COMPARISONS and len(operands) == 2:
            equal = _are_equal(*map(_value, operands))
            return equal if _COMPARISONS[fact.operator] else _negated(equal)
    value = _value(node)
    return None if value is _UNKNOWN else bool(value)


def guards(ref: Ref) -> list[Ref]:
    """Return the conditions under which a call, slice or update runs, from the innermost."""
    return guard_chain(ref, ref.fact.guard)


def guard_chain(near: Ref, index: int) -> list[Ref]:
    found = []
    while index != ABSENT:
        found.append(near.at(index))
        index = found[-1].fact.outer
    return found


def _guard(ref: Ref) -> bool | None:
    """Judge the conditions back to the start of the function, or of the loop's pass."""
    test, holds, outer = ref.fact
    if test == ABSENT:
        return True
    own = truth(ref.at(test)) if holds else _negated(truth(ref.at(test)))
    around = True if outer == ABSENT else truth(ref.at(outer))
    return False if False in (own, around) else own and around


def _negated(holds: bool | None) -> bool | None:
    return None if holds is None else not holds


def _are_equal(left: Any, right: Any) -> bool | None:
    if _UNKNOWN in (left, right) or (_OBJECT in (left, right) and None not in (left, right)):
        return None
    return bool(left == right)


def _follow(node: Node) -> Node:
    """Go to the one thing that a value is. No call is entered, which would cost too much."""
    seen = set()  # Modules can import a name from each other in a ring.
    while node not in seen:
        seen.add(node)
        fact = fact_of(node)
        is_cheap = type(fact) in _CHEAP or (
            isinstance(node, Part) and node.access is not Access.EACH
        )
        if isinstance(node, Ref) and (holder := _holder(node)):
            known = _follow(holder)
            is_cheap = isinstance(known, Pair | Data) or _is_unrolled(holder, known)
        following = graph.step(node) if is_cheap else None
        if not following or len(following) > 1:
            break
        node = following[0]
    return node


def _holder(ref: Ref) -> Ref | None:
    """Return `x` for `x[key]`, `x.name` and `x.get(key)`."""
    fact = ref.fact
    if type(fact) is model.Call and getattr(ref.at(fact.callee).fact, "name", "") == "get":
        fact = ref.at(fact.callee).fact
    return ref.at(fact.base) if isinstance(fact, model.Index | model.Attribute) else None


def _is_unrolled(holder: Ref, known: Node) -> bool:
    """Tell whether a value is the known item of one pass of a loop."""
    return type(holder.fact) is model.LoopItem and isinstance(known, Ref) and known is not holder


def _value(node: Node) -> Any:
    node = _follow(node)
    fact = fact_of(node)
    if type(fact) is model.Const:
        return fact.value
    if isinstance(node, Data) and not isinstance(node.value, list | dict):
        return node.value
    return _OBJECT if type(fact) is model.Define else _UNKNOWN
