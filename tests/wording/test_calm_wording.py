import pytest

from ctxlint.findings import quote
from ctxlint.markdown.shouting import calm_wording


@pytest.mark.parametrize(
    ("shouted", "calmed"),
    [
        ("CRITICAL: YOU MUST run the tests.", "Run the tests."),
        ("THIS IS MANDATORY. DO NOT SKIP IT.", "This is mandatory. Do not skip it."),
        ("!!!THE QUERY SHOULD NEVER BE EMPTY!!!", "The query should never be empty."),
        ("I WILL SEND THE SQL; NEVER GUESS!!", "I will send the SQL; never guess."),
        ("You MUST call `a.b()` and say DONE (CRITICAL)", "Call `a.b()` and say DONE"),
        ("CRITICAL: 반드시 이 도구를 써라!!", "반드시 이 도구를 써라."),
    ],
)
def test_the_calm_wording_keeps_code_keywords_and_acronyms(shouted, calmed):
    assert calm_wording(shouted) == calmed


def test_quoted_words_keep_their_code_spans_closed():
    assert quote("Run it") == "`Run it`"
    assert quote("Run `make lint` first", limit=10) == '"Run `make…`"'
