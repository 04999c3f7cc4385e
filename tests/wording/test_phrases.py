import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxlint.markdown import phrases
from ctxlint.markdown.phrase_pattern import PhrasePattern, required_text

PATTERNS = [
    "ab",
    "(?:ab|cd) e",
    "(?:ab|cd)? e",
    "(?:ab|)e",
    "(?:ab){0,2}e",
    "a(?:b(?:c|d)|e)",
    "ab|cd",
    "(?!ab)c(?<!dc)",
    "ab?c*[de]",
    r"(?:\w+ |ab)e",
]


@pytest.mark.parametrize("pattern", PATTERNS)
@settings(max_examples=100)
@given(st.lists(st.sampled_from(["ab", "cd", " e", "e", "a", "c", " "])).map("".join))
def test_looking_for_plain_text_first_loses_no_match(pattern, text):
    lazy = PhrasePattern(pattern, whole_words=False, flags=re.ASCII)
    found = list(lazy.spans(text)) if required_text(pattern) in text else []
    assert found == [match.span() for match in re.finditer(pattern, text)]


@pytest.mark.parametrize("language", phrases.languages().values(), ids=phrases.languages())
def test_every_phrase_compiles(language):
    """They are compiled late, so a slip would otherwise wait for the first text that has it."""
    for patterns in language.lists.values():
        assert all(map(re.compile, patterns))


@pytest.mark.parametrize("before", ["", "한글 ", "İÉ ", "🚨\N{NO-BREAK SPACE}"])
def test_offsets_hold_in_any_script(before):
    assert phrases.find("directive-cue", f"{before}NEVER") == [(len(before), len(before) + 5)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Prints the labels", True),
        ("라벨 출력", True),
        ("Печать for labels", False),
        ("Etiqueta para los envíos", False),
    ],
)
def test_only_a_language_with_phrases_is_readable(text, expected):
    assert phrases.is_readable(text) == expected
