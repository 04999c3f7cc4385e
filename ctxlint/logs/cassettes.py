"""Reads the interactions of a YAML cassette one at a time, taking every tag as plain data."""

import re
from base64 import b64decode
from collections.abc import Iterator
from typing import Any

import yaml

from ctxlint.logs.json_logs import Records
from ctxlint.logs.skips import Place, Tally
from ctxlint.logs.streams import MAX_RECORD, TOO_LARGE, LogStream

_CASSETTE = re.compile(r"^(interactions|http_interactions|requests|when):", re.MULTILINE)
_CONSTANTS = {"null": None, "~": None, "": None, "true": True, "false": False}
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,30})(\.\d+(e[-+]\d+)?)?")


def is_cassette(head: str) -> bool:
    return not head.lstrip().startswith(("{", "[")) and _CASSETTE.search(head) is not None


def cassette_records(stream: LogStream, skipped: Tally) -> Records:
    reader = _Reader(stream)
    try:
        yield from reader.records()
    except (yaml.YAMLError, ValueError, KeyError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = TOO_LARGE if reader.size > MAX_RECORD else "not valid YAML"
        place = Place(stream.path, mark.line + 1 if mark else reader.line)
        skipped.add(f"{cause}, so the rest of the file is lost", place)


class _Reader:
    """Builds values from the parser's events, because PyYAML's own loader holds a whole file."""

    def __init__(self, stream: LogStream) -> None:
        self._path = stream.path
        self._events: Iterator[Any] = yaml.parse(stream, yaml.CSafeLoader)
        self._anchors: dict[str, tuple[Any, int]] = {}
        self.line = 1
        self.size = 0  # Of the current record, with its aliases written out.

    def records(self) -> Records:
        for event in self._events:
            if isinstance(event, yaml.MappingStartEvent):
                yield from self._document(Place(self._path, event.start_mark.line + 1))  # type: ignore[union-attr]

    def _document(self, start: Place) -> Records:
        rest: dict[str, Any] = {}
        waiting: list[tuple[Place, Any]] = []
        for event in self._until(yaml.MappingEndEvent):
            key, opening = str(self._value(event)), next(self._events)
            items = self._items() if isinstance(opening, yaml.SequenceStartEvent) else None
            if items is None:
                self.size = 0
                rest[key] = self._value(opening)
            elif key == "requests":  # langchain-aws lists all the requests, then all the replies.
                waiting = list(items)[::-1]
            elif key == "responses":
                for _, response in items:
                    if waiting:
                        place, request = waiting.pop()
                        yield place, {"request": request, "response": response}
            else:
                yield from items
        yield from ((place, {"request": request}) for place, request in reversed(waiting))
        if "when" in rest:  # rig writes a document for each call.
            yield start, rest

    def _items(self) -> Records:
        for event in self._until(yaml.SequenceEndEvent):
            self.line, self.size = event.start_mark.line + 1, 0
            yield Place(self._path, self.line), self._value(event)

    def _until(self, end: type) -> Iterator[Any]:
        while not isinstance(event := next(self._events), end):
            yield event

    def _value(self, event: Any) -> Any:
        before = self.size
        value: Any
        if isinstance(event, yaml.AliasEvent):
            value, size = self._anchors[str(event.anchor)]
            self._grow(size)
            return value
        if isinstance(event, yaml.ScalarEvent):
            self._grow(len(event.value) + 1)
            value = _scalar(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            self._grow(1)
            value = [self._value(each) for each in self._until(yaml.SequenceEndEvent)]
        else:
            self._grow(1)
            keys = self._until(yaml.MappingEndEvent)
            value = {str(self._value(key)): self._value(next(self._events)) for key in keys}
        if event.anchor:
            self._anchors[event.anchor] = value, self.size - before
        return value

    def _grow(self, size: int) -> None:
        self.size += size
        if self.size > MAX_RECORD:
            raise ValueError


def _scalar(event: yaml.ScalarEvent) -> Any:
    if event.tag and event.tag.endswith("binary"):
        return b64decode(event.value)
    if event.style or event.tag:
        return event.value
    if number := _NUMBER.fullmatch(event.value):
        return float(event.value) if number[2] else int(event.value)
    return _CONSTANTS.get(event.value, event.value)
