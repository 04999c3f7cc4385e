"""What lists and dicts hold, through the changes that are made to them."""

from __future__ import annotations

from typing import Any

from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT
from ctxlint.python.flow import calls, graph, library_results
from ctxlint.python.flow.nodes import (
    Access,
    Arguments,
    Data,
    Extras,
    Node,
    Nodes,
    Pair,
    Ref,
    View,
    part,
)

ADDERS = frozenset({"append", "appendleft", "add", "insert", "write"})
POPPERS = frozenset({"pop", "popleft"})
# The roles of calls whose result holds the items of their first argument.
COPIES = frozenset({"copy", "sorted", "set", "reversed", "deque", "window"})


def element(holder: Node, access: Access, key: Any) -> Nodes | None:
    """Return an item of a leaf, or None if the leaf does not tell."""
    if isinstance(holder, Ref):
        return _of_expression(holder, access, key)
    if isinstance(holder, Pair):
        return _indexed(holder.items, key)
    if isinstance(holder, Extras):
        return _of_arguments(holder.arguments, access, key)
    if isinstance(holder, View):
        values = part(holder.base, Access.ANY_VALUE)
        each = part(holder.base, Access.EACH)
        pair = Pair(each, values) if holder.kind == "items" else Pair(Data(None), each)
        return (values if holder.kind == "values" else pair,)
    if isinstance(holder, Data) and isinstance(holder.value, dict):
        if access is Access.KEY:
            return (holder.value[key],) if key in holder.value else ()
        return tuple(map(Data, holder.value) if access is Access.EACH else holder.value.values())
    if isinstance(holder, Data) and isinstance(holder.value, list):
        return _indexed(tuple(holder.value), key)
    return None


def keyword(call: Ref, name: str) -> Nodes | None:
    """Return a field of what `Settings(name=...)` made, for a class that is not the project's."""
    if not calls.last_name(call)[:1].isupper():
        return None
    return calls.argument(calls.arguments(call), name) or None


def _indexed(items: Nodes, key: Any) -> Nodes:
    if isinstance(key, int):
        return (items[key],) if -len(items) <= key < len(items) else ()
    return () if isinstance(key, str) else items


def _of_arguments(given: Arguments, access: Access, key: Any) -> Nodes:
    if isinstance(key, str):
        return calls.argument(given, key)
    rest = tuple(
        part(each, access) for each in (given.rest, *given.spreads) if each and key is None
    )
    named = tuple(map(Data, given.keywords) if access is Access.EACH else given.keywords.values())
    return *_indexed(given.positional, key), *named, *rest


def _of_expression(ref: Ref, access: Access, key: Any) -> Nodes | None:
    fact, kind = ref.fact, type(ref.fact)
    if kind is model.Mapping:
        return _of_mapping(ref, access, key)
    if kind is model.Sequence:
        return _of_sequence([ref.at(at) for at in fact.items], key)
    if kind is model.Update:
        return _after_update(ref, access, key)
    if kind is model.Slice:
        return (part(ref.at(fact.base), Access.EACH),)
    if kind is model.Const:
        return () if fact.value is None else None
    if kind is model.Operation and fact.operator in ("Add", "BitOr"):
        operands = (
            fact.operands[:1] if key == 0 else fact.operands[-1:] if key == -1 else fact.operands
        )
        return tuple(part(ref.at(at), access, key) for at in operands)
    if changed := graph.mutator(ref):
        return _after_method(ref.at(fact.base), *changed, access, key)
    if kind is not model.Call:
        return None
    role, given = calls.role(ref), calls.arguments(ref)
    if role == "dict":
        merged = given._replace(positional=(), spreads=(*given.positional, *given.spreads))
        return _of_arguments(merged, access, key)
    if role == "defaultdict" and access is not Access.EACH:
        return library_results.made_by(ref, given.positional[0]) if given.positional else ()
    if role in COPIES:
        source = calls.subject(ref)
        return (part(source, access, key),) if source else ()
    if role == "zip" and access is Access.EACH:
        return (Pair(*(part(each, access) for each in given.positional)),)
    return keyword(ref, key) if isinstance(key, str) else None


def _of_mapping(ref: Ref, access: Access, key: Any) -> Nodes:
    found: list[Node] = []
    for name, value in zip(reversed(ref.fact.keys), reversed(ref.fact.values), strict=True):
        if name == ABSENT:
            found.append(part(ref.at(value), access, key))
        elif access is not Access.KEY:
            found.append(ref.at(name if access is Access.EACH else value))
        elif (known := graph.constant(ref.at(name))) in (key, None):
            found.append(ref.at(value))
            if known is not None:
                break
    return tuple(reversed(found))


def _of_sequence(items: list[Ref], key: Any) -> Nodes:
    def is_spread(ref: Ref) -> bool:
        return type(ref.fact) is model.Operation and ref.fact.operator == "unpack"

    if key in (0, -1) and items and is_spread(items[key]):
        return (part(items[key].at(items[key].fact.operands[0]), Access.KEY, key),)
    if isinstance(key, int) and not any(
        map(is_spread, items[: key + 1] if key >= 0 else items[key:])
    ):
        return _indexed(tuple(items), key)
    each = (part(e.at(e.fact.operands[0]), Access.EACH) if is_spread(e) else e for e in items)
    return () if isinstance(key, str) else tuple(each)


def _after_update(ref: Ref, access: Access, key: Any) -> Nodes:
    base, how, place, value, _ = ref.fact
    before = part(ref.at(base), access, key)
    if how != "item":
        return (before,)
    written = graph.constant(ref.at(place))
    if access is Access.EACH and not isinstance(written, int):
        return before, ref.at(place)
    if access is Access.KEY and written is not None:
        return (ref.at(value) if written == key else before,)
    if access is Access.KEY and (source := _copied_from(ref.at(place), ref.at(value))):
        return before, part(source, access, key)
    return before, ref.at(value)


def _copied_from(key: Ref, value: Ref) -> Node | None:
    """Return `d` for the `k` and `v` of `for k, v in d.items()`. Each value keeps its key."""
    if type(key.fact) is not model.Index or type(value.fact) is not model.Index:
        return None
    pair = key.at(key.fact.base)
    if type(pair.fact) is not model.LoopItem or value.fact.base != pair.index:
        return None
    iterable = pair.frame.body.loops[pair.fact.loop].iterable
    views = graph.leaves(pair.at(iterable)) if iterable != ABSENT else ()
    is_in_order = graph.constant(key.at(key.fact.key)) == 0
    return next(
        (e.base for e in views if isinstance(e, View) and e.kind == "items" and is_in_order), None
    )


def _after_method(base: Ref, method: str, call: Ref, access: Access, key: Any) -> Nodes:
    before, given = part(base, access, key), calls.arguments(call)
    added = given.positional[-1:]
    if method == "update":
        merged = given._replace(positional=(), spreads=(*given.positional, *given.spreads))
        return before, *_of_arguments(merged, access, key)
    if method == "setdefault" and len(given.positional) == 2:
        is_other = access is Access.KEY and graph.constant(given.positional[0]) not in (key, None)
        return (before,) if is_other else (before, *added)
    if method == "extend" and key != 0:
        return before, *(part(each, Access.EACH) for each in added)
    if method not in ADDERS or isinstance(key, str):
        return (before,)
    is_first = method == "appendleft" or (
        method == "insert" and graph.constant(given.positional[0]) == 0
    )
    if key == (0 if is_first else -1):
        return added
    return (before,) if key in (0, -1) and graph.leaves(before) else (before, *added)
