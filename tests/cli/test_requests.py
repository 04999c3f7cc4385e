import json

import pytest
from samples import KEY

BOT = """from datetime import datetime
from pathlib import Path

import anthropic

client = anthropic.Anthropic()


def ask(question):
    text = Path("rules.md").read_text() + f"It is {datetime.now()}."
    return client.messages.create(
        model="claude-sonnet-4-6",
        system=[{"type": "text", "text": text, "cache_control": {"type": "ephemeral"}}],
        messages=[{"role": "user", "content": question}],
    )


def title(chat):
    return client.messages.create(
        model="claude-haiku-4-5",
        system="Give this chat a title of at most five words.",
        messages=[{"role": "user", "content": chat}],
    )
"""
RULES = f"You work at the Quay depot.\nThe key is {KEY}.\x1b[2J\n" + "Weigh each parcel. " * 400


@pytest.fixture
def bot(tree):
    return tree.write({"bot.py": BOT, "rules.md": RULES})


def listed(tree, *places):
    outcome = tree.run("requests", "--format", "json", *places)
    assert outcome.status == 0, outcome.err
    return outcome.json


def models(tree, *places):
    return sorted(request["model"] for request in listed(tree, *places)["requests"])


def test_print_shows_text_origins_holes_and_breakpoints(bot):
    lines = [line.strip() for line in bot.run("requests", "bot.py:11", "--print").out.splitlines()]
    assert "rules.md:1 │ You work at the Quay depot." in lines
    assert any(line.startswith("bot.py:10 │ It is «datetime.now()") for line in lines)
    assert any(line.endswith("changes on every request") for line in lines)
    assert "══ breakpoint for 5m, bot.py:13" in lines


@pytest.mark.parametrize("options", [["--print"], ["--format", "json"]])
def test_credentials_and_control_characters_are_not_shown(bot, options):
    out = bot.run("requests", *options).out
    assert "The key is" in out
    assert KEY[-20:] not in out and "\x1b" not in out


def test_a_place_selects_the_requests_sent_there_or_fed_from_there(bot):
    assert models(bot, "bot.py") == ["claude-haiku-4-5", "claude-sonnet-4-6"]
    assert models(bot, "bot.py:19:12") == ["claude-haiku-4-5"]
    assert models(bot, "rules.md") == models(bot, "bot.py:10") == ["claude-sonnet-4-6"]
    assert bot.run("requests", "bot.py:2").status == bot.run("requests", "gone.py").status == 2


def test_what_is_skipped_is_named_by_its_highest_folder(bot):
    bot.write({"tests/unit/test_a.py": BOT, "tests/test_b.py": BOT, "demo.ipynb": "{}"})
    skipped = {each["path"]: each["reason"] for each in listed(bot)["not_followed"]}
    assert skipped["tests/"] == "tests"
    assert "notebooks" in skipped["demo.ipynb"]


def test_a_file_that_does_not_parse_is_named(tree):
    out = tree.write({"bot.py": f"{BOT}\ndef ("}).run("requests").out
    assert "Skipped or not followed\n  bot.py" in out


@pytest.mark.parametrize(
    ("path", "text", "language"),
    [
        ("web/package.json", json.dumps({"dependencies": {"ai": "^6.0.0"}}), "TypeScript"),
        ("go.mod", "require (\n\tgithub.com/openai/openai-go/v3 v3.1.0\n)\n", "Go"),
        ("Cargo.toml", '[dependencies]\nrig-core = "0.20"\n', "Rust"),
        ("pom.xml", "<groupId>com.anthropic</groupId>", "Java"),
        ("Gemfile", 'gem "ruby_llm"\n', "Ruby"),
        ("Bot.csproj", '<PackageReference Include="OpenAI" />', "C#"),
        ("composer.json", '{"require": {"openai-php/client": "^1"}}', "PHP"),
        ("package.json", json.dumps({"keywords": ["openai"], "scripts": {"ai": "node a"}}), None),
        ("go.mod", "require github.com/openai/openai-go v1.0.0 // indirect\n", None),
    ],
)
def test_sdks_in_other_languages_are_pointed_to_replay(tree, path, text, language):
    found = listed(tree.write({path: text}))["not_followed"]
    assert [each["path"] for each in found] == ([path] if language else [])
    assert all(language in each["reason"] and "replay" in each["reason"] for each in found)


def test_a_long_list_still_names_every_request(tree):
    title = BOT[BOT.index("def title") :]
    more = "".join(title.replace("title", f"title{n}") for n in range(14))
    out = tree.write({"bot.py": BOT + more, "rules.md": RULES}).run("requests").out
    assert out.count("known tokens;") == 10
    assert all(f"title{n} at bot.py" in out for n in range(14))
