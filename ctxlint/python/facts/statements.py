"""Turns the statements of a module, class or function into its `Body`."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator
from typing import Any

from ctxlint.python.facts import model
from ctxlint.python.facts.expressions import YIELDED, assign, dotted, lower, lower_in_place
from ctxlint.python.facts.model import ABSENT, Body, Key, Operation
from ctxlint.python.facts.recorder import Recorder

_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
_TRANSPARENT = frozenset({"Optional", "Union", "Annotated", "Final", "ClassVar"})
Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


def lower_body(
    node: ast.Module | ast.ClassDef | Function, bodies: dict[Key, Body], may_yield: bool
) -> Body:
    """Return a body. Those of its lambdas, and of a function's inner functions, join `bodies`.

    Without `may_yield`, the search for generators is spared.
    """

    def lower_inner(inner: Any) -> Body | None:
        if not isinstance(node, Function) and not isinstance(inner, ast.Lambda):
            return None
        body = bodies[inner.lineno, inner.col_offset] = lower_body(inner, bodies, may_yield)
        return body

    out = Recorder(lower_inner)
    parameters = _parameters(node.args, out) if isinstance(node, Function) else ()
    docstring = ABSENT
    if isinstance(node, ast.Lambda):
        out.returns.append((ABSENT, lower(node.body, out), {}))
        out.has_left = True
    else:
        first = node.body[0] if node.body else None
        if isinstance(first, ast.Expr) and isinstance(first.value, ast.Constant):
            docstring = lower(first.value, out)
        if may_yield and isinstance(node, Function) and YIELDED in _written(node.body):
            out.variables[YIELDED] = out.add(model.Sequence("list", ()), node)
        _block(node.body, out)
    if not out.has_left:
        out.returns.append((out.guard, out.add(model.Const(None), None), out.variables))
    changed = {name: _at_exit(name, out) for name in sorted(out.changed_names)}
    result = _at_exit(YIELDED, out) if YIELDED in out.variables else _result(out)
    own = out.own_names.union(getattr(out.facts[at], "name", "") for at in parameters)
    variables = {name: held for name, held in out.variables.items() if name in own}
    return Body(
        out.facts, out.positions, parameters, result, variables, changed,
        out.annotations, out.loops, out.stores, docstring,
    )  # fmt: skip


def _result(out: Recorder) -> int:
    guards = tuple(guard for guard, _, _ in out.returns)
    return out.add(model.Returns(guards, tuple(value for _, value, _ in out.returns)), None)


def _at_exit(name: str, out: Recorder) -> int:
    exits = {held[name]: guard for guard, _, held in out.returns if name in held}
    return out.add(model.Returns(tuple(exits.values()), tuple(exits)), None)


def _parameters(given: ast.arguments, out: Recorder) -> tuple[int, ...]:
    plain = [*given.posonlyargs, *given.args]
    defaults = [None] * (len(plain) - len(given.defaults)) + [*given.defaults]
    declared: list[tuple[ast.arg | None, Any, int]] = [
        *((each, "plain", lower(d, out)) for each, d in zip(plain, defaults, strict=True)),
        (given.vararg, "*", ABSENT),
        *(
            (each, "keyword", lower(default, out))
            for each, default in zip(given.kwonlyargs, given.kw_defaults, strict=True)
        ),
        (given.kwarg, "**", ABSENT),
    ]
    found = []
    for each, kind, default in declared:
        if each:
            found.append(out.add(model.Parameter(each.arg, kind, default), each))
            out.variables[each.arg] = found[-1]
            if each.annotation:
                out.annotations[each.arg] = tuple(_types(each.annotation))
    return tuple(found)


def _types(node: ast.expr, mark: str = "") -> Iterator[str]:
    if isinstance(node, ast.BinOp):
        yield from _types(node.left, mark)
        yield from _types(node.right, mark)
    elif isinstance(node, ast.Tuple):
        for each in node.elts:
            yield from _types(each, mark)
    elif isinstance(node, ast.Subscript):
        name = dotted(node.value)
        if name.rpartition(".")[2] not in _TRANSPARENT:
            yield mark + name
            mark = "*"
        yield from _types(node.slice, mark)
    elif isinstance(node, ast.Constant):
        if isinstance(node.value, str):
            yield from (mark + name for name in re.findall(r"[\w.]+", node.value.split("[")[0]))
    else:
        yield mark + dotted(node)


def _block(statements: list[ast.stmt], out: Recorder) -> None:
    for statement in statements:
        if out.has_left:
            return
        if lowering := _LOWERINGS.get(type(statement)):
            lowering(statement, out)


def _written(statements: list[Any]) -> dict[str, None]:
    """Return the variables that statements may assign or change, without entering expressions."""
    places: list[Any] = []
    pending = list(statements)
    for each in pending:
        if isinstance(each, Function | ast.ClassDef):
            continue
        value = getattr(each, "value", None)
        value = value.value if isinstance(value, ast.Await) else value
        if isinstance(value, ast.Call):
            places.append(value.func)
            if isinstance(each, ast.Expr):
                places += [*value.args, *(keyword.value for keyword in value.keywords)]
        elif isinstance(value, ast.Yield | ast.YieldFrom):
            places.append(ast.Name(YIELDED))
        elif isinstance(value, ast.IfExp):  # It may name a list that is then changed.
            places += (side for side in (value.body, value.orelse) if isinstance(side, ast.Name))
        if isinstance(each, ast.For):
            places.append(each.iter)
        places += getattr(each, "targets", None) or [getattr(each, "target", None)]
        for block in _BLOCKS:
            pending += getattr(each, block, ())
    names: dict[str, None] = {}
    for place in places:
        while isinstance(place, ast.Attribute | ast.Subscript | ast.Call):
            place = place.func if isinstance(place, ast.Call) else place.value
        if isinstance(place, ast.Name):
            names[place.id] = None
        elif isinstance(place, ast.Tuple):
            places += place.elts
    return names


def _expression(node: ast.Expr, out: Recorder) -> None:
    value = node.value.value if isinstance(node.value, ast.Await) else node.value
    if not isinstance(value, ast.Constant):
        out.discarded = value
        lower(value, out)


def _assign(node: ast.Assign, out: Recorder) -> None:
    value = lower(node.value, out)
    for target in node.targets:
        assign(target, value, out)


def _annotated(node: ast.AnnAssign, out: Recorder) -> None:
    out.annotations[dotted(node.target)] = tuple(_types(node.annotation))
    if node.value:
        assign(node.target, lower(node.value, out), out)


def _augmented(node: ast.AugAssign, out: Recorder) -> None:
    operands = lower(node.target, out), lower_in_place(node.value, out)
    assign(node.target, out.add(Operation(type(node.op).__name__, operands), node), out)


def _delete(node: ast.Delete, out: Recorder) -> None:
    for target in node.targets:
        if isinstance(target, ast.Subscript):
            key = lower(target, out)
            part: Any = out.facts[key]
            key = part.key if isinstance(part, model.Index) else key
            after = out.add(model.Update(part.base, "delete", key, ABSENT, out.guard), node)
            out.replace(target.value, part.base, after, is_stored=True)


def _return(node: ast.Return, out: Recorder) -> None:
    value = lower(node.value, out) if node.value else out.add(model.Const(None), node)
    out.returns.append((out.guard, value, dict(out.variables)))
    out.has_left = True


def _raise(node: ast.Raise, out: Recorder) -> None:
    out.has_left = True


def _jump(node: ast.Break | ast.Continue, out: Recorder) -> None:
    out.jumps.append((out.guard, dict(out.variables), isinstance(node, ast.Break)))
    out.has_left = True


def _branches(
    test: int, then: list[ast.stmt], otherwise: Callable[[], None], out: Recorder
) -> None:
    before, outer = dict(out.variables), out.guard
    out.enter_guard(test, True)
    _block(then, out)
    first, first_guard, first_left = out.variables, out.guard, out.has_left
    out.variables, out.guard, out.has_left = before, outer, False
    out.enter_guard(test, False)
    otherwise()
    # After a branch that leaves, the other one's condition goes on holding.
    if out.has_left and not first_left:
        out.variables, out.guard, out.has_left = first, first_guard, False
    elif not first_left:
        out.variables, out.guard = out.merge(test, first, out.variables), outer


def _if(node: ast.If, out: Recorder) -> None:
    _branches(lower_in_place(node.test, out), node.body, lambda: _block(node.orelse, out), out)


def _match(node: ast.Match, out: Recorder) -> None:
    subject = lower(node.subject, out)

    def record(at: int) -> None:
        if at < len(node.cases):
            test = out.add(Operation("match", (subject,)), node.cases[at].pattern)
            _branches(test, node.cases[at].body, lambda: record(at + 1), out)

    record(0)


def _try(node: ast.Try, out: Recorder) -> None:
    before, outer = dict(out.variables), out.guard
    _block(node.body, out)
    _block(node.orelse, out)
    for handler in node.handlers:
        tried, has_left = out.variables, out.has_left
        out.variables, out.guard, out.has_left = tried | before, outer, False
        out.enter_guard(out.add(Operation("except", ()), handler), True)
        if handler.name:
            out.bind(handler.name, out.add(Operation("unknown", ()), handler))
        _block(handler.body, out)
        if out.has_left:
            out.variables, out.has_left = tried, has_left
        elif not has_left:
            out.variables = out.merge(ABSENT, tried, out.variables)
    has_left, out.has_left, out.guard = out.has_left, False, outer
    _block(node.finalbody, out)
    out.has_left |= has_left


def _with(node: ast.With | ast.AsyncWith, out: Recorder) -> None:
    for item in node.items:
        value = lower(item.context_expr, out)
        if item.optional_vars:
            assign(item.optional_vars, value, out)
    _block(node.body, out)


def _for(node: ast.For | ast.AsyncFor, out: Recorder) -> None:
    with out.loop(lower_in_place(node.iter, out), _carried(node, out), node.target) as item:
        out.note_list(item, node.iter)
        assign(node.target, item, out)
        _block(node.body, out)
    _block(node.orelse, out)
    out.has_left = False


def _while(node: ast.While, out: Recorder) -> None:
    number = len(out.loops)
    with out.loop(ABSENT, _carried(node, out), node.test):
        out.loops[number] = out.loops[number]._replace(test=lower(node.test, out))
        _block(node.body, out)


def _carried(loop: ast.stmt, out: Recorder) -> list[str]:
    """Return the variables whose value may pass from one turn of a loop to the next."""
    names = _written([loop])
    for name in list(names):
        if name in out.variables:
            names |= dict.fromkeys(out.captured_by(out.variables[name]))
    fixed = model.Define | model.Import
    held = ((name, out.variables.get(name)) for name in names)
    return [name for name, at in held if at is not None and not isinstance(out.facts[at], fixed)]


def _define(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, out: Recorder) -> None:
    decorators = [lower(each, out) for each in node.decorator_list]
    bases = tuple(lower(each, out) for each in getattr(node, "bases", ()))
    names = tuple(map(dotted, node.decorator_list))
    value = out.define(node, node.name, names, bases)
    # A decorator is taken to leave the function as it is. It may still store it somewhere.
    for decorator, written in zip(decorators, node.decorator_list, strict=True):
        out.add(model.Call(decorator, (value,), ("",), out.guard), written)
    if not any(name.endswith((".setter", ".deleter", "overload")) for name in names):
        out.bind(node.name, value)


def _import(node: ast.Import, out: Recorder) -> None:
    for alias in node.names:
        module = alias.name if alias.asname else alias.name.partition(".")[0]
        out.bind(alias.asname or module, out.add(model.Import(module, 0, ""), node))


def _import_from(node: ast.ImportFrom, out: Recorder) -> None:
    for alias in node.names:
        fact = model.Import(node.module or "", node.level, alias.name)
        out.bind(alias.asname or alias.name, out.add(fact, node))


def _declare(node: ast.Global | ast.Nonlocal, out: Recorder) -> None:
    out.outer_names.update(node.names)


def _assert(node: ast.Assert, out: Recorder) -> None:
    lower(node.test, out)


_LOWERINGS: dict[type, Callable[[Any, Recorder], None]] = {
    ast.Expr: _expression,
    ast.Assign: _assign,
    ast.AnnAssign: _annotated,
    ast.AugAssign: _augmented,
    ast.Delete: _delete,
    ast.Return: _return,
    ast.Raise: _raise,
    ast.Assert: _assert,
    ast.If: _if,
    ast.Match: _match,
    ast.While: _while,
    ast.Import: _import,
    ast.ImportFrom: _import_from,
    **dict.fromkeys((ast.Break, ast.Continue), _jump),
    **dict.fromkeys((ast.Try, ast.TryStar), _try),
    **dict.fromkeys((ast.With, ast.AsyncWith), _with),
    **dict.fromkeys((ast.For, ast.AsyncFor), _for),
    **dict.fromkeys((ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef), _define),
    **dict.fromkeys((ast.Global, ast.Nonlocal), _declare),
}
