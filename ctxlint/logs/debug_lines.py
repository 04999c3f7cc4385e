"""Reads what Anthropic's Python SDK prints under `ANTHROPIC_LOG=debug`: a dict's repr."""

import ast
import re
from typing import Any

from ctxlint.logs.skips import Unreadable

DEBUG_SIGN = "Request options: {"
_TIME = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d")
_STRING_OR_OBJECT = re.compile(
    r"""('(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")|<[^<>]*(?:<[^<>]*>[^<>]*)*>"""
)
_WANTED = {"url": "url", "json_data": "body"}


def debug_record(line: str) -> dict[str, Any]:
    """Return the line's time, URL and body. Nothing is evaluated, and its headers are not read."""
    start = line.index(DEBUG_SIGN) + len(DEBUG_SIGN) - 1
    # An object such as `<function f at 0x1>` is no Python, so it is replaced, outside strings.
    code = _STRING_OR_OBJECT.sub(lambda match: match[1] or "None", line[start:])
    time = _TIME.search(line, 0, start)
    record = {"time": time and time[0]}
    try:
        options = ast.parse(code, mode="eval").body
        if not isinstance(options, ast.Dict):
            raise ValueError
        for key, value in zip(options.keys, options.values, strict=True):
            if isinstance(key, ast.Constant) and key.value in _WANTED:
                record[_WANTED[str(key.value)]] = ast.literal_eval(value)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError) as error:
        raise Unreadable("a debug line that is cut short or holds more than data") from error
    return record
