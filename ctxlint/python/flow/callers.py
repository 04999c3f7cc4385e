"""The calls that reach a function or make an object."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import filterfalse

from ctxlint.python.facts import model
from ctxlint.python.facts.files import SourceFile
from ctxlint.python.flow import calls, classes, graph, limits, local, spellings
from ctxlint.python.flow.nodes import (
    Access,
    Arguments,
    Class,
    Frame,
    Function,
    Instance,
    Node,
    Ref,
    part,
    remembered,
)
from ctxlint.python.flow.program import Program, Scope


@remembered(())
def callers(scope: Scope) -> tuple[Frame, ...]:
    """Return the function's frame for each call of it, as seen from the caller's root frame."""
    found: list[Frame | None] = []
    if scope.name == "__init__" and scope.owner:
        for made in constructions(scope.owner):
            if classes.method(made.cls, "__init__") is scope:
                found.append(calls.enter(Function(scope, None, made), made.arguments, made.call))
    if scope.name == "<lambda>" and scope.parent:
        named = {ref.index for ref in scope.parent.refs(model.Define) if ref.fact is scope.define}
        takers = (
            c for c in scope.parent.refs(model.Call) if not named.isdisjoint(c.fact.arguments)
        )
        later = (each for call in takers for each in _deferred(call, named))
        found += (calls.enter(Function(scope, scope.root.outer), given, c) for c, _, given in later)
        return tuple(filter(None, found))
    for call, callee, given in uses(scope.program, scope.name, _files(scope), _around(scope)):
        is_direct = given is calls.arguments(call)
        reached = calls.targets(call) if is_direct else calls.callable_parts(graph.leaves(callee))
        own = (each for each in reached if isinstance(each, Function) and each.scope is scope)
        found += (calls.enter(each, given, call) for each in list(own)[:1])
    if not found:
        found += (
            frame
            for call in _indirect_calls(scope)
            for frame in calls.frames(call)
            if frame.scope is scope
        )
    return tuple(filter(None, found))


@remembered(False)
def is_widely_used(scope: Scope) -> bool:
    """Tell whether so many places name a function or class that no one of them says much."""
    if not scope.parent:
        return False
    named = scope.owner if scope.name == "__init__" and scope.owner else scope
    files = scope.program.files_with(named.name) if named.is_class else _files(scope)
    count = sum(file.count(f"{named.name}(") for file in files)
    return limits.exceeds(limits.CALLERS, count, scope.definition)


def telling_callers(scope: Scope) -> tuple[Frame, ...]:
    """Like `callers`, but none for a function that is so widely used that they say little."""
    return () if is_widely_used(scope) else callers(scope)


def is_unused(scope: Scope) -> bool:
    """Tell whether a function is private, and nothing names it."""
    is_private = scope.name.startswith("_") and not scope.name.endswith("__")
    if not is_private or scope.decorators or (scope.owner and classes.library_bases(scope.owner)):
        return False
    if callers(scope):
        return False
    program = scope.program
    users = program.scopes_using(program.files_with(scope.name), scope.name, spellings.ANY)
    facts = (fact for each in users for fact in each.body.facts if type(fact) is not model.Define)
    is_named = any(scope.name in (getattr(f, "name", ""), getattr(f, "value", "")) for f in facts)
    return not is_named and not any(each.variable(scope.name) for each in users if each.is_class)


@remembered(())
def constructions(cls: Scope) -> tuple[Instance, ...]:
    """Return the object that each call of a class, or of a subclass, makes."""
    program, found = cls.program, []
    for each in filterfalse(is_widely_used, (cls, *classes.subclasses(cls))):
        named = uses(program, each.name, program.files_with(each.name))
        for call, _, given in (*named, *uses(program, "cls", [each.file])):
            reached = calls.targets(call) if given is calls.arguments(call) else ()
            if any(isinstance(target, Class) and target.scope is each for target in reached):
                made = graph.leaves(call)
                found += [one for one in made if isinstance(one, Instance) and one.cls is each]
    return tuple(dict.fromkeys(found))


def uses(
    program: Program, name: str, files: list[SourceFile], within: list[Scope] | None = None
) -> Iterator[tuple[Ref, Node, Arguments]]:
    """Yield each call of something by a name or an alias, with the callee and its arguments.

    To pass a function along with arguments, as to a thread pool or a retry helper, is to call it.
    """
    # A class is named in many annotations, and is seldom passed to be called later.
    is_class = name.lstrip("_")[:1].isupper() or name == "cls"
    use = spellings.CALLED if is_class else spellings.CALLED_OR_PASSED
    users = within or program.scopes_using(files, name, use)
    for scope in users:
        yield from uses_in(scope, name)
    renamed = {new for file in files for new in file.aliases_of(name)}
    renamed.update(alias for scope in users for alias in _other_names(scope, name))
    for alias in sorted(renamed):
        for scope in program.scopes_using(program.files_with(alias), alias, use):
            yield from uses_in(scope, alias)


def uses_in(scope: Scope, name: str) -> Iterator[tuple[Ref, Node, Arguments]]:
    facts = scope.body.facts
    named: set[int] = set()
    for at, fact in enumerate(facts):
        kind = type(fact)
        if kind is model.Call:
            assert isinstance(fact, model.Call)
            if fact.callee in named:
                call = scope.root.ref(at)
                yield call, call.at(fact.callee), calls.arguments(call)
            elif not named.isdisjoint(fact.arguments):
                yield from _deferred(scope.root.ref(at), named)
        elif kind in _NAMED:
            if getattr(fact, "name", "") == name:
                named.add(at)
        elif named and kind in _HOLDERS and not named.isdisjoint(_held(fact)):
            named.add(at)


def _held(fact: model.Fact) -> tuple[int, ...]:
    """Return what a choice, a table of functions or a lookup in one is made from."""
    if isinstance(fact, model.Choice):
        return fact[1:]
    if isinstance(fact, model.Index):
        return (fact.base,)
    return fact.values if isinstance(fact, model.Mapping) else getattr(fact, "operands", ())


def _deferred(call: Ref, named: set[int]) -> Iterator[tuple[Ref, Node, Arguments]]:
    given = calls.arguments(call)
    at = next((n for n, e in enumerate(given.positional) if getattr(e, "index", -1) in named), None)
    if not (later := calls.deferred(call, at)):
        return
    if calls.targets(call) and not calls.role(call):
        yield from ((call, later[0], each) for each in _inside_helper(call, later[0]))
        return
    if calls.last_name(call) == "map" and later[1].positional:
        yield call, later[0], Arguments(tuple(part(e, Access.EACH) for e in later[1].positional))
    elif later[1].every:
        yield call, *later
        return
    # As in `retry(send)(a, b)`.
    for outer in call.scope.refs(model.Call):
        if outer.fact.callee == call.index:
            yield outer, later[0], calls.arguments(outer)._replace()


def _inside_helper(call: Ref, function: Node, depth: int = 0) -> Iterator[Arguments]:
    """Yield the arguments with which one of the project's helpers calls a function."""
    for frame in () if limits.exceeds(limits.HELPERS, depth + 1, call) else calls.frames(call)[:2]:
        given = (
            at for at in frame.body.parameters if function in (graph.step(frame.ref(at)) or ())
        )
        names = {frame.ref(at).fact.name for at in given}
        for inner in map(
            frame.ref, (ref.index for ref in frame.scope.refs(model.Call)) if names else ()
        ):
            callee, *others = local.operands(inner)
            passed = [each for each in others if _is_variable(each, names)]
            if _is_variable(callee, names):
                yield calls.arguments(inner)
            elif passed and calls.role(inner) == "defer":
                yield from (later[1] for later in [calls.deferred(inner)] if later)
            elif passed:
                yield from _inside_helper(inner, passed[0], depth + 1)


def _is_variable(ref: Ref, names: set[str]) -> bool:
    return isinstance(ref.fact, model.Parameter | model.LoopStart) and ref.fact.name in names


def _indirect_calls(scope: Scope) -> Iterator[Ref]:
    """Yield the calls that may reach a function without its name: `getattr`'s, and a factory's."""
    if scope.owner and scope.file.has("getattr"):
        for each in scope.program.scopes_using([scope.file], "getattr", spellings.CALLED):
            yield from (
                call
                for call in each.refs(model.Call)
                if type(call.at(call.fact.callee).fact) is model.Call
            )
    parent = scope.parent
    if (
        parent
        and parent.is_function
        and any(getattr(e, "scope", None) is scope for e in graph.leaves(calls.result(parent.root)))
    ):
        for made in (frame.call for frame in callers(parent) if frame.call):
            yield from (
                call for call in made.scope.refs(model.Call) if call.fact.callee == made.index
            )


@remembered(False)
def is_listed(scope: Scope) -> bool:
    """Tell whether a function is an entry of a table of functions, as a tool often is."""
    users = scope.program.scopes_using([scope.file], scope.name, spellings.CALLED_OR_PASSED)
    values = (
        each
        for user in users
        for ref in user.refs(model.Mapping)
        for each in local.keys(ref).values()
    )
    return any(getattr(each.fact, "name", "") == scope.name for each in values)


def _other_names(scope: Scope, name: str) -> Iterator[str]:
    """Yield each variable or field that a function is assigned to, as in `go = send`."""
    facts = scope.body.facts
    held = [(store.name, store.value) for store in scope.body.stores]
    held += scope.body.variables.items() if not scope.is_function else ()
    return (
        new
        for new, at in held
        if type(facts[at]) in _NAMED and getattr(facts[at], "name", "") == name != new
    )


def _around(scope: Scope) -> list[Scope] | None:
    """Return the only scopes that can name an inner function."""
    if not scope.parent or not scope.parent.is_function:
        return None
    found = [scope.parent]
    for each in found:
        found += each.inner
    return found


def _files(scope: Scope) -> list[SourceFile]:
    files = scope.program.files_with(scope.name)
    if not scope.parent or scope.parent.is_function:
        return []
    if scope.name == "__init__" and scope.owner:
        return list(dict.fromkeys(each.file for each in classes.subclasses(scope.owner)))
    if not limits.exceeds(limits.CALLER_FILES, len(files), scope.definition):
        return files
    stem = scope.file.path.removesuffix(".py").removesuffix("/__init__").rpartition("/")[2]
    names = [each.name for each in classes.relatives(scope.owner)] if scope.owner else [stem]
    return [file for file in files if file is scope.file or file.has(*names)]


_NAMED = frozenset({model.Name, model.Attribute, model.Import, model.Define, model.Parameter})
_HOLDERS = frozenset({model.Choice, model.Index, model.Mapping, model.Operation})
