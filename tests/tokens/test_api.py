"""`--tokens api`, with the real SDK against a mock on loopback. A word is a token."""

import json

import pytest
from samples import KEY

from ctxlint.findings import Waste
from ctxlint.project.cache import Cache
from ctxlint.tokens import api
from ctxlint.tokens.meter import Meter


def count(tree, *arguments):
    return tree.run("tokens", "--tokens", "api", "--format", "json", *arguments)


def assert_one_line_error(outcome, words):
    assert (outcome.status, outcome.out) == (2, "")
    assert words in outcome.err
    assert outcome.err.count("\n") == 1


def test_counts_are_exact_and_have_no_frame(tree, counting_api):
    tree.write({"a.md": "one two three", "b.md": "one two three", "c.md": "넷 다섯"})
    report = count(tree, "a.md", "b.md", "c.md").json
    assert [file["tokens"] for file in report["files"]] == [3, 3, 2]
    assert report["exact"]
    assert sorted(counting_api.texts) == ["a", "one two three", "넷 다섯"]
    assert "~" not in tree.run("tokens", "--tokens", "api", "a.md").out


def test_counts_are_cached_by_model_and_content(tree, counting_api):
    tree.write({"a.md": "one two"})
    asked = []
    for arguments in [(), (), ("--model", "claude-haiku-4-5"), ("--no-cache",)]:
        counting_api.bodies.clear()
        assert count(tree, "a.md", *arguments).json["tokens"] == 2
        asked.append(len(counting_api.bodies))
    assert asked == [2, 0, 2, 2]
    assert count(tree.write({"a.md": "one t o"}), "a.md").json["tokens"] == 3


def test_only_a_few_calls_run_at_once(tree, counting_api):
    counting_api.delay = 0.02
    tree.write({f"{n}.md": f"text {n}" for n in range(20)})
    assert count(tree, *(f"{n}.md" for n in range(20))).json["tokens"] == 40
    assert 1 < counting_api.most_at_once <= api.CALLS_AT_ONCE


def test_blank_text_and_credentials_are_not_sent(tree, counting_api):
    tree.write({"empty.md": "", "blank.md": " \n", "key.md": f"Use {KEY} here"})
    assert count(tree, "empty.md", "blank.md", "key.md").status == 0
    assert counting_api.texts == ["a", f"Use {'*' * len(KEY)} here"]


@pytest.mark.parametrize("status", [429, 500, 529])
def test_a_passing_failure_is_retried(tree, counting_api, status):
    counting_api.failures = [status] * api.RETRIES
    assert count(tree.write({"a.md": "one two"}), "a.md").json["tokens"] == 2


@pytest.mark.parametrize(
    ("status", "words"),
    [
        (400, "HTTP 400"),
        (401, "refused the key"),
        (403, "refused the key"),
        (404, "does not know the model `claude-opus-5-6`"),
        (429, "HTTP 429"),
        (503, "HTTP 503"),
        (200, "no count"),
    ],
)
def test_a_lasting_failure_is_one_line(tree, counting_api, status, words):
    counting_api.failures = [status] * 100
    assert_one_line_error(count(tree.write({"a.md": "one"}), "a.md"), words)
    assert len(counting_api.bodies) <= 1 + api.RETRIES


def test_counts_made_before_an_outage_are_kept(tree, counting_api):
    tree.write({"a.md": "one", "b.md": "two"})
    counting_api.refused_text = "two"
    assert count(tree, "a.md", "b.md").status == 2
    counting_api.refused_text = None
    counting_api.bodies.clear()
    assert count(tree, "a.md", "b.md").status == 0
    assert counting_api.texts == ["two"]


def test_a_silent_server_times_out(tree, counting_api, monkeypatch):
    monkeypatch.setattr(api, "TIMEOUT_SECONDS", 0.05)
    monkeypatch.setattr(api, "RETRIES", 0)
    counting_api.delay = 0.3
    assert_one_line_error(count(tree.write({"a.md": "one"}), "a.md"), "timed out")


def test_no_key_is_one_line(tree, counting_api, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert_one_line_error(count(tree.write({"a.md": "one"}), "a.md"), "ANTHROPIC_API_KEY")
    assert not counting_api.bodies


def test_only_the_user_can_turn_it_on(tree, counting_api, monkeypatch):
    tree.write({"a.md": "one"})
    assert not tree.run("tokens", "a.md", "--format", "json").json["exact"]
    tree.write({"ctxlint.toml": 'tokens = "api"'})
    assert_one_line_error(tree.run("tokens", "a.md"), "unknown key `tokens`")
    assert not counting_api.bodies
    monkeypatch.setenv("CTXLINT_TOKENS", "api")
    assert tree.write({"ctxlint.toml": ""}).run("tokens", "a.md", "--format", "json").json["exact"]


def test_a_model_in_the_code_that_cannot_be_counted_is_marked_as_estimated(counting_api):
    models = [None, "us.anthropic.claude-opus-4-7", "gpt-4o", counting_api.retired_model]
    wastes = [Waste(("one two",), "request", model=model) for model in models]
    costs = Meter(None, True, Cache(None)).price(wastes)
    assert [cost.exact for cost in costs] == [True, True, False, False]
    asked = {body["model"] for body in counting_api.bodies}
    assert asked == {"claude-opus-5-6", "claude-opus-4-7", counting_api.retired_model}


@pytest.mark.parametrize(
    ("given", "sent"),
    [("claude-sonnet-4-5-20250929",) * 2, ("claude-haiku-4-5[1m]", "claude-haiku-4-5")],
)
def test_the_model_id_goes_as_it_was_given(tree, counting_api, given, sent):
    count(tree.write({"a.md": "one"}), "a.md", "--model", given)
    assert {body["model"] for body in counting_api.bodies} == {sent}


@pytest.mark.parametrize("proxy", ["ftp://127.0.0.1:{}", "http://user:hunter2@127.0.0.1:{}x"])
def test_a_proxy_that_the_sdk_rejects_is_one_line(tree, counting_api, monkeypatch, proxy):
    for name in ("https_proxy", "HTTPS_PROXY"):
        monkeypatch.setenv(name, proxy.format(counting_api.server_port))
    outcome = count(tree.write({"a.md": "one"}), "a.md")
    assert_one_line_error(outcome, "HTTPS_PROXY")
    assert "hunter2" not in outcome.err


def test_a_credential_after_an_escape_in_a_tool_is_not_sent(counting_api):
    tools = json.dumps([{"name": "push", "description": f"Use\n{KEY}", "input_schema": {}}])
    Meter(None, True, Cache(None)).count([tools], part="tools")
    assert "push" in str(counting_api.bodies) and KEY[20:32] not in str(counting_api.bodies)
