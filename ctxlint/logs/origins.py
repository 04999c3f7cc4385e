"""Finds the line of a project, in any language, that writes the text beside a change."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ctxlint.caching.blocks import shared_length
from ctxlint.logs.breaks import Break
from ctxlint.logs.differences import Kind
from ctxlint.project.files import Project
from ctxlint.source import Span

_MOST_BYTES = 1_000_000
_MOST_HITS = 2000  # Of one piece of text in one file.
_NEEDLE = 8  # Characters. Fewer than this are the same in two texts by chance.
_SHORTEST_LABEL = 4
_SURE = 16  # Matching characters, from which a place is named even if there are others.
_SIGN = 4  # What each sign of a template is worth, in matching characters.
# A placeholder or the end of a string, in most languages and template engines.
_OPENING = r"""(?:\\n|\s){0,8}[\[(]?(?:[{$%#<"'`]|\Z)"""
_LITERAL_STARTS = ('"', "'", "`", "\n", "\\n", "}", "  ", "%s")
_VALUE_ENDS = ("}", "%s", "%v", "%d", '+ "', "+ '", ">")
_REACH = 200  # How far after the opening text a template may go on with its closing text.
_RECORDINGS = re.compile(r"\.(jsonl|ndjson|har|log|gz|lock|map|min\.js|snap)$|(^|/)cassettes/")
_NOT_THE_PRODUCT = re.compile(
    r"(^|[/_.])(tests?|specs?|docs?|examples?|fixtures|readme)[/_.]", re.I
)


class _Clue(NamedTuple):
    lead: str  # The text before the change, from the start of its line.
    following: str  # The first words after it that did not change.


def locate_sources(project: Project, breaks: Sequence[Break], logs: Collection[str]) -> None:
    """Set each break's `source`, where one place in the project matches best."""
    clues = [(each, clue) for each in breaks if (clue := _clue(each))]
    hits: list[list[tuple[int, Span]]] = [[] for _ in clues]
    for path, text in _texts(project, logs) if clues else ():
        is_product = not _NOT_THE_PRODUCT.search(path)
        for found, (_, clue) in zip(hits, clues, strict=True):
            for score, at in sorted(_matches(text, clue), reverse=True)[:2]:
                line = text.count("\n", 0, at) + 1
                found.append((score if is_product else score // 2, Span(path, line, 1, line, 2)))
    for found, (each, _) in zip(hits, clues, strict=True):
        found.sort(key=lambda hit: -hit[0])
        is_alone = len(found) == 1 or (len(found) > 1 and found[0][0] > found[1][0])
        if found and found[0][0] >= (_SIGN if is_alone else _SURE + _SIGN):
            each.source = found[0][1]


def _texts(project: Project, logs: Collection[str]) -> Iterator[tuple[str, str]]:
    for path in project.paths:
        is_wanted = path not in logs and not _RECORDINGS.search(path)
        if is_wanted and not project.is_excluded(path) and 0 < project.size(path) <= _MOST_BYTES:
            data = project.head(path, _MOST_BYTES)
            if b"\0" not in data:
                yield path, data.decode("utf-8-sig", "replace")


def _clue(found: Break) -> _Clue | None:
    miss = found.example
    if miss.kind is Kind.SETTING:
        return _Clue(miss.label, "")
    if miss.difference is None or miss.kind is Kind.WINDOW:
        return None
    lead, before, after = miss.difference
    # A line break is written `\n` in one file and as it is in another, so none is searched for.
    last_line = re.split(r"\n|\\n", lead.rstrip("\n"))[-1]
    return _Clue(last_line[-_REACH:], _unchanged_after(before[:_REACH], after[:_REACH]))


def _unchanged_after(before: str, after: str) -> str:
    """Return the first stretch of text, after the change, that both have."""
    for at in range(1, len(after) - _NEEDLE):
        if (old := before.find(after[at : at + _NEEDLE + 4])) >= 0:
            same = after[at : at + shared_length(after[at:], before[old:])]
            lines = re.split(r"\n|\\n", same)
            return next((line for line in lines if len(line.strip()) >= _NEEDLE), "")
    return ""


def _matches(text: str, clue: _Clue) -> Iterator[tuple[int, int]]:
    """Yield a score, which is about the characters that match, and a place for the change."""
    # A value is often joined to its label by a space or a quote that the source spells otherwise.
    lead, following = clue.lead.rstrip(" \"'[{("), clue.following.strip(" .,")[:_SURE]
    if len(lead.strip()) >= _SHORTEST_LABEL:
        label = re.escape(lead[-_SHORTEST_LABEL:])
        # The end of a long text may be followed by anything; a short label only by a placeholder.
        long_enough = f"(?<={re.escape(lead[-_SURE:])})|" if len(lead) >= _SURE else ""
        pattern = f"{label}(?:(?P<open>(?={_OPENING}))|{long_enough}(?!))"
        for match in islice(re.finditer(pattern, text), _MOST_HITS):
            end = match.end()
            length = shared_length(lead[::-1], text[max(end - _REACH, 0) : end][::-1])
            is_whole = text.endswith(_LITERAL_STARTS, 0, end - length) or length == end
            goes_on = bool(following) and following in text[end : end + _REACH]
            if is_whole or goes_on or length >= _SURE:
                is_open = match["open"] is not None
                yield length + _SIGN * (is_open + is_whole + 2 * goes_on), end - 1
    if following and len(lead) < _SURE and (at := text.find(following)) >= 0:
        is_after_a_value = text[max(at - 4, 0) : at].rstrip(" .,").endswith(_VALUE_ENDS)
        yield _SIGN + _SURE * is_after_a_value, at
