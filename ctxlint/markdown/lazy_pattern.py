"""Regular expressions that cost nothing until a text could match them.

Compiling every phrase would take longer than checking a small project, and scanning a long text
with each would take longer still. Looking for plain text first is many times quicker than either.
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property

_ESCAPE_OR_CLASS = re.compile(r"\\.|\[(?:\\.|[^]\\])+\]")
_INNER_GROUP = re.compile(r"\([^()]*\)")
_PARENTHESIS = re.compile(r"[()]")
_NOT_LITERAL = re.compile(r".(?:[?*]|\{[\d,]*\})|[.^$+?]")
_SPECIAL = frozenset("\\.^$*+?{}[]|()")
_INSIDE_A_WORD = r"(?<=\w)\w"
_LONG_TEXT = 1000  # Characters. On a shorter text, a compiled pattern is quicker than its words.


class LazyPattern:
    def __init__(self, pattern: str, whole_words: bool, flags: re.RegexFlag) -> None:
        self._pattern = pattern
        self._is_plain = _SPECIAL.isdisjoint(pattern)
        self._outline = pattern if self._is_plain else _ESCAPE_OR_CLASS.sub(".", pattern)
        # Plain text that every match holds. Test for it before calling `spans`.
        self.literal = pattern if self._is_plain else _longest_literal(self._outline)
        self._flags = flags
        self._is_inside_a_word = _inside_a_word(flags).match if whole_words else None
        self._compiled: re.Pattern[str] | None = None

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Yield the offsets of each match."""
        is_inside = self._is_inside_a_word
        if self._is_plain:
            end = 0
            while (start := text.find(self.literal, end)) >= 0:
                end = start + len(self.literal)
                if not (is_inside and (is_inside(text, start) or is_inside(text, end))):
                    yield start, end
            return
        is_costly = self._compiled is None or len(text) > _LONG_TEXT
        if is_costly and not all(any(map(text.__contains__, words)) for words in self._choices):
            return
        if self._compiled is None:
            ending = f"(?!{_INSIDE_A_WORD})" if is_inside else ""
            self._compiled = re.compile(f"(?:{self._pattern}){ending}", self._flags)
        # A look-behind at the start would keep the search from skipping ahead to the literal.
        for match in self._compiled.finditer(text):
            if not (is_inside and is_inside(text, match.start())):
                yield match.span()

    @cached_property
    def _choices(self) -> list[list[str]]:
        """For each group that must match, plain texts of which a match holds at least one."""
        choices = (
            [_longest_literal(option) for option in _without_groups(group).split("|")]
            for group in _required_groups(self._outline)
        )
        return [words for words in choices if all(words)]


@cache
def _inside_a_word(flags: re.RegexFlag) -> re.Pattern[str]:
    return re.compile(_INSIDE_A_WORD, flags)


def _longest_literal(outline: str) -> str:
    """An outline is a pattern with a `.` in place of each escape and character class."""
    outline = _without_groups(outline)
    return "" if "|" in outline else max(_NOT_LITERAL.split(outline), key=len)


def _without_groups(outline: str) -> str:
    count = outline.count("(")
    while count:
        outline, count = _INNER_GROUP.subn(".", outline)
    return outline


def _required_groups(outline: str) -> Iterator[str]:
    """Yield the inside of each outermost `(?:…)` that is not optional."""
    if "|" in _without_groups(outline):
        yield outline
        return
    depth = start = 0
    for mark in _PARENTHESIS.finditer(outline):
        if mark[0] == "(":
            start = start if depth else mark.end()
            depth += 1
            continue
        depth -= 1
        is_optional = outline.startswith(("?", "*", "{0", "{,"), mark.end())
        if not depth and not is_optional and outline.startswith("?:", start):
            yield outline[start + len("?:") : mark.start()]
