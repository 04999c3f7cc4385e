"""Passages that repeat what the repository tells: its files, its signatures and its history."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown import phrases
from ctxlint.markdown.document import Block, Document
from ctxlint.markdown.stance import without_ornaments
from ctxlint.markdown.surroundings import section

ListingKind = Literal["tree", "files", "signatures", "history"]

_NAME = r"[\w.@*\[\]()-]"
_PATH = rf"(?:{_NAME}*+(?:/{_NAME}*+)++|{_NAME}+\.[a-z]{{1,6}}\b)"
_SHAPES: dict[ListingKind, str] = {
    "tree": r"[ │|\t]*+(?:[├└][─-]|[|`+]-- )",
    "signatures": (
        r"[ \t]*+(?:[-*|] `?)?(?:(?:async |export |pub )*+(?:def|function|fn|func) "
        r"\w+\(|(?:GET|POST|PUT|PATCH|DELETE)[ `|]++/)"
    ),
    # A path, alone or before a remark, in a list, a table or an indented tree.
    "files": (
        rf"[ \t]*+(?:[-*|] ++)?(?:\*\*)?`?(?!/){_PATH}`?(?:\*\*)?"
        r"(?:[ \t]*+(?:$|[|#:(←—–]|//|- )| {2})"
    ),
}
_ENTRY = lazy_regex("|".join(f"(?P<{kind}>{shape})" for kind, shape in _SHAPES.items()))
_FILE_NAME = lazy_regex(r"[\w\])]/|\w\.[a-z]{1,6}\b|[ ─]\.\w")
# What may stand between two entries: a gap, a subheading, a label or the head of a table.
_FILLER = lazy_regex(r"[ │\t.…]*+(?:$|#|//|```|\|)|\*\*[^*]++\*\*:?$")
_LONGEST_GAP = 6  # Lines.
_LONGEST_ENTRY = 140  # Characters, on average. Longer entries teach something about their files.
_DATED = lazy_regex(r"20\d\d[-./년年] ?\d|(?<![\w.])v?\d+\.\d+\.\d|\bv\d+\.\d|#\d+|^\d{3}-")
_RELEASE_HEADING = lazy_regex(r"#+ \W{0,3}(?:(?:[Vv]ersion |v)\d+\.\d|20\d\d[-./]\d\d[-./]\d\d)")
_DATED_ENTRIES = 3
_SHORTEST_HISTORY = 400  # Characters.


class Listing(NamedTuple):
    kind: ListingKind
    first_line: int  # Counted from 1.
    last_line: int
    entries: int


def find_listings(document: Document, least: int = 15) -> list[Listing]:
    """Return the histories, and the listings of at least so many entries, in order.

    Each spans whole blocks, or its whole section if that holds little else, so it can be cut out.
    """
    found = list(_histories(document))
    lines = document.source.lines
    for kind, run in _runs(lines) if len(lines) >= least else ():
        if len(run) >= least and _is_derivable(kind, [lines[index] for index in run]):
            found.append(Listing(kind, *_whole_lines(document, run[0], run[-1]), len(run)))
    apart: list[Listing] = []
    for listing in sorted(found, key=lambda each: (each.first_line, -each.last_line)):
        if not apart or listing.first_line > apart[-1].last_line:
            apart.append(listing)
    return apart


def _runs(lines: list[str]) -> list[tuple[ListingKind, list[int]]]:
    """Group the indexes of lines of one shape that follow each other."""
    runs: list[tuple[ListingKind, list[int]]] = []
    for index, line in enumerate(lines):
        if not (entry := _ENTRY.match(line, 0, 300)):
            continue
        kind = next(each for each in _SHAPES if entry[each] is not None)
        gap = lines[runs[-1][1][-1] + 1 : index] if runs else []
        is_near = len(gap) <= _LONGEST_GAP and all(
            _FILLER.match(each) and not each.startswith("## ") for each in gap
        )
        if runs and runs[-1][0] == kind and is_near:
            runs[-1][1].append(index)
        else:
            runs.append((kind, [index]))
    return runs


def _is_derivable(kind: ListingKind, entries: list[str]) -> bool:
    if sum(map(len, entries)) > _LONGEST_ENTRY * len(entries):
        return False
    if kind == "tree":  # A tree may also draw a decision, or a page's components.
        return sum(bool(_FILE_NAME.search(entry[:300])) for entry in entries) * 2 > len(entries)
    # A list of documents tells the agent what to read, which is how a file stays short.
    return kind != "files" or sum(".md" in entry for entry in entries) * 2 < len(entries)


def _whole_lines(document: Document, first_index: int, last_index: int) -> tuple[int, int]:
    source = document.source
    first = document.block_from(source.line_starts[first_index])
    last = document.block_from(source.line_starts[last_index])
    if not first or not last:
        return first_index + 1, last_index + 1
    # A paragraph may have begun with other text, but half a code block cannot be cut out.
    start = first.start if first.kind == "code" else source.line_starts[first_index]
    end = last.end
    if first.kind == "cell" and first.parent and first.parent.parent:
        start = first.parent.parent.start  # The head of the table goes with its rows.
    heading = first.heading
    while heading and (section_end := _section_end(document, heading)) < end:
        heading = heading.heading
    if heading and heading.level > 1 and (end - start) * 10 >= (section_end - heading.start) * 9:
        start, end = heading.start, section_end
    return _line_range(document, start, end)


def _histories(document: Document) -> Iterator[Listing]:
    text = document.source.text
    releases: dict[Block | None, list[Block]] = {}
    for heading in document.headings:
        title = text[heading.start : heading.end][:120]
        if _RELEASE_HEADING.match(title):
            releases.setdefault(heading.heading, []).append(heading)
        elif heading.level > 1 and phrases.has("history-heading", without_ornaments(title.strip())):
            yield from _history(document, heading.start, _section_end(document, heading))
    for headings in releases.values():
        ends = [_section_end(document, heading) for heading in headings]
        between = (text[end : each.start] for end, each in zip(ends, headings[1:], strict=False))
        if len(headings) >= _DATED_ENTRIES and not any(map(str.strip, between)):
            yield from _history(document, headings[0].start, ends[-1])


def _history(document: Document, start: int, end: int) -> Iterator[Listing]:
    # Dates in code blocks are samples, in a section on how to write the changelog.
    blocks = document.blocks[document.index_from(start) : document.index_from(end)]
    openings = (document.source.text[b.start : b.end][:80] for b in blocks if b.kind != "code")
    dated = sum(bool(_DATED.search(opening)) for opening in openings)
    if dated >= _DATED_ENTRIES and end - start >= _SHORTEST_HISTORY:
        yield Listing("history", *_line_range(document, start, end), dated)


def _section_end(document: Document, heading: Block) -> int:
    return (section(document, heading) or [heading])[-1].end


def _line_range(document: Document, start: int, end: int) -> tuple[int, int]:
    source = document.source
    last = start + len(source.text[start:end].rstrip())
    return source.position(start)[0], source.position(last)[0]
