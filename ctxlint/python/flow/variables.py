"""Names that a body does not bind itself: those of closures, modules and imports."""

from __future__ import annotations

import posixpath

from ctxlint.python.facts import model
from ctxlint.python.facts.model import CAPTURED
from ctxlint.python.flow import graph, members, writes
from ctxlint.python.flow.nodes import Class, Function, Module, Node, Nodes, Ref, fact_of, remembered
from ctxlint.python.flow.program import Scope


def step_name(ref: Ref) -> Nodes:
    name, frame = ref.fact.name, ref.frame
    if frame.arguments and (given := frame.arguments.keywords.get(CAPTURED + name)):
        return (given,)
    outer = frame.outer
    while outer:
        if name in outer.body.variables:
            return _with_writes(outer.ref(outer.body.variables[name]), outer.scope, name)
        outer = outer.outer
    return module_variable(frame.scope.module, name) or (frame.scope.program.external(name),)


def module_variable(module: Scope, name: str) -> Nodes:
    """Return what a module's variable holds, or nothing if it has none of that name."""
    key = module_variable, name
    if key not in module.known:
        module.known[key] = ()
        if value := module.variable(name):
            found = _with_writes(value, module, name)
        else:
            starred = (module_variable(each, name) for each in _star_imports(module))
            found = next(filter(None, starred), ())
        module.known[key] = found
    known: Nodes = module.known[key]
    return known


def resolve(scope: Scope, dotted: str) -> Nodes:
    """Return what a dotted name, as in an annotation, stands for in a scope's module."""
    first, *rest = dotted.split(".")
    found = module_variable(scope.module, first) or (scope.program.external(first),)
    for name in rest:
        found = tuple(each for node in found for each in members.attribute(node, name, None))
    return tuple(leaf for node in found for leaf in graph.leaves(node))


def step_import(ref: Ref) -> Nodes:
    module, level, name = ref.fact
    program = ref.scope.program
    stem = program.locate(ref.scope.file.path, module, level)
    if stem is not None and not name:
        return (Module(stem, ref.scope),)
    # A folder of the project's may share its name with a library, as `agents/` often does.
    found = () if stem is None else module_attribute(Module(stem, ref.scope), name, ref)
    return found or (program.external(".".join(filter(None, (module, name)))),)


def module_attribute(module: Module, name: str, asker: Ref | None = None) -> Nodes:
    program = module.importer.program
    scope, below = program.module_at(module.stem), posixpath.join(module.stem, name)
    found = module_variable(scope, name) if scope else ()
    if program.exists(below) and (not found or (asker and asker.scope is scope)):
        return (Module(below, module.importer),)
    return () if found == (asker,) else found


def step_define(ref: Ref) -> Nodes:
    scope = ref.scope.child(ref.fact)
    outer = ref.frame if ref.scope.is_function else ref.frame.outer
    return (Class(scope) if scope.is_class else Function(scope, outer),)


def is_self(node: Node) -> bool:
    """Tell whether a leaf is the `self` of a method that no particular call has reached."""
    if not isinstance(node, Ref) or type(node.fact) is not model.Parameter:
        return False
    is_method = node.scope.owner is not None and "staticmethod" not in node.scope.decorators
    return (
        is_method and node.frame.arguments is None and node.index == node.frame.body.parameters[0]
    )


@remembered(False)
def is_any_self(node: Node) -> bool:
    """Tell whether a node is such a `self`, perhaps after changes."""
    while isinstance(node, Ref) and not is_self(node):
        fact = node.fact
        if isinstance(fact, model.Update | model.Passed):
            return is_any_self(node.at(fact.base))
        if isinstance(fact, model.LoopStart | model.LoopEnd) and fact.name == "self":
            return is_any_self(node.at(fact.before))
        if isinstance(fact, model.Choice):
            return is_any_self(node.at(fact.otherwise))
        given = graph.step(node) if isinstance(fact, model.Parameter) else None
        if not given:
            return False
        node = given[0]
    return is_self(node)


def _with_writes(value: Ref, owner: Scope, name: str) -> Nodes:
    if isinstance(fact_of(value), model.Define | model.Import):
        return (value,)
    field = owner.field(name)
    return (value, field) if writes.writes(field) else (value,)


@remembered(())
def _star_imports(module: Scope) -> tuple[Scope, ...]:
    program, path = module.program, module.file.path
    starred = (f for f in module.body.facts if type(f) is model.Import and f.name == "*")
    stems = (program.locate(path, fact.module, fact.level) for fact in starred)
    return tuple(filter(None, (program.module_at(stem) for stem in stems if stem is not None)))
