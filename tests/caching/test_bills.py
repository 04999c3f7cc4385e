"""The price of a request that was rebuilt from code."""

import pytest
from log_samples import POLICY

from ctxlint.audit.request_bills import request_bill
from ctxlint.project.cache import Cache
from ctxlint.prompt import Cause, Request, Segment
from ctxlint.source import Span
from ctxlint.tokens.meter import Meter

HERE = Span("app.py")
RULES = Segment("system", POLICY, HERE)
MARKED = RULES._replace(marker=HERE, ttl="5m")
QUESTION = Segment("messages", None, HERE)
HISTORY = QUESTION._replace(repeats=True)


def changing(changes):
    return Segment("system", None, HERE, (Cause("volatile", changes, "a value", HERE),))


def bill(*segments, model="claude-sonnet-4-6", caching="explicit", **fields):
    request = Request(HERE, model, segments, caching, **fields)
    return request_bill(request, Meter(None, False, Cache(None)))


def per_million(found):
    return pytest.approx(
        [usd * 1000 / found.tokens for usd in (found.usd_now, found.usd_fixed)], 0.06
    )


@pytest.mark.parametrize(
    ("found", "prices"),
    [
        (bill(MARKED, QUESTION), [0.3, 0.3]),
        (bill(RULES, QUESTION, caching="off"), [3, 0.3]),
        (bill(changing("request"), MARKED, QUESTION), [3.75, 0.3]),
        (bill(MARKED, changing("request"), QUESTION), [0.3, 0.3]),
        (bill(MARKED, changing("request"), MARKED._replace(number=1)), [(0.3 + 3.75) / 2, 0.3]),
        (bill(RULES, QUESTION, caching="automatic", marker=HERE), [3.75, 0.3]),
        (bill(RULES, HISTORY, caching="automatic", marker=HERE), [0.3, 0.3]),
        (bill(MARKED, QUESTION, model="claude-opus-4-6"), [5, 5]),
        (bill(RULES, changing("request"), model="gpt-4o", caching="automatic"), [1.25, 1.25]),
        (bill(changing("request"), RULES, model="gpt-4o", caching="automatic"), [2.5, 1.25]),
        (
            bill(RULES._replace(part="messages"), QUESTION, model="gpt-4o", caching="automatic"),
            [1.25, 1.25],
        ),
    ],
)
def test_the_price_now_and_once_fixed(found, prices):
    assert prices == per_million(found)


@pytest.mark.parametrize(
    ("changes", "misses_a_month"),
    [("hour", 720), ("day", 30), ("sometimes", None), ("conversation", None), ("process", None)],
)
def test_a_rarer_change_is_priced_by_the_miss(changes, misses_a_month):
    found = bill(changing(changes), MARKED, HISTORY)
    assert per_million(found) == [0.3, 0.3]
    assert found.usd_per_miss == pytest.approx(found.tokens * (3.75 - 0.3) / 1e6, 0.01)
    month = misses_a_month and found.usd_per_miss * misses_a_month
    assert found.usd_of_misses_per_month == pytest.approx(month)


def test_a_conversation_of_one_question_changes_on_every_request():
    found = bill(changing("conversation"), MARKED, QUESTION)
    assert (per_million(found), found.usd_per_miss) == ([3.75, 0.3], None)


def test_the_costliest_change_is_the_one_named():
    found = bill(changing("day"), changing("request"), MARKED)
    assert found.first_change.changes == "request"


def test_tools_that_are_not_known_add_no_preamble():
    unknown = Segment("tools", None, HERE)
    assert bill(unknown, MARKED, QUESTION).tokens == bill(MARKED, QUESTION).tokens
