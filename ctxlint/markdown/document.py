"""A Markdown text as a flat list of blocks. Offsets count characters in the source's text."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import cached_property, wraps
from itertools import accumulate
from operator import sub
from typing import Any, Literal, NamedTuple, TypeVar

import pyromark

from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown.frontmatter import Header, read_header
from ctxlint.source import Source

T = TypeVar("T")
BlockKind = Literal["paragraph", "heading", "code", "html", "cell"]
_BLOCKS: dict[str, BlockKind] = {
    "Paragraph": "paragraph",
    "Heading": "heading",
    "CodeBlock": "code",
    "HtmlBlock": "html",
    "TableCell": "cell",
}
_CONTAINERS = {"List", "Item", "BlockQuote", "Table", "TableHead", "TableRow"}
_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
_BEYOND_ASCII = lazy_regex(r"([^\0-\x7f]+)")


class Inline(NamedTuple):
    kind: str  # Code, InlineHtml, Link, Image, Strong, Emphasis or Strikethrough.
    start: int
    end: int
    value: str = ""  # The text of code, or the target of a link.


class Container:
    """What holds blocks, such as a list or one of its items."""

    __slots__ = ("end", "kind", "parent", "start")

    def __init__(self, kind: str, start: int, end: int, parent: "Container | None") -> None:
        self.kind = kind  # List, Item, BlockQuote, Table, TableHead or TableRow.
        self.start = start
        self.end = end
        self.parent = parent


class Block:
    """A stretch of text with no other block inside it."""

    __slots__ = (
        "end",
        "heading",
        "index",
        "inlines",
        "kind",
        "language",
        "level",
        "parent",
        "start",
    )

    def __init__(
        self,
        kind: BlockKind,
        start: int,
        end: int,
        index: int,
        parent: Container | None,
        heading: "Block | None",
    ) -> None:
        self.kind = kind
        self.start = start
        self.end = end
        self.index = index
        self.parent = parent
        self.heading = heading  # The heading above; for a heading, the one that it falls under.
        self.level = 0  # Of a heading.
        self.language = ""  # Of fenced code.
        self.inlines: list[Inline] = []


class Document:
    """Parsed on first use, so test `source.text` cheaply before asking for blocks."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.derived: dict[object, Any] = {}  # See `per_block`.

    @cached_property
    def header(self) -> Header:
        return read_header(self.source)

    @cached_property
    def blocks(self) -> list[Block]:
        return _parse(self.source.text[self.header.end :], self.header.end)

    @cached_property
    def headings(self) -> list[Block]:
        return [block for block in self.blocks if block.kind == "heading"]

    @cached_property
    def _starts(self) -> list[int]:
        return [block.start for block in self.blocks]

    def block_at(self, offset: int) -> Block | None:
        index = bisect_right(self._starts, offset) - 1
        return self.blocks[index] if index >= 0 and offset < self.blocks[index].end else None

    def block_from(self, offset: int) -> Block | None:
        """Return the block at the offset, or else the next one."""
        index = self.index_from(offset)
        return self.block_at(offset) or next(iter(self.blocks[index : index + 1]), None)

    def index_from(self, offset: int) -> int:
        """Return the index of the first block that starts at the offset or after it."""
        return bisect_left(self._starts, offset)


def per_document(read: Callable[[Document], T]) -> Callable[[Document], T]:
    """Work out a reading of a document once, however many checks ask for it."""

    @wraps(read)
    def cached(document: Document) -> T:
        if read not in document.derived:
            document.derived[read] = read(document)
        reading: T = document.derived[read]
        return reading

    return cached


def per_block(read: Callable[[Document, Block], T]) -> Callable[[Document, Block], T]:
    """Work out a reading of a block once, however many checks ask for it."""

    @wraps(read)
    def cached(document: Document, block: Block) -> T:
        key = read, block.index
        if key not in document.derived:
            document.derived[key] = read(document, block)
        reading: T = document.derived[key]
        return reading

    return cached


def _parse(body: str, base: int) -> list[Block]:
    offset = _character_offsets(body, base)
    blocks: list[Block] = []
    parent: Container | None = None
    heading: Block | None = None
    block: Block | None = None
    bare = False  # The text of a tight list item comes with no paragraph around it.
    events: Any = pyromark.events_with_range(body, options=_OPTIONS)
    value: Any
    detail: Any
    for event, place in events:
        if block and "Text" in event:  # Half of all events, and they add nothing but an end.
            if bare:
                block.end = offset(place["end"])
            continue
        edge, value = (event, None) if type(event) is str else event.popitem()
        tag, detail = edge, value
        if edge == "Start" or edge == "End":
            tag, detail = (value, None) if type(value) is str else value.popitem()
        if tag in _BLOCKS or tag in _CONTAINERS or tag == "Rule":
            block, bare = None, False
            if edge != "Start":
                parent = parent.parent if parent and tag in _CONTAINERS else parent
                continue
            start, end = offset(place["start"]), offset(place["end"])
            if tag in _CONTAINERS:
                parent = Container(tag, start, end, parent)
                continue
            block = Block(_BLOCKS[tag], start, end, len(blocks), parent, heading)
            blocks.append(block)
            if tag == "Heading":
                block.level = int(detail["level"][1])
                while block.heading and block.heading.level >= block.level:
                    block.heading = block.heading.heading
                heading = block
            elif tag == "CodeBlock" and type(detail) is dict:
                block.language = detail["Fenced"]
            continue
        if block is None:
            block = Block("paragraph", offset(place["start"]), 0, len(blocks), parent, heading)
            blocks.append(block)
            bare = True
        if bare:
            block.end = offset(place["end"])
        if edge == "Start" or edge == "Code" or edge == "InlineHtml":
            text = detail["dest_url"] if type(detail) is dict else detail or ""
            block.inlines.append(Inline(tag, offset(place["start"]), offset(place["end"]), text))
    return blocks


def _character_offsets(body: str, base: int) -> Callable[[int], int]:
    """Return a map from the parser's UTF-8 offsets in the body to offsets in the whole text."""
    if body.isascii():
        return base.__add__
    # The parser breaks only beside ASCII, so the two counts need to meet only where a run ends.
    runs = _BEYOND_ASCII.split(body)
    byte_ends = list(accumulate(map(len, map(str.encode, runs))))
    shifts = list(map(sub, accumulate(map(len, runs), initial=base), [0, *byte_ends]))
    return lambda at: at + shifts[bisect_right(byte_ends, at)]
