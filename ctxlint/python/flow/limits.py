"""The bounds on what is followed. Each one that is reached is listed as not followed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from ctxlint.python.facts.files import SourceFile
from ctxlint.python.flow.nodes import Node, Ref, anchor, scope_of
from ctxlint.source import Span

T = TypeVar("T")
# A real prompt takes a few thousand. Calls that double at each level would take for ever.
MAX_FRAMES = 200_000


class TooLarge(Exception):
    """One request needs more than `MAX_FRAMES` calls to be followed."""


class Limit(NamedTuple):
    most: int
    outcome: str  # What is left out past it. `{}` stands for the number.


PATH_COST = Limit(8, "a value was not followed through so many callers, fields and guesses")
SEARCH_STEPS = Limit(3000, "a value depends on over {:,} others, and only the nearest were read")
CALLERS = Limit(60, "a function has over {} calls, so its callers were not searched")
RIVALS = Limit(16, "a call could reach over {} functions, so none was entered")
NAMESAKES = Limit(12, "over {} files define a method's name, so a call of it was not linked")
COPIED_FACTS = Limit(6000, "a helper is called so often that some of its calls were not entered")
HELPERS = Limit(3, "over {} helpers hand a function or a marker on, and the rest were not read")
PARTS = Limit(7, "a value lies over {} attributes and items deep")
CALLER_FILES = Limit(25, "over {} files hold a function's name, so only the likely ones were read")
WRITER_FILES = Limit(12, "over {} files hold a field's name, so only the likely ones were read")
CLIENT_FILES = Limit(8, "over {} files hold an SDK call's name, so only its importers were read")
KEPT_ELSEWHERE = Limit(2, "a text or list is made of others that lie over {} steps away")
ORIGINS = Limit(40, "a text could come from over {} places, and only the nearest were read")
PASSES = Limit(150, "a loop has over {} passes, so it was laid out once")
SCHEMA_LEVELS = Limit(12, "a tool's schema is over {} levels deep")
PATHS = Limit(24, "a path could name over {} files, and not all were read")
TEXT_BYTES = Limit(1_000_000, "a file has over {:,} bytes, so its text is a hole")
DATA_FILES = Limit(100, "over {} data files hold a key, and the rest were not read")
DATA_TEXTS = Limit(30, "over {} texts stand under a key, and the rest were not read")


def exceeds(limit: Limit, count: int, place: Node) -> bool:
    """Tell whether a count is past a limit, and if so note where."""
    if count > limit.most and (scope := scope_of(place)):
        scope.program.limits.note(limit, place)
    return count > limit.most


def first(limit: Limit, items: Sequence[T], place: Node) -> Sequence[T]:
    """Return as many of some items as a limit allows."""
    return items[: limit.most] if exceeds(limit, len(items), place) else items


class Reached:
    """The places at which each limit was reached."""

    def __init__(self) -> None:
        self._places: dict[Limit, dict[tuple[str, int], SourceFile | None]] = {}

    def note(self, limit: Limit, place: Node | str) -> None:
        places = self._places.setdefault(limit, {})
        if isinstance(place, str):
            places[place, 0] = None
        elif isinstance(ref := anchor(place), Ref):
            file = ref.scope.file
            places[file.path, ref.frame.body.positions[ref.index][0]] = file
        elif scope := scope_of(place):
            places[scope.file.path, 0] = scope.file

    def summaries(self) -> tuple[Span, ...]:
        """Return the first place at which each limit was reached, with a label that says it."""
        found = []
        for limit, places in sorted(self._places.items()):
            path, line = first = min(places, key=lambda place: (not place[1], place))
            path = file.source.path if (file := places[first]) else path
            others = f" ({len(places):,} places in all)" if len(places) > 1 else ""
            label = limit.outcome.format(limit.most) + others
            found.append(Span(path, line, 1, line, 2, label) if line else Span(path, label=label))
        return tuple(found)
