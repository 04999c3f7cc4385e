"""A Python file, whose bodies are parsed only when the analysis enters them."""

from __future__ import annotations

import marshal
import re
from collections.abc import Iterable
from functools import cache, cached_property
from typing import TYPE_CHECKING

from ctxlint.project.files import Project
from ctxlint.python.facts import model
from ctxlint.python.facts.model import EMPTY, MODULE, Body, Key, Position
from ctxlint.source import Source, Span

if TYPE_CHECKING:
    from ctxlint.python.syntax.outline import Outline

# Keeps the bytes that a name can hold, and turns the others into spaces.
_NAME_BYTES = bytes(n if n > 127 or chr(n).isalnum() or n == 95 else 32 for n in range(256))
_CLASS_HEADER = re.compile(rb"class\s+[\w\x80-\xff]+(?:\[[^\n]*?\])?\(([^:]{1,400}):")
_AS = re.compile(rb" as (?<=\w as )\w++(?!:)")
_LONE_RETURN = re.compile(rb"\r(?!\n)")  # It ends a line too, and lines are counted by `\n`.
_CODE_LIMIT = 80


@cache
def _whole_word(name: str) -> re.Pattern[bytes]:
    word = re.escape(name.encode(errors="replace"))
    return re.compile(rb"%b(?<!\w.{%d})(?!\w)" % (word, len(word)))


class SourceFile:
    def __init__(self, path: str, project: Project, stored: dict[Key, bytes]) -> None:
        self.path = path  # Where it is imported from, which may be a link to the source.
        self.data = _LONE_RETURN.sub(b"\n", project.data(path) or b"")
        self._project = project
        self._stored = stored  # The bodies that an earlier run made from the same content.
        self._bodies: dict[Key, Body] = {}
        self._is_broken = False
        if b"\0" in self.data[:100]:  # Such as UTF-16, in which no search would find a sink.
            self.body(MODULE)

    @cached_property
    def words(self) -> set[bytes]:
        """Every name that the file might use. It only rules files out: comments add to it."""
        return set(self.data.translate(_NAME_BYTES).split())

    @cached_property
    def headers(self) -> list[tuple[int, list[bytes]]]:
        """The line of each class that has bases, with the names among them."""
        found = list(_CLASS_HEADER.finditer(self.data))
        names = (match[1].translate(_NAME_BYTES).split() for match in found)
        return list(zip(self._lines(match.start() for match in found), names, strict=True))

    @cached_property
    def aliases(self) -> list[tuple[bytes, bytes]]:
        """Each name that is followed by `as`, with the name after that."""
        ends = (match.span() for match in _AS.finditer(self.data))
        pairs = ((self.data[max(a - 80, 0) : a], self.data[a + 4 : b]) for a, b in ends)
        return [(b"".join(text.translate(_NAME_BYTES).split()[-1:]), new) for text, new in pairs]

    @cached_property
    def source(self) -> Source:
        return self._project.read_python(self.path) or Source(self.path, "")

    def body(self, key: Key) -> Body:
        if key not in self._bodies:
            stored = self._stored.get(key)
            self._bodies[key] = model.unpack(marshal.loads(stored)) if stored else self._lower(key)
        return self._bodies[key]

    def new_bodies(self) -> dict[Key, bytes]:
        """Return the bodies that are worth storing, and are not stored yet."""
        made = () if self._is_broken else self._bodies.items()
        return {
            key: marshal.dumps(model.pack(body)) for key, body in made if key not in self._stored
        }

    def lines_matching(self, pattern: re.Pattern[bytes]) -> list[int]:
        return self._lines(match.start() for match in pattern.finditer(self.data))

    def lines_using(self, name: str, use: re.Pattern[bytes]) -> list[int]:
        """Return the lines on which a name is followed by a pattern.

        The pattern is matched at the start of the name, which it takes as `\\w+`. One pattern thus
        serves every name, where compiling it for each would be slow.
        """
        starts = (match.start() for match in _whole_word(name).finditer(self.data))
        return self._lines(at for at in starts if use.match(self.data, at))

    def _lines(self, offsets: Iterable[int]) -> list[int]:
        lines: list[int] = []
        line, done = 1, 0
        for at in offsets:
            line, done = line + self.data.count(b"\n", done, at), at
            lines.append(line)
        return lines

    def span(self, position: Position) -> Span:
        line, column, last, end = position
        if not line:
            return Span(self.source.path)
        return Span(
            self.source.path, line, self._column(line, column), last, self._column(last, end)
        )

    def code(self, position: Position) -> str:
        """Return the start of an expression as it is written, on one line."""
        span, starts = self.span(position), self.source.line_starts
        start = starts[span.line - 1] + span.column - 1
        end = min(starts[span.end_line - 1] + span.end_column - 1, start + 10 * _CODE_LIMIT)
        code = re.sub(r"\s+(?=[.)\]])|(?<=[(\[])\s+", "", self.source.text[start:end])
        return " ".join(code.split())

    def _column(self, line: int, offset: int) -> int:
        """The parser counts columns in UTF-8 bytes."""
        if not offset or (text := self.source.lines[line - 1]).isascii():
            return offset + 1
        return len(text[:offset].encode(errors="replace")[:offset].decode(errors="ignore")) + 1

    @cached_property
    def _outline(self) -> Outline:
        from ctxlint.python.syntax.outline import outline

        return outline(self.source.text)

    def _lower(self, key: Key) -> Body:
        from ctxlint.python.facts.statements import lower_body

        try:
            node = self._outline.tree if key == MODULE else self._outline.definition(key[0])
            return lower_body(node, self._bodies) if node else EMPTY
        except SyntaxError as error:
            place = f" on line {error.lineno}" if error.lineno else ""
            cause = f"it does not parse{place} ({error.msg})"
        except RecursionError:
            cause = "its code is nested too deeply"
        self._is_broken = True
        # A project template is Python only once it is filled in.
        if not ("template" in self.path and "{{" in self.source.text):
            self._project.note_unchecked(self.source.path, cause)
        return EMPTY
