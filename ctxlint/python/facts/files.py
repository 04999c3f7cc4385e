"""A Python file, whose bodies are parsed only when the analysis enters them."""

from __future__ import annotations

import marshal
import re
from functools import cached_property
from hashlib import sha256

from ctxlint.project.files import Project
from ctxlint.python.facts import model
from ctxlint.python.facts.model import EMPTY, MODULE, Body, Define, Key, Position
from ctxlint.python.facts.searches import Searchable
from ctxlint.source import Source, Span

_CODE_LIMIT = 80


def content_key(project: Project, path: str) -> bytes:
    return sha256(project.data(path) or b"").digest()[:16]


class SourceFile(Searchable):
    def __init__(self, path: str, project: Project, asked: set[bytes]) -> None:
        super().__init__(project.data(path) or b"", asked)
        self.path = path  # Where it is imported from, which may be a link to the source.
        self.stored: dict[Key, bytes] = {}  # The bodies that an earlier run made from this content.
        self.looked_up: set[str] = set()  # The names asked of its module and classes.
        self.is_broken = False
        self._project = project
        self._bodies: dict[Key, Body] = {}
        if b"\0" in self.data[:100]:  # Such as UTF-16, in which no search would find a sink.
            self.body(None)

    @cached_property
    def key(self) -> bytes:
        return content_key(self._project, self.path)

    @cached_property
    def source(self) -> Source:
        return self._project.read_python(self.path) or Source(self.path, "")

    def body(self, define: Define | None) -> Body:
        """Return the body of a definition, or with None that of the module."""
        key = define.key if define else MODULE
        if key not in self._bodies:
            stored = self.stored.get(key)
            self._bodies[key] = (
                model.unpack(marshal.loads(stored)) if stored else self._lower(define)
            )
        return self._bodies[key]

    def is_entered(self, key: Key) -> bool:
        return key in self._bodies

    def new_bodies(self) -> dict[Key, bytes]:
        """Return the bodies that are worth storing, and are not stored yet."""
        made = () if self.is_broken else self._bodies.items()
        return {
            key: marshal.dumps(model.pack(body)) for key, body in made if key not in self.stored
        }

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

    def _lower(self, define: Define | None) -> Body:
        from ctxlint.python.facts.statements import lower_body
        from ctxlint.python.syntax.outline import definition, outline

        try:
            if define is None:
                return lower_body(outline(self.source.text), self._bodies, True)
            line = define.key[0]
            text = "\n".join(self.source.lines[line - 1 : define.last_line])
            return lower_body(
                definition(text, line, define.is_class), self._bodies, "yield" in text
            )
        except SyntaxError as error:
            place = f" on line {error.lineno}" if error.lineno else ""
            cause = f"it does not parse{place} ({error.msg})"
        except RecursionError:
            cause = "its code is nested too deeply"
        self.is_broken = True
        # A project template is Python only once it is filled in.
        if not ("template" in self.path and "{{" in self.source.text):
            self._project.note_unchecked(self.source.path, cause)
        return EMPTY
