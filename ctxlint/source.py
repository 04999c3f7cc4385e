"""Text, and places in it."""

import codecs
from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from ctxlint.credentials import Credential, mask


class Span(NamedTuple):
    """A place in a file. Lines and columns count characters from 1; the end column is exclusive."""

    path: str
    line: int = 1
    column: int = 1
    end_line: int = 1
    end_column: int = 1
    label: str = ""

    @property
    def start(self) -> tuple[int, int]:
        return self.line, self.column

    @property
    def end(self) -> tuple[int, int]:
        return self.end_line, self.end_column

    @property
    def is_whole_file(self) -> bool:
        """A span made from a path alone stands for the file, not for a place in it."""
        return self.start == self.end == (1, 1)


class Source:
    """A file's text with `\\n` line ends and no BOM, or a piece that starts at `line`, `column`."""

    def __init__(
        self, path: str, text: str, line: int = 1, column: int = 1, bom: bool = False
    ) -> None:
        self.path = path
        self.text = text
        self.line = line
        self.column = column
        self.bom = bom

    @property
    def credentials(self) -> tuple[Credential, ...]:
        """Where `text` is masked. A piece lists none."""
        return ()

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate(map((1).__add__, map(len, self.lines[:-1])))]

    def position(self, offset: int) -> tuple[int, int]:
        """Return the line and column, in the file, of an offset into the text."""
        index = bisect_right(self.line_starts, offset) - 1
        return self.line + index, offset - self.line_starts[index] + (1 if index else self.column)

    def span(self, start: int, end: int, label: str = "") -> Span:
        return Span(self.path, *self.position(start), *self.position(end), label)

    def line_span(self, first: int, last: int | None = None, label: str = "") -> Span:
        """Return the span of whole lines, numbered from 1 within this text."""
        last = min(last or first, len(self.lines))
        end = self.line_starts[last - 1] + len(self.lines[last - 1])
        return self.span(self.line_starts[min(first, last) - 1], end, label)


class MaskedFile(Source):
    """A whole file with its credentials masked. A run about one file never asks for most texts."""

    def __init__(self, path: str, data: bytes, decode: Callable[[bytes], str]) -> None:
        self.path = path
        self.line = self.column = 1
        self.bom = data.startswith(codecs.BOM_UTF8)
        self._data = data
        self._decode = decode

    @cached_property
    def text(self) -> str:  # type: ignore[override]
        return self._masked[0]

    @property
    def credentials(self) -> tuple[Credential, ...]:
        return self._masked[1]

    @cached_property
    def _masked(self) -> tuple[str, tuple[Credential, ...]]:
        return mask(self._decode(self._data))
