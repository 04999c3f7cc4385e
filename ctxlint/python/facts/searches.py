"""Searches of a file's bytes, which choose what is parsed.

Every search is noted with its answer, so that a later run can ask an edited file the same.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import Any

# Keeps the bytes that a name can hold, and turns the others into spaces.
_NAME_BYTES = bytes(n if n > 127 or chr(n).isalnum() or n == 95 else 32 for n in range(256))
_SPACE = 32
_CLASS_HEADER = r"class\s+[\w\x80-\xff]+(?:\[[^\n]*?\])?\(([^:]{1,400}):"
_AS = r" as (?<=\w as )\w++(?!:)"
_LONE_RETURN = r"\r(?!\n)"  # It ends a line too, and lines are counted by `\n`.
Search = tuple[str, ...]  # The name of a method of `Searchable`, and its arguments.


def words_in(data: bytes) -> list[bytes]:
    return data.translate(_NAME_BYTES).split()


@cache
def encoded(text: str) -> bytes:
    return text.encode(errors="replace")


@cache
def _compiled(pattern: str) -> re.Pattern[bytes]:
    return re.compile(encoded(pattern))


def _noted(search: Callable[..., Any]) -> Callable[..., Any]:
    def answer(file: Searchable, *arguments: str) -> Any:
        key = (search.__name__, *arguments)
        if key not in file.answers:
            file.answers[key] = search(file, *arguments)
        return file.answers[key]

    return answer


class Searchable:
    """A search that answers with a list gives lines, and any other a value that has no place."""

    def __init__(self, data: bytes, asked: set[bytes]) -> None:
        self.data = _compiled(_LONE_RETURN).sub(b"\n", data) if b"\r" in data else data
        self.answers: dict[Search, Any] = {}
        self._asked = asked  # The words that any file of the project was searched for.

    @cached_property
    def words(self) -> set[bytes]:
        return set(words_in(self.data))

    def has(self, *names: str) -> bool:
        """Tell whether the file might use one of some names. A comment that holds one counts."""
        wanted = list(map(encoded, names))
        self._asked.update(wanted)
        return not self.words.isdisjoint(wanted)

    @_noted
    def count(self, text: str) -> int:
        return self.data.count(encoded(text))

    @_noted
    def holds(self, text: str) -> bool:
        return encoded(text) in self.data

    @_noted
    def matches(self, pattern: str) -> bool:
        return bool(_compiled(pattern).search(self.data))

    @_noted
    def lines_matching(self, pattern: str) -> list[int]:
        return self._lines(map(re.Match.start, _compiled(pattern).finditer(self.data)))

    @_noted
    def lines_using(self, name: str, use: str) -> list[int]:
        """Return the lines on which a name is used in one of the ways in `flow/spellings.py`."""
        data, word, is_use = self.data, encoded(name), _compiled(use).match
        starts, at = [], data.find(word)
        while at >= 0:
            end = at + len(word)
            is_whole = (not at or _NAME_BYTES[data[at - 1]] == _SPACE) and (
                end == len(data) or _NAME_BYTES[data[end]] == _SPACE
            )
            if is_whole and is_use(data, at):
                starts.append(at)
            at = data.find(word, end + 1)
        return self._lines(starts)

    @_noted
    def lines_extending(self, base: str) -> list[int]:
        """Return the line of each class that has a name among its bases."""
        return self._lines(at for at, bases in self._headers if encoded(base) in bases)

    @_noted
    def aliases_of(self, name: str) -> tuple[str, ...]:
        """Return each `new` in `name as new`."""
        found = (new.decode() for old, new in self._aliases if old == encoded(name) != new)
        return tuple(found)

    @cached_property
    def _headers(self) -> list[tuple[int, list[bytes]]]:
        found = _compiled(_CLASS_HEADER).finditer(self.data)
        return [(match.start(), words_in(match[1])) for match in found]

    @cached_property
    def _aliases(self) -> list[tuple[bytes, bytes]]:
        ends = (match.span() for match in _compiled(_AS).finditer(self.data))
        pairs = ((self.data[max(a - 80, 0) : a], self.data[a + 4 : b]) for a, b in ends)
        return [(b"".join(words_in(before)[-1:]), new) for before, new in pairs]

    def _lines(self, offsets: Iterable[int]) -> list[int]:
        lines: list[int] = []
        line, done = 1, 0
        for at in offsets:
            line, done = line + self.data.count(b"\n", done, at), at
            lines.append(line)
        return lines
