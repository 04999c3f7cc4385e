"""A Markdown text as a flat list of blocks. Offsets count characters in the source's text."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import cached_property, wraps
from itertools import accumulate, repeat
from operator import sub
from typing import Any, Literal, NamedTuple, TypeVar

import pyromark

from ctxlint.derived import once_per_subject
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
_ENDS_A_BLOCK = {*_BLOCKS, *_CONTAINERS, "Rule"}
_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
# A byte of UTF-8 is ASCII (`a`), or continues (`+`) or leads (`L`) a longer character.
_BYTE_KINDS = b"a" * 128 + b"+" * 64 + b"L" * 64
_BEYOND_ASCII = lazy_regex(rb"(L[L+]*)")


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


per_document = once_per_subject  # For a reading of a document, such as its outline.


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
    bare_end = 0  # In a tight list item, text has no paragraph around it. This is its end so far.
    events: Any = pyromark.events_with_range(body, options=_OPTIONS)
    detail: Any
    for event, place in events:
        if block and "Text" in event:  # A third of all events, and they add nothing but an end.
            bare_end = bare_end and place["end"]
            continue
        if type(event) is str:
            edge = tag = event
        else:
            edge, detail = event.popitem()
            if edge != "Start" and edge != "End":
                tag = edge
            elif type(detail) is str:
                tag, detail = detail, None
            else:
                tag, detail = detail.popitem()
        if tag in _ENDS_A_BLOCK:
            if block and bare_end:
                block.end, bare_end = offset(bare_end), 0
            block = None
            if edge != "Start":
                if parent and tag in _CONTAINERS:
                    parent = parent.parent
            elif tag in _CONTAINERS:
                parent = Container(tag, offset(place["start"]), offset(place["end"]), parent)
            else:
                start, end = offset(place["start"]), offset(place["end"])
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
            bare_end = place["end"]
        elif bare_end:
            bare_end = place["end"]
        if edge == "Start" or edge == "Code" or edge == "InlineHtml":
            text = detail["dest_url"] if type(detail) is dict else detail or ""
            block.inlines.append(Inline(tag, offset(place["start"]), offset(place["end"]), text))
    return blocks


def _character_offsets(body: str, base: int) -> Callable[[int], int]:
    """Return a map from the parser's UTF-8 offsets in the body to offsets in the whole text."""
    if body.isascii():
        return base.__add__
    # The parser breaks only beside ASCII, so the two counts need to meet only where a run ends.
    runs = _BEYOND_ASCII.split(body.encode().translate(_BYTE_KINDS))
    byte_ends = list(accumulate(map(len, runs)))
    shifts = list(accumulate(map(bytes.count, runs, repeat(b"+")), sub, initial=base))
    return lambda at: at + shifts[bisect_right(byte_ends, at)]
