"""What Claude Code's Write and Edit tools make of a file."""

from collections.abc import Mapping
from typing import Any

from ctxlint.errors import CtxlintError

_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


def content_after(current: bytes, tool_input: Mapping[str, Any]) -> bytes:
    """Return a file's content after the tool call. A file that does not exist yet is empty."""
    if "content" in tool_input:
        return _encoded(tool_input["content"])
    text = current.decode(errors="replace")
    # The model is shown `\n` line ends, and the client puts the file's own back.
    line_end = "\r\n" if "\r\n" in text else "\n"
    text, old, new = (
        part.replace("\r\n", "\n")
        for part in (text, tool_input["old_string"], tool_input["new_string"])
    )
    old = _as_written(old, text)
    if not new and not old.endswith("\n") and f"{old}\n" in text:
        old += "\n"  # The client deletes the line end along with the text before it.
    edited = text.replace(old, new, -1 if tool_input.get("replace_all") else 1)
    return _encoded(edited.replace("\n", line_end))


def _as_written(old: str, text: str) -> str:
    """Return the text to replace as the file spells it: straight quotes match curly ones."""
    if old in text:
        return old
    start = text.translate(_STRAIGHT_QUOTES).find(old.translate(_STRAIGHT_QUOTES))
    if start < 0:
        raise CtxlintError("the text to replace is not in the file")
    return text[start : start + len(old)]


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")  # JSON can hold half of a surrogate pair.
