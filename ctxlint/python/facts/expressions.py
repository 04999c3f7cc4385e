"""Turns expressions into facts."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any

from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT, Call, Choice, Const, Operation
from ctxlint.python.facts.recorder import Recorder

YIELDED = "<yielded>"


def lower(node: ast.expr | None, out: Recorder) -> int:
    """Record an expression, and return the index of its value."""
    if node is None:
        return ABSENT
    return _LOWERINGS.get(type(node), _unknown)(node, out)


def assign(target: ast.expr, value: int, out: Recorder) -> None:
    if isinstance(target, ast.Name):
        out.bind(target.id, value)
    elif isinstance(target, ast.Tuple | ast.List):
        _unpack(target, value, out)
    elif isinstance(target, ast.Attribute | ast.Subscript):
        out.replace(target, lower(target, out), value, is_stored=True)


def _unpack(target: ast.Tuple | ast.List, value: int, out: Recorder) -> None:
    offset = 0
    for at, each in enumerate(target.elts):
        place = out.add(Const(at + offset), each)
        if isinstance(each, ast.Starred):
            offset = -len(target.elts)
            rest = model.Slice(value, place, ABSENT, ABSENT, out.guard)
            assign(each.value, out.add(rest, each), out)
        else:
            assign(each, out.add(model.Index(value, place), each), out)


def dotted(node: ast.expr) -> str:
    """Return `a.b.c` for that expression, or for a call or subscript of it."""
    while isinstance(node, ast.Call | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
    if isinstance(node, ast.Attribute):
        return f"{dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def _unknown(node: ast.expr, out: Recorder) -> int:
    return out.add(Operation("unknown", ()), node)


def _constant(node: ast.Constant, out: Recorder) -> int:
    value = node.value
    return out.add(Const(value if isinstance(value, str | int | float) else None), node)


def _name(node: ast.Name, out: Recorder) -> int:
    return out.read(node.id, node)


def _attribute(node: ast.Attribute, out: Recorder) -> int:
    return out.add(model.Attribute(lower(node.value, out), node.attr), node)


def _subscript(node: ast.Subscript, out: Recorder) -> int:
    base, key = lower(node.value, out), node.slice
    if isinstance(key, ast.Slice):
        bounds = lower(key.lower, out), lower(key.upper, out), lower(key.step, out)
        return out.add(model.Slice(base, *bounds, out.guard), node)
    return out.add(model.Index(base, lower(key, out)), node)


def _call(node: ast.Call, out: Recorder) -> int:
    callee, arguments, names = lower(node.func, out), [], []
    # A fix may put `sorted` around what is joined.
    lower_argument = lower_in_place if getattr(node.func, "attr", "") == "join" else lower
    for each in node.args:
        arguments.append(lower_argument(each.value if isinstance(each, ast.Starred) else each, out))
        names.append("*" if isinstance(each, ast.Starred) else "")
    for keyword in node.keywords:
        arguments.append(lower(keyword.value, out))
        names.append(keyword.arg or "**")
    if isinstance(node.func, ast.Name) and node.func.id == "locals":
        return out.add_locals(node)
    captured = out.captured_by(callee)
    arguments += captured.values()
    names += [model.CAPTURED + name for name in captured]
    call = out.add(Call(callee, tuple(arguments), tuple(names), out.guard), node)
    out.note_effects(node, call)
    return call


def _text(node: ast.JoinedStr, out: Recorder) -> int:
    parts = []
    for each in node.values:
        if not isinstance(each, ast.FormattedValue):
            parts.append(out.add(Const(getattr(each, "value", "")), node))
            continue
        operands = [lower(each.value, out)]
        if each.format_spec:
            operands.append(lower(each.format_spec, out))
        parts.append(out.add(Operation("format", tuple(operands)), each.value))
    return out.add(Operation("text", tuple(parts)), node)


def _binary(node: ast.BinOp, out: Recorder) -> int:
    # A long sum nests to the left, and would take a stack frame for each of its terms.
    terms, left = [node.right], node.left
    while isinstance(node.op, ast.Add) and isinstance(left, ast.BinOp) and type(left.op) is ast.Add:
        terms.append(left.right)
        left = left.left
    operands = [lower_in_place(each, out) for each in (left, *reversed(terms))]
    return out.add(Operation(type(node.op).__name__, tuple(operands)), node)


def lower_in_place(node: ast.expr, out: Recorder) -> int:
    """Like `lower`, but a variable gets a fact here, so that a finding can point at this use."""
    value = lower(node, out)
    return out.add(Choice(ABSENT, value, value), node) if type(node) is ast.Name else value


def _unary(node: ast.UnaryOp, out: Recorder) -> int:
    operand = node.operand
    is_negated = isinstance(node.op, ast.USub)
    if is_negated and isinstance(operand, ast.Constant) and isinstance(operand.value, int):
        return out.add(Const(-operand.value), node)
    return out.add(Operation(type(node.op).__name__, (lower(operand, out),)), node)


def _compare(node: ast.Compare, out: Recorder) -> int:
    operands = [lower(each, out) for each in (node.left, *node.comparators)]
    return out.add(Operation(type(node.ops[0]).__name__, tuple(operands)), node)


def _boolean(node: ast.BoolOp, out: Recorder) -> int:
    operands = [lower(each, out) for each in node.values]
    return out.add(Operation(type(node.op).__name__, tuple(operands)), node)


def _conditional(node: ast.IfExp, out: Recorder) -> int:
    test, outer = lower_in_place(node.test, out), out.guard
    out.enter_guard(test, True)
    then, out.guard = lower(node.body, out), outer
    out.enter_guard(test, False)
    otherwise, out.guard = lower(node.orelse, out), outer
    return out.add(Choice(test, then, otherwise), node)


def _sequence(node: ast.List | ast.Tuple | ast.Set, out: Recorder) -> int:
    kind: Any = type(node).__name__.lower()
    return out.add(model.Sequence(kind, tuple([lower(each, out) for each in node.elts])), node)


def _starred(node: ast.Starred, out: Recorder) -> int:
    return out.add(Operation("unpack", (lower(node.value, out),)), node)


def _mapping(node: ast.Dict, out: Recorder) -> int:
    keys = tuple([lower(each, out) for each in node.keys])
    return out.add(model.Mapping(keys, tuple([lower(each, out) for each in node.values])), node)


def _comprehension(
    node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp, out: Recorder
) -> int:
    """Record it as the loops that it stands for."""
    outer, result = dict(out.variables), f"<built {len(out.facts)}>"
    empty = model.Sequence("set" if isinstance(node, ast.SetComp) else "list", ())
    is_dict = isinstance(node, ast.DictComp)
    out.variables[result] = out.add(model.Mapping((), ()) if is_dict else empty, node)

    def record(clauses: list[ast.comprehension]) -> None:
        if clauses:
            iterable = lower_in_place(clauses[0].iter, out)
            with out.loop(iterable, [result], node) as item:
                assign(clauses[0].target, item, out)
                before, tests = out.variables[result], []
                for test in clauses[0].ifs:
                    tests.append(lower_in_place(test, out))
                    out.enter_guard(tests[-1], True)
                record(clauses[1:])
                for each in reversed(tests):
                    out.variables[result] = out.add(
                        Choice(each, out.variables[result], before), node
                    )
        elif isinstance(node, ast.DictComp):
            key, value = lower(node.key, out), lower(node.value, out)
            update = model.Update(out.variables[result], "item", key, value, out.guard)
            out.variables[result] = out.add(update, node)
        else:
            out.grow(result, "append", lower(node.elt, out), node)

    record(node.generators)
    built = out.variables.pop(result)
    out.variables = outer
    return built


def _yield(node: ast.Yield | ast.YieldFrom, out: Recorder) -> int:
    if node.value and YIELDED in out.variables:
        method = "append" if isinstance(node, ast.Yield) else "extend"
        out.grow(YIELDED, method, lower(node.value, out), node)
    return _unknown(node, out)


def _await(node: ast.Await, out: Recorder) -> int:
    return lower(node.value, out)


def _walrus(node: ast.NamedExpr, out: Recorder) -> int:
    value = lower(node.value, out)
    out.bind(node.target.id, value)
    return value


def _lambda(node: ast.Lambda, out: Recorder) -> int:
    return out.define(node, "<lambda>", (), ())


_LOWERINGS: dict[type, Callable[[Any, Recorder], int]] = {
    ast.Constant: _constant,
    ast.Name: _name,
    ast.Attribute: _attribute,
    ast.Subscript: _subscript,
    ast.Call: _call,
    ast.JoinedStr: _text,
    ast.BinOp: _binary,
    ast.UnaryOp: _unary,
    ast.Compare: _compare,
    ast.BoolOp: _boolean,
    ast.IfExp: _conditional,
    ast.Starred: _starred,
    ast.Dict: _mapping,
    ast.Await: _await,
    ast.NamedExpr: _walrus,
    ast.Lambda: _lambda,
    **dict.fromkeys((ast.List, ast.Tuple, ast.Set), _sequence),
    **dict.fromkeys((ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp), _comprehension),
    **dict.fromkeys((ast.Yield, ast.YieldFrom), _yield),
}
