"""Groups misses by where they began."""

from dataclasses import dataclass

from ctxlint.logs.differences import Kind
from ctxlint.logs.misses import Miss
from ctxlint.logs.skips import Place
from ctxlint.source import Span

_ANCHOR = 24  # Characters before a change that identify its place.
_NEARBY = 200
_STRAY_SHARE = 0.1
_MOST_BREAKS = 200  # Past this many, misses are grouped only by their kind.
# In a history the text beside a change is the users', and differs for each conversation.
_PLACELESS = (Kind.WINDOW, Kind.EDIT, Kind.EXPIRY, Kind.PROVIDER, Kind.LOOK_BACK)
# A random value is sometimes all digits or all letters, and a list may happen to be only reordered.
_VALUES = (Kind.CLOCK, Kind.ID, Kind.NUMBER, Kind.TEXT, Kind.ORDER, Kind.TOOLS)


@dataclass
class Break:
    """Misses that began at one place."""

    example: Miss
    place: Place  # Of the example, and of the request that it was compared with.
    earlier: Place
    tokens: int  # Sent again, and not read.
    tokens_saved: int  # What a fix would have had read, and the dollars that it would save.
    usd: float
    count: int = 1
    source: Span | None = None

    def absorb(self, other: "Break") -> None:
        self.count += other.count
        self.tokens += other.tokens
        self.tokens_saved += other.tokens_saved
        self.usd += other.usd


class Breaks:
    def __init__(self) -> None:
        self._groups: dict[tuple[str, str, str], list[Break]] = {}
        self._count = 0

    def add(self, new: Break) -> None:
        miss = new.example
        family = Kind.TEXT if miss.kind in _VALUES else miss.kind
        alike = self._groups.setdefault((family, miss.part, miss.label), [])
        found = next((each for each in alike if _is_same_place(miss, each.example)), None)
        if found is None and alike and self._count >= _MOST_BREAKS:
            found = alike[-1]
        if found is None:
            alike.append(new)
            self._count += 1
            return
        if _is_better_example(miss, found.example):
            found.example, found.place, found.earlier = miss, new.place, new.earlier
        found.absorb(new)

    def merged(self) -> list[Break]:
        return [each for group in self._groups.values() for each in _without_strays(group)]


def _without_strays(alike: list[Break]) -> list[Break]:
    """Fold in the rare misses that began further on only because two values started alike."""
    kept: list[Break] = []
    for found in sorted(alike, key=lambda each: -each.count):
        lead = found.example.difference.lead if found.example.difference else ""
        common = (each for each in kept if found.count <= each.count * _STRAY_SHARE)
        main = next((each for each in common if _lead(each.example)[-_ANCHOR:] in lead), None)
        if main and main.example.kind is found.example.kind:
            main.absorb(found)
        else:
            kept.append(found)
    return kept


def _lead(miss: Miss) -> str:
    return miss.difference.lead[-_NEARBY:] if miss.difference else ""


def _is_same_place(first: Miss, second: Miss) -> bool:
    """Two values may start alike, so one change can be found a little later than the other."""
    if first.kind in _PLACELESS or (first.part == "messages" and first.kind is second.kind):
        return True
    shorter, longer = sorted((_lead(first), _lead(second)), key=len)
    if not shorter:
        return len(longer) < _ANCHOR
    return shorter[-_ANCHOR:] in longer or longer[-_ANCHOR:] in shorter


def _is_better_example(miss: Miss, example: Miss) -> bool:
    """Prefer the change that is found earliest, which is nearest to the text of the template."""
    if example.kind is Kind.ORDER and miss.kind is not Kind.ORDER:
        return True
    lead, known = _lead(miss), _lead(example)
    return bool(lead) and not known.endswith(lead[-_ANCHOR:]) and lead[-_ANCHOR:] in known
