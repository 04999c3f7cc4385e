"""Lays out a value as text, along the edges of the graph that keep text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT
from ctxlint.python.flow import calls, classes, graph, limits, local, origins
from ctxlint.python.flow.members import is_relayed
from ctxlint.python.flow.nodes import (
    Arguments,
    Carried,
    Data,
    Field,
    Function,
    Instance,
    Node,
    Part,
    Ref,
    anchor,
    fact_of,
)
from ctxlint.python.flow.origins import Route
from ctxlint.python.flow.program import Scope
from ctxlint.python.text import datafiles, strings, templates
from ctxlint.python.text.lists import Lists
from ctxlint.python.text.pieces import (
    Hole,
    Literal,
    Piece,
    Pieces,
    Probe,
    literal_text,
    merge,
    others,
    weight,
)

_WORDS = re.compile(r"[^\W\d_]{2}")
_SHOWING = ("__str__", "to_string", "to_str", "to_text")
_LONGEST = 4_000_000  # Characters, which is more than any model takes.
_SHORT = 25  # Characters. One caller's short constant says little about the others' values.


class Evaluator:
    """Lays out one request. Without `is_far`, it stops at parameters and fields off the route."""

    def __init__(self, route: Route, is_far: bool = True) -> None:
        self.route, self.is_far = route, is_far
        self.lists = Lists(route, origins.near_origins if is_far else None)
        self.laid_out: dict[Node, Pieces] = {}
        self.joins: dict[Node, Ref] = {}  # Where each value is added to the text before it.
        self._wholes: dict[Node, Node | None] = {}  # The first text that each value is part of.
        self._current: Node | None = None
        self._distance = 0

    def text(self, node: Node) -> Pieces:
        found = self.laid_out.get(node)
        if found is None:
            self.laid_out[node] = ()
            whole = self._wholes[node] = self._current
            self._current = node
            found = self.laid_out[node] = self._lay_out(node)
            self._current = whole
            if len(found) > limits.MAX_FRAMES:
                raise limits.TooLarge
        return found

    def joins_of(self, value: Node) -> list[Ref]:
        """Return the places at which a value joins ever longer texts, from the innermost."""
        found: list[Ref] = []
        node: Node | None = value
        while node:
            found += filter(None, [self.joins.get(node)])
            node = self._wholes.get(node)
        return found

    def value(self, node: Node) -> Pieces:
        """Lay out something that is put into a text. If none of it is known, it is one hole."""
        return self.same_text(node, node)

    def joined(self, operands: Sequence[Ref]) -> Pieces:
        """Lay out the terms of an f-string or sum. Holes that meet words here enter here."""
        has_words = any(_has_words(operand) for operand in operands)
        found: list[Piece] = []
        for operand in operands:
            if found:
                self.joins[operand] = operand
            pieces = self.value(operand)
            # In `text += ...`, what `text` holds already does not enter here.
            is_new = has_words and weight(pieces) < 10 * _SHORT
            found += entering(pieces, operand) if is_new else pieces
        words = [p for p in found if isinstance(p, Literal) and not p.is_other_branch]
        if len(words) == len(found) > 1 and len(text := literal_text(words)) < _SHORT:
            return (words[0]._replace(text=text),)  # Such as a placeholder that is put together.
        return tuple(found)

    def _lay_out(self, node: Node) -> Pieces:
        if (
            isinstance(node, Ref)
            and type(node.fact) is model.LoopEnd
            and not graph.is_over_messages(node.frame, node.fact.loop)
        ):
            return self._loop(node)
        following = graph.step(node)
        if following is None:
            return self._open(node) if graph.is_open(node) else self._leaf(node)
        if isinstance(node, Ref) and (own := strings.of_own_template(self, node)):
            return own
        if len(following) == 1:
            return self.text(following[0])
        merged = merge(map(self.text, following), weight)
        test = _turning_test(node) if isinstance(node, Ref) and merged else None
        return (*merged, Hole(test, Probe.CONDITION, test)) if test else merged

    def _loop(self, ref: Ref) -> Pieces:
        # In order, so that each pass finds the one before it laid out.
        found = [self.text(end) for end in self.lists.after_loop(ref)][-1]
        iterable, before = ref.frame.body.loops[ref.fact.loop].iterable, ref.fact.before
        start = () if before == ABSENT else self.text(ref.at(before))
        is_grown = before != ABSENT and len(found) > len(start)
        if iterable != ABSENT and is_grown:
            return *found[: len(start)], Hole(ref.at(iterable), Probe.ORDER), *found[len(start) :]
        return merge([found, start], weight)

    def _open(self, leaf: Node) -> Pieces:
        start = anchor(leaf)
        if is_relayed(leaf) or isinstance(start, Carried) or type(fact_of(start)) is model.LoopItem:
            return (Hole(leaf),)
        if origins.is_on_route(leaf, self.route):
            return merge((self.text(e.node) for e in origins.edges(leaf, self.route)), weight)
        if not self.is_far or limits.exceeds(limits.KEPT_ELSEWHERE, self._distance + 1, leaf):
            return (Hole(leaf),)
        self._distance += 1
        found = origins.origins(leaf)
        nearest = limits.first(limits.ORIGINS, found, leaf)
        texts = [self.text(each) for each in nearest if not graph.is_open(each)]
        self._distance -= 1
        least = _SHORT if len(found) > 1 else 1
        pieces = merge((each for each in texts if len(literal_text(each)) >= least), weight)
        if not pieces:
            return (
                strings.of_call(self, leaf)
                if isinstance(leaf, Ref) and type(leaf.fact) is model.Call
                else self._by_key(leaf)
            )
        entered = (p for each in texts for p in each if isinstance(p, Hole) and p.entry)
        pieces = (*pieces, *others(entered, pieces))
        if isinstance(start, Field):
            pieces = tuple(p._replace(is_stored=True) if isinstance(p, Hole) else p for p in pieces)
        return Hole(leaf, Probe.GROWTH), *pieces

    def _by_key(self, leaf: Node) -> Pieces:
        """Look for a setting such as `config.system_prompt` in the project's data files."""
        texts = datafiles.under_key(leaf, in_any_table=self.is_far)
        return merge((self.text(each) for each in texts), weight) or (Hole(leaf),)

    def _leaf(self, leaf: Node) -> Pieces:
        if isinstance(leaf, Ref):
            return self._expression(leaf)
        if isinstance(leaf, Data) and isinstance(leaf.value, str | int | float):
            return (Literal(str(leaf.value), leaf),)
        if isinstance(leaf, Instance) and (shown := _showing_method(leaf)):
            frame = calls.enter(Function(shown, None, leaf), Arguments(), leaf.call)
            return self.text(calls.result(frame)) if frame else ()
        if isinstance(leaf, Part) and (piece := strings.piece_of_split(self, leaf)):
            return piece
        return self._by_key(leaf) if isinstance(leaf, Part) else (Hole(leaf),)

    def _expression(self, ref: Ref) -> Pieces:
        fact, kind = ref.fact, type(ref.fact)
        if kind is model.Const:
            return () if fact.value in (None, "") else (Literal(str(fact.value), ref),)
        if kind is model.Call:
            return strings.of_call(self, ref)
        if kind is model.Slice:
            return self.same_text(ref.at(fact.base), ref)
        if kind is model.Update and fact.how == "attribute":
            return self.same_text(ref.at(fact.base), ref)
        if (changed := graph.mutator(ref)) and changed[0] == "write":
            return self.each(ref, ())
        if kind is not model.Operation:
            return (Hole(ref),)
        operands = [ref.at(at) for at in fact.operands]
        if fact.operator in ("text", "Add"):
            return self.joined(operands)
        if fact.operator == "format":
            return self.same_text(operands[0], ref)
        if fact.operator == "Mult" and isinstance(times := graph.constant(operands[1]), int):
            once = self.text(operands[0])
            if (
                isinstance(text := graph.constant(operands[0]), str)
                and len(text) * times <= _LONGEST
            ):
                return tuple(p._replace(text=text * times) for p in once if isinstance(p, Literal))
        if fact.operator == "Mod":
            return templates.fill_percent(self, ref, *operands)
        return (Hole(ref),)

    def same_text(self, inner: Node, outer: Node) -> Pieces:
        """Lay out an expression that keeps the text of a value inside it, if that is known."""
        pieces = self.text(inner)
        is_known = any(
            isinstance(p, Literal) or p.placeholder or is_relayed(p.node) for p in pieces
        )
        if is_known or not pieces:
            return pieces
        return *(p for p in pieces if isinstance(p, Hole) and p.probe is not Probe.VALUE), Hole(
            outer
        )

    def each(self, items: Node, separator: Pieces) -> Pieces:
        """Lay out a list's items, one after another."""
        found: list[Piece] = [Hole(items, Probe.ORDER)]
        for item in self.lists.items(items):
            if item.added_by:
                self.joins[item.name or item.node] = item.added_by
            pieces = self.value(item.name or item.node)
            pieces = (*separator, *pieces) if pieces and len(found) > 1 else pieces
            found += others(pieces) if item.is_other_branch else pieces
        # The items of a list that is kept somewhere are found through its writers.
        kept = (leaf for leaf in graph.leaves(items) if graph.is_open(leaf))
        return *(Hole(leaf, Probe.GROWTH) for leaf in kept), *found


def entering(pieces: Iterable[Piece], entry: Ref) -> list[Piece]:
    return [p._replace(entry=entry) if isinstance(p, Hole) and not p.entry else p for p in pieces]


def _showing_method(made: Instance) -> Scope | None:
    return next(filter(None, (classes.method(made.cls, name) for name in _SHOWING)), None)


def _turning_test(choice: Ref) -> Ref | None:
    """Return a choice's condition if it may compare a counter, or look into the question."""
    if type(choice.fact) is not model.Choice or choice.fact.test == ABSENT:
        return None
    test = choice.at(choice.fact.test)
    is_asking = type(test.fact) is model.Call and len(test.fact.arguments) == 1
    is_comparing = local.is_operation(test, "Gt", "GtE", "Lt", "LtE", "Eq", "In")
    return test if is_asking or is_comparing else None


def _has_words(operand: Ref) -> bool:
    fact = operand.fact
    if type(fact) is model.Operation and fact.operator == "text":
        return any(_has_words(operand.at(at)) for at in fact.operands)
    return type(fact) is model.Const and bool(_WORDS.search(str(fact.value)))
