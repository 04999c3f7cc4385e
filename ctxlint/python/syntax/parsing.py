"""Turns Python source into an `ast` tree, whichever version of Python it was written for."""

import ast
import re
import warnings

TOO_DEEP = "its code is nested too deeply"
_NESTED = r"(?:[-+~(\[{]\s*+|not\s++|lambda[^:\n]*+:\s*+){50}"
_MOST_BRANCHES = 500


def parse(source: str) -> ast.Module:
    """Parse text with `\\n` line ends. A `SyntaxError` gives the cause in `msg`, and `lineno`.

    Nodes keep their true lines and columns. In a file that is newer than this interpreter, type
    parameters are left out, a `type` statement is an assignment and a t-string is an f-string.
    """
    if "\0" in source:
        raise SyntaxError("it holds a NUL character")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Such as a bad escape: not for us to report.
            return _parse_any_version(source)
    except RecursionError:
        raise SyntaxError(TOO_DEEP) from None
    except MemoryError as error:
        # The parser reports its own full stack in this way, too. Only deep nesting fills it.
        is_deep = re.search(_NESTED, source) or source.count("elif ") > _MOST_BRANCHES
        if "stack" not in str(error) and not is_deep:
            raise
        raise SyntaxError(TOO_DEEP) from None


def _parse_any_version(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError as error:
        if error.msg.startswith("too many"):  # Brackets or levels of indentation.
            raise
        from ctxlint.python.syntax.newer_syntax import parse_newer

        return parse_newer(source, error)
