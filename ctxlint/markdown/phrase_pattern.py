"""A phrase's regular expression, which costs nothing until a text could match it.

Compiling every phrase would take longer than checking a small project, and scanning a long text
with each would take longer still. Looking for plain text first is many times quicker than either.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from ctxlint.precompiled import precompiled

_ESCAPE_OR_CLASS = re.compile(r"\\.|\[(?:\\.|[^]\\])+\]")
_INNER_GROUP = re.compile(r"\([^()]*\)")
_PARENTHESIS = re.compile(r"[()]")
_NOT_LITERAL = re.compile(r".(?:[?*]|\{[\d,]*\})|[.^$+?]")
_SPECIAL = frozenset("\\.^$*+?{}[]|()")
_INSIDE_A_WORD = r"(?<=\w)\w"
_LONG_TEXT = 1000  # Characters. On a shorter text, a compiled pattern is quicker than its words.


class PhrasePattern:
    """Ask it only about a text that holds the pattern's `required_text`."""

    def __init__(self, pattern: str, whole_words: bool, flags: re.RegexFlag) -> None:
        self._pattern = pattern
        self._is_plain = _SPECIAL.isdisjoint(pattern)
        self._flags = flags
        self._is_inside_a_word = _inside_a_word(flags).match if whole_words else None
        self._compiled: re.Pattern[str] | None = None

    def spans(self, text: str) -> Iterable[tuple[int, int]]:
        """Return the offsets of each match."""
        if self._is_plain:
            return self._plain_spans(text)
        if (self._compiled is None or len(text) > _LONG_TEXT) and not self._may_match(text):
            return ()
        if self._compiled is None:
            self._compiled = self._compile()
        first = self._compiled.search(text)
        return self._whole_words(self._compiled.finditer(text, first.start())) if first else ()

    def prepare(self) -> None:
        """Do now what would be done on first use."""
        if not self._is_plain:
            self._compile()
            _ = self._choices

    def _compile(self) -> re.Pattern[str]:
        ending = f"(?!{_INSIDE_A_WORD})" if self._is_inside_a_word else ""
        return re.compile(f"(?:{self._pattern}){ending}", self._flags)

    def _plain_spans(self, text: str) -> Iterator[tuple[int, int]]:
        is_inside, end = self._is_inside_a_word, 0
        while (start := text.find(self._pattern, end)) >= 0:
            end = start + len(self._pattern)
            if not (is_inside and (is_inside(text, start) or is_inside(text, end))):
                yield start, end

    def _whole_words(self, matches: Iterator[re.Match[str]]) -> Iterator[tuple[int, int]]:
        """A look-behind at the pattern's start would keep the search from skipping ahead."""
        is_inside = self._is_inside_a_word
        for match in matches:
            if not (is_inside and is_inside(match.string, match.start())):
                yield match.span()

    def _may_match(self, text: str) -> bool:
        for words in self._choices:
            for word in words:
                if word in text:
                    break
            else:
                return False
        return True

    @cached_property
    def _choices(self) -> list[list[str]]:
        """For each group that must match, plain texts of which a match holds at least one."""
        return precompiled(("choices", self._pattern), lambda: _choices_in(self._pattern))


def required_text(pattern: str) -> str:
    """Return plain text that every match holds."""
    return pattern if _SPECIAL.isdisjoint(pattern) else _longest_literal(_outline(pattern))


def _choices_in(pattern: str) -> list[list[str]]:
    choices = (
        [_longest_literal(option) for option in _without_groups(group).split("|")]
        for group in _required_groups(_outline(pattern))
    )
    # The group with the fewest words is the quickest to rule a text out.
    return sorted((words for words in choices if all(words)), key=len)


def _outline(pattern: str) -> str:
    """Return the pattern with a `.` in place of each escape and character class."""
    return _ESCAPE_OR_CLASS.sub(".", pattern)


@cache
def _inside_a_word(flags: re.RegexFlag) -> re.Pattern[str]:
    return re.compile(_INSIDE_A_WORD, flags)


def _longest_literal(outline: str) -> str:
    if _SPECIAL.isdisjoint(outline):
        return outline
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
