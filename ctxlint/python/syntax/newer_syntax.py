"""Reads syntax that is newer than this interpreter, through libcst.

Each new construct is overwritten with old syntax of the same size, so that nothing else moves.
F-strings and t-strings are overwritten with a plain string, and their nodes are put back after.
"""

from __future__ import annotations

import ast
import re
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from typing import TypeVar

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider

from ctxlint.source import Source

Located = TypeVar("Located", bound=ast.expr)
INTERPOLATED = (cst.FormattedString, cst.TemplatedString)
# libcst's parser has no depth limit, and a full stack kills the process. It gets a large stack, and
# no file with more operators, brackets and keywords than that stack could hold if all were nested.
STACK_BYTES = 255 * 1024 * 1024
MAX_NESTERS = 50_000
NESTER = re.compile(r"[-+*/%@&|^~.<>(\[{]|\b(?:not|and|or|if|elif|lambda|await)\b")
DOUBLED_BRACE = re.compile(r"([{}])\1")
ESCAPE = r"\\(?:N\{[^{}]+\}|[0-7]{1,3}|x\w{2}|u\w{4}|U\w{8}|[^{}])"


def parse_newer(source: str, first_error: SyntaxError) -> ast.Module:
    """Parse what `ast` refused with `first_error`."""
    if len(NESTER.findall(source)) > MAX_NESTERS:
        cause = f"{first_error.msg}, and the file is too large to be tried as a newer Python"
        raise _error(cause, first_error.lineno)
    usual = threading.stack_size(STACK_BYTES)
    try:
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(lambda: _Downgrade(source).module()).result()
    except cst.ParserSyntaxError as error:
        # libcst is vague about causes, so it is quoted only if it got past the first error.
        if error.raw_line > (first_error.lineno or 0) + 1:
            raise _error("invalid syntax", error.raw_line) from None
        raise first_error from None
    except (cst.CSTValidationError, cst.CSTLogicError):
        raise first_error from None
    finally:
        threading.stack_size(usual)


def _error(cause: str, line: int | None) -> SyntaxError:
    return SyntaxError(cause, (None, line, None, None))


class _Downgrade:
    def __init__(self, source: str) -> None:
        tree = cst.parse_module(source)
        self.source = Source("", tree.code)
        self.ranges = MetadataWrapper(tree, unsafe_skip_copy=True).resolve(PositionProvider)
        self.tree = tree

    def module(self) -> ast.Module:
        text, strings = self._rewritten(self.tree, 0, len(self.source.text))
        module = ast.parse(text)
        _graft(module, strings)
        return module

    def _expression(self, node: cst.BaseExpression) -> ast.expr:
        start, end = self._extent(node)
        text, strings = self._rewritten(node, start, end)
        line, column = self._place(start)
        tree = ast.parse(f"(\n{' ' * column}{text})", mode="eval")
        ast.increment_lineno(tree, line - 2)
        _graft(tree, strings)
        return self._locate(tree.body, node)

    def _rewritten(self, root: cst.CSTNode, start: int, end: int) -> tuple[str, list[ast.expr]]:
        """Return the code of `root` in old syntax, and the strings that were taken out of it."""
        text = self.source.text
        edits: list[tuple[int, int, str]] = []
        strings: list[ast.expr] = []
        pending = [root]
        while pending:
            node = pending.pop()
            if any(isinstance(piece, INTERPOLATED) for piece in _pieces(node)):
                first, last = self._extent(node)
                edits.append((first, last, _plain_string(text[first:last])))
                strings.append(self._joined(node, list(self._parts(node))))
            elif isinstance(node, cst.TypeParameters):
                first, last = self._extent(node)
                edits.append((first, last, _blank(text[first:last])))
            else:
                edits += self._header_edits(node)
                pending += node.children
        pieces = []
        for first, last, replacement in sorted(edits):
            pieces += [text[start:first], replacement]
            start = last
        return "".join([*pieces, text[start:end]]), strings

    def _header_edits(self, node: cst.CSTNode) -> Iterator[tuple[int, int, str]]:
        text = self.source.text
        if isinstance(node, cst.TypeAlias):
            first, (name, last) = self._extent(node)[0], self._extent(node.name)
            yield first, last, text[name:last] + _blank(text[first:name])
        caught = node.type if isinstance(node, cst.ExceptHandler | cst.ExceptStarHandler) else None
        if isinstance(caught, cst.Tuple) and not caught.lpar:
            first, last = self._extent(caught)
            yield first - (text[first - 1] == " "), first, "("
            yield last, last, ")"

    def _parts(self, node: cst.CSTNode) -> Iterator[ast.expr]:
        for piece in _pieces(node):
            if isinstance(piece, cst.SimpleString):
                yield self._locate(ast.Constant(ast.literal_eval(piece.value)), piece)
            elif isinstance(piece, INTERPOLATED):
                yield from self._contents(piece.parts, raw="r" in piece.start.lower())

    def _contents(self, parts: Sequence[cst.CSTNode], raw: bool) -> Iterator[ast.expr]:
        for part in parts:
            if isinstance(part, cst.FormattedStringText | cst.TemplatedStringText):
                yield self._locate(ast.Constant(_unescaped(part.value, raw)), part)
            elif isinstance(part, cst.FormattedStringExpression | cst.TemplatedStringExpression):
                conversion, spec = part.conversion, None
                if part.format_spec is not None:
                    spec = self._joined(part, list(self._contents(part.format_spec, raw)))
                if part.equal:  # `{total=}` shows its own code, then the value's repr.
                    code = self.source.text[self._extent(part)[0] + 1 : self._extent(part.equal)[1]]
                    yield self._locate(ast.Constant(code + _space_after(part.equal)), part)
                    conversion = conversion or (None if spec else "r")
                value = self._expression(part.expression)
                field = ast.FormattedValue(value, ord(conversion) if conversion else -1, spec)
                yield self._locate(field, part)

    def _joined(self, node: cst.CSTNode, parts: list[ast.expr]) -> ast.JoinedStr:
        """Join neighbouring texts, as `ast` does."""
        values: list[ast.expr] = []
        for is_text, group in groupby(parts, lambda part: isinstance(part, ast.Constant)):
            run = list(group)
            if not is_text:
                values += run
            elif text := "".join(str(ast.literal_eval(part)) for part in run):
                joined = ast.copy_location(ast.Constant(text), run[0])
                joined.end_lineno, joined.end_col_offset = (
                    run[-1].end_lineno,
                    run[-1].end_col_offset,
                )
                values.append(joined)
        return self._locate(ast.JoinedStr(values), node)

    def _extent(self, node: cst.CSTNode) -> tuple[int, int]:
        start, end = self.ranges[node].start, self.ranges[node].end
        starts = self.source.line_starts
        return starts[start.line - 1] + start.column, starts[end.line - 1] + end.column

    def _place(self, offset: int) -> tuple[int, int]:
        """Return a line and a column in UTF-8 bytes, which is how `ast` counts."""
        line, column = self.source.position(offset)
        return line, len(self.source.text[offset - column + 1 : offset].encode())

    def _locate(self, made: Located, node: cst.CSTNode) -> Located:
        start, end = self._extent(node)
        made.lineno, made.col_offset = self._place(start)
        made.end_lineno, made.end_col_offset = self._place(end)
        return made


def _pieces(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    """Yield the literals of an implicit concatenation, or else the node itself."""
    while isinstance(node, cst.ConcatenatedString):
        yield node.left
        node = node.right
    yield node


def _blank(code: str) -> str:
    """Return white space that ends where the code did, on the same logical line."""
    return "\\\n".join(" " * len(line.encode()) for line in code.split("\n"))


def _plain_string(code: str) -> str:
    """Return a string literal that ends where the code did."""
    return f"'{_blank(code)[1:-1]}'"


def _space_after(equal: cst.AssignEqual) -> str:
    return getattr(equal.whitespace_after, "value", "")


def _unescaped(text: str, raw: bool) -> str:
    if raw:
        return DOUBLED_BRACE.sub(r"\1", text)
    pattern = f"{DOUBLED_BRACE.pattern}|{ESCAPE}"
    return re.sub(pattern, lambda match: match[1] or ast.literal_eval(f'"{match[0]}"'), text)


def _graft(tree: ast.AST, strings: list[ast.expr]) -> None:
    """Put each f-string in the place of the plain string that stood in for it."""
    by_place = {(string.lineno, string.col_offset): string for string in strings}

    def restored(node: object) -> object:
        if isinstance(node, ast.Constant):
            return by_place.get((node.lineno, node.col_offset), node)
        return node

    for parent in list(ast.walk(tree)):
        for name, child in ast.iter_fields(parent):
            setattr(
                parent, name, [*map(restored, child)] if type(child) is list else restored(child)
            )
