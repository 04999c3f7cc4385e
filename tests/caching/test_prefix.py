import pytest

from ctxlint.caching import prefix
from ctxlint.caching.providers import Refusal, find_provider
from ctxlint.prompt import Request, Segment
from ctxlint.source import Span

HERE = Span("app.py")
CLAUDE = "claude-sonnet-4-6"


def text(part, words="Be brief. ", ttl="", line=1, number=0):
    marker = Span("app.py", line) if ttl else None
    return Segment(part, words, HERE, number=number, marker=marker, ttl=ttl)


TOOL, RULES = text("tools"), text("system")
CLOCK, QUESTION = Segment("system", None, HERE), Segment("messages", None, HERE)
HISTORY = QUESTION._replace(repeats=True)


def request(*segments, model=CLAUDE, caching="automatic", **fields):
    return Request(HERE, model, segments, caching, **fields)


@pytest.mark.parametrize(
    ("model", "client", "name"),
    [
        ("us.anthropic.claude-haiku-4-5-20251001-v1:0", "converse", "Anthropic"),
        ("us.amazon.nova-lite-v1:0", "", "Bedrock"),
        ("gpt-5.5", "openai", "OpenAI"),
        ("o3-mini", "", "OpenAI"),
        ("gpt-5.6", "", "OpenAI from GPT-5.6"),
        ("openai/gpt-7-unreleased", "", "OpenAI from GPT-5.6"),
        ("deepseek-chat", "anthropic", "DeepSeek"),
        (None, "anthropic", "Anthropic"),
        (None, "google-genai", "Gemini"),
        ("qwen3", "openai", "another provider"),
    ],
)
def test_the_model_and_then_the_client_tell_the_provider(model, client, name):
    assert find_provider(model, client).name == name


def test_a_change_loses_its_whole_entry_but_not_an_earlier_one():
    marked = text("tools", ttl="5m")
    sent = request(marked, RULES, CLOCK, HISTORY)
    assert prefix.lost_segments(sent, 2) == (RULES, CLOCK, HISTORY)


def test_only_newer_gpts_lose_the_text_before_a_change():
    segments = (RULES, CLOCK, HISTORY)
    assert prefix.lost_segments(request(*segments, model="gpt-6-sol"), 1) == segments
    assert prefix.lost_segments(request(*segments, model="gpt-5.5"), 1) == segments[1:]


@pytest.mark.parametrize(("api", "loses_tools"), [("chat", True), ("responses", False)])
def test_openai_chat_puts_tools_after_the_system_text(api, loses_tools):
    sent = request(TOOL, RULES, CLOCK, model="gpt-5", api=api)
    assert (TOOL in prefix.lost_segments(sent, 2)) == loses_tools


def test_top_level_caching_of_one_off_questions_is_never_read():
    assert prefix.unread_writes(request(RULES, QUESTION, marker=HERE)) == (RULES, QUESTION)
    assert prefix.unread_writes(request(RULES, QUESTION, model="gpt-6-sol")) == (RULES, QUESTION)
    assert prefix.unread_writes(request(RULES, HISTORY, marker=HERE)) == ()
    assert prefix.unread_writes(request(RULES, QUESTION, model="gpt-5.5")) == ()


def test_a_marker_before_a_one_off_question_ends_the_prefix():
    sent = request(text("system", ttl="5m"), CLOCK, QUESTION, marker=HERE)
    assert prefix.prefix_end(sent) == 1
    assert prefix.unread_writes(sent) == (CLOCK, QUESTION)


def test_a_segment_is_written_for_the_lifetime_of_the_next_marker():
    sent = request(text("tools", ttl="1h"), text("system", ttl="5m"), caching="explicit")
    assert [prefix.write_rate(sent, at) for at in (0, 1)] == ["write-1h", "write"]
    assert prefix.write_rate(request(RULES, marker=HERE, ttl="1h")) == "write-1h"
    assert prefix.write_rate(request(RULES, model="gpt-6-sol", ttl="12h")) == "write-1h"
    assert prefix.write_rate(request(RULES, model="gpt-4o")) == "input"
    assert prefix.write_rate(request(RULES, caching="off")) == "input"


@pytest.mark.parametrize(
    ("ttls", "top", "model", "reasons"),
    [
        (["5m"] * 4, "", CLAUDE, []),
        (["5m"] * 4, "5m", CLAUDE, [Refusal.TOO_MANY]),
        (["5m"] * 5, "", "gpt-6-sol", []),
        (["5m"], "1h", CLAUDE, [Refusal.LONG_AFTER_SHORT]),
        (["1h", "5m"], "", CLAUDE, []),
        (["?", "1h"], "", CLAUDE, []),
        (["1h"], "5m", CLAUDE, [Refusal.TWO_LIFETIMES]),
    ],
)
def test_refusals(ttls, top, model, reasons):
    blocks = [text("system", ttl=ttl, line=n) for n, ttl in enumerate(ttls, 2)]
    sent = request(*blocks, model=model, marker=HERE if top else None, ttl=top)
    assert [each.reason for each in prefix.refusals(sent)] == reasons


def test_the_tool_preamble_counts_towards_the_minimum():
    words = text("system", "Returns are accepted within thirty days. " * 95, ttl="5m")
    tool = {"name": "track", "description": "Where a parcel is.", "input_schema": {}}
    bare = request(words, caching="explicit")
    with_tool = request(TOOL, words, caching="explicit", tools=(tool,))
    assert prefix.is_too_short(bare)
    assert not prefix.is_too_short(with_tool)
    assert not prefix.is_too_short(request(CLOCK, words, caching="explicit"))
