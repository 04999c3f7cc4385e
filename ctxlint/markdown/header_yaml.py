"""YAML as Claude Code parses it: version 1.2, with one attempt at repair."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

MAX_DEPTH = 100
# The client takes these for text, and libyaml for errors or line ends.
_UNUSUAL = "[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]"
_SURROGATE_ESCAPE = r"\\u[dD][89a-fA-F][0-9a-fA-F]{2}"


class BadYaml(NamedTuple):
    line: int  # Counted from 0 within the header.
    cause: str


class _Refused(Exception):
    """Holds the `BadYaml` for something that libyaml allows."""


def parse_header(text: str) -> dict[str, Any] | BadYaml:
    import yaml

    if not text.replace("\n", "").isprintable():
        text = re.sub(_UNUSUAL, " ", text)
    if "\\u" in text:
        text = re.sub(_SURROGATE_ESCAPE, r"\\ufffd", text)
    try:
        # Events, because composing recurses in C and expands nothing that a header needs.
        events = yaml.parse(text, yaml.CBaseLoader)
        roots = (event for event in events if isinstance(event, yaml.NodeEvent))
        root = next(roots, None)
        value = root and _Builder(text, events).node(root, 0)
        if second := next(roots, None):
            return BadYaml(_line(second.start_mark), "a second document starts here")
    except yaml.MarkedYAMLError as error:
        # A key without its colon, or a quote left open, is only noticed on a later line.
        scanning = "scanning a simple key" in (context := error.context or "") or "quot" in context
        mark = error.context_mark if scanning else error.problem_mark
        return BadYaml(_line(mark), error.problem or "")
    except _Refused as refusal:
        fault: BadYaml = refusal.args[0]
        return fault
    return value if isinstance(value, dict) else {}


def repaired(text: str) -> str:
    """Quote one-line values that hold YAML's own characters, and indent with spaces."""
    text = re.sub(r"(?m)^([a-zA-Z_-]++):[ \t]++(.+)$", _quote_if_special, text)
    return re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), text)


def quoted(value: str) -> str:
    return '"{}"'.format(value.replace("\\", "\\\\").replace('"', '\\"'))


def is_typed(written: str) -> bool:
    return bool(re.fullmatch(r"(?i)true|false|[-+]?\d++(?:\.\d*+)?", written))


def _quote_if_special(line: re.Match[str]) -> str:
    key, value = line.groups()
    ends = value[0] + value[-1]
    if ends in ('""', "''") or not re.search(r"[{}\[\]*&#!|>%@`]|: ", value):
        return line[0]
    if ends == "[]" and isinstance(parse_header(line[0]), dict):
        return line[0]
    return f"{key}: {quoted(value)}"


def _line(mark: Any) -> int:
    return int(mark.line) if mark else 0


class _Builder:
    def __init__(self, text: str, events: Iterator[Any]) -> None:
        self.lines = text.split("\n")
        self.events = events
        self.anchors: dict[str, Any] = {}

    def node(self, event: Any, depth: int, in_flow: bool = False) -> Any:
        kind = type(event).__name__
        if kind == "AliasEvent":
            if event.anchor not in self.anchors:
                raise _Refused(BadYaml(event.start_mark.line, "a value starts with `*`"))
            return self.anchors[event.anchor]
        if depth > MAX_DEPTH:
            raise _Refused(BadYaml(event.start_mark.line, "it is nested too deeply"))
        if in_flow:
            self._refuse_margin(event.start_mark.line, event.start_mark.line)
        value = self._scalar(event) if kind == "ScalarEvent" else self._collection(event, depth)
        if event.anchor:
            self.anchors[event.anchor] = value
        return value

    def _scalar(self, event: Any) -> str | None:
        if event.style in ('"', "'"):
            self._refuse_margin(event.start_mark.line + 1, event.end_mark.line)
        is_null = not event.style and event.value in ("", "~", "null", "Null", "NULL")
        return None if is_null else str(event.value)

    def _collection(self, start: Any, depth: int) -> Any:
        items = []
        while not type(event := next(self.events)).__name__.endswith("EndEvent"):
            wrapped = depth > 0 and start.flow_style and event.start_mark.column == 0
            items.append(self.node(event, depth + 1, wrapped))
        if type(start).__name__ == "SequenceStartEvent":
            return items
        pairs = zip(items[::2], items[1::2], strict=True)
        return {key: value for key, value in pairs if isinstance(key, str)}

    def _refuse_margin(self, first: int, last: int) -> None:
        """YAML 1.2 wants a value's later lines indented."""
        for line, text in enumerate(self.lines[first : last + 1], first):
            if text[:1] not in ("", " "):
                raise _Refused(BadYaml(line, "a value continues on a line that is not indented"))
