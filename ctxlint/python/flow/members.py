"""Attributes and items: what `x.name` and `x[key]` are, for each thing that `x` may be."""

from __future__ import annotations

from typing import Any

from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT
from ctxlint.python.flow import calls, classes, containers, graph, limits, variables, writes
from ctxlint.python.flow.nodes import (
    Access,
    Arguments,
    Class,
    Data,
    Digest,
    External,
    Function,
    Instance,
    Module,
    Node,
    Nodes,
    Part,
    Ref,
    Super,
    fact_of,
    part,
    remembered,
)
from ctxlint.python.flow.program import Scope

_PROPERTIES = frozenset({"property", "cached_property", "computed_field", "abstractproperty"})
_ENUM_VALUE = "value"
_STEPS_TO_AN_ITEM = 7  # A value that is further from a list is not taken for just any of its items.


def literal(leaf: Node) -> Any:
    """Return the string, number or truth value that a leaf is, or None."""
    if isinstance(leaf, Data):
        return None if isinstance(leaf.value, list | dict) else leaf.value
    return fact.value if type(fact := fact_of(leaf)) is model.Const else None


def item(base: Node, key: Node) -> Node:
    known = graph.constant(key)
    return part(base, Access.ANY_VALUE) if known is None else part(base, Access.KEY, known)


def attribute(base: Node, name: str, site: Ref | None) -> Nodes:
    """Return `base.name`. A method is bound to all of `base`, with the changes made to it."""
    if name == "content" and (item := _any_item(base)):
        return (part(item, Access.ATTRIBUTE, name),)
    found: dict[Node, None] = {}
    holders: dict[classes.Type, list[Node]] = {}
    options = graph.leaves(base)
    for leaf in options:
        for each in classes.types(leaf):
            holders.setdefault(each, []).append(leaf)
    has_member: set[Node] = set()
    members: dict[Ref, None] = {}
    for (cls, is_exact), held in holders.items():
        declared = [classes.declared(cls, name)]
        if not is_exact and (declared[0] is None or _is_defined(declared[0])):
            declared += classes.overrides(cls, name)
        for ref in declared:
            if ref and _is_defined(ref):
                has_member.update(held)
                if ref not in members:
                    members[ref] = None
                    receiver = base if len(holders) == 1 else held[0]
                    found |= dict.fromkeys(_bound(ref, receiver, site))
    for leaf in options:
        if isinstance(leaf, Class | Super):
            found |= dict.fromkeys(_of_class(leaf, name, site))
        elif leaf not in has_member:
            found[part(leaf, Access.ATTRIBUTE, name)] = None
    return tuple(found)


def step_part(node: Part) -> Nodes | None:
    base, access, key = node.base, node.access, node.key
    if limits.exceeds(limits.PARTS, node.depth, node):  # A linked list would go on for ever.
        return ()
    if key == "content" and isinstance(base, Part) and is_relayed(node):
        return None
    if key == "content" and (item := _any_item(base)):
        return (part(item, access, key),)
    options = graph.leaves(base)
    if access is Access.ATTRIBUTE and (found := attribute(base, key, None)) != (node,):
        return found
    if options != (base,):
        return tuple(part(leaf, access, key) for leaf in options)
    if isinstance(base, External):
        is_named = access is Access.ATTRIBUTE and base.name
        # `Agent[Context]` is still `Agent`.
        return (External(f"{base.name}.{key}") if is_named else base,)
    if isinstance(base, Class) and access is not Access.ATTRIBUTE:
        return (base,)
    if isinstance(base, Instance):
        return _of_instance(base, access, key)
    if access is not Access.ATTRIBUTE:
        return containers.element(base, access, key)
    return _of_leaf(base, key)


def is_relayed(node: Node) -> bool:
    """Tell whether a leaf is the content of any message of a list, or is part of that.

    To follow it would join every message's text with every other's.
    """
    while isinstance(node, Part):
        if node.key == "content" and _is_any_item(node.base):
            return True
        node = node.base
    return isinstance(node, Digest) and node.is_system


def _is_any_item(node: Node) -> bool:
    if isinstance(node, Part):
        return node.access in (Access.EACH, Access.ANY_VALUE) or (
            isinstance(node.key, int) and graph.step(node) is None and graph.is_open(node)
        )
    return type(fact_of(node)) is model.LoopItem and graph.step(node) is None


def _any_item(node: Node) -> Node | None:
    """Return the unknown item of a list that a value stands for, if it does."""
    for _ in range(_STEPS_TO_AN_ITEM):
        if _is_any_item(node):
            return node
        following = graph.step(node) if type(fact_of(node)) is not model.Call else None
        if not following:
            return None
        node = following[-1]
    return None


def _of_leaf(base: Node, name: str) -> Nodes | None:
    if isinstance(base, Module):
        return variables.module_attribute(base, name)
    if isinstance(base, Data):
        is_entry = isinstance(base.value, dict) and name in base.value
        return (base.value[name],) if is_entry else None
    if isinstance(base, Function) and name == "__doc__" and base.scope.body.docstring != ABSENT:
        return (base.scope.root.ref(base.scope.body.docstring),)
    if not isinstance(base, Ref):
        return None
    fact = base.fact
    if variables.is_self(base) and base.scope.owner:
        return (base.scope.owner.field(name),)
    if type(fact) is model.Update:
        is_it = fact.how == "attribute" and base.at(fact.key).fact.value == name
        if is_it:
            return base.at(fact.value), *_refilled(base, name)
        if classes.types(base) or name not in calls.BUILT_IN_METHODS:
            return (part(base.at(fact.base), Access.ATTRIBUTE, name),)
    if type(fact) is model.Const:
        return () if fact.value is None else (base,) if name == _ENUM_VALUE else None
    return containers.keyword(base, name) if type(fact) is model.Call else None


def _refilled(update: Ref, name: str) -> Nodes:
    """Return the field that a method empties, since it does so for other code to fill."""
    is_emptied = update.at(update.fact.value).fact == model.Sequence("list", ())
    if not is_emptied or update.scope.name in writes.CONSTRUCTORS:
        return ()
    return tuple(each.cls.field(name) for each in classes.types_of(update.at(update.fact.base)))


def _is_defined(ref: Ref) -> bool:
    return type(ref.fact) is model.Define


def _bound(declared: Ref, receiver: Node, site: Ref | None) -> Nodes:
    scope = declared.scope.child(declared.fact)
    if scope.is_class:
        return (Class(scope),)
    outer = declared.frame.outer
    if "staticmethod" in scope.decorators:
        return (Function(scope, outer),)
    if "classmethod" in scope.decorators and not isinstance(receiver, Class):
        receiver = Class(declared.scope, False)
    elif "classmethod" not in scope.decorators and isinstance(receiver, Class):
        return (Function(scope, outer),)
    function = Function(scope, outer, receiver)
    if _PROPERTIES.isdisjoint(scope.decorators):
        return (function,)
    frame = calls.enter(function, Arguments(), site)
    return (calls.result(frame),) if frame else ()


def _of_class(holder: Class | Super, name: str, site: Ref | None) -> Nodes:
    if isinstance(holder, Super):
        cls, receiver, declared = (
            holder.cls,
            holder.receiver,
            [classes.declared(holder.cls, name, 1)],
        )
    else:
        cls, receiver, declared = holder.scope, holder, [classes.declared(holder.scope, name)]
        declared += [] if holder.is_exact else classes.overrides(cls, name)
    found = [
        each
        for ref in filter(None, dict.fromkeys(declared))
        for each in (_bound(ref, receiver, site) if _is_defined(ref) else [ref])
    ]
    if name in ("__doc__", "__name__"):
        is_doc = name == "__doc__" and cls.body.docstring != ABSENT
        return (cls.root.ref(cls.body.docstring) if is_doc else Data(cls.name),)
    return tuple(found) or tuple(External(f"{base}.{name}") for base in classes.library_bases(cls))


def _of_instance(instance: Instance, access: Access, name: Any) -> Nodes | None:
    cls = instance.cls
    if access is not Access.ATTRIBUTE and (getter := classes.method(cls, "__getitem__")):
        key = cls.program.unknown if name is None else Data(name)
        frame = calls.enter(Function(getter, None, instance), Arguments((key,)), instance.call)
        return (calls.result(frame),) if frame else ()
    if not isinstance(name, str):
        is_tuple = "NamedTuple" in " ".join(classes.library_bases(cls))
        names = record_fields(cls) if is_tuple and isinstance(name, int) else ()
        return (
            (part(instance, Access.ATTRIBUTE, names[name]),)
            if 0 <= (name or 0) < len(names)
            else None
        )
    if instance.call is None:
        return (cls.field(name),)
    if instance.built is None:
        found: Nodes = (part(_constructed(instance), Access.ATTRIBUTE, name),)
        later = cls.field(name, instance)
        # An object that a module keeps is within reach of any code.
        is_shared = not instance.call.frame.root.scope.is_function
        if not is_shared and _is_filled_in_later(instance, name):
            return *found, later
        return (*found, later) if is_shared and writes.writes(later) else found
    given = record_argument(instance, name)
    if given and not instance.arguments.spreads:
        return given
    declared = classes.declared(cls, name)
    if declared and _is_defined(declared):
        return _bound(declared, instance.built, None)
    return (*given, declared) if declared else given or (cls.field(name, instance.built),)


def _is_filled_in_later(record: Instance, name: str) -> bool:
    """Recognise the field of a record that is made without it, for other code to set."""
    is_left_out = name in record_fields(record.cls) and not record_argument(record, name)
    if not is_left_out or classes.method(record.cls, "__init__"):
        return False
    return any(
        write.value.scope.owner is not record.cls
        for write in writes.writes(record.cls.field(name, record))
    )


def record_argument(instance: Instance, name: str) -> Nodes:
    """Return a field as it was given to a class that writes no `__init__` for it."""
    arguments, init = instance.arguments, classes.method(instance.cls, "__init__")
    if init and not any(init.root.ref(at).fact.kind == "**" for at in init.body.parameters):
        return ()
    names = record_fields(instance.cls)
    position = names.index(name) if name in names and not init else None
    return calls.argument(arguments, name, position)


@remembered(())
def record_fields(cls: Scope) -> tuple[str, ...]:
    declared = (name for each in reversed(classes.ancestry(cls)) for name in each.body.annotations)
    return tuple(dict.fromkeys(declared))


@remembered(External())
def _constructed(instance: Instance) -> Node:
    """Return the object as its constructors leave it."""
    blank = Instance(instance.cls, instance.call, instance.arguments)
    blank.built = instance
    current: Node = blank
    for name in writes.CONSTRUCTORS:
        if scope := classes.method(instance.cls, name):
            given = instance.arguments if name == "__init__" else Arguments()
            frame = calls.enter(Function(scope, None, current), given, instance.call)
            current = (frame and calls.argument_after(frame, model.RECEIVER)) or current
    return current
