import io
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from samples import DEAD_IMPORT, KEY, SHOUT, long_instructions

from ctxlint.guard.edits import content_after

OTHER_KEY = KEY.replace("Zq8vR2mX7kLp", "Hn3cV7bM1xWd")
GOOD = "CI signs in with the token in the `DEPLOY_TOKEN` variable.\n"
TWO_FACTS = (
    "Release notes are in Korean.\n\n**Why:** Most readers are in Seoul.\n\n"
    "Staging is reset on Mondays.\n\n**Why:** Seed data drifts.\n"
)


def note(body):
    return f"---\nname: ci\ndescription: How CI signs in\nmetadata:\n  type: project\n---\n\n{body}"


def index(entries):
    return "".join(f"- Bay {number} is in ci.md\n" for number in range(entries))


def event(tree, path, tool="Write", **tool_input):
    tool_input["file_path"] = str(tree.root / path)
    fields = {"hook_event_name": "PreToolUse", "cwd": str(tree.root), "tool_name": tool}
    return json.dumps({**fields, "tool_input": tool_input}).encode()


class Agent:
    """Sends the hook its events. A verdict is "refused", "warned" or "silent", with the words."""

    def __init__(self, tree, monkeypatch):
        self.tree, self.monkeypatch = tree, monkeypatch

    def send(self, data):
        self.monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return self.tree.run("guard")

    def verdict(self, data):
        outcome = self.send(data)
        assert (outcome.status, outcome.err) == (0, "")
        if not outcome.out:
            return "silent", ""
        output = outcome.json["hookSpecificOutput"]
        assert output.pop("hookEventName") == "PreToolUse"
        if output.get("permissionDecision") == "deny":
            return "refused", output["permissionDecisionReason"]
        assert list(output) == ["additionalContext"]  # An "allow" would skip the user's rules.
        return "warned", output["additionalContext"]

    def write(self, path, content):
        return self.verdict(event(self.tree, path, content=content))

    def edit(self, path, old, new, **more):
        return self.verdict(event(self.tree, path, "Edit", old_string=old, new_string=new, **more))


@pytest.fixture
def agent(tree, monkeypatch):
    tree.git("init", "-q")
    return Agent(tree, monkeypatch)


@pytest.fixture
def own_memory(tree):
    return Path.home() / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(tree.root)) / "memory"


@pytest.fixture(params=["the project's", "another's"])
def memory(request, own_memory):
    other = Path.home() / ".claude/projects/depot/memory"
    return own_memory if request.param == "the project's" else other


@pytest.mark.parametrize("wrap", [note, str], ids=["typed", "bare"])
def test_the_first_note_is_refused_for_a_credential(agent, memory, wrap):
    verdict, words = agent.write(memory / "ci.md", wrap(f"CI signs in with {KEY}\n"))
    assert (verdict, "[secret-in-context]" in words) == ("refused", True)
    assert KEY[-20:] not in words
    assert "revoke" not in words.lower()
    assert not memory.exists()


def test_a_note_with_several_facts_is_let_through_with_a_warning(agent, memory):
    verdict, words = agent.write(memory / "ci.md", note(TWO_FACTS))
    assert verdict == "warned"
    assert "line 8 [multi-fact-memory]" in words


def test_a_good_note_needs_no_entry_in_the_index_yet(agent, tree, memory):
    tree.write({memory / "MEMORY.md": "- [CI](ci.md)\n", memory / "ci.md": note(GOOD)})
    body = "Pallets are weighed by `scales/weigh.py` before they leave.\n"
    assert agent.write(memory / "pallets.md", note(body)) == ("silent", "")


def test_an_index_may_link_to_the_project_but_not_to_nothing(agent, tree, own_memory):
    tree.write({"docs/plan.md": "# Plan\n", own_memory / "ci.md": note(GOOD)})
    entries = "- [CI](ci.md)\n- [Plan](docs/plan.md)\n"
    assert agent.write(own_memory / "MEMORY.md", entries) == ("silent", "")
    words = agent.write(own_memory / "MEMORY.md", f"{entries}- [Gone](gone.md)\n")[1]
    assert "line 3 [memory-index]" in words


def test_what_a_personal_file_imports_is_guarded(agent, tree):
    tree.write({Path.home() / ".claude/CLAUDE.md": "@~/notes/style.md\n"})
    assert agent.write(Path.home() / "notes/style.md", f"Use {KEY}\n")[0] == "refused"
    assert agent.write(Path.home() / "notes/diary.md", f"Use {KEY}\n")[0] == "silent"


def test_personal_files_are_guarded_in_a_session_started_at_home(agent, tree, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(Path.home()))
    for path in ("CLAUDE.md", "rules/a.md", "projects/depot/memory/ci.md"):
        assert agent.write(Path.home() / ".claude" / path, f"Use {KEY}\n")[0] == "refused"


def test_a_personal_folder_may_be_a_link_into_dotfiles(agent, tree):
    home = Path.home()
    tree.write({home / "dotfiles/claude/CLAUDE.md": "", home / ".claude": home / "dotfiles/claude"})
    for path in (".claude/CLAUDE.md", ".claude/rules/a.md", ".claude/projects/p/memory/ci.md"):
        assert agent.write(home / path, f"Use {KEY}\n")[0] == "refused"


def test_indexing_one_of_two_new_notes_is_no_new_problem(agent, tree, memory):
    tree.write({memory / "MEMORY.md": "# Notes\n", memory / "a.md": GOOD, memory / "b.md": "Hi.\n"})
    assert agent.edit(memory / "MEMORY.md", "# Notes", "# Notes\n- [A](a.md)")[0] == "silent"


@pytest.mark.parametrize(
    ("entries", "new", "verdict"),
    [
        (199, "- Bay 7 is in ci.md\n- One more\n", "silent"),
        (200, "- Bay 7 is in ci.md\n- One more\n", "refused"),
        (210, "- Bay 7 is in ci.md\n- One more\n", "refused"),
        (210, "- Bay seven is in ci.md\n", "silent"),
        (210, "", "silent"),
    ],
)
def test_an_index_may_not_grow_past_the_cut(agent, tree, memory, entries, new, verdict):
    tree.write({memory / "MEMORY.md": index(entries), memory / "ci.md": note(GOOD)})
    assert agent.edit(memory / "MEMORY.md", "- Bay 7 is in ci.md\n", new)[0] == verdict


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("Sign in", "# Access\n\nLog in", "silent"),
        ("gone.md", "gone.md for more", "silent"),
        (KEY, OTHER_KEY, "refused"),
        ("Sign in", f"Test with {KEY}\n\nSign in", "refused"),
        ("gone.md", "lost.md", "refused"),
    ],
    ids=["moved", "line reworded", "another key", "a copy", "another import"],
)
def test_only_what_the_edit_adds_is_judged(agent, tree, old, new, verdict):
    tree.write({"CLAUDE.md": f"Sign in with {KEY}\n\n{DEAD_IMPORT}"})
    assert agent.edit("CLAUDE.md", old, new)[0] == verdict


def test_an_old_problem_stays_old_when_its_own_words_change(agent, tree):
    path = ".claude/agents/scout.md"
    tree.write({path: "Looks for parcels.\n"})
    assert agent.write(".claude/agents/other.md", "Finds parcels.\n")[0] != "silent"
    assert agent.edit(path, "Looks for", "Finds")[0] == "silent"


def test_an_old_problem_stays_old_in_a_file_that_git_ignores(agent, tree):
    tree.write({".gitignore": "CLAUDE.local.md\n", "CLAUDE.local.md": f"Sign in with {KEY}\n"})
    assert agent.edit("CLAUDE.local.md", "Sign", "Log")[0] == "silent"


def test_deleting_a_lines_text_deletes_its_line_end():
    change = {"old_string": "two", "new_string": ""}
    assert content_after(b"one\r\ntwo\r\nthree\r\n", change) == b"one\r\nthree\r\n"


def test_one_files_size_does_not_excuse_anothers(agent, tree):
    tree.write({"CLAUDE.md": long_instructions(900)})
    verdict, words = agent.write("web/CLAUDE.md", long_instructions(700).replace("Bay", "Dock"))
    assert (verdict, "[oversize-instructions]" in words) == ("warned", True)


def test_an_import_of_a_file_to_come_says_what_to_do(agent):
    assert "do that first" in agent.write("CLAUDE.md", DEAD_IMPORT)[1]
    assert "do that first" not in agent.write("CLAUDE.md", f"Use {KEY}\n")[1]


def test_a_skill_is_usually_written_before_its_references(agent, tree):
    header = "---\nname: ship\ndescription: Ships. Use when asked to ship.\n---\n"
    verdict, words = agent.write(
        ".claude/skills/ship/SKILL.md", f"{header}Follow [the steps](references/steps.md).\n"
    )
    assert (verdict, "about to create" in words) == ("warned", True)


def test_a_relative_memory_folder_is_ignored(agent, tree):
    tree.write({".claude/settings.json": '{"autoMemoryDirectory": "."}'})
    assert "[dead-import]" in agent.write("CLAUDE.md", DEAD_IMPORT)[1]
    assert agent.write(".claude/scratch.md", f"Sign in with {KEY}\n")[0] == "silent"


def test_a_long_list_is_cut_short(agent):
    words = agent.write("CLAUDE.md", "".join(f"@docs/gone{n}.md\n\n" for n in range(40)))[1]
    assert words.count("[dead-import]") == 5
    assert "35 more" in words


@pytest.mark.parametrize(
    ("files", "path"),
    [
        ({}, "AGENTS.md"),
        ({}, ".claude/skills/ship/SKILL.md"),
        ({}, ".claude/rules/api/auth.md"),
        ({}, ".cursorrules"),
        ({}, ".claude/agent-memory/support/ci.md"),
        ({".gitignore": "CLAUDE.local.md\n"}, "CLAUDE.local.md"),
        ({".gitignore": ".claude/\n"}, ".claude/rules/auth.md"),
        ({".gitignore": ".claude/\n"}, ".claude/agent-memory-local/support/ci.md"),
        ({"CLAUDE.md": "@docs/a.md\n", "docs/a.md": "See @../b.txt\n"}, "b.txt"),
        ({".claude/rules/a.md": "Read @../../docs/규칙.md.\n"}, "docs/규칙.md"),
        ({"CLAUDE.md": Path("docs/agent-notes.md"), "docs/agent-notes.md": ""}, "CLAUDE.md"),
        ({"CLAUDE.md": Path("docs/x.md"), "docs/x.md": ""}, "docs/x.md"),
        ({"CLAUDE.md": Path("../shared.md"), "../shared.md": ""}, "CLAUDE.md"),
        ({"kit/.claude-plugin/plugin.json": '{"name": "kit"}'}, "kit/commands/ship.md"),
        ({".claude-plugin/plugin.json": '{"name": "kit", "commands": "./cmd"}'}, "cmd/ship.md"),
        ({"opencode.json": '{"instructions": ["docs/*.md"]}'}, "docs/style.md"),
        ({"CLAUDE.md": "See [@a.py](x).\n", "a.py": "# @docs/b.md\n"}, "docs/b.md"),
        ({"notes/MEMORY.md": "# Notes\n"}, "notes/ci.md"),
        ({".claude/settings.local.json": '{"autoMemoryDirectory": "~/brain"}'}, "~/brain/ci.md"),
        ({}, "~/.claude/agent-memory/support/ci.md"),
        ({}, "~/.claude/CLAUDE.md"),
        ({}, "~/.claude/skills/ship/SKILL.md"),
        ({}, "../elsewhere/.claude/rules/auth.md"),
    ],
)
def test_every_file_that_reaches_the_model_is_guarded(agent, tree, files, path):
    tree.write(files)
    words = agent.write(Path(path).expanduser(), f"Sign in with {KEY}\n")[1]
    assert "[secret-in-context]" in words


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("bom", ["", "\ufeff"])
def test_an_edit_matches_as_the_client_matches(agent, tree, line_end, bom):
    tree.write({"CLAUDE.md": f"{bom}It’s “here”:{line_end}{line_end}배포 규칙{line_end}"})
    words = agent.edit("CLAUDE.md", 'It\'s "here":\n\n배포', f"Here:\n\n{KEY} 배포")[1]
    assert "line 3 [secret-in-context]" in words


def test_replace_all_and_an_edit_that_creates(agent, tree):
    assert agent.edit("CLAUDE.md", "", DEAD_IMPORT)[0] == "refused"
    tree.write({"CLAUDE.md": "Use it.\n\nUse it.\n"})
    assert agent.edit("CLAUDE.md", "it.", KEY, replace_all=True)[1].count("secret-in-context") == 2


def test_the_projects_settings_apply_to_its_memory_too(agent, tree, memory):
    assert agent.write("CLAUDE.md", SHOUT)[0] == "warned"
    levels = '[levels]\naggressive-phrasing = "error"\n'
    tree.write({"ctxlint.toml": f'ignore = ["multi-fact-memory"]\nexclude = ["old/"]\n{levels}'})
    assert agent.write("CLAUDE.md", SHOUT)[0] == "refused"
    assert agent.write("old/CLAUDE.md", SHOUT)[0] == "silent"
    assert agent.write(memory / "ci.md", note(TWO_FACTS))[0] == "silent"


@pytest.mark.parametrize(
    "path",
    [
        "main.go",
        "bot.py",
        "package.json",
        "README.md",
        ".claude/worktrees/w/docs/a.md",
        ".claude/plans/a.md",
    ],
)
def test_other_files_are_passed_before_anything_heavy_is_imported(tree, path):
    tree.write({"CLAUDE.md": "Read @docs/rules.md and `README.md`.\n", "docs/rules.md": "Hi.\n"})
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "ctxlint", "guard"],
        input=event(tree, path, content=f"Sign in with {KEY}\n"),
        capture_output=True,
    )
    assert (done.returncode, done.stdout) == (0, b"")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    ours = {name for name in imported if name.startswith(("ctxlint.", "argparse"))}
    assert ours == {"ctxlint.guard", "ctxlint.guard.scope"}


def test_the_real_process_answers_alike_with_its_cache_cold_and_warm(agent, tree):
    data = event(tree, "CLAUDE.md", content=f"배포는 {KEY}\n")
    for _ in range(2):
        answer = subprocess.check_output([sys.executable, "-m", "ctxlint", "guard"], input=data)
        assert json.loads(answer) == agent.send(data).json


def test_other_tools_are_passed(agent, tree):
    assert agent.verdict(event(tree, "CLAUDE.md", "Read")) == ("silent", "")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"not json", "not a `PreToolUse` event"),
        (b"[]", "not a `PreToolUse` event"),
        (None, "ctxlint.toml"),
    ],
)
def test_its_own_failure_is_shown_and_does_not_block(agent, tree, monkeypatch, data, cause):
    monkeypatch.delenv("CTXLINT_DEBUG")
    tree.write({"ctxlint.toml": "select = ["})
    outcome = agent.send(data or event(tree, "CLAUDE.md", content=DEAD_IMPORT))
    assert (outcome.status, outcome.out) == (1, "")
    assert cause in outcome.err


def test_a_wrong_option_is_shown_and_does_not_block(tree, monkeypatch):
    monkeypatch.delenv("CTXLINT_DEBUG")
    command = [sys.executable, "-m", "ctxlint", "guard", "--strict"]
    done = subprocess.run(command, input=b"{}", capture_output=True)
    assert (done.returncode, done.stdout, b"no arguments" in done.stderr) == (1, b"", True)


def test_a_check_that_crashes_does_not_look_like_a_pass(agent, tree, monkeypatch):
    monkeypatch.delenv("CTXLINT_DEBUG")
    monkeypatch.setattr("ctxlint.checks.loading.dead_import.check_file", lambda *_: 1 / 0)
    outcome = agent.send(event(tree, "CLAUDE.md", content=DEAD_IMPORT))
    assert (outcome.status, outcome.out) == (1, "")
    assert "dead-import" in outcome.err
