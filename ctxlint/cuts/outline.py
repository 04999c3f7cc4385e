"""A Markdown file as a tree of passages, each of which makes sense if it is moved whole."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from enum import Enum, auto
from itertools import groupby, pairwise

from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown import phrases
from ctxlint.markdown.document import Block, Container, Document

_OPENING_TAG = lazy_regex(r"\s*<([A-Za-z][\w-]*)[^<>]*(?<!/)>")
_STEP = lazy_regex(r"\s*\d+[.)]\s")
_LABEL = lazy_regex(r"(?s).*[:：][*_\s]*|\W{0,4}\*\*[^*]+\*\*\W*")
_DIVIDER = lazy_regex(r"\s*(?:[-*_]\s*){3,}|\s*")
_TITLE_MARKS = lazy_regex(r"^[^\w`.\[(]+|[\s#=:：-]+$|\*\*|\]\([^)]*\)|[\[\]]")
_TITLE_NUMBER = lazy_regex(r"^(?:(?:part |§)?\d+(?:\.\d+)*[.):]|§?\d+(?:\.\d+)+)\s+", re.I)


class Shape(Enum):
    FILE = auto()
    HEADING = auto()
    LEAD_IN = auto()  # The words that introduce a list of bullets.
    BULLET = auto()
    STEPS = auto()  # A numbered list, which is never split.
    TEXT = auto()  # A paragraph or quotation, with the code or table that it introduces.
    COMMENT = auto()


class Passage:
    """Some blocks that belong together, and the passages that stand under them."""

    def __init__(
        self, shape: Shape, blocks: list[Block], start: int, level: int = 0, title: str = ""
    ) -> None:
        self.shape = shape
        self.blocks = blocks
        # Its own lines are `start` to `stop`, counted from 0, with the blank ones after it.
        self.start = start
        self.stop = 0
        self.level = level  # Of a heading.
        self.title = title
        self.parent: Passage | None = None
        self.children: list[Passage] = []

    @property
    def is_section(self) -> bool:
        return self.shape in (Shape.FILE, Shape.HEADING)

    @property
    def is_prose(self) -> bool:
        return self.shape is Shape.TEXT and self.blocks[-1].kind == "paragraph"

    def walk(self) -> Iterator[Passage]:
        """Yield this passage and all that stand under it, in the order of the file."""
        yield self
        for child in self.children:
            yield from child.walk()


def outline(document: Document) -> Passage:
    """Return the whole file as a passage. Its own lines are its frontmatter."""
    passages = list(_passages(document))
    name = document.source.path.rpartition("/")[2].rpartition(".")[0]
    root = Passage(Shape.FILE, [], 0, title=re.sub(r"[-_]", " ", name))
    for passage, following in pairwise([root, *passages]):
        passage.stop = following.start
    (passages[-1] if passages else root).stop = len(document.source.lines)
    section, lead_in = root, None
    for passage in passages:
        if passage.shape is Shape.HEADING:
            while section.parent and section.level >= passage.level:
                section = section.parent
        if passage.shape is not Shape.BULLET:
            lead_in = None
        passage.parent = lead_in or section
        passage.parent.children.append(passage)
        if passage.shape is Shape.HEADING:
            section = passage
        elif passage.shape is Shape.LEAD_IN:
            lead_in = passage
    return root


def last_line(document: Document, section: Passage) -> int:
    """Return the number of a section's last line, without the blank lines and rules after it."""
    while section.children:
        section = section.children[-1]
    stop = section.stop
    while stop > section.start + 1 and _DIVIDER.fullmatch(document.source.lines[stop - 1]):
        stop -= 1
    return stop


def departing(section: Passage, leaving: Collection[Passage]) -> list[Passage]:
    """Return what leaves, with the headings and lead-ins under which nothing is left."""
    gone = set(leaving)
    inside = list(section.walk())[1:]
    for passage in reversed(inside):
        said = [each for each in passage.children if each.shape is not Shape.COMMENT]
        if said and gone.issuperset(said):
            gone.add(passage)
    return [passage for passage in inside if passage in gone]


def with_labels(section: Passage, leaving: Collection[Passage]) -> list[Passage]:
    """Return what leaves, with every heading and lead-in above it up to the section's own."""
    needed = set(leaving)
    whole = list(section.walk())
    for passage in reversed(whole):
        if not needed.isdisjoint(passage.children):
            needed.add(passage)
    return [passage for passage in whole if passage in needed and passage.shape is not Shape.FILE]


def _passages(document: Document) -> Iterator[Passage]:
    text = document.source.text
    current: Passage | None = None
    element_end = 0  # Of the HTML element that is open: what it holds is never split.
    for container, group in groupby(document.blocks, lambda block: _outermost(block) or block):
        blocks = list(group)
        start = document.source.position(container.start)[0] - 1
        shape = _shape(text, container)
        if current and (
            container.start < element_end or _continues(text, current, shape, blocks[0])
        ):
            current.blocks += blocks
            if shape is Shape.STEPS:
                current.shape = shape
        else:
            if current:
                if shape is Shape.BULLET and _is_label(text, current):
                    current.shape = Shape.LEAD_IN
                yield current
            current = Passage(shape, blocks, start)
            if shape is Shape.HEADING:
                current.level, current.title = blocks[0].level, _title(text, blocks[0])
        if container.kind == "html" and container.start >= element_end:
            tag = _OPENING_TAG.match(text, container.start, container.end)
            element_end = (
                text.find(f"</{tag[1]}>", tag.end(), tag.end() + 100_000) + 1 if tag else 0
            )
    if current:
        yield current


def _outermost(block: Block) -> Container | None:
    """Return the outermost container of a block, taking each bullet of a list for one."""
    inner, outer = None, block.parent
    while outer and outer.parent:
        inner, outer = outer, outer.parent
    return inner if outer and outer.kind == "List" else outer


def _shape(text: str, container: Block | Container) -> Shape:
    if container.kind == "heading":
        return Shape.HEADING
    if container.kind == "Item":
        return Shape.STEPS if _STEP.match(text, container.start) else Shape.BULLET
    opening = text[container.start : container.start + 8].lstrip()
    return Shape.COMMENT if container.kind == "html" and opening.startswith("<!--") else Shape.TEXT


def _continues(text: str, before: Passage, shape: Shape, block: Block) -> bool:
    """Tell whether a block would lose its sense without the passage before it."""
    if shape in (Shape.HEADING, Shape.COMMENT, Shape.BULLET):
        return False
    if before.shape in (Shape.HEADING, Shape.COMMENT):
        return False
    if block.kind == "code" or _is_label(text, before):
        return True
    if shape is Shape.STEPS:
        return before.shape is Shape.STEPS
    opening = text[block.start : min(block.end, block.start + 40)]
    return block.kind == "paragraph" and phrases.has("cut-continuation", opening)


def _is_label(text: str, passage: Passage) -> bool:
    last = passage.blocks[-1]
    ending = text[max(last.start, last.end - 200) : last.end]
    return passage.is_prose and bool(_LABEL.fullmatch(ending))


def _title(text: str, heading: Block) -> str:
    written = text[heading.start : heading.end].strip().partition("\n")[0][:200]
    return _TITLE_NUMBER.sub("", _TITLE_MARKS.sub("", written)).strip()
