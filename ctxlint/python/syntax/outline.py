"""Parses a large file without the insides of its definitions, and each when it is needed.

The analysis enters only a few of a file's classes and functions, and parsing is most of its time
and memory.
"""

import ast
import re
from contextlib import suppress

from ctxlint.python.syntax.parsing import parse

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_LARGE = 500  # Characters.
_DEFINITION = re.compile(
    r"\n([ \t]*+)(?:(?P<function>(?:async )?def \w++)|class )"
    r"[^\n#]*?(?::|\((?: *#.*+)?\n(?:\1[ \t].*+\n)*+\1\)[^\n#]*:)"
    r"(?:(?(function) \.\.\.$|(?!))|(?: *#.*+)?"  # An overload has no body.
    r"(?=(?:\n++[ \t]*+#.*+)*+\n+(?P<indent>\1[ \t]++)[^\s#])(?P<body>(?:\n++\1[ \t].*+)++))",
    re.MULTILINE,
)


def outline(text: str, start: int = 0) -> ast.Module:
    """Parse a text with `pass` for the inside of each definition that begins after `start`."""
    if len(text) - start > _LARGE:
        # Bodies are found by their indentation, which odd layouts can defeat.
        with suppress(SyntaxError):
            return parse(_with_stubs(text, start))
    return parse(text)


def definition(text: str, line: int, is_class: bool) -> Definition:
    """Parse a function, or the outline of a class, from its own text and its first line."""
    is_indented = text[:1] in " \t"
    before = "\n" * (line - 1 - is_indented) + "if 1:\n" * is_indented
    tree = outline(before + text, len(before)) if is_class else parse(before + text)
    found = tree.body[0].body[0] if isinstance(tree.body[0], ast.If) else tree.body[0]
    assert isinstance(found, Definition)
    return found


def _with_stubs(text: str, start: int) -> str:
    pieces = []
    done, seen, quotes = 0, 0, 0
    while match := _DEFINITION.search(text, start):
        first, end = match.span()
        quotes += _triple_quotes(text, seen, first)
        seen = first
        is_whole = not text.startswith("\n#", end) and text[end - 1] != "\\"
        # An odd count means that the definition, or its seeming end, is inside a string.
        if not is_whole or quotes % 2 or _triple_quotes(text, first, end) % 2:
            start = match.start("body") if match["body"] else end
            continue
        kept = match.end("function") if match["function"] else match.start("body")
        blank = "\n" * text.count("\n", kept, end)
        stub = f"{'():' * bool(match['function'])}{blank}{match['indent']}pass"
        pieces += [text[done:kept], stub if match["body"] else f"({blank}): ..."]
        done = seen = start = end
    return "".join([*pieces, text[done:]])


def _triple_quotes(text: str, start: int, end: int) -> int:
    return text.count('"""', start, end) + text.count("'''", start, end)
