"""The facts of one body while they are recorded, and what each variable holds so far."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT, MUTATORS, RECEIVER, Body, Call, Fact, Key, Passed

Variables = dict[str, int]
_NOWHERE = (0, 0, 0, 0)
_KEYWORDS = {ast.ClassDef: "class ", ast.FunctionDef: "def ", ast.AsyncFunctionDef: "async def "}
_UNCHANGEABLE = (model.Const, model.Operation, model.Define, model.Import)


class Recorder:
    def __init__(self, lower_inner: Callable[[Any], Body | None]) -> None:
        self.facts: list[Fact] = []
        self.positions: list[model.Position] = []
        self.variables: Variables = {}
        self.annotations: dict[str, tuple[str, ...]] = {}
        self.loops: list[model.Loop] = []
        self.stores: list[model.Store] = []
        self.guard = ABSENT
        self.has_left = False  # The statements so far end in `return`, `raise` or the like.
        self.returns: list[tuple[int, int, Variables]] = []
        self.jumps: list[tuple[int, Variables, bool]] = []  # Each `continue`, or `break` if True.
        self.outer_names: set[str] = set()  # Declared `global` or `nonlocal`.
        self.own_names: set[str] = set()  # Assigned here, so no longer what a caller gave.
        self.changed_names: set[str] = set()
        self.discarded: ast.expr | None = None  # The call that is a statement by itself.
        self._lower_inner = lower_inner
        self._inner: dict[int, Body] = {}
        self._lists: dict[int, ast.expr] = {}  # What each loop's item is an item of.

    def add(self, fact: Fact, node: Any) -> int:
        self.facts.append(fact)
        self.positions.append(
            (node.lineno, node.col_offset, node.end_lineno, node.end_col_offset)
            if node
            else _NOWHERE
        )
        return len(self.facts) - 1

    def read(self, name: str, node: ast.AST) -> int:
        value = self.variables.get(name)
        return self.add(model.Name(name), node) if value is None else value

    def bind(self, name: str, value: int) -> None:
        self.variables[name] = value
        if name in self.outer_names:
            self.changed_names.add(name)
            self.stores.append(model.Store(ABSENT, name, value, self.guard))
        else:
            self.own_names.add(name)

    def add_locals(self, node: ast.expr) -> int:
        keys = tuple(self.add(model.Const(name), node) for name in self.variables)
        return self.add(model.Mapping(keys, tuple(self.variables.values())), node)

    def enter_guard(self, test: int, holds: bool) -> None:
        self.guard = self.add(model.Guard(test, holds, self.guard), None)

    def define(
        self, node: Any, name: str, decorators: tuple[str, ...], bases: tuple[int, ...]
    ) -> int:
        key: Key = node.lineno, node.col_offset
        is_class = isinstance(node, ast.ClassDef)
        fact = model.Define(name, key, node.end_lineno, is_class, decorators, bases)
        index = self.add(fact, node)
        if not isinstance(node, ast.Lambda):  # Its place is its header, as far as the name.
            width = len(_KEYWORDS[type(node)]) + len(name.encode())
            self.positions[index] = (*key, node.lineno, node.col_offset + width)
        if inner := self._lower_inner(node):
            self._inner[index] = inner
        return index

    def captured_by(self, callee: int) -> Variables:
        """Return our variables that an inner function uses, as they are at this call of it."""
        if not (inner := self._inner.get(callee)):
            return {}
        names = (fact.name for fact in inner.facts if type(fact) is model.Name)
        return {name: self.variables[name] for name in names if name in self.variables}

    def grow(self, name: str, method: str, value: int, node: ast.expr) -> None:
        """Record `name.method(value)` for a list that has no name in the code."""
        base = self.variables[name]
        callee = self.add(model.Attribute(base, method), node)
        call = self.add(Call(callee, (value,), ("",), self.guard), node)
        self.variables[name] = self.add(Passed(base, call, RECEIVER), node)

    def note_effects(self, node: ast.Call, index: int) -> None:
        """Give each variable that a call may change a new value, which points at the call."""
        call: Any = self.facts[index]
        is_statement = node is self.discarded
        if isinstance(node.func, ast.Attribute):
            self._note_receiver(node.func, index, is_statement)
        if not is_statement and call.callee not in self._inner:
            return
        given = [*node.args, *(keyword.value for keyword in node.keywords)]
        for slot, value in enumerate(call.arguments):
            if slot >= len(given):
                name = call.names[slot][1:]
                if name in self._inner[call.callee].changed:
                    self.variables[name] = self.add(Passed(value, index, slot), node)
            elif is_statement and self._is_changeable(given[slot], value):
                self.replace(given[slot], value, self.add(Passed(value, index, slot), node))

    def _is_changeable(self, node: ast.expr, value: int) -> bool:
        is_variable = isinstance(node, ast.Name) and node.id in self.variables
        return is_variable and not isinstance(self.facts[value], _UNCHANGEABLE)

    def _note_receiver(self, method: ast.Attribute, index: int, is_statement: bool) -> None:
        call: Any = self.facts[index]
        callee: Any = self.facts[call.callee]
        base, holder = callee.base, method.value
        is_mutator = method.attr in MUTATORS
        if isinstance(holder, ast.Call) and getattr(holder.func, "id", "") == "super":
            if is_statement and "self" in self.variables:
                own = self.variables["self"]
                self._replace_variable("self", own, self.add(Passed(own, index, RECEIVER), method))
            return
        while isinstance(holder, ast.Attribute | ast.Subscript):
            holder = holder.value
        if isinstance(holder, ast.Name) and not is_mutator:
            # Any method may change an object that was made here, or one that is asked for nothing.
            if holder.id not in self.variables or not (is_statement or self._is_new(base)):
                return
            current = self.facts[self.variables[holder.id]]
            is_field = holder is not method.value
            if isinstance(current, _UNCHANGEABLE) or (
                is_field and type(current) is not model.Update
            ):
                return
        elif not is_mutator:
            return
        after = self.add(Passed(base, index, RECEIVER), None)
        self.positions[after] = self.positions[index]
        self.replace(method.value, base, after, is_stored=is_mutator)

    def _is_new(self, index: int) -> bool:
        """Tell whether a value is what a call like `Builder()` made in this body."""
        fact = self.facts[index]
        while isinstance(fact, Passed | model.LoopStart | model.LoopEnd):
            fact = self.facts[fact.base if isinstance(fact, Passed) else fact.before]
        name = getattr(self.facts[fact.callee], "name", "") if isinstance(fact, Call) else ""
        return name.lstrip("_")[:1].isupper()

    def replace(self, place: ast.expr, old: int, new: int, is_stored: bool = False) -> None:
        """Put a value in a place such as `a.b[c]`, which gives `a.b` and `a` new values too."""
        fact = self.facts[old]
        if isinstance(place, ast.Name):
            self._replace_variable(place.id, old, new, is_stored)
        elif isinstance(fact, model.Attribute) and isinstance(place, ast.Attribute):
            if is_stored:
                self.stores.append(model.Store(fact.base, fact.name, new, self.guard))
            key = self.add(model.Const(fact.name), place)
            update = self.add(model.Update(fact.base, "attribute", key, new, self.guard), place)
            self.replace(place.value, fact.base, update)
        elif isinstance(fact, model.Index | model.Slice) and isinstance(place, ast.Subscript):
            if isinstance(fact, model.Index):
                new = self.add(model.Update(fact.base, "item", fact.key, new, self.guard), place)
            self.replace(place.value, fact.base, new, is_stored)
        elif isinstance(fact, Call) and isinstance(place, ast.Call) and fact.arguments:
            callee, method = self.facts[fact.callee], place.func
            is_lookup = isinstance(callee, model.Attribute) and callee.name in ("get", "setdefault")
            if (
                is_lookup
                and isinstance(callee, model.Attribute)
                and isinstance(method, ast.Attribute)
            ):
                change = model.Update(callee.base, "item", fact.arguments[0], new, self.guard)
                self.replace(method.value, callee.base, self.add(change, place), is_stored)

    def _replace_variable(self, name: str, old: int, new: int, is_stored: bool = False) -> None:
        before = self.facts[self._unchanged(old)]
        if is_stored and isinstance(before, model.Name):
            self.stores.append(model.Store(ABSENT, before.name, new, self.guard))
        elif is_stored and isinstance(before, model.Attribute):  # As after `parts = self.parts`.
            self.stores.append(model.Store(before.base, before.name, new, self.guard))
        # Every name for the same object sees the change.
        for each in [name, *(other for other, held in self.variables.items() if held == old)]:
            self.variables[each] = new
            if each not in self.own_names:
                self.changed_names.add(each)
        if is_stored:
            self._change_either(old, new)
        listed = self._lists.get(self._unchanged(old))
        if is_stored and isinstance(listed, ast.Name) and listed.id in self.variables:
            held = self.variables[listed.id]
            self._replace_variable(listed.id, held, self.add(model.Touched(held, new), listed))

    def _change_either(self, old: int, new: int) -> None:
        """After `target = a if test else b`, a change to `target` is one to `a` or to `b`."""
        choice, change = self.facts[old], self.facts[new]
        if not isinstance(choice, model.Choice) or not isinstance(change, Passed):
            return
        for name, held in list(self.variables.items()):
            if self.positions[old][0] and held in (choice.then, choice.otherwise):
                changed = self.add(change._replace(base=held), None)
                self.positions[changed] = self.positions[new]
                sides = (changed, held) if held == choice.then else (held, changed)
                self.variables[name] = self.add(model.Choice(choice.test, *sides), None)

    def _unchanged(self, index: int) -> int:
        """Return the value that a variable had before any change in place."""
        while True:
            fact = self.facts[index]
            if isinstance(fact, Passed | model.Update | model.Touched):
                index = fact.base
            elif isinstance(fact, model.LoopStart | model.LoopEnd) and fact.before != ABSENT:
                index = fact.before
            elif isinstance(fact, model.Choice) and not self.positions[index][0]:
                index = fact.otherwise
            else:
                return index

    def merge(self, test: int, then: Variables, otherwise: Variables) -> Variables:
        """Return what each variable holds after either of two branches."""
        merged, choices = {**then, **otherwise}, {}
        for name, value in then.items():
            other = otherwise.get(name)
            if other is None and name in self.changed_names:
                other = self.add(model.Name(name), None)
            if other is not None and other != value:
                # Names for one object stay so.
                if (value, other) not in choices:
                    choices[value, other] = self.add(model.Choice(test, value, other), None)
                merged[name] = choices[value, other]
        return merged

    def note_list(self, item: int, iterable: ast.expr) -> None:
        while isinstance(iterable, ast.Subscript):
            iterable = iterable.value
        self._lists[item] = iterable

    @contextmanager
    def loop(self, iterable: int, written: Iterable[str], node: ast.AST) -> Iterator[int]:
        """Record the body of a loop that may write some variables. It is given the item."""
        number, first, guard, outer_jumps = len(self.loops), len(self.facts), self.guard, self.jumps
        self.loops.append(model.Loop(iterable, ABSENT, first, first, {}, (), 0))
        before = {name: self.variables[name] for name in written if name in self.variables}
        starts = {
            name: self.add(model.LoopStart(number, name, value), node)
            for name, value in before.items()
        }
        self.variables.update(starts)
        outside, self.jumps = dict(self.variables), []
        self.enter_guard(ABSENT, True)
        yield self.add(model.LoopItem(number), node)
        for taken, variables, _ in reversed(self.jumps):
            merged = variables if self.has_left else self.merge(taken, variables, self.variables)
            self.variables, self.has_left = merged, False
        ends = {name: held for name, held in self.variables.items() if outside.get(name) != held}
        breaks = tuple(taken for taken, _, is_break in self.jumps if is_break)
        self.loops[number] = self.loops[number]._replace(
            end=len(self.facts), ends=ends, breaks=breaks, line=getattr(node, "lineno", 0)
        )
        self.guard, self.jumps, self.has_left = guard, outer_jumps, False
        self.variables = outside | before
        for name in ends:
            held = self.variables.get(name, ABSENT)
            self.variables[name] = self.add(model.LoopEnd(number, name, held), node)
