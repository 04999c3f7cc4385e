"""What a log held that could not be replayed, or only in part."""

from collections import Counter
from typing import NamedTuple

_PLACES_KEPT = 5


class Place(NamedTuple):
    path: str
    line: int


class Unreadable(Exception):
    """One record cannot be used. The message says why and holds none of its text."""


class Tally:
    """Counts each remark on a log's records, and keeps the first few places of each."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.places: dict[str, list[Place]] = {}

    def add(self, remark: str, place: Place) -> None:
        self.counts[remark] += 1
        if self.counts[remark] <= _PLACES_KEPT:
            self.places.setdefault(remark, []).append(place)

    def absorb(self, other: "Tally") -> None:
        self.counts.update(other.counts)
        for remark, places in other.places.items():
            self.places[remark] = [*self.places.get(remark, ()), *places][:_PLACES_KEPT]
