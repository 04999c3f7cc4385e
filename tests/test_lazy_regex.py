import re

import pytest

from ctxlint.lazy_regex import lazy_regex


def test_it_answers_as_the_compiled_pattern_does():
    word = lazy_regex(r"n\w+", re.IGNORECASE)
    assert word.findall("Never, not") == ["Never", "not"]
    assert word.sub("_", "Never, not") == "_, _"


def test_nothing_is_compiled_before_its_use():
    broken = lazy_regex("(")
    with pytest.raises(re.error):
        broken.search("")
