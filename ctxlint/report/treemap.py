"""Lays sizes out as rectangles that are close to squares."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from unicodedata import east_asian_width


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class LabelStyle(NamedTuple):
    """In a box's own units, so that a label that fits does so at any width of the page."""

    size: float = 1.2
    padding: float = 0.4
    leading: float = 1.25


LABEL = LabelStyle()


def label_lines(title: str, figure: str, box: Box) -> list[str] | None:
    """Return the title, wrapped, if all of it fits in the box above the figure."""
    room = (box.width - 2 * LABEL.padding) / LABEL.size
    lines = [""] if title else []
    for word in re.findall(r"[^ /-]+[ /-]*|[ /-]+", title):
        if lines[-1] and _ems(lines[-1] + word.rstrip()) > room:
            lines.append("")
        lines[-1] += word
    height = (len(lines) + 1) * LABEL.size * LABEL.leading + 2 * LABEL.padding
    is_narrow = all(_ems(line.rstrip()) <= room for line in (*lines, f"{figure}  "))
    return lines if is_narrow and height <= box.height else None


def _ems(text: str) -> float:
    """Return a width that the text stays within, in the widest of the usual system fonts."""
    return sum(map(_character_ems, text))


def _character_ems(character: str) -> float:
    if east_asian_width(character) != "Na" or character in "mwMW@%":
        return 1.1
    return 0.42 if character in " .,:ilftjr()/-" else 0.8 if character.isupper() else 0.66


def tiles(sizes: Sequence[int], box: Box) -> Iterator[Box]:
    """Yield a box for each size, in order. The sizes are above zero."""
    if len(sizes) < 2:
        yield from [box] * len(sizes)
        return
    whole, count, first = sum(sizes), 1, sizes[0]
    while count < len(sizes) - 1 and (first + sizes[count] / 2) * 2 < whole:
        first, count = first + sizes[count], count + 1
    x, y, width, height = box
    share = first / whole
    if width >= height:
        halves = (
            Box(x, y, width * share, height),
            Box(x + width * share, y, width * (1 - share), height),
        )
    else:
        halves = (
            Box(x, y, width, height * share),
            Box(x, y + height * share, width, height * (1 - share)),
        )
    yield from tiles(sizes[:count], halves[0])
    yield from tiles(sizes[count:], halves[1])
