import uuid

import pytest
from log_samples import (
    MARKER,
    POLICY,
    ask,
    causes,
    chat,
    history,
    lines,
    marked,
    prose,
    replay,
)
from samples import KEY

NAMES = ["Ada", "Adam", "Bea", "Cyrus"]


def tool(name):
    return {"name": name, "description": prose(name, 5), "input_schema": {"type": "object"}}


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("clock", ["2027-01-09 23:59:58", "2027-01-09 23:59:59", "2027-01-10 00:00:00"]),
        ("clock", ["Monday, May 31", "Tuesday, June 1", "Wednesday, June 2"]),
        ("clock", ["2027년 1월 9일", "2027년 1월 10일", "2027년 2월 1일"]),
        ("clock", ["1798884463.1", "1798884463.7", "1798884470.2"]),
        ("id", [str(uuid.uuid5(uuid.NAMESPACE_DNS, name)) for name in NAMES]),
        ("number", ["9", "99", "100"]),
        ("order", ["red, green, blue", "green, red, blue", "green, blue, red"]),
        ("text", NAMES),
    ],
)
@pytest.mark.parametrize("template", ["Note: {value}.\n{rules}", "{rules}\nNote: {value}."])
def test_a_changing_value_is_one_break_of_its_kind(tree, kind, values, template):
    log = [ask(marked(template.format(value=value, rules=POLICY))) for value in values]
    result = replay(tree, log)
    assert causes(result) == [(kind, "system", len(values) - 1)]
    assert "Note: " in result["breaks"][0]["after"]


def test_the_cost_once_fixed_is_that_of_the_fixed_program(tree):
    def log(clock):
        turns = [(name, turn) for turn in range(1, 8) for name in NAMES]
        return [
            chat(marked(f"It is 10:{clock(n):02}. {POLICY}"), history(name, turn))
            for n, (name, turn) in enumerate(turns)
        ]

    broken, fixed = replay(tree, log(lambda n: n)), replay(tree, log(lambda n: 0))
    assert causes(broken) == [("clock", "system", 27)]
    assert causes(fixed) == []
    assert broken["usd_fixed"] == pytest.approx(fixed["usd"], rel=0.03)
    assert broken["hit_rate_fixed"] == pytest.approx(fixed["hit_rate"], abs=0.01)


def test_adding_markers_is_priced_with_its_writes(tree):
    unmarked = replay(tree, [ask(POLICY, messages=history("a", n)) for n in range(1, 12)])
    cached = replay(tree, [chat(POLICY, history("a", n)) for n in range(1, 12)])
    assert {kind for kind, _, _ in causes(unmarked)} == {"no-marker"}
    assert unmarked["usd_fixed"] == pytest.approx(cached["usd"], rel=0.03)


def test_new_questions_and_other_prompts_are_no_break(tree):
    log = [ask(marked(prose(topic)), prose(q, 30)) for q in ("x", "y") for topic in ("a", "b")]
    unlike = [ask(marked(" ".join(f"{word}{n}" for n in range(900)))) for word in ("oak", "elm")]
    assert causes(replay(tree, log[::2] + unlike)) == []


def test_two_agents_that_read_one_transcript_are_no_break(tree):
    systems = [marked(" ".join(f"{word}{n}" for n in range(900))) for word in ("oak", "elm")]
    log = [chat(system, history("a", turn)) for turn in range(1, 6) for system in systems]
    assert causes(replay(tree, log)) == []


def test_top_level_caching_of_one_off_questions(tree):
    result = replay(tree, [ask(POLICY, name, cache_control=MARKER) for name in NAMES])
    assert causes(result) == [("late-marker", "system", 3)]


def test_a_history_after_the_last_marker(tree):
    log = [ask(marked(POLICY), messages=history("a", turn)) for turn in range(2, 6)]
    assert causes(replay(tree, log)) == [("early-marker", "messages", 3)]


def test_a_sliding_window_is_waste_but_one_cut_is_not(tree):
    sliding = replay(tree, [chat(marked(POLICY), history("a", n)[-9:]) for n in range(5, 10)])
    assert causes(sliding) == [("window", "messages", 4)]
    assert sliding["usd_fixed"] < sliding["usd"] * 0.8
    starts = {5: 0, 6: 4, 7: 4}
    once = replay(tree, [chat(marked(POLICY), history("a", n)[at:]) for n, at in starts.items()])
    assert (causes(once), once["usd_fixed"]) == ([("window", "messages", 1)], once["usd"])


def test_an_edited_history(tree):
    edited = history("a", 6)
    edited[1] = {"role": "assistant", "content": "[cleared]"}
    result = replay(tree, [chat(POLICY, history("a", 5)), chat(POLICY, edited)])
    assert causes(result) == [("edit", "messages", 1)]
    assert result["breaks"][0]["after"] == "[cleared]"


def test_a_note_on_the_newest_message_that_the_history_lacks(tree):
    def with_note(said):
        return [*said[:-1], {"role": "user", "content": said[-1]["content"] + " Be brief."}]

    log = [chat(POLICY, with_note(history("a", turn))) for turn in range(1, 5)]
    assert causes(replay(tree, log)) == [("edit", "messages", 3)]


@pytest.mark.parametrize(("second", "kind"), [("bac", "order"), ("abcd", "tools"), ("bc", "tools")])
def test_changed_tools(tree, second, kind):
    log = [ask(marked(POLICY), tools=[*map(tool, names)]) for names in ("abc", second)]
    assert causes(replay(tree, log)) == [(kind, "tools", 1)]


def test_reordered_keys_in_a_schema(tree):
    schemas = [{"properties": dict.fromkeys(keys, True)} for keys in (("to", "cc"), ("cc", "to"))]
    log = [ask(marked(POLICY), tools=[tool("a") | {"input_schema": each}]) for each in schemas]
    assert causes(replay(tree, log)) == [("order", "tools", 1)]


def test_a_changed_setting(tree):
    thinking = {"type": "enabled", "budget_tokens": 2000}
    log = [
        chat(marked(POLICY), history("a", 4)),
        chat(marked(POLICY), history("a", 5), thinking=thinking),
    ]
    result = replay(tree, log)
    assert causes(result) == [("setting", "messages", 1)]
    assert "`thinking`" in result["breaks"][0]["message"]


@pytest.mark.parametrize(("gap", "pays"), [(600, True), (7200, False)])
def test_expiry_saves_what_the_longer_lifetime_would(tree, gap, pays):
    def log(**marker):
        return [{"time": n * gap, "body": ask(marked(POLICY, **marker))} for n in range(1, 9)]

    short, long = replay(tree, log()), replay(tree, log(ttl="1h"))
    assert causes(short) == [("expiry", "system", 7)]
    assert short["usd_fixed"] == pytest.approx(long["usd"] if pays else short["usd"], rel=0.02)


def test_a_long_turn_passes_the_look_back(tree):
    log = [chat(POLICY, history("a", 1)), chat(POLICY, history("a", 12))]
    assert causes(replay(tree, log)) == [("look-back", "messages", 1)]


def test_recorded_usage_is_preferred(tree):
    usage = {"input_tokens": 10, "cache_creation_input_tokens": 1990}
    result = replay(tree, [{"body": ask(marked(POLICY)), "response": {"usage": usage}}] * 2)
    assert result["requests"][1]["cache_read"] > 0
    assert result["requests"][1]["recorded"] == {
        "tokens": 2000,
        "cache_read": 0,
        "cache_write": 1990,
    }
    assert result["usd"] == result["usd_fixed"] == pytest.approx(2 * (10 + 1990 * 1.25) * 3 / 1e6)
    assert causes(result) == [("provider", "messages", 1)]


@pytest.mark.parametrize(
    ("name", "code", "template"),
    [
        ("bot.ts", "const system = `${RULES}\\nThe time is ${now}.`;", "{rules}\nThe time is {}."),
        ("bot.go", 'fmt.Sprintf("Now: %s\\n%s", now, rules)', "Now: {}\n{rules}"),
        ("bot.j2", "{{ now }} is the depot's time.", "{} is the depot's time.\n{rules}"),
        ("bot.py", 'RULES + "현재 시각은 " + now + " 입니다."', "{rules}현재 시각은 {} 입니다."),
    ],
)
def test_the_line_that_writes_the_text_is_found_in_any_language(tree, name, code, template):
    tree.write({name: f"// one\n\n{code}\n", "rules.txt": POLICY, f"tests/{name}": code})
    log = [ask(marked(template.format(f"10:0{n}", rules=POLICY))) for n in range(3)]
    assert replay(tree, log)["breaks"][0]["source"] == {"path": name, "line": 3}


def test_no_line_is_named_where_only_the_log_has_the_text(tree):
    log = [ask(marked(f"{POLICY} The time is 10:0{n}.")) for n in range(3)]
    tree.write({"requests.txt": lines(log), "app.py": "print('What a time it is')\n"})
    result = tree.run("replay", "requests.txt", "--format", "json").json
    assert result["breaks"][0]["source"] is None


@pytest.mark.parametrize("output", ["text", "json"])
@pytest.mark.parametrize(
    "secret", [KEY, "maria.kim@example.org", "4111 1111 1111 1111", "+82 10 5550 0123"]
)
@pytest.mark.parametrize("template", ["{secret} at 10:0{n}", "10:0{n} for the account {secret}"])
def test_excerpts_are_masked_even_where_they_cut_a_secret(tree, output, secret, template):
    bodies = [ask(marked(f"{POLICY} {template.format(secret=secret, n=n)}")) for n in range(2)]
    headers = {"authorization": "Bearer hunter2"}
    records = [{"url": "/v1/messages?key=hunter2", "headers": headers, "body": b} for b in bodies]
    shown = tree.write({"log.jsonl": lines(records)}).run("replay", "log.jsonl", "--format", output)
    assert "10:01" in shown.out
    assert not any(piece in shown.out for piece in (secret[:9], secret[-9:], "hunter2"))


def test_control_characters_do_not_reach_the_terminal(tree):
    log = [ask(marked(f"{POLICY} \x1b[2J 10:0{n}"), model="claude-\x1b[2J") for n in range(2)]
    out = tree.write({"log.jsonl": lines(log)}).run("replay", "log.jsonl").out
    assert "10:01" in out and "\x1b" not in out


@pytest.mark.parametrize(("least", "status"), [("70%", 0), ("0.8", 1), ("80", 2), ("nan", 2)])
def test_min_hit_rate(tree, least, status):
    tree.write({"log.jsonl": lines([ask(marked(POLICY))] * 4)})
    assert tree.run("replay", "log.jsonl", "--min-hit-rate", least).status == status


def test_an_unknown_model_gets_dollars_only_through_the_option(tree):
    log = [ask(marked(POLICY), model="depot-prod")]
    assert replay(tree, log)["usd"] is None
    assert replay(tree, log, "--model", "sonnet")["usd"] > 0


def test_the_tool_preamble_after_a_marker_is_no_break(tree):
    log = [ask(marked(POLICY), name, tools=[tool("a")]) for name in NAMES]
    assert causes(replay(tree, log)) == []


def test_markers_that_a_proxy_adds_are_not_missed(tree):
    usage = {"input_tokens": 10, "cache_creation_input_tokens": 1990}
    result = replay(tree, [{"body": ask(POLICY), "response": {"usage": usage}}])
    assert result["remarks"] == []


def test_a_file_in_a_block_of_an_unknown_kind_is_not_counted_as_text(tree):
    video = {"type": "video_url", "video_url": {"url": "data:video/mp4;base64," + "Ab3/" * 50_000}}
    assert replay(tree, [ask("Hi", [video])])["tokens"] < 2000


def test_a_note_that_moves_to_the_end_is_no_window(tree):
    def with_note(said):
        return [*said[:-1], {"role": "user", "content": "Be brief."}, said[-1]]

    log = [chat(POLICY, with_note(history("a", turn))) for turn in range(1, 5)]
    assert causes(replay(tree, log)) == [("edit", "messages", 3)]


def test_a_system_prompt_of_retrieved_text_loses_the_history(tree):
    def system(turn):
        return "Answer from these notes alone.\n" + " ".join(
            f"{'wxyz'[turn]}{n}" for n in range(900)
        )

    log = [chat(system(turn), history("a", turn + 3)) for turn in range(4)]
    assert causes(replay(tree, log)) == [("text", "system", 3)]


def test_values_that_happen_to_start_alike_are_one_break(tree):
    notes = [f"{name} {prose(name, 40)} ends" for name in "abcdefghijklmno"]
    notes.append(notes[-1].replace("ends", "stops"))
    log = [ask(marked(f"{POLICY}\nNotes:\n{note}")) for note in notes]
    assert causes(replay(tree, log)) == [("text", "system", 15)]


def test_a_call_that_is_given_a_new_id(tree):
    def turns(call_id, count):
        call = {"type": "tool_use", "id": call_id, "name": "f", "input": {}}
        return [*history("a", 1), {"role": "assistant", "content": [call]}, *history("b", count)]

    log = [chat(marked(POLICY), turns(f"c{n}", n)) for n in (3, 4)]
    assert causes(replay(tree, log)) == [("call-id", "messages", 1)]


def test_claude_codes_billing_header_is_no_part_of_the_prompt(tree):
    headers = [{"type": "text", "text": f"x-anthropic-billing-header: cch={n}"} for n in (1, 2)]
    result = replay(tree, [ask([header, *marked(POLICY)]) for header in headers])
    assert (causes(result), result["hit_rate"] > 0) == ([], True)
    passed_on = [ask([header, *marked(POLICY)], model="gpt-5") for header in headers]
    assert causes(replay(tree, passed_on)) == [("number", "system", 1)]


def test_a_one_off_question_is_not_written_once_the_marker_is_before_it(tree):
    questions = [" ".join(f"{name}{n}" for n in range(300)) for name in "abcdefghijklmnopqrst"]
    broken = replay(tree, [ask(POLICY, each, cache_control=MARKER) for each in questions])
    fixed = replay(tree, [ask(marked(POLICY), each) for each in questions])
    assert broken["usd_fixed"] == pytest.approx(fixed["usd"], rel=0.03)


def test_two_conversations_that_fetch_the_same_text_are_no_break(tree):
    rest = [
        {"role": "assistant", "content": "Looking."},
        {"role": "user", "content": prose("manual")},
    ]
    log = [chat(marked(POLICY), [{"role": "user", "content": q}, *rest]) for q in ("Why?", "How?")]
    assert causes(replay(tree, log)) == []


def test_thinking_that_the_model_drops_is_no_break(tree):
    thought = {"type": "thinking", "thinking": prose("plan", 40), "signature": "s"}
    call = {"type": "tool_use", "id": "c", "name": "f", "input": {}}
    result = {"type": "tool_result", "tool_use_id": "c", "content": prose("manual")}
    loop = [
        *history("a", 1),
        {"role": "assistant", "content": [thought, call]},
        {"role": "user", "content": [result]},
    ]
    log = [
        chat(POLICY, said, model="claude-sonnet-4-5") for said in (loop, loop + history("b", 2)[1:])
    ]
    assert causes(replay(tree, log)) == []
