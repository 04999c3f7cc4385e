"""The class hierarchy, and the classes that a value may be of."""

from __future__ import annotations

from typing import NamedTuple

from ctxlint.python.facts import model
from ctxlint.python.flow import graph, variables, writes
from ctxlint.python.flow.nodes import (
    Access,
    Carried,
    Class,
    External,
    Field,
    Instance,
    Node,
    Part,
    Ref,
    part,
    remembered,
)
from ctxlint.python.flow.program import Scope


class Type(NamedTuple):
    cls: Scope
    is_exact: bool  # Otherwise it may be a subclass.


@remembered(())
def bases(cls: Scope) -> tuple[Node, ...]:
    """Return each base: a `Class`, or an `External`."""
    assert cls.parent and cls.define
    written = (cls.parent.root.ref(at) for at in cls.define.bases)
    found = (leaf for ref in written for leaf in graph.leaves(ref))
    return tuple(each for each in found if isinstance(each, Class | External))


@remembered(())
def ancestry(cls: Scope) -> tuple[Scope, ...]:
    """Return the class and its bases in the project, in the order in which members are found."""
    above = [
        each for base in bases(cls) if isinstance(base, Class) for each in ancestry(base.scope)
    ]
    return cls, *reversed(dict.fromkeys(reversed(above)))


def library_bases(cls: Scope) -> list[str]:
    return [b.name for each in ancestry(cls) for b in bases(each) if isinstance(b, External)]


@remembered(())
def subclasses(cls: Scope) -> tuple[Scope, ...]:
    program = cls.program
    lines = ((f, n) for f in program.files_with(cls.name) for n in f.lines_extending(cls.name))
    named = (each for file, line in lines for each in _classes_at(program.module(file.path), line))
    direct = [each for each in named if each is not cls and cls in ancestry(each)]
    return tuple(dict.fromkeys(each for sub in direct for each in (sub, *subclasses(sub))))


def relatives(cls: Scope) -> tuple[Scope, ...]:
    return *ancestry(cls), *subclasses(cls)


def declared(cls: Scope, name: str, skip: int = 0) -> Ref | None:
    """Return what the body of a class, or of the first base that has it, binds to a name."""
    for each in ancestry(cls)[skip:]:
        if found := each.variable(name):
            return found
    return None


def method(cls: Scope, name: str) -> Scope | None:
    found = declared(cls, name)
    return found.scope.child(found.fact) if found and type(found.fact) is model.Define else None


def overrides(cls: Scope, name: str) -> list[Ref]:
    """Return what subclasses bind to a name instead."""
    if (key := (overrides, name)) not in cls.known:
        holders = (each for each in subclasses(cls) if each.file.has(name))
        cls.known[key] = list(dict.fromkeys(filter(None, (declared(e, name) for e in holders))))
    found: list[Ref] = cls.known[key]
    return found


@remembered(())
def types(leaf: Node) -> tuple[Type, ...]:
    """Return the project's classes that a leaf is known to be of."""
    if isinstance(leaf, Instance):
        return (Type(leaf.cls, leaf.call is not None),)
    if variables.is_self(leaf) and isinstance(leaf, Ref) and leaf.scope.owner:
        return (Type(leaf.scope.owner, False),)
    if isinstance(leaf, Ref) and isinstance(leaf.fact, model.Update | model.Passed):
        return types_of(leaf.at(leaf.fact.base))
    if isinstance(leaf, Carried):
        return types_of(leaf.start.at(leaf.start.fact.before))
    named = (each for each in annotated(leaf) if isinstance(each, Class))
    return tuple(Type(each.scope, False) for each in named) or _stored_types(leaf)


@remembered(())
def types_of(node: Node) -> tuple[Type, ...]:
    return tuple(dict.fromkeys(each for leaf in graph.leaves(node) for each in types(leaf)))


def annotated(leaf: Node, mark: str = "") -> list[Node]:
    """Return the classes in a leaf's annotation. With the mark `*`, those of its items."""
    if isinstance(leaf, Ref) and type(leaf.fact) is model.LoopItem:
        iterable = leaf.frame.body.loops[leaf.fact.loop].iterable
        items = graph.leaves(part(leaf.at(iterable), Access.EACH)) if iterable >= 0 else ()
        return [each for item in items for each in annotated(item, mark)]
    if isinstance(leaf, Part) and leaf.access is not Access.ATTRIBUTE:
        return annotated(leaf.base, "*")
    places: list[tuple[Scope, str]] = []
    if isinstance(leaf, Ref) and type(leaf.fact) is model.Parameter:
        places = [(leaf.scope, leaf.fact.name)]
    for field in _fields(leaf):
        for cls in ancestry(field.owner) if field.owner.is_class else [field.owner]:
            places.append((cls, field.name))
            if cls.is_class and (init := method(cls, "__init__")):
                places.append((init, f"self.{field.name}"))
    for scope, name in places:
        if names := scope.body.annotations.get(name):
            wanted = (each.lstrip("*") for each in names if each.startswith("*") == bool(mark))
            return [found for each in wanted if each for found in variables.resolve(scope, each)]
    return []


def _fields(leaf: Node) -> list[Field]:
    if isinstance(leaf, Part) and leaf.access is Access.ATTRIBUTE:
        return [each.cls.field(leaf.key) for each in types(leaf.base)]
    return [leaf] if isinstance(leaf, Field) else []


def _stored_types(leaf: Node) -> tuple[Type, ...]:
    stored = (value for field in _fields(leaf) for value in writes.first_values(field))
    found = (each for value in stored for each in types_of(value))
    return tuple(dict.fromkeys(Type(each.cls, False) for each in found))


def _classes_at(scope: Scope, line: int) -> list[Scope]:
    for define in scope.defines:
        if define.key[0] <= line <= define.last_line:
            inner, is_it = scope.child(define), define.is_class and define.key[0] == line
            return [inner] if is_it else _classes_at(inner, line)
    return []
