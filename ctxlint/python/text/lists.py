"""Lays out a list or dict: its items in order, with loops over known items unrolled."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT
from ctxlint.python.flow import calls, graph, limits, local, origins
from ctxlint.python.flow.containers import ADDERS, COPIES
from ctxlint.python.flow.nodes import (
    Access,
    Arguments,
    Data,
    External,
    Extras,
    Field,
    Frame,
    Instance,
    Node,
    Nodes,
    Pair,
    Part,
    Pass,
    Ref,
    View,
    anchor,
    context_of,
    fact_of,
    part,
)
from ctxlint.python.flow.origins import Route
from ctxlint.python.text.pieces import merge


class Item(NamedTuple):
    node: Node
    name: Node | None = None  # Its key, in a dict.
    whole: Node | None = None  # It stands for any number of the items of this unknown list.
    gates: tuple[Ref, ...] = ()  # The conditions that decide whether it is there.
    replayed: tuple[Node, ...] = ()  # What a loop turns each of those items into.
    added_by: Ref | None = None  # The call, such as `append`, that put it in.
    is_other_branch: bool = False

    @property
    def key(self) -> object:
        return self.node


Items = tuple[Item, ...]


class Lists:
    """With `supply`, a list that callers or writers supply is laid out too, from those origins."""

    def __init__(self, route: Route, supply: Callable[[Node], Nodes] | None = None) -> None:
        self.route, self.supply = route, supply
        self._laid_out: dict[Node, Items] = {}
        self._passes: dict[tuple[Frame, int], list[Frame]] = {}
        self._distance = 0

    def items(self, node: Node) -> Items:
        if node not in self._laid_out:
            self._laid_out[node] = ()
            self._laid_out[node] = self._lay_out(node)
        return self._laid_out[node]

    def after_loop(self, ref: Ref) -> list[Ref]:
        """Return the variable of a `LoopEnd` at the end of each pass."""
        number, name, _ = ref.fact
        if (ref.frame, number) not in self._passes:
            self._passes[ref.frame, number] = self._unroll(ref.frame, number)
        end = ref.frame.body.loops[number].ends[name]
        return [frame.ref(end) for frame in self._passes[ref.frame, number]]

    def unknown(self, leaf: Node) -> Items:
        return (Item(part(leaf, Access.EACH), whole=leaf),)

    def item(self, ref: Ref) -> Item:
        return Item(ref)

    def loop(self, ref: Ref) -> Items:
        if graph.is_over_messages(ref.frame, ref.fact.loop):
            return _together([self.items(each) for each in reversed(graph.step(ref) or ())])
        # In order, so that each pass finds the one before it laid out.
        ends = [self.items(end) for end in self.after_loop(ref)]
        iterable = ref.frame.body.loops[ref.fact.loop].iterable
        source = () if iterable == ABSENT else self.items(ref.at(iterable))
        gates = tuple(dict.fromkeys(gate for item in source for gate in item.gates))
        return tuple(e._replace(gates=(*e.gates, *gates)) for e in ends[-1]) if gates else ends[-1]

    def _unroll(self, frame: Frame, number: int) -> list[Frame]:
        iterable = frame.body.loops[number].iterable
        items = () if iterable == ABSENT else self.items(frame.ref(iterable))
        # A loop over messages is an adapter's, which passes their text on and adds none.
        if not items or any(_is_message(item.node) for item in items):
            return [graph.single_pass(frame, number)]
        distinct = {_place(each): each for each in items}.values()
        if limits.exceeds(limits.PASSES, frame.repeats * len(distinct), frame.ref(iterable)):
            return [graph.single_pass(frame, number)]
        passes: list[Frame] = []
        for item in distinct:
            one = Pass(frame, number, item.name or item.node, passes[-1] if passes else None)
            passes.append(frame.in_pass(one, len(distinct)))
        return passes

    def _lay_out(self, node: Node) -> Items:
        if isinstance(node, Ref) and type(node.fact) is model.LoopEnd:
            return self.loop(node)
        following = graph.step(node)
        if following is None:
            return self._open(node) if graph.is_open(node) else self._leaf(node)
        options = [self.items(each) for each in following]
        if any(isinstance(each, Field) for each in following):
            return _together(options)
        return (
            _gated(merge(options, _size), options, node) if len(options) > 1 else sum(options, ())
        )

    def _open(self, leaf: Node) -> Items:
        if origins.is_on_route(leaf, self.route):
            return merge((self.items(edge.node) for edge in origins.edges(leaf, self.route)), _size)
        if not self.supply or limits.exceeds(limits.KEPT_ELSEWHERE, self._distance + 1, leaf):
            return self.unknown(leaf)
        self._distance += 1
        options = [
            self.unknown(each) if graph.is_open(each) else self.items(each)
            for each in self.supply(leaf)
        ]
        self._distance -= 1
        if isinstance(anchor(leaf), Field):
            return tuple(
                each for item in _together(options) for each in _registered(item)
            ) or self.unknown(leaf)
        return merge(options, _size) or self.unknown(leaf)

    def _leaf(self, leaf: Node) -> Items:
        if isinstance(leaf, Ref):
            return self._expression(leaf)
        if isinstance(leaf, View):
            return tuple(_viewed(leaf.kind, self.items(leaf.base)))
        if isinstance(leaf, Pair):
            return tuple(map(Item, leaf.items))
        if isinstance(leaf, Extras):
            return *map(Item, leaf.arguments.positional), *self._keywords(leaf.arguments)
        if isinstance(leaf, Data) and isinstance(leaf.value, dict):
            return tuple(Item(value, Data(name)) for name, value in leaf.value.items())
        if isinstance(leaf, Data) and isinstance(leaf.value, list):
            return tuple(map(Item, leaf.value))
        return self.unknown(leaf)

    def _expression(self, ref: Ref) -> Items:
        fact, kind = ref.fact, type(ref.fact)
        if kind is model.Sequence:
            return tuple(item for at in fact.items for item in self._spread(ref.at(at)))
        if kind is model.Mapping:
            found: list[Item] = []
            for name, value in zip(fact.keys, fact.values, strict=True):
                is_spread = name == ABSENT
                found += (
                    self.items(ref.at(value)) if is_spread else [Item(ref.at(value), ref.at(name))]
                )
            return tuple(found)
        if kind is model.Const and fact.value is None:
            return ()
        if kind is model.Operation and fact.operator in ("Add", "BitOr"):
            return tuple(item for at in fact.operands for item in self.items(ref.at(at)))
        if kind is model.Slice:
            return self._slice(ref)
        if kind is model.Update:
            return self._update(ref)
        if changed := graph.mutator(ref):
            return self._method(self.items(ref.at(fact.base)), *changed)
        return self._call(ref) if kind is model.Call else self.unknown(ref)

    def _spread(self, ref: Ref) -> Items:
        is_spread = type(ref.fact) is model.Operation and ref.fact.operator == "unpack"
        return self.items(ref.at(ref.fact.operands[0])) if is_spread else (self.item(ref),)

    def _slice(self, ref: Ref) -> Items:
        items = self.items(ref.at(ref.fact.base))
        if ref.fact.stride != ABSENT:
            return items[::-1] if graph.constant(ref.at(ref.fact.stride)) == -1 else items
        bounds = [None if at == ABSENT else graph.constant(ref.at(at)) for at in ref.fact[1:3]]
        is_sure = not any(item.whole or item.gates or item.is_other_branch for item in items)
        if is_sure and all(isinstance(bound, int | None) for bound in bounds):
            return items[slice(*bounds)]
        return items

    def _update(self, ref: Ref) -> Items:
        base, how, place, value, _ = ref.fact
        items, key = self.items(ref.at(base)), graph.constant(ref.at(place))
        if how != "item":
            return items
        if isinstance(key, int) and not any(item.name for item in items):
            if not -len(items) <= key < len(items) or items[key].whole:
                return items
            return *items[:key], items[key]._replace(node=ref.at(value)), *items[key:][1:]
        if key is None and items and not any(item.name for item in items):
            return items
        kept = (e for e in items if key is None or not e.name or graph.constant(e.name) != key)
        return *kept, Item(ref.at(value), ref.at(place))

    def _method(self, items: Items, method: str, call: Ref) -> Items:
        given = calls.arguments(call)
        if not given.every:
            return () if method == "clear" else items[::-1] if method == "reverse" else items
        if method == "write":  # Also `print(a, b, file=x)`.
            return *items, *map(Item, given.positional)
        last = given.every[-1]
        if method in ("extend", "update"):
            added = (item for each in given.positional for item in self.items(each))
            return *items, *added, *self._keywords(given)
        if method == "setdefault":
            return *items, Item(last, given.every[0])
        if method not in ADDERS:
            return items
        at = graph.constant(given.every[0]) if method == "insert" else None
        at = 0 if method == "appendleft" else at if isinstance(at, int) else len(items)
        return *items[:at], Item(last, added_by=call), *items[at:]

    def _keywords(self, given: Arguments) -> Items:
        named = (Item(value, Data(name)) for name, value in given.keywords.items())
        return *(item for each in given.spreads for item in self.items(each)), *named

    def _call(self, call: Ref) -> Items:
        role, given = calls.role(call), calls.arguments(call)
        is_record = not role and given.keywords and calls.last_name(call)[:1].isupper()
        if is_record:
            return self._keywords(given)
        if role in ("dict", "chain"):
            return self._method((), "update", call)
        if role == "buffer":
            return tuple(map(Item, given.positional))
        # A library's function, such as `str.strip` or `dict`, leaves what an item says.
        mapped = (leaf for each in given.positional[:1] for leaf in graph.leaves(each))
        is_plain = role == "map" and all(isinstance(leaf, External) for leaf in mapped)
        if (role == "filter" or is_plain) and given.positional:
            return self.items(given.positional[-1])
        if role in COPIES:
            source = calls.subject(call) if given.positional or calls.method_name(call) else None
            items = self.items(source) if source else ()
            return items[::-1] if role == "reversed" else items
        if role == "range" and len(given.every) == 1:
            count = graph.constant(given.every[0])
            if (
                isinstance(count, int)
                and count > 0
                and not limits.exceeds(limits.PASSES, count, call)
            ):
                return tuple(Item(Data(number)) for number in range(count))
        return self.unknown(call)


def _place(item: Item) -> object:
    """Items that stand for unknown ones all give the same text, so one pass serves for them."""
    if item.whole:
        return None
    node = item.node
    loop = node.frame.loop if isinstance(node, Ref) else None
    is_any = loop and isinstance(loop.item, Part) and loop.item.access is Access.EACH
    return (node.scope, node.index) if isinstance(node, Ref) and is_any else node


def _is_message(node: Node) -> bool:
    def has_role(leaf: Node) -> bool:
        if isinstance(leaf, Instance):
            return "role" in leaf.arguments.keywords or leaf.cls.name.endswith("Message")
        return isinstance(leaf, Ref) and "role" in local.keys(leaf)

    if isinstance(node, Pair):
        return _is_message(node.items[-1])
    return any(map(has_role, graph.leaves(node)))


def _size(items: Sequence[Item]) -> int:
    return sum(1 if item.whole else 2 for item in items if not item.is_other_branch)


def _together(options: list[Items]) -> Items:
    """Return what several writers add to one list."""
    return tuple({context_of(item.node): item for option in options for item in option}.values())


def _registered(item: Item) -> list[Item]:
    """A function that adds its argument to a registry adds one item for each of its callers."""
    if item.whole or type(fact_of(item.node)) is not model.Parameter:
        return [item]
    found = [each for each in origins.origins(item.node) if not graph.is_open(each)]
    return [item._replace(node=each, name=item.name and Data(None)) for each in found] or [item]


def _gated(merged: Items, options: list[Items], choice: Node) -> Items:
    """Note the condition on each item that only some of the alternatives have."""
    fact = fact_of(choice)
    tests = (
        fact.guards
        if type(fact) is model.Returns
        else fact[:1]
        if type(fact) is model.Choice
        else ()
    )
    gates = tuple(choice.at(at) for at in tests if at != ABSENT) if isinstance(choice, Ref) else ()
    if not gates:
        return merged
    shared = set.intersection(*({item.key for item in option} for option in options))
    return tuple(e if e.key in shared else e._replace(gates=(*e.gates, *gates)) for e in merged)


def _viewed(kind: str, items: Items) -> Iterator[Item]:
    for number, item in enumerate(items):
        if kind == "enumerate":
            yield item._replace(
                node=Pair(Data(None if item.whole else number), item.name or item.node), name=None
            )
        elif item.whole:
            yield item._replace(node=part(View(kind, item.whole), Access.EACH))
        else:
            value = Pair(item.name or Data(None), item.node) if kind == "items" else item.node
            yield item._replace(node=value, name=None)
