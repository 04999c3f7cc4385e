"""What a call reaches: the project's functions, with their arguments bound, or a library."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable
from pathlib import Path

from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT, CAPTURED, RECEIVER
from ctxlint.python.flow import (
    classes,
    graph,
    library_results,
    limits,
    local,
    spellings,
    variables,
)
from ctxlint.python.flow.nodes import (
    Access,
    Arguments,
    Class,
    External,
    Extras,
    Frame,
    Function,
    Instance,
    Node,
    Nodes,
    Part,
    Ref,
    part,
    remembered,
)
from ctxlint.python.flow.program import Scope

BUILT_IN_METHODS = frozenset(
    name for kind in (str, list, dict, set, deque, Path, re.Match, re.Pattern) for name in dir(kind)
) | {"read", "write", "close", "json", "result", "strftime", "isoformat"}
PURE = frozenset({"len", "sum", "any", "all", "bool", "isinstance", "hasattr", "type", "map"})
# A method is linked by its name alone if no more than this many unrelated classes have one.
_FEW_FAMILIES = 2
_FEW_COPIES = 8  # Below one function, another is entered at least this often, however large it is.
# What these return can be any of the project's objects.
_DYNAMIC = ("importlib", "getattr", "typing", "next", "contextvars")


@remembered(Arguments())
def arguments(call: Ref) -> Arguments:
    positional: list[Node] = []
    keywords: dict[str, Node] = {}
    spreads: list[Node] = []
    rest = None
    for name, at in zip(call.fact.names, call.fact.arguments, strict=True):
        if name == "*":
            rest = rest or call.at(at)
        elif name == "**":
            spreads.append(call.at(at))
        elif name:
            keywords[name] = call.at(at)
        elif rest is None:
            positional.append(call.at(at))
    return Arguments(tuple(positional), keywords, rest, tuple(spreads))


def argument(given: Arguments, name: str, position: int | None = None) -> Nodes:
    """Return what a call gives, or may give through `*` or `**`, for one parameter."""
    if name in given.keywords:
        return (given.keywords[name],)
    if position is not None and position < len(given.positional):
        return (given.positional[position],)
    maybe = [part(each, Access.KEY, name) for each in given.spreads]
    if given.rest and position is not None:
        maybe.append(part(given.rest, Access.KEY, position - len(given.positional)))
    return tuple(each for each in maybe if graph.leaves(each))


def calls_among(nodes: Iterable[Node]) -> list[Ref]:
    return [each for each in nodes if isinstance(each, Ref) and type(each.fact) is model.Call]


def method_name(call: Ref) -> str:
    callee = call.frame.body.facts[call.fact.callee]
    return callee.name if type(callee) is model.Attribute else ""


def last_name(call: Ref) -> str:
    """Return the name that a call is written with, as `b` in `a.b(...)` or `b[T](...)`."""
    facts = call.frame.body.facts
    callee = facts[call.fact.callee]
    return getattr(facts[callee.base] if type(callee) is model.Index else callee, "name", "")


def receiver(call: Ref) -> Ref | None:
    callee = call.frame.body.facts[call.fact.callee]
    return call.at(callee.base) if type(callee) is model.Attribute else None


def subject(call: Ref) -> Node | None:
    """Return what a library call works on: `x` in both `f(x, ...)` and `x.f(...)`."""
    if library_name(call) not in call.scope.program.roles and (holder := receiver(call)):
        return holder
    return next(iter(arguments(call).every), None)


def qualified_name(leaf: Node) -> str:
    """Return a library object's dotted name. A call adds nothing: `a.B().c` is `a.B.c`."""
    if isinstance(leaf, External):
        return leaf.name
    if isinstance(leaf, Part):
        base = qualified_name(leaf.base)
        return f"{base}.{leaf.key}" if base and leaf.access is Access.ATTRIBUTE else base
    if isinstance(leaf, Ref) and type(leaf.fact) is model.Call:
        return library_name(leaf)
    named = (each.name for each in classes.annotated(leaf) if isinstance(each, External))
    return next((name for name in named if "." in name and not name.startswith("typing")), "")


@remembered("")
def library_name(call: Ref) -> str:
    return next(filter(None, map(qualified_name, graph.leaves(call.at(call.fact.callee)))), "")


@remembered("")
def role(call: Ref) -> str:
    """Return what `rules/python/library.yaml` says that a call does, or ""."""
    roles, method = call.scope.program.roles, method_name(call)
    if any(isinstance(each, Function | Class) for each in graph.leaves(call.at(call.fact.callee))):
        return ""
    return roles.get(library_name(call)) or roles.get(f".{method}", "")


@remembered(())
def targets(call: Ref) -> Nodes:
    """Return the project's functions and classes that a call may reach."""
    found = callable_parts(graph.leaves(call.at(call.fact.callee)))
    holder, name = receiver(call), method_name(call)
    if not holder or name in BUILT_IN_METHODS or name.startswith("__"):
        return found
    if not all(isinstance(each, Function) and is_stub(each.scope) for each in found):
        return found
    library = library_name(call)
    if role(call) or (library and not library.startswith(_DYNAMIC)):
        return found
    if not found and classes.types_of(holder):
        return ()
    # A module that is imported by its name at run time has functions, and not methods.
    is_module = library.startswith("importlib") and library.count(".") == 2
    named = (each for each in _methods_named(name, call) if bool(each.owner) != is_module)
    namesakes = [each for each in named if is_module or _fits(each, call)]
    # A class that wraps a library's object often has methods of the same names.
    if local.dotted(holder).startswith("self."):
        namesakes = [each for each in namesakes if each.owner is not call.scope.owner]
    holder = None if is_module else holder
    families = {classes.ancestry(each.owner)[-1] for each in namesakes if each.owner}
    if len(families) > _FEW_FAMILIES and not found:
        return ()
    is_guess = len(families) > 1 and not found
    return tuple(Function(each, None, holder, None, is_guess) for each in namesakes) or found


def callable_parts(options: Nodes) -> Nodes:
    found: list[Node] = []
    for each in options:
        if isinstance(each, Function | Class):
            found.append(each)
        elif isinstance(each, Instance) and (call := classes.method(each.cls, "__call__")):
            found.append(Function(call, None, each))
    return tuple(found)


@remembered(())
def frames(call: Ref) -> tuple[Frame, ...]:
    """Return a frame for each function that a call runs."""
    given, reached = arguments(call), targets(call)
    if role(call) == "defer" and (later := deferred(call)):
        reached, given = callable_parts(graph.leaves(later[0])), later[1]
    return enter_all(reached, given, call)


def enter_all(reached: Nodes, given: Arguments, call: Ref) -> tuple[Frame, ...]:
    """Return no frames for a call that is better left opaque.

    That is one that returns a model's reply, or that could go so many ways, as the call of a tool
    does, that no one of them says what it returns.
    """
    functions = [each for each in reached if isinstance(each, Function)]
    rivals = call.frame.rivals * len(functions)
    if any(each.scope in call.scope.program.senders for each in functions) or limits.exceeds(
        limits.RIVALS, rivals, call
    ):
        return ()
    wanted = (each for each in functions if not _is_overworked(each.scope, call))
    entered = tuple(filter(None, (enter(each, given, call) for each in wanted)))
    for frame in entered:
        frame.rivals = rivals
    return entered


def _is_overworked(function: Scope, call: Ref) -> bool:
    """A parser's helpers call each other in loops, so the copies of each one multiply."""
    counts: dict[Scope, int] = call.frame.root.scope.known.setdefault(_is_overworked, {})
    counts[function] = counts.get(function, 0) + 1
    copies, size = counts[function], len(function.body.facts)
    return copies > _FEW_COPIES and limits.exceeds(limits.COPIED_FACTS, copies * size, call)


def deferred(call: Ref, position: int | None = None) -> tuple[Node, Arguments] | None:
    """Read `run(f, a, b)` or `Thread(target=f, args=...)` as a call of `f` with its arguments."""
    given = arguments(call)
    if target := given.keywords.get("target"):
        spreads = tuple(filter(None, [given.keywords.get("kwargs")]))
        return target, Arguments(rest=given.keywords.get("args"), spreads=spreads)
    for at, each in enumerate(given.positional):
        if at == position or (position is None and callable_parts(graph.leaves(each))):
            return each, given.after(at + 1)
    return None


def enter(function: Function, given: Arguments, call: Ref | None) -> Frame | None:
    """Return the frame of a call, or None if the function is running already."""
    frame = call.frame if call else None
    while frame:
        if frame.scope is function.scope and frame.arguments is not None:
            return None
        frame = frame.caller
    if preset := function.preset:
        given = given._replace(
            positional=(*preset.positional, *given.positional),
            keywords={**preset.keywords, **given.keywords},
            spreads=(*preset.spreads, *given.spreads),
        )
    scope = function.scope
    outer = function.outer or (scope.root.outer if scope.owner else None)
    return Frame(scope, outer, call, given, function.receiver, function.is_guess)


def result(frame: Frame) -> Node:
    is_known = frame.body.result != ABSENT and not is_stub(frame.scope)
    return frame.ref(frame.body.result) if is_known else frame.scope.program.unknown


@remembered(False)
def is_stub(scope: Scope) -> bool:
    """Tell whether a function only stands in for what subclasses do."""
    facts, result = scope.body.facts, scope.body.result
    returned = getattr(facts[result], "values", ()) if result != ABSENT else ()
    has_return = any(scope.body.positions[at][0] for at in returned)
    return not has_return and not scope.body.changed and model.Call not in map(type, facts)


def argument_after(frame: Frame, slot: int) -> Node | None:
    """Return an argument as a call leaves it, or None if the call does not change it."""
    body = frame.body
    names = [frame.ref(at).fact.name for at in body.parameters]
    if slot == RECEIVER:
        name = names[0] if names and frame.receiver else ""
    else:
        assert frame.call
        position = slot + bool(frame.receiver)
        name = frame.call.fact.names[slot].lstrip(CAPTURED) or "".join(names[position:][:1])
    return frame.ref(body.changed[name]) if name in body.changed else None


def step_parameter(ref: Ref) -> Nodes | None:
    frame, (name, kind, default) = ref.frame, ref.fact
    given, parameters = frame.arguments, frame.body.parameters
    if given is None:
        is_class = variables.is_self(ref) and "classmethod" in ref.scope.decorators
        return (Class(ref.scope.owner, False),) if is_class and ref.scope.owner else None
    position = parameters.index(ref.index) - bool(frame.receiver)
    if position < 0 and frame.receiver:
        return (frame.receiver,)
    if kind == "*":
        return (Extras(Arguments(given.positional[position:], rest=given.rest)),)
    if kind == "**":
        own = {ref.at(at).fact.name for at in parameters}
        rest = {k: v for k, v in given.keywords.items() if k not in own and k[0] != CAPTURED}
        return (Extras(Arguments(keywords=rest, spreads=given.spreads)),)
    found = argument(given, name, position if kind == "plain" else None)
    if default != ABSENT and all(isinstance(each, Part) and each.key == name for each in found):
        found = (*found, ref.at(default))
    return found or (ref.scope.program.unknown,)


def step_call(call: Ref) -> Nodes | None:
    return results(call, targets(call), frames(call)) or library_results.handed_on(call)


def results(call: Ref, reached: Nodes, entered: tuple[Frame, ...]) -> Nodes:
    made = (
        Instance(each.scope, call, arguments(call)) for each in reached if isinstance(each, Class)
    )
    real = [each for each in entered if not is_stub(each.scope)] or entered
    return *made, *map(result, real)


@remembered(False)
def is_open(call: Ref) -> bool:
    """Tell whether what a call does is decided elsewhere: by a file, or by who gave the callee."""
    if known := role(call):
        return known == "load"
    is_settled = method_name(call) in BUILT_IN_METHODS or library_name(call) or targets(call)
    return not is_settled and any(map(graph.is_open, graph.leaves(call.at(call.fact.callee))))


def _methods_named(name: str, call: Ref) -> list[Scope]:
    program = call.scope.program
    if (key := (_methods_named, name)) not in program.known:
        files = [file for file in program.files_with(name) if file.holds(f"def {name}(")]
        few = [] if limits.exceeds(limits.NAMESAKES, len(files), call) else files
        scopes = program.scopes_using(few, name, spellings.DEFINED)
        program.known[key] = [each for each in scopes if each.name == name and each.is_function]
    found: list[Scope] = program.known[key]
    return found


def _fits(scope: Scope, call: Ref) -> bool:
    """Tell whether a method takes a call's arguments."""
    declared = [scope.root.ref(at).fact for at in scope.body.parameters][1:]
    given, kinds = arguments(call), [each.kind for each in declared]
    takes_names = "**" in kinds or {each.name for each in declared} >= given.keywords.keys()
    needed = [e.name for e in declared if e.default == ABSENT and e.kind == "plain"]
    missing = set(needed[len(given.positional) :]) - given.keywords.keys()
    is_whole = not missing or bool(given.rest or given.spreads)
    return (
        takes_names and is_whole and ("*" in kinds or len(given.positional) <= kinds.count("plain"))
    )
