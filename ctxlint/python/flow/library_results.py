"""What a library call returns, where it only hands on a value that it was given."""

from __future__ import annotations

import re

from ctxlint.python.facts import model
from ctxlint.python.flow import calls, classes, graph, local, members
from ctxlint.python.flow.nodes import (
    Access,
    Arguments,
    Class,
    External,
    Function,
    Instance,
    Node,
    Nodes,
    Pair,
    Ref,
    Super,
    View,
    fact_of,
    part,
)


def handed_on(call: Ref) -> Nodes | None:
    """Return the result of a call that only hands on a value."""
    known, given, holder = calls.role(call), calls.arguments(call), calls.receiver(call)
    first, *others = given.positional or (None,)
    if known == "same" or (known == "clone" and "update" not in given.keywords):
        return tuple(filter(None, [calls.subject(call)])) or None
    if known == "revise" and (record := first or holder):
        return _revised(call, record) or (record,)
    if known == "gather":
        return (given.rest or Pair(*given.positional),)
    if known == "cast" and first and others:
        return _cast(first, others[0])
    if known == "get" and holder:
        key = first and members.item(holder, first)
        return key or part(holder, Access.ANY_VALUE), *others[:1]
    if known == "getattr" and first and others:
        name = graph.constant(others[0])
        names = [name] if name else _methods_spelt_like(first, others[0])
        return (
            (*(e for n in names for e in members.attribute(first, n, call)), *others[1:])
            if names
            else None
        )
    if known == "next" and first:
        return part(first, Access.EACH), *others
    if known in ("items", "values", "enumerate") and (base := calls.subject(call)):
        return (View(known, base),)
    if known == "setting":
        return call.scope.program.unknown, *others[:1], *calls.argument(given, "default")
    if known == "default":
        return _default_value(call)
    if known == "super":
        return _super(call)
    if known == "partial" and first:
        functions = (each for each in graph.leaves(first) if isinstance(each, Function))
        return (
            tuple(Function(f.scope, f.outer, f.receiver, given.after(1)) for f in functions) or None
        )
    # A library's decorator, as in `retry(tries=3)(send)`, is taken to leave a function as it is.
    is_wrapping = known == "wrap" or type(fact_of(call.at(call.fact.callee))) is model.Call
    if is_wrapping and first and not others and calls.callable_parts(graph.leaves(first)):
        return (first,)
    return None


def _cast(kind: Node, value: Node) -> Nodes:
    """What a framework hands back, such as a run's context, is known only by such a cast."""
    named = () if classes.types_of(value) else graph.leaves(kind)
    return value, *(Instance(each.scope) for each in named if isinstance(each, Class))


def _revised(call: Ref, record: Node) -> Nodes:
    """Return a copy of a record, with the fields that the call gives it."""
    made = []
    for kind in classes.types_of(record):
        kept = {n: part(record, Access.ATTRIBUTE, n) for n in members.record_fields(kind.cls)}
        made.append(
            Instance(kind.cls, call, Arguments((), {**kept, **calls.arguments(call).keywords}))
        )
    return tuple(made)


def _methods_spelt_like(holder: Node, name: Node) -> list[str]:
    """Return the methods that `f"send_{kind}"` may name."""
    starts = (
        leaf.at(leaf.fact.operands[0])
        for leaf in graph.leaves(name)
        if isinstance(leaf, Ref) and local.is_operation(leaf, "text", "Add")
    )
    prefixes = tuple(
        text for text in map(graph.constant, starts) if isinstance(text, str) and text.strip("_")
    )
    own = (each for kind in classes.types_of(holder) for each in classes.ancestry(kind.cls))
    holding = (cls for cls in own if [p for p in prefixes if cls.file.lines_matching(re.escape(p))])
    return [name for cls in holding for name in cls.body.variables if name.startswith(prefixes)]


def _default_value(call: Ref) -> Nodes | None:
    given = calls.arguments(call)
    if factory := given.keywords.get("default_factory"):
        return made_by(call, factory)
    return calls.argument(given, "default", 0) or None


def made_by(call: Ref, factory: Node) -> Nodes:
    """Return what a library gets when it calls a factory with no arguments."""
    options = graph.leaves(factory)
    if any(isinstance(each, External) and each.name in ("list", "dict") for each in options):
        return (Pair(),)
    reached = calls.callable_parts(options)
    return calls.results(call, reached, calls.enter_all(reached, Arguments(), call)) or (factory,)


def _super(call: Ref) -> Nodes | None:
    owner, parameters = call.scope.owner, call.frame.body.parameters
    if not owner or not parameters:
        return None
    # The object as it is at this point, which is the newest value that stands for `self`.
    own: Ref = call.at(parameters[0])
    for at in range(parameters[0], call.index):
        fact = call.frame.body.facts[at]
        if isinstance(fact, model.Update | model.Passed) and fact.base == own.index:
            own = call.at(at)
    return (Super(owner, own),)
