"""Compares two texts: how much they share, where they part, and what the change looks like."""

import re
from enum import StrEnum
from typing import NamedTuple

from ctxlint.caching.blocks import shared_length


class Kind(StrEnum):
    """The likely reason for a miss."""

    CLOCK = "clock"
    ID = "id"
    NUMBER = "number"
    ORDER = "order"
    TEXT = "text"
    TOOLS = "tools"
    SETTING = "setting"
    WINDOW = "window"
    EDIT = "edit"
    CALL_ID = "call-id"
    EXPIRY = "expiry"
    NO_MARKER = "no-marker"
    EARLY_MARKER = "early-marker"
    LATE_MARKER = "late-marker"
    LOOK_BACK = "look-back"
    PROVIDER = "provider"


class Difference(NamedTuple):
    """The surroundings of the first change. They are as logged, so mask them before showing."""

    lead: str  # What both texts have before it.
    before: str  # The earlier text, from the change on.
    after: str


# Characters kept on each side: enough to recognise a credential that reaches into an excerpt.
CONTEXT = 5000
_NAMES = (
    r"(?:(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?|Jan(?:uary)?|Feb(?:ruary)?"
    r"|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:tember)?|Oct(?:ober)?"
    r"|Nov(?:ember)?|Dec(?:ember)?)\b"
)
_DATE_OR_TIME = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?T?|\d\d?[/.]\d\d?[/.]\d{4}|\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?Z?"
    r"|(?<![\w-])[12]\d{9}(?:\d{3}|\.\d+)?(?![\w-])"  # Seconds or milliseconds since 1970.
    rf"|\b{_NAMES}(?:,? \d\d?\b)?|\b\d\d? {_NAMES}|\d+ ?[년월일시분초年月日时時分秒]"
)
_PATTERNS = {
    Kind.CLOCK: re.compile(rf"(?:{_DATE_OR_TIME})(?:[ ,]*(?:{_DATE_OR_TIME}|\d{{4}}|at|[AP]M))*"),
    Kind.ID: re.compile(r"(?=[\w-]*\d)(?=[\w-]*[a-zA-Z])[\w-]{8,}|[0-9a-f]{8,}", re.ASCII),
    Kind.NUMBER: re.compile(r"\d+(?:[.,]\d+)*"),
}
_NEARBY = 80
_WORD_END = re.compile(r"[A-Za-z0-9]{0,60}\Z")
_WORD = re.compile(r"\w+")
_PROBES, _PROBE_LENGTH = 8, 24  # A quick test of whether two long texts are worth comparing.


def first_difference(before: str, after: str) -> tuple[Kind, Difference]:
    """Return what kind of value first differs, and the texts from the start of that value."""
    at = shared_length(before, after)
    kind, start = _changed_value(before, after, at)
    if kind is not Kind.CLOCK and _is_reordered(before, after, start):
        kind = Kind.ORDER
    lead = after[max(start - CONTEXT, 0) : start]
    return kind, Difference(lead, before[start : start + CONTEXT], after[start : start + CONTEXT])


def shared_ends(before: str, after: str) -> tuple[int, int]:
    """Return how many characters of `after` are old: before the first change, and after it."""
    head = shared_length(before, after)
    tail = _shared_tail(before, after, head)
    old, new = before[head : len(before) - tail], after[head : len(after) - tail]
    return head, tail + _shared_between_changes(old, new)


def _shared_between_changes(old: str, new: str) -> int:
    """Count the lines and sentences that both have, if that is most of the text.

    Less is taken for chance, as when two searches retrieve some of the same documents.
    """
    if min(len(old), len(new)) < _PROBES * _PROBE_LENGTH:
        return 0
    starts = range(0, len(new) - _PROBE_LENGTH, len(new) // _PROBES)
    if sum(new[at : at + _PROBE_LENGTH] in old for at in starts) < _PROBES // 2:
        return 0
    known = set(_sentences(old))
    same = sum(len(each) + 1 for each in _sentences(new) if each in known)
    return same if 3 * same >= 2 * len(new) else 0


def _sentences(text: str) -> list[str]:
    return text.replace("\\n", " \n").replace(". ", ".\n").split("\n")


def _changed_value(before: str, after: str, at: int) -> tuple[Kind, int]:
    for kind, pattern in _PATTERNS.items():
        old, new = (_start_of_match(pattern, text, at) for text in (before, after))
        if old is not None and new is not None:
            return kind, min(old, new)
    word = _WORD_END.search(after, max(at - 60, 0), at)
    return Kind.TEXT, word.start() if word else at


def _shared_tail(before: str, after: str, head: int) -> int:
    low, high = 0, min(len(before), len(after)) - head
    while low < high:
        middle = (low + high + 1) // 2
        if before.endswith(after[len(after) - middle : len(after) - low], 0, len(before) - low):
            low = middle
        else:
            high = middle - 1
    return low


def _start_of_match(pattern: re.Pattern[str], text: str, at: int) -> int | None:
    for match in pattern.finditer(text, max(at - _NEARBY, 0), at + _NEARBY):
        # A value that has only grown, as from 9 to 99, ends where the texts part.
        if match.start() <= at < match.end() + (pattern is _PATTERNS[Kind.NUMBER]):
            return match.start()
    return None


def _is_reordered(before: str, after: str, start: int) -> bool:
    if len(before) != len(after) or any(before.count(c) != after.count(c) for c in "e 1"):
        return False
    end = len(after) - _shared_tail(before, after, start)
    rest = _WORD.match(after, end)
    end = min(rest.end() if rest else end, len(after))
    return sorted(_WORD.findall(before, start, end)) == sorted(_WORD.findall(after, start, end))
