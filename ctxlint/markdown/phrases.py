"""The phrase lists in `rules/phrases/`, a file a language. `en.yaml` describes the format."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from ctxlint.data import RULES, parse_yaml
from ctxlint.errors import CtxlintError, unknown
from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown.phrase_pattern import PhrasePattern, required_text
from ctxlint.precompiled import precompiled
from ctxlint.tables import read_table

FOLDER = RULES / "phrases"
_REFERENCE = "en"  # The language that has every key.
_ASCII = bytes(range(128))
_RANGE = lazy_regex(r"(.)(?:-(.))?")
_FIRST_FOREIGN, _LAST_FOREIGN = "\u0370", "\u10fe"
_A_WORD = 4  # Letters.
_REMEMBERED = 512  # Texts. Each is asked about many keys.
_SAMPLE = 20_000  # Characters, from which the main language of a text is judged.


class _Header(NamedTuple):
    """What stands above the `---` of a language's file."""

    script: str
    whole_words: bool = False
    borrows: str = ""  # A language whose script this one is written in too.


class Hit(NamedTuple):
    start: int
    end: int


class Language:
    def __init__(self, name: str) -> None:
        self.name = name
        header, _, self._body = (FOLDER / f"{name}.yaml").read_text("utf-8").partition("\n---\n")
        self._header = read_table(_Header, parse_yaml(header), f"{name}.yaml")
        self._patterns: dict[str, list[tuple[str, PhrasePattern]]] = {}
        # Compared, not compiled: a class of 20,000 ideographs takes milliseconds to compile.
        self._ranges = [(low, high or low) for low, high in _RANGE.findall(self._header.script)]
        self.is_ascii = self._header.script.isascii()
        self.borrows = self._header.borrows

    def has_letter(self, letter: str) -> bool:
        return any(low <= letter <= high for low, high in self._ranges)

    def occurs_in(self, letters: list[str]) -> bool:
        """`letters` are in rising order."""
        return any(bisect_left(letters, a) < bisect_right(letters, b) for a, b in self._ranges)

    @cached_property
    def lists(self) -> dict[str, list[str]]:
        lists: dict[str, list[str]] = parse_yaml(self._body)
        known = lists if self.name == _REFERENCE else languages()[_REFERENCE].lists
        for key, patterns in lists.items():
            if key not in known:
                raise unknown(f"key in {self.name}.yaml:", key, known)
            if type(patterns) is not list or not all(type(each) is str for each in patterns):
                raise CtxlintError(f"`{key}` in {self.name}.yaml must be a list of texts")
        return lists

    def patterns(self, key: str) -> list[tuple[str, PhrasePattern]]:
        """Return each pattern of a list, after the plain text that its matches hold."""
        if key not in self._patterns:
            # A key that English lacks is a slip in the code, and must not pass as "no match".
            listed = self.lists[key] if self.name == _REFERENCE else self.lists.get(key, ())
            whole_words = self._header.whole_words
            # With ASCII words, `NEVER를` ends after the `R`.
            flags = re.ASCII if whole_words and self.is_ascii else re.UNICODE
            required = precompiled(("required", *listed), lambda: [*map(required_text, listed)])
            patterns = (PhrasePattern(each, whole_words, flags) for each in listed)
            self._patterns[key] = list(zip(required, patterns, strict=True))
        return self._patterns[key]


@cache
def languages() -> dict[str, Language]:
    names = sorted(path.stem for path in FOLDER.glob("*.yaml"))
    return {name: Language(name) for name in names}


def has(key: str, text: str) -> bool:
    for _ in _matches(key, text):
        return True
    return False


def find(key: str, text: str) -> list[Hit]:
    """Return the matches from left to right; of two that start together, the longer first."""
    hits = [Hit(start, end) for start, end in _matches(key, text)]
    return sorted(hits, key=lambda hit: (hit.start, -hit.end)) if len(hits) > 1 else hits


def replace(key: str, text: str, new: str | Callable[[str], str]) -> str:
    """Replace each match with a text, or with what a function makes of it."""
    pieces, done = [], 0
    for start, end in find(key, text):
        if start >= done:
            pieces += [text[done:start], new if isinstance(new, str) else new(text[start:end])]
            done = end
    return "".join(pieces) + text[done:]


def as_written(key: str, text: str) -> list[str]:
    """Return a list as it is written, in the language of the text."""
    present = [each for each in _prepared(text).languages if key in each.lists]
    if len(present) < 2:
        return (present or [languages()[_REFERENCE]])[0].lists[key]
    counts = Counter(text[:_SAMPLE].lower())

    def letters(language: Language) -> int:
        return sum(count for letter, count in counts.items() if language.has_letter(letter))

    def share(language: Language) -> int:
        own = letters(language)
        borrowed = letters(languages()[language.borrows]) if language.borrows else 0
        # Terse Japanese has more kanji than kana, while Chinese has kana only in a quotation.
        own += borrowed if own * 10 > borrowed else 0
        # A text in another script is full of English names too, so its own letters count for more.
        return own * (1 if language.name == _REFERENCE else 5)

    return max(present, key=share).lists[key]


def is_readable(text: str) -> bool:
    """Tell whether the text is in a language that has phrases, and not merely in its script."""
    known = (each for each in _prepared(text).languages if not each.is_ascii)
    is_ours = any(known) or has("common-words", text)
    return is_ours and not has("common-foreign-words", text) and not _has_foreign_script(text)


def _has_foreign_script(text: str) -> bool:
    """Tell whether a word is in Greek, Cyrillic, Arabic or the like, and no list is for it."""
    letters = (letter for letter in text if _FIRST_FOREIGN <= letter <= _LAST_FOREIGN)
    foreign = [c for c in letters if not any(each.has_letter(c) for each in languages().values())]
    return len(foreign) >= _A_WORD


def _matches(key: str, text: str) -> Iterator[tuple[int, int]]:
    cased, lowered, present = _prepared(text)
    text = cased if key.endswith("-cased") else lowered
    for language in present:
        for required, pattern in language.patterns(key):
            if required in text:
                yield from pattern.spans(text)


class _Prepared(NamedTuple):
    cased: str
    lowered: str  # With the same offsets.
    languages: list[Language]


@lru_cache(maxsize=_REMEMBERED)
def _prepared(text: str) -> _Prepared:
    """A language in ASCII is always tried, as the marks and names in any text are its to match."""
    if text.isascii():
        return _Prepared(text, text.lower(), _languages_with(""))
    cased = text.replace("\N{NO-BREAK SPACE}", " ")
    data = cased.encode(errors="surrogatepass")
    beyond_ascii = "".join(set(data.translate(None, _ASCII).decode(errors="surrogatepass")))
    if beyond_ascii == beyond_ascii.lower():  # Lowering bytes is several times quicker.
        lowered = data.lower().decode(errors="surrogatepass")
    else:  # `İ` is the one letter whose lower case is longer, which would shift the offsets.
        lowered = cased.replace("İ", "I").lower()
    return _Prepared(cased, lowered, _languages_with(beyond_ascii.lower()))


@lru_cache(maxsize=_REMEMBERED)
def _languages_with(characters: str) -> list[Language]:
    letters = sorted(characters)
    every = languages().values()
    return [each for each in every if each.is_ascii or (letters and each.occurs_in(letters))]
