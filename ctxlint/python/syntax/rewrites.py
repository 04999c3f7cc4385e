"""Edits that put an expression in order. This imports libcst, so import it only to fix."""

from collections.abc import Callable, Iterator
from os.path import commonprefix

import libcst as cst

from ctxlint.findings import Edit
from ctxlint.source import Source, Span

_TIGHT = cst.AssignEqual(cst.SimpleWhitespace(""), cst.SimpleWhitespace(""))


def add_sort_keys(call: Span, source: Source) -> Iterator[Edit]:
    return _rewritten(call, source, lambda node: _with_keyword(node, "sort_keys", "True"))


def wrap_in_sorted(expression: Span, source: Source) -> Iterator[Edit]:
    return _rewritten(expression, source, _sorted)


def _sorted(node: cst.BaseExpression) -> cst.BaseExpression:
    if isinstance(node, cst.Call) and node.func.deep_equals(cst.Name("list")):
        return node.with_changes(func=cst.Name("sorted"))
    if isinstance(node, cst.GeneratorExp):
        node = node.with_changes(lpar=(), rpar=())
    return cst.Call(cst.Name("sorted"), [cst.Arg(node)])


def _with_keyword(call: cst.BaseExpression, name: str, value: str) -> cst.BaseExpression:
    """Add a last argument, on a line of its own if the one before it has one."""
    if not isinstance(call, cst.Call) or not call.args:
        return call
    *earlier, last = call.args
    gap = call.whitespace_before_args
    if earlier and isinstance(earlier[-1].comma, cst.Comma):
        gap = earlier[-1].comma.whitespace_after
    ending = last.comma.whitespace_after if isinstance(last.comma, cst.Comma) else None
    ending = ending or last.whitespace_after_arg
    if isinstance(gap, cst.ParenthesizedWhitespace) and isinstance(
        ending, cst.ParenthesizedWhitespace
    ):
        # A comment at the end of the line stays with the argument that it is about.
        between: cst.BaseParenthesizableWhitespace = ending.with_changes(last_line=gap.last_line)
        ending = ending.with_changes(first_line=cst.TrailingWhitespace(), empty_lines=())
    else:
        between = cst.SimpleWhitespace(" ")
    added = cst.Arg(cst.Name(value), keyword=cst.Name(name), equal=_TIGHT)
    if isinstance(last.comma, cst.Comma):
        added = added.with_changes(comma=cst.Comma(whitespace_after=ending))
    else:
        added = added.with_changes(whitespace_after_arg=ending)
    last = last.with_changes(
        comma=cst.Comma(whitespace_after=between), whitespace_after_arg=cst.SimpleWhitespace("")
    )
    return call.with_changes(args=[*earlier, last, added])


def _rewritten(
    span: Span, source: Source, rewrite: Callable[[cst.BaseExpression], cst.BaseExpression]
) -> Iterator[Edit]:
    """Yield the one edit that turns the expression into its rewritten form."""
    start, end = (source.line_starts[line - 1] + at - 1 for line, at in (span.start, span.end))
    before = source.text[start:end]
    # The brackets let an expression run over lines, as it may where it stands.
    node = cst.parse_expression(f"({before})")
    node = node.with_changes(lpar=node.lpar[1:], rpar=node.rpar[:-1])
    after = cst.Module([]).code_for_node(rewrite(node))
    head = len(commonprefix([before, after]))
    tail = len(commonprefix([before[head:][::-1], after[head:][::-1]]))
    yield Edit(source.span(start + head, end - tail), after[head : len(after) - tail])
