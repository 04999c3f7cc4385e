"""The `@words` of a Markdown text, and which of them Claude Code tries to import.

The client scans each run of plain text that its Markdown parser gives it, and also the raw text
of a list item. An `@` counts at the start of a run or after white space.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown.document import Block, Document, Inline
from ctxlint.markdown.stripping import comments_of

# Longer than any path, and it keeps a line full of `@` from being read over and over.
_WORD = lazy_regex(r"(?:[^\s\\]|\\ ){1,1000}")
_MARKUP_WIDTH = {"Strong": 2, "Emphasis": 1, "Link": 1}
_OPAQUE = ("Code", "InlineHtml", "Image")

Place = Literal[
    "text",
    "list-code",  # Code or a comment in a list item, which is scanned all the same.
    "glued",  # Not scanned: it follows another character, as in `(@a.md)`.
    "html",  # Not scanned: it is in an HTML block.
]


class Mention(NamedTuple):
    start: int  # The offset of the `@`.
    word: str  # What follows it, as far as the client reads.
    place: Place
    block: Block

    @property
    def is_scanned(self) -> bool:
        return self.place in ("text", "list-code")

    @property
    def end(self) -> int:
        return self.start + 1 + len(self.word)


def find_mentions(document: Document) -> Iterator[Mention]:
    """Yield mentions in order. One `@` gives two when a list item is read both ways."""
    text = document.source.text
    runs: _Runs | None = None
    for sign in re.finditer("@", text) if "@" in text else ():
        at = sign.start()
        in_word = text[at - 1 : at].isalnum() and text[at - 1].isascii()
        word = None if in_word else _WORD.match(text, at + 1)
        block = word and document.block_at(at)
        if word and block and block.kind != "code":
            if runs is None or runs.block is not block:
                runs = _Runs(document, block)
            yield from runs.mentions(at, word[0])


class _Runs:
    """Where markup breaks a block's text, and which stretches are not text at all."""

    def __init__(self, document: Document, block: Block) -> None:
        self.text, self.block = document.source.text, block
        comments = comments_of(document, block)
        self.is_html = block.kind == "html" and not comments
        self.in_item = block.kind == "paragraph" and getattr(block.parent, "kind", "") == "Item"
        self.opaque = list(comments)
        for inline in block.inlines:
            if not self.opaque or inline.start >= self.opaque[-1][1]:
                self.opaque += self._opaque_part(inline)
        edges = {edge for stretch in self.opaque for edge in stretch}
        for inline in block.inlines:
            if width := _MARKUP_WIDTH.get(inline.kind):
                edges |= {inline.start, inline.start + width, inline.end - width, inline.end}
        # The client knows no tables, so a cell does not start a run.
        self.edges = sorted(edges if block.kind == "cell" else edges | {block.start, block.end})

    def mentions(self, at: int, word: str) -> Iterator[Mention]:
        spaced = at == 0 or self.text[at - 1].isspace()
        index = bisect_right(self.opaque, at, key=lambda stretch: stretch[0]) - 1
        hidden = index >= 0 and at < self.opaque[index][1]
        raw = self.in_item and (spaced or at == self.block.start)
        if raw:
            yield Mention(at, word, "list-code" if hidden else "text", self.block)
        after = bisect_right(self.edges, at)
        in_run = word[: self.edges[after] - at - 1] if after < len(self.edges) else word
        if hidden or not in_run or (raw and in_run == word):
            return
        starts_run = at in self.edges[after - 1 : after] or self._follows_escape(at)
        place: Place = "html" if self.is_html else "text" if spaced or starts_run else "glued"
        yield Mention(at, in_run, place, self.block)

    def _follows_escape(self, at: int) -> bool:
        return at > 1 and self.text[at - 2] == "\\" and not self.text[at - 1].isalnum()

    def _opaque_part(self, inline: Inline) -> list[tuple[int, int]]:
        if inline.kind in _OPAQUE or self.text[inline.start] == "<":
            return [(inline.start, inline.end)]
        target = self.text.rfind("](", inline.start, inline.end) if inline.kind == "Link" else -1
        return [(target, inline.end)] if target >= 0 else []
