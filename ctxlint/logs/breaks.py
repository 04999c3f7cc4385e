"""Groups misses by where they began."""

from dataclasses import dataclass

from ctxlint.logs.differences import Kind
from ctxlint.logs.misses import Miss
from ctxlint.logs.skips import Place
from ctxlint.source import Span

_ANCHOR = 24  # Characters before a change that identify its place.
_NEARBY = 200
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
    count: int = 0
    tokens: int = 0  # Sent again, and not read.
    tokens_saved: int = 0  # What a fix would have had read, and the dollars that it would save.
    usd: float = 0
    source: Span | None = None


class Breaks:
    def __init__(self) -> None:
        self._groups: dict[tuple[str, str, str], list[Break]] = {}
        self._count = 0

    def add(self, miss: Miss, place: Place, earlier: Place, usd: float, tokens_saved: int) -> None:
        family = Kind.TEXT if miss.kind in _VALUES else miss.kind
        alike = self._groups.setdefault((family, miss.part, miss.label), [])
        found = next((each for each in alike if _is_same_place(miss, each.example)), None)
        if found is None and alike and self._count >= _MOST_BREAKS:
            found = alike[-1]
        if found is None:
            alike.append(found := Break(miss, place, earlier))
            self._count += 1
        elif _is_better_example(miss, found.example):
            found.example, found.place, found.earlier = miss, place, earlier
        found.count += 1
        found.tokens += miss.tokens
        found.tokens_saved += tokens_saved
        found.usd += usd

    def ranked(self) -> list[Break]:
        every = (each for group in self._groups.values() for each in group)
        return sorted(every, key=lambda each: (-each.usd, -each.tokens))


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
