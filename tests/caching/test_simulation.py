"""What each provider's cache reads and writes, seen through `replay`."""

import pytest
from log_samples import MARKER, POLICY, ask, chat, history, hits, marked, prose, replay

TOOL = {"name": "track", "description": prose("tracking"), "input_schema": {"type": "object"}}


def timed(*pairs):
    return [{"time": time, "body": body} for time, body in pairs]


def gpt(model, system, question="Where?", **more):
    messages = [{"role": "system", "content": system}, {"role": "user", "content": question}]
    return {"model": model, "messages": messages} | more


def test_a_marked_prefix_is_written_and_then_read(tree):
    first, second = replay(tree, [ask(marked(POLICY), q) for q in "ab"])["requests"]
    assert (first["cache_read"], second["cache_write"]) == (0, 0)
    assert second["cache_read"] == first["cache_write"] > 1024


def test_claude_caches_nothing_unmarked_or_under_the_minimum(tree):
    short = ask(marked(POLICY), model="claude-haiku-4-5")
    result = replay(tree, [ask(POLICY), ask(POLICY), short, short])
    assert (result["cache_read"], result["cache_write"]) == (0, 0)
    assert "minimum of 4,096" in result["remarks"][1]["reason"]


def test_each_model_has_a_cache_of_its_own(tree):
    bodies = [ask(marked(POLICY), model=name) for name in ("claude-opus-5", "claude-sonnet-5")]
    assert hits(replay(tree, bodies * 2)) == [False, False, True, True]


def test_a_read_restarts_the_lifetime(tree):
    body = ask(marked(POLICY))
    log = timed((0, body), (290, body), (580, body), (890, body))
    assert hits(replay(tree, log)) == [False, True, True, False]


def test_an_hours_entry_lasts_an_hour_and_costs_double(tree):
    body = ask(marked(POLICY, ttl="1h"))
    assert hits(replay(tree, timed((1, body), (3500, body), (7200, body)))) == [False, True, False]
    alone = replay(tree, [body])
    assert alone["usd"] == pytest.approx(alone["tokens"] * 6 / 1e6, rel=0.01)


@pytest.mark.parametrize(("added", "is_read"), [(9, True), (10, False)])
def test_a_breakpoint_looks_back_twenty_blocks(tree, added, is_read):
    log = [chat(POLICY, history("a", 1)), chat(POLICY, history("a", 1 + added))]
    assert hits(replay(tree, log)) == [False, is_read]


def test_calls_made_together_share_a_position(tree):
    calls = [{"type": "tool_use", "id": f"c{n}", "name": "f", "input": {}} for n in range(15)]
    results = [{"type": "tool_result", "tool_use_id": f"c{n}", "content": "ok"} for n in range(15)]
    more = [{"role": "assistant", "content": calls}, {"role": "user", "content": results}]
    log = [chat(POLICY, history("a", 1)), chat(POLICY, history("a", 1) + more)]
    assert hits(replay(tree, log)) == [False, True]


def test_a_changed_system_prompt_keeps_the_entry_of_the_tools(tree):
    tools = [TOOL | {"cache_control": MARKER}]
    log = [ask(marked(prose(topic)), tools=tools) for topic in ("old", "new")]
    second = replay(tree, log)["requests"][1]
    assert second["cache_read"] > 1024 < second["cache_write"]


def test_five_markers_are_refused_and_not_billed(tree):
    result = replay(tree, [ask(marked(POLICY) * 5)] * 2)
    assert (hits(result), result["usd"]) == ([False, False], None)
    assert "too many" in result["remarks"][0]["reason"]


def test_older_gpts_read_any_shared_start_in_steps_and_write_for_free(tree):
    result = replay(tree, [gpt("gpt-4o", f"{POLICY} Ticket {n}.") for n in (1, 2)])
    second = result["requests"][1]
    assert second["cache_read"] % 128 == 0
    assert second["tokens"] - 160 < second["cache_read"] < second["tokens"]
    assert result["cache_write"] == 0


def test_newer_gpts_read_only_up_to_a_breakpoint(tree):
    assert hits(replay(tree, [gpt("gpt-6-sol", POLICY, q) for q in "ab"])) == [False, False]
    system = [{"type": "text", "text": POLICY, "prompt_cache_breakpoint": {"mode": "explicit"}}]
    assert hits(replay(tree, [gpt("gpt-6-sol", system, q) for q in "ab"])) == [False, True]
    unmarked = gpt("gpt-6-sol", POLICY, prompt_cache_options={"mode": "explicit"})
    assert replay(tree, [unmarked] * 2)["cache_write"] == 0


def test_gemini_reads_most_of_a_shared_prefix(tree):
    body = {"systemInstruction": {"parts": [{"text": POLICY * 2}]}, "contents": ["Hello"]}
    url = "/v1beta/models/gemini-2.5-flash:generateContent"
    second = replay(tree, [{"url": url, "body": body}] * 2)["requests"][1]
    assert second["model"] == "gemini-2.5-flash"
    assert 0.8 < second["cache_read"] / second["tokens"] < 0.94


def test_bedrock_cache_points(tree):
    body = {
        "system": [{"text": POLICY}, {"cachePoint": {"type": "default"}}],
        "messages": [{"role": "user", "content": [{"text": "Hello"}]}],
    }
    url = "/model/us.anthropic.claude-sonnet-4-5-20250929-v1%3A0/converse-stream"
    result = replay(tree, [{"url": url, "body": body}] * 2)
    assert hits(result) == [False, True]
    assert result["usd"] == pytest.approx(result["cache_read"] * 3.3 * 1.35 / 1e6, rel=0.02)


def test_claude_adds_a_preamble_for_tools_and_more_for_a_forced_choice(tree):
    tool = {"name": "f", "input_schema": {}}
    log = [ask("Hi"), ask("Hi", tools=[tool]), ask("Hi", tools=[tool], tool_choice={"type": "any"})]
    bare, auto, forced = (each["tokens"] for each in replay(tree, log)["requests"])
    assert 497 < auto - bare < 530
    assert forced - auto == 93


def test_bedrock_refuses_a_top_level_marker(tree):
    url = "/model/us.anthropic.claude-sonnet-4-6/invoke"
    bodies = [ask(marked(POLICY)), ask(POLICY, cache_control=MARKER)]
    (skipped,) = replay(tree, [{"url": url, "body": body} for body in bodies])["skipped"]
    assert (skipped["first"][0]["line"], "refuses" in skipped["reason"]) == (2, True)


def test_an_entry_found_by_looking_back_is_kept_alive_too(tree):
    first = history("a", 1)
    branches = [chat(POLICY, [*first, *history(name, 2)[1:]]) for name in "bc"]
    log = timed((1, chat(POLICY, first)), (200, branches[0]), (400, branches[1]))
    assert hits(replay(tree, log)) == [False, True, True]


def test_newer_gpts_write_only_the_last_four_breakpoints(tree):
    def block(text):
        return {"type": "text", "text": text, "prompt_cache_breakpoint": {"mode": "explicit"}}

    for count, is_read in ((3, True), (4, False)):
        many = gpt("gpt-6-sol", [block(POLICY), *[block("More.")] * (count - 1)])
        assert hits(replay(tree, [many, gpt("gpt-6-sol", [block(POLICY)])])) == [False, is_read]


def test_in_openais_chat_new_tools_leave_the_system_text_cached(tree):
    tools = [[{"type": "function", "function": {"name": name}}] for name in "ab"]
    assert hits(replay(tree, [gpt("gpt-5", POLICY, tools=each) for each in tools])) == [False, True]


def test_openai_counts_a_schemas_names_and_notes_but_not_its_keywords(tree):
    def size(schema):
        tool = {"type": "function", "function": {"name": "f", "parameters": schema}}
        return replay(tree, [gpt("gpt-4o", "Hi", tools=[tool])])["tokens"]

    assert size({"type": "object", "additionalProperties": False}) == size({})
    assert size({"properties": {"city": {"type": "string"}}}) == size({}) + 6
