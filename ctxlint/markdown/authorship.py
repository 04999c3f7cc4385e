"""The parts of a text that a tool wrote. An edit there is lost when the tool next runs."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from operator import itemgetter

from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown import phrases
from ctxlint.markdown.document import Document, per_document

_COMMENT = lazy_regex(r"<!--([^\n>]{1,200})-->")
_EDGE = lazy_regex(r"(?<![a-z])(?:(begin|start)|end)(?![a-z])|^\W*?/")
_WORD = lazy_regex(r"[^\W_]+")
_TAG = lazy_regex(r"^<([\w-]{1,60})>$", re.MULTILINE)
_HEADING = lazy_regex(r"\n(#{1,3}) ([^\n]{1,80})")
_NOTICE_REACH = 400  # Characters from the start of the body.


def is_generated(document: Document, offset: int) -> bool:
    ranges = generated_ranges(document)
    index = bisect_right(ranges, offset, key=itemgetter(0))
    return index > 0 and offset < ranges[index - 1][1]


@per_document
def generated_ranges(document: Document) -> list[tuple[int, int]]:
    """Return the offsets of each stretch that a tool wrote, in order and apart."""
    text = document.source.text
    if _is_generated_file(document):
        return [(0, len(text))]
    merged: list[tuple[int, int]] = []
    found = (*_between_comments(text), *_between_tags(text), *_stock_sections(text))
    for start, end in sorted(found):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _is_generated_file(document: Document) -> bool:
    text, start = document.source.text, document.header.end
    if "generatedBy:" in text[:start]:
        return True
    opening = text[start : start + _NOTICE_REACH].lower()
    notices = opening.split("\n") if phrases.has("generated-cue", opening) else ()
    return any(phrases.has("generated-notice", line) and not _EDGE.search(line) for line in notices)


def _between_comments(text: str) -> Iterator[tuple[int, int]]:
    """Tools mark their block with two comments, such as `BEGIN name` and `END name`."""
    opened: dict[str, int] = {}
    for comment in _COMMENT.finditer(text) if "<!--" in text else ():
        said = comment[1].lower()
        if not (edge := _EDGE.search(said)) or phrases.has("generated-lookalike", said):
            continue
        name = "".join(_WORD.findall(_EDGE.sub("", said))[:1])
        if edge[1]:
            opened.setdefault(name, comment.start())
        elif name in opened:
            yield opened.pop(name), comment.end()


def _between_tags(text: str) -> Iterator[tuple[int, int]]:
    done = 0
    for tag in _TAG.finditer(text) if ">\n" in text else ():
        if tag.start() >= done and phrases.has("generated-tag", tag[1]):
            closing = text.find(f"</{tag[1]}>", tag.end())
            if closing < 0:
                return
            done = closing + len(tag[1]) + len("</>")
            yield tag.start(), done


def _stock_sections(text: str) -> Iterator[tuple[int, int]]:
    """Some tools append a section with no closing marker, always under the same heading."""
    titles = phrases.as_written("generated-heading", "")
    for title in filter(text.__contains__, titles):
        # With a line break in front, a heading's offset is that of the match.
        headings = list(_HEADING.finditer(f"\n{text}"))
        if own := next((each for each in headings if each[2].strip() == title), None):
            later = (h for h in headings if h.start() > own.start() and len(h[1]) <= len(own[1]))
            yield own.start(), next((each.start() for each in later), len(text))
