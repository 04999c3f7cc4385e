"""Lays out tool definitions: dicts, decorated functions, and objects with a description."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from ctxlint.caching.sizes import plain_tool
from ctxlint.prompt import Basis, Cause
from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT
from ctxlint.python.flow import calls, classes, graph, limits, local, members, origins
from ctxlint.python.flow.nodes import (
    Arguments,
    Carried,
    Class,
    Data,
    Field,
    Function,
    Instance,
    Node,
    Ref,
    fact_of,
    place_of,
    remembered,
)
from ctxlint.python.flow.program import Scope
from ctxlint.python.flow.slices import Trail, search
from ctxlint.python.libraries.names import suggests
from ctxlint.python.requests import orders, seeds, values
from ctxlint.python.requests.blocks import MARKER_KEYS, Marker, marker_of
from ctxlint.python.requests.context import Context
from ctxlint.python.text.evaluator import Evaluator
from ctxlint.python.text.lists import Item
from ctxlint.python.text.pieces import Hole, Literal, Piece, Probe, literal_text
from ctxlint.source import Span

_TYPES = {"str": "string", "int": "integer", "float": "number", "bool": "boolean", "list": "array"}
_SCHEMA_NAMES = ("parameters", "input_schema", "inputSchema", "args_schema")


class Tool(NamedTuple):
    node: Node
    data: dict[str, Any]  # With None for what is not known. It is empty if nothing is.
    pieces: list[Piece]  # Its strings and holes.
    marker: Marker | None = None


def tools_of(items: list[Item]) -> Iterator[Tool]:
    seen: set[object] = set()
    for item in items:
        options = graph.leaves(item.node)
        if any(map(graph.is_open, options)):
            options = origins.origins(item.node)
        kinds = [kind for leaf in options for kind in _kinds(leaf)]
        found = [tool for leaf in (*kinds, *options) if (tool := _tool(leaf)).data]
        # One expression is one tool, unless it stands for any item of a registry.
        for tool in (
            found if item.whole or kinds else sorted(found, key=lambda e: -len(e.pieces))[:1]
        ):
            key = plain_tool(tool.data)["name"] or repr(tool.data)
            if key not in seen and not item.is_other_branch:
                seen.add(key)
                yield tool._replace(marker=marker_of(item.node))
        if not found and not item.is_other_branch:
            yield Tool(item.node, {}, [])


def _kinds(leaf: Node) -> list[Node]:
    """Return each kind of tool, where one is known only as some object of a base class."""
    holder = leaf.frame.receiver if isinstance(leaf, Ref) and leaf.frame.receiver else leaf
    bases = (each.cls for each in classes.types_of(holder) if not each.is_exact)
    return [_class_of(each) for base in bases for each in classes.subclasses(base)]


@remembered(Node())
def _class_of(cls: Scope) -> Node:
    return Instance(cls)


def gates_of(node: Node, gates: Iterable[Ref], context: Context) -> list[Cause]:
    """Return what decides, anew for a request or user, which tools are sent."""
    trails = search(
        Trail(node), lambda t: orders.sequence_edges(t, context.route), origins.NEAR_COST
    )
    lists = dict.fromkeys(trail.node for trail in trails)
    # A loop's passes, and a helper's calls, repeat one test many times.
    every = {
        place_of(test): test for gate in dict.fromkeys(gates) for test in _tests(gate)
    }.values()
    # To send a list only if it has some tools picks none of them.
    tests = [t for t in every if _may_vary(t, context) and not _is_one_of(t, lists)]
    # A search among tools is a gate too.
    chosen = [
        c
        for c in calls.calls_among(lists)
        if graph.step(c) is None and calls.role(c) in ("", "sorted")
    ]
    near = context._replace(is_gate=True, reach=origins.NEAR_COST)
    found: list[Cause] = []
    for test in tests:
        causes = values.causes_of(Hole(test, entry=test), near)
        # A counter equals its limit once, for a last call without tools.
        is_once = local.is_operation(local.plain(test), "Eq", "NotEq")
        found += (c for c in causes if not (is_once and c.basis is Basis.COUNTER))
    for call, given in ((chooser, e) for chooser in chosen for e in _inputs(chooser)):
        causes = values.causes_of(Hole(given, entry=call), near)
        # A factory is given all kinds of things, for its tools to use when they are called.
        is_query = isinstance(given, Ref) and suggests("request", local.dotted(given))
        found += (c for c in causes if is_query or c.basis in (Basis.QUESTION, Basis.HISTORY))
    gated = (c._replace(kind="gate") for c in found if c.kind == "request" and not c.is_weak)
    return [*gated, *_growth(node, context)]


def _growth(tools: Node, context: Context) -> Iterator[Cause]:
    """Yield the cause if the function that sends the request also adds to its tools."""
    for trail in search(Trail(tools), lambda each: orders.sequence_edges(each, context.route), 0):
        if isinstance(trail.node, Field | Carried) and (entry := trail.ref):
            for cause in seeds.growth(Hole(trail.node, Probe.GROWTH, entry), context):
                if isinstance(trail.node, Carried) or any(
                    _is_within(cause.source, s) for s in context.path.scopes
                ):
                    yield cause._replace(
                        kind="gate", changes="sometimes", entry=cause.source, basis=Basis.GROWTH
                    )


def _is_within(span: Span, scope: Scope) -> bool:
    define = scope.define
    return bool(
        define and span.path == scope.file.path and define.key[0] <= span.line <= define.last_line
    )


def _may_vary(test: Ref, context: Context) -> bool:
    """Tell whether a condition names the user or the turn, or may be given the question."""
    names = (local.dotted(each) for each in local.walk(test))
    if any(
        isinstance(each.fact, model.LoopItem | model.LoopStart) and not each.frame.loop
        for each in local.walk(test)
    ):
        return True
    is_named = any(
        suggests(kind, name) for name in names for kind in ("user", "request", "turn", "history")
    )
    return is_named or (
        bool(context.question)
        and not test.frame.is_guess
        and test.frame.rivals == 1
        and len(test.frame.callers()) < 3
    )


def _tests(gate: Ref) -> list[Ref]:
    if type(gate.fact) is not model.Guard:
        parts = [gate]
    else:
        parts = [gate.at(gate.fact.test)] if gate.fact.test != ABSENT else []
    for test in parts:
        if local.is_operation(local.plain(test), "And", "Or", "Not"):
            parts += local.operands(local.plain(test))
    return [test for test in parts if not local.is_operation(local.plain(test), "And", "Or", "Not")]


def _is_one_of(test: Ref, lists: Collection[Node]) -> bool:
    is_value = not isinstance(local.plain(test).fact, model.Call | model.Operation)
    return is_value and any(leaf in lists for leaf in graph.leaves(test))


def _inputs(call: Ref) -> list[Node]:
    """Return a call's arguments, and the variables that a `key=` function uses."""
    found: list[Node] = []
    for each in calls.arguments(call).every[calls.role(call) == "sorted" :]:
        inner = [leaf for leaf in graph.leaves(each) if isinstance(leaf, Function)]
        for function in inner:
            frame = calls.enter(function, Arguments(), call)
            facts = enumerate(frame.body.facts) if frame else ()
            found += (frame.ref(at) for at, fact in facts if frame and type(fact) is model.Name)
        found += [each] * (not inner)
    return found


@remembered(Tool(Node(), {}, []))
def _tool(leaf: Node) -> Tool:
    evaluator = Evaluator({}, is_far=False)
    pieces: list[Piece] = []
    if isinstance(leaf, Function):
        data = _of_function(evaluator, leaf.scope, pieces)
    elif isinstance(leaf, Instance | Class):
        data = _of_object(evaluator, leaf, pieces)
    else:
        data = _plain(evaluator, leaf, pieces, 0)
    is_known = isinstance(data, dict) and any(
        isinstance(p, Literal) and len(p.text) > 1 for p in pieces
    )
    return Tool(leaf, data if is_known else {}, pieces)


def _of_function(evaluator: Evaluator, scope: Scope, pieces: list[Piece]) -> dict[str, Any]:
    body, properties = scope.body, {}
    for at in body.parameters:
        name = scope.root.ref(at).fact.name
        kind = "".join(body.annotations.get(name, ("",))[:1])
        if name not in ("self", "cls") and not kind.endswith(("Context", "Wrapper")):
            properties[name] = {"type": _TYPES.get(kind.lower(), "object")}
    said = evaluator.text(scope.root.ref(body.docstring)) if body.docstring != ABSENT else ()
    pieces += said or [Literal(scope.name, Data(scope.name))]
    description = "\n".join(line.strip() for line in literal_text(said).strip().splitlines())
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    return {"name": scope.name, "description": description, "parameters": schema}


def _of_object(evaluator: Evaluator, made: Node, pieces: list[Piece]) -> dict[str, Any]:
    def read(*names: str) -> Any:
        held = (each for name in names for each in members.attribute(made, name, None))
        return next(filter(None, (_plain(evaluator, each, pieces, 1) for each in held)), None)

    description = read("description")
    return (
        {"name": read("name"), "description": description, "parameters": read(*_SCHEMA_NAMES)}
        if description
        else {}
    )


def _plain(evaluator: Evaluator, node: Node, pieces: list[Piece], depth: int) -> Any:
    """Return a value as plain data, and add its strings and holes to `pieces`."""
    options = graph.leaves(node)
    if depth and any(map(graph.is_open, options)):
        options = origins.near_origins(node)
        node = options[0] if options else node
    kinds = [(leaf, kind) for leaf in options if (kind := _container(leaf))]
    if not kinds or limits.exceeds(limits.SCHEMA_LEVELS, depth, node):
        found = evaluator.value(node) if depth else ()
        pieces += found
        known = graph.constant(node)
        return known if isinstance(known, bool | int) else literal_text(found) or None
    leaf, kind = kinds[0]
    pieces.append(Hole(node, Probe.ORDER))
    items = [
        item for item in evaluator.lists.items(leaf) if not item.whole and not item.is_other_branch
    ]
    if kind is list:
        return [_plain(evaluator, item.node, pieces, depth + 1) for item in items]
    named = ((graph.constant(item.name), item.node) for item in items)
    return {
        str(k): _plain(evaluator, v, pieces, depth + 1)
        for k, v in named
        if k and k not in MARKER_KEYS
    }


def _container(leaf: Node) -> type | None:
    if isinstance(leaf, Data):
        return type(leaf.value) if isinstance(leaf.value, list | dict) else None
    fact = fact_of(leaf)
    if isinstance(leaf, Ref) and type(fact) is model.Call:
        role, is_maker = (
            calls.role(leaf),
            calls.last_name(leaf)[:1].isupper() and calls.arguments(leaf).keywords,
        )
        return (
            dict
            if role == "dict" or is_maker
            else list
            if role in ("copy", "sorted", "set")
            else None
        )
    if isinstance(leaf, Ref) and (changed := graph.mutator(leaf)):
        return dict if changed[0] in ("update", "setdefault") else list
    return {model.Mapping: dict, model.Update: dict, model.Sequence: list}.get(type(fact))
