"""Keeps links pointing at the same place when they, or the headings that they name, move."""

import posixpath
import re
from collections.abc import Iterator, MutableMapping
from typing import NamedTuple
from urllib.parse import unquote

from ctxlint.markdown.document import Document

# The file that now holds a heading, by the file that held it and the heading's anchor.
MovedAnchors = MutableMapping[tuple[str, str], str]

_DEFINITION = re.compile(r"(?m)^ {0,3}\[([^\]\n^][^\]\n]{0,200})\]:[ \t]*<?")
_ATTRIBUTE = re.compile(r"""\b(?:href|src)=["']""")
_TARGET = re.compile(r"""(?![a-zA-Z][\w+.-]*:|[/~$])([^\s)>"'#?]*)(?:#([^\s)>"']*))?""")


class Link(NamedTuple):
    start: int  # Of its path, which is empty for a link within the file.
    path: str
    anchor: str


def anchor_of(heading: str) -> str:
    """Return the anchor that GitHub gives a heading's line."""
    title = re.sub(r"\]\([^)]*\)", "", heading.strip().strip("#").strip())
    return re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")


def definitions(document: Document) -> dict[int, str]:
    """Return the label of each `[label]: target`, by its line from 0."""
    return {
        document.source.position(match.start())[0] - 1: match[1]
        for match in _DEFINITION.finditer(document.source.text)
        if not document.block_at(match.end())
    }


def relative_links(document: Document) -> Iterator[Link]:
    text = document.source.text
    for start in _target_offsets(document):
        if (match := _TARGET.match(text, start)) and match[0]:
            yield Link(start, match[1], unquote(match[2] or "").lower())


def new_path(link: Link, old_home: str, new_home: str, moved: MovedAnchors) -> str:
    """Return the path to write in a link that was in one file and is now in another."""
    named = posixpath.join(posixpath.dirname(old_home), link.path) if link.path else old_home
    old_target = posixpath.normpath(named)
    target = moved.get((unquote(old_target), link.anchor), old_target)
    if target == old_target and old_home == new_home:
        return link.path
    if target == new_home and link.anchor:
        return ""
    up = "../" * new_home.count("/")
    if not target.startswith(".."):
        target, up = posixpath.relpath(f"/{target}", posixpath.dirname(f"/{new_home}")), ""
    return up + target + ("/" if link.path.endswith("/") else "")


def _target_offsets(document: Document) -> Iterator[int]:
    text = document.source.text
    yield from (m.end() for m in _DEFINITION.finditer(text) if not document.block_at(m.end()))
    for block in document.blocks:
        tags = [(block.start, block.end)] if block.kind == "html" else []
        for inline in block.inlines:
            if inline.kind == "InlineHtml":
                tags.append((inline.start, inline.end))
            elif inline.kind in ("Link", "Image") and text[inline.end - 1] == ")":
                start = text.rfind("](", inline.start, inline.end) + len("](")
                yield start + 1 if text.startswith("<", start) else start
        for start, end in tags:
            yield from (match.end() for match in _ATTRIBUTE.finditer(text, start, end))
