"""Parses a large file without the insides of its definitions, and each when it is needed.

The analysis enters only a few of a file's classes and functions, and parsing is most of its time
and memory.
"""

import ast
import re
from bisect import bisect_left
from contextlib import suppress
from operator import attrgetter
from typing import Any, NamedTuple

from ctxlint.python.syntax.parsing import parse

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_BLOCKS = ("body", "orelse", "handlers", "finalbody", "cases")
_LARGE = 1500  # Characters.
_DEFINITION = re.compile(
    r"\n([ \t]*+)(?:(?P<function>(?:async )?def \w++)|class )"
    r"[^\n#]*?(?::|\(\n(?:\1[ \t].*+\n)*+\1\)[^\n#]*:)"
    r"(?=\n+(?P<indent>\1[ \t]++)[^\s#])(?P<body>(?:\n++\1[ \t].*+)++)"
)


class Outline(NamedTuple):
    tree: ast.Module
    # The first line and text of each definition left out, by the line of the `pass` in its place.
    left_out: dict[int, tuple[int, str]]

    def definition(self, line: int) -> Definition | None:
        """Return the class or function that starts on a line, with its own statements parsed."""
        pending: list[ast.AST] = [self.tree]
        while pending:
            around = pending.pop()
            for node in [
                each for name in _BLOCKS for each in _near(getattr(around, name, []), line)
            ]:
                if type(node) is ast.match_case:
                    pending.append(node)
                elif node.lineno <= line <= node.end_lineno:
                    pending.append(self._filled(node) if isinstance(node, Definition) else node)
                    if isinstance(pending[-1], Definition) and node.lineno == line:
                        return pending[-1]
        return None

    def _filled(self, stub: Definition) -> Definition:
        """A class is filled in for good. A function's tree is large, and is needed only once."""
        if not (found := self.left_out.get(stub.body[0].lineno)):
            return stub
        line, text = found
        is_indented = text[1] in " \t"
        code = "\n" * (line - 2) + "if 1:" * is_indented + text
        if isinstance(stub, ast.ClassDef):
            tree, inner = outline(code, code.index("class "))
            del self.left_out[stub.body[0].lineno]
            self.left_out.update(inner)
        else:
            tree = parse(code)
        whole = tree.body[0].body[0] if isinstance(tree.body[0], ast.If) else tree.body[0]
        assert isinstance(whole, Definition)
        filled = stub if isinstance(stub, ast.ClassDef) else whole
        filled.body, filled.decorator_list = whole.body + stub.body[1:], stub.decorator_list
        return filled


def _near(block: list[Any], line: int) -> list[Any]:
    """Return those of a block's statements that may hold a line."""
    if not block or type(block[0]) is ast.match_case:
        return block
    return block[bisect_left(block, line, key=attrgetter("end_lineno")) :][:1]


def outline(text: str, start: int = 0) -> Outline:
    """Leave out the definitions that begin after `start`."""
    if len(text) > _LARGE or start:
        # Bodies are found by their indentation, which odd layouts can defeat.
        with suppress(SyntaxError):
            skeleton, left_out = _with_stubs(text, start)
            return Outline(parse(skeleton), left_out)
    return Outline(parse(text), {})


def _with_stubs(text: str, start: int) -> tuple[str, dict[int, tuple[int, str]]]:
    pieces, left_out = [], {}
    done, seen, line, quotes = 0, 0, 1, 0
    while match := _DEFINITION.search(text, start):
        first, end = match.span()
        line += text.count("\n", seen, first)
        quotes += _triple_quotes(text[seen:first])
        seen, whole = first, match[0]
        is_whole = not text.startswith("\n#", end) and not whole.endswith("\\")
        # An odd count means that the definition, or its seeming end, is inside a string.
        if not is_whole or quotes % 2 or _triple_quotes(whole) % 2:
            start = match.start("body")
            continue
        kept = match.end("function") if match["function"] else match.start("body")
        blank = "\n" * text.count("\n", kept, end)
        pieces += [text[done:kept], "():" * bool(match["function"]), blank, match["indent"], "pass"]
        first_line, line = line + 1, line + whole.count("\n")
        left_out[line] = first_line, whole
        done = seen = start = end
    return "".join([*pieces, text[done:]]), left_out


def _triple_quotes(text: str) -> int:
    return text.count('"""') + text.count("'''")
