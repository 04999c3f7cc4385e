import json
import os
import signal
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest
from samples import CALLER, CALM, CLOCK_HELPER, DEAD_IMPORT, KEY, SHOUT

from ctxlint.agents.texts import prompt_texts
from ctxlint.checks.instructions import aggressive_phrasing
from ctxlint.cli import command_names
from ctxlint.engine.running import check_module

CTXLINT = [sys.executable, "-m", "ctxlint"]
EXAMPLE = Path(__file__).parents[2] / "examples" / "support-bot"
RULE = "aggressive-phrasing"


def test_the_example_shows_each_core_defect(tree):
    assert {finding["rule"] for finding in tree.findings(None, str(EXAMPLE))} >= {
        "volatile-prefix",
        "unsorted-json",
        "oversize-instructions",
        "missing-skip-list",
        "rule-without-reason",
        "aggressive-phrasing",
        "multi-fact-memory",
        "skill-missing-trigger",
    }


def test_it_says_when_there_is_nothing_to_check(tree):
    assert "Nothing to check" in tree.write({"notes.txt": SHOUT}).run("check").out
    assert "No findings in 1 file." in tree.write({"CLAUDE.md": CALM}).run("check").out


def test_paths_choose_what_is_shown_and_not_what_is_analysed(tree):
    tree.write({"CLAUDE.md": SHOUT, "helper.py": CLOCK_HELPER, "bot.py": CALLER})
    assert {
        (f["rule"], f["path"]) for f in tree.findings(None, "bot.py") if f["level"] != "info"
    } == {("volatile-prefix", "helper.py")}


def test_paths_are_shown_from_the_working_folder(tree, monkeypatch):
    tree.write({"CLAUDE.md": SHOUT, "web/CLAUDE.md": f"- {SHOUT}"}).commit()
    monkeypatch.chdir("web")
    assert [finding["path"] for finding in tree.findings(RULE)] == ["../CLAUDE.md", "CLAUDE.md"]
    assert [finding["path"] for finding in tree.findings(RULE, ".")] == ["CLAUDE.md"]


def test_a_check_that_raises_hides_no_other_finding(tree, monkeypatch):
    def fail_once(text, settings):
        return check(text, settings) if text.path != "CLAUDE.md" else 1 / 0

    check = aggressive_phrasing.check_text
    monkeypatch.setattr(aggressive_phrasing, "check_text", fail_once)
    monkeypatch.delenv("CTXLINT_DEBUG")
    tree.write({"CLAUDE.md": DEAD_IMPORT, "web/CLAUDE.md": SHOUT})
    outcome = tree.run("check", "--format", "json")
    assert {(finding["rule"], finding["path"]) for finding in outcome.json["findings"]} >= {
        ("dead-import", "CLAUDE.md"),
        ("unchecked-file", "CLAUDE.md"),
        (RULE, "web/CLAUDE.md"),
    }
    assert (outcome.status, "ZeroDivisionError" in outcome.err) == (2, True)
    assert tree.run("check", "--ignore", "unchecked-file").status == 2
    assert (tree.run("baseline").status, Path(".ctxlint-baseline.json").exists()) == (2, False)
    monkeypatch.setattr(aggressive_phrasing, "check_text", check)
    assert tree.run("check").status == 1, "the failure was cached"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "absent.md"], "does not exist"),
        (["check", "--select", "pyton"], "the nearest is `python`"),
        (["check", "--unsafe-fixes"], "needs --fix"),
        (["chek"], "the nearest is `check`"),
        (["check", "--sel", "python"], "the nearest is `--select`"),
        (["check", "--format", "xml"], "--format"),
        (["audit", "--turns", "0"], "at least 1"),
        (["audit", "absent"], "does not exist"),
        (["baseline", ".", "."], "too many"),
        (["tokens"], "FILE"),
        ([], "commands:"),
        (["explain", "volatile"], "the nearest is `volatile-prefix`"),
    ],
)
def test_a_bad_argument_is_exit_2(tree, arguments, message):
    outcome = tree.run(*arguments)
    assert (outcome.status, message in outcome.err) == (2, True)


@pytest.mark.parametrize("name", command_names())
def test_every_command_has_help(tree, name):
    outcome = tree.run(name, "--help")
    assert (outcome.status, outcome.out.startswith(f"usage: ctxlint {name} ")) == (0, True)
    assert f"  {name} " in tree.run("-h").out


def test_options_may_stand_between_paths_and_two_dashes_end_them(tree):
    tree.write({name: f"{SHOUT}\n{name}\n" for name in ("a.md", "b.md", "--fix.md", "c.md")})
    found = tree.findings(RULE, "a.md", f"--select={RULE}", "b.md", "--", "--fix.md")
    assert {finding["path"] for finding in found} == {"a.md", "b.md", "--fix.md"}


def test_a_wrong_counter_in_the_environment_is_exit_2(tree, monkeypatch):
    monkeypatch.setenv("CTXLINT_TOKENS", "exact")
    assert (tree.run("check").status, tree.run("check", "--tokens", "estimate").status) == (2, 0)


def test_explain_lists_rules_and_shows_a_page(tree):
    assert RULE in tree.run("explain").out and RULE not in tree.run("explain", "memory").out
    assert "## Why it matters" in tree.run("explain", RULE).out


def test_check_imports_no_heavy_library(tree):
    command = [sys.executable, "-X", "importtime", "-m", "ctxlint", "check", str(EXAMPLE)]
    lines = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "argparse" in imported and not imported & {"anthropic", "libcst", "rich"}


def test_a_closed_pipe_ends_quietly(tree):
    tree.write({"CLAUDE.md": SHOUT})
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*CTXLINT, "check"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""


def test_ctrl_c_ends_quietly(tree, monkeypatch):
    monkeypatch.setattr(aggressive_phrasing, "check_text", lambda *_: signal.raise_signal(2))
    outcome = tree.write({"CLAUDE.md": SHOUT}).run("check")
    assert (outcome.status, outcome.err.strip()) == (130, "")


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp949"])
def test_a_console_that_is_not_utf_8_still_gets_a_report(tree, monkeypatch, encoding):

    tree.write({"배송🚚/CLAUDE.md": SHOUT})
    monkeypatch.setenv("PYTHONIOENCODING", encoding)
    text = subprocess.run([*CTXLINT, "check"], capture_output=True)
    assert (text.returncode, text.stderr, RULE.encode() in text.stdout) == (0, b"", True)
    report = subprocess.run([*CTXLINT, "check", "--format", "json"], capture_output=True).stdout
    assert json.loads(report)["findings"][0]["path"] == "배송🚚/CLAUDE.md"


def test_a_named_file_is_linted_as_a_prompt_unless_the_hook_names_it(tree):
    tree.write({"prompts/system.md": f"{SHOUT}\n{DEAD_IMPORT}"}).commit()
    rules = {finding["rule"] for finding in tree.findings(None, "prompts/system.md")}
    assert (RULE in rules, "dead-import" in rules) == (True, False)
    assert (
        tree.findings(RULE, "prompts") == tree.findings(RULE, "--hook", "prompts/system.md") == []
    )


def test_skipped_files_are_told_and_not_counted_as_checked(tree):
    tree.write({"bot.py": "", "tests/test_bot.py": "", "tests/util.py": "", "_vendor/six.py": ""})
    assert tree.run("check").out == (
        "No findings in 1 file.\nSkipped 3 files: tests (2), vendored code (1).\n"
    )


def test_a_failure_outside_any_check_is_exit_2(tree, monkeypatch):
    def run_out(*_):
        raise MemoryError

    monkeypatch.delenv("CTXLINT_DEBUG")
    monkeypatch.setattr("ctxlint.cli.check.priced", run_out)
    outcome = tree.run("check")
    assert (outcome.status, "MemoryError" in outcome.err) == (2, True)


def test_a_failure_of_one_front_end_hides_nothing_of_the_other(tree, monkeypatch):
    monkeypatch.delenv("CTXLINT_DEBUG")
    monkeypatch.setattr("ctxlint.python.analysis.prompt_texts", lambda project: 1 / 0)
    outcome = tree.write({"CLAUDE.md": SHOUT, "bot.py": CALLER}).run("check")
    assert (outcome.status, RULE in outcome.out) == (2, True)


@pytest.mark.parametrize(
    "typed", ["배송/claude.md", unicodedata.normalize("NFD", "배송/CLAUDE.md")]
)
def test_a_name_in_another_case_or_in_nfd_means_the_file_that_git_lists(tree, typed):
    tree.write({"배송/CLAUDE.md": DEAD_IMPORT}).commit()
    if not os.path.exists(typed):  # On Linux, an ignored hard link stands in for the second name.
        tree.write({".git/info/exclude": typed})
        os.makedirs(os.path.dirname(typed), exist_ok=True)
        os.link("배송/CLAUDE.md", typed)
    assert [found["path"] for found in tree.findings("dead-import", typed)] == ["배송/CLAUDE.md"]


def test_user_adds_personal_files(tree):
    (Path.home() / ".claude").mkdir()
    (Path.home() / ".claude/CLAUDE.md").write_text(f"CRITICAL: {CALM}\nSend {KEY}\n")
    tree.write({"CLAUDE.md": CALM})
    assert tree.run("check").status == 0
    for output in ("text", "json", "sarif", "github"):
        outcome = tree.run("check", "--user", "--format", output)
        assert (outcome.status, "secret-in-context" in outcome.out) == (1, True)
    outcome = tree.run("check", "--user", "--fix", "--unsafe-fixes")
    assert "CRITICAL" in (Path.home() / ".claude/CLAUDE.md").read_text()
    assert "outside the project" in outcome.err and "mends" not in outcome.out


def test_another_finding_in_a_template_is_only_info(tree):
    tree.write({"templates/CLAUDE.md": SHOUT})
    assert [finding["level"] for finding in tree.findings(RULE)] == ["info"]


def test_a_file_that_both_front_ends_read_gives_one_finding(tree, monkeypatch):
    monkeypatch.setattr("ctxlint.python.analysis.prompt_texts", prompt_texts)
    tree.write({"CLAUDE.md": f"Send {KEY}\n", "bot.py": ""})
    assert [finding["related"] for finding in tree.findings("secret-in-context")] == [[]]


def test_info_that_fails_the_run_is_shown(tree):
    outcome = tree.write({"templates/CLAUDE.md": SHOUT}).run("check", "--fail-on", "info")
    assert (outcome.status, f"info[{RULE}]" in outcome.out) == (1, True)


def test_a_rule_selected_by_name_beats_the_settings(tree):
    tree.write({"CLAUDE.md": SHOUT, "ctxlint.toml": f'ignore = ["{RULE}"]'})
    assert tree.findings(RULE, "--select", RULE) and not tree.findings(
        RULE, "--select", "instructions"
    )


def test_an_inner_project_is_listed_rightly_under_a_git_hooks_variables(tree, monkeypatch):
    tree.write(
        {"svc/ctxlint.toml": "", "svc/CLAUDE.md": CALM, "svc/.gitignore": "CLAUDE.md"}
    ).commit()
    tree.git("add", "-f", "svc/CLAUDE.md")
    monkeypatch.setenv("GIT_DIR", ".git")
    assert tree.run("check", "svc").out == "No findings in 1 file.\n"


def test_a_check_that_cannot_be_imported_hides_no_other_finding(tree, monkeypatch):
    def load(rule):
        return check_module(rule) if rule != RULE else __import__("absent_library")

    monkeypatch.delenv("CTXLINT_DEBUG")
    monkeypatch.setattr("ctxlint.engine.running.check_module", load)
    outcome = tree.write({"CLAUDE.md": DEAD_IMPORT}).run("check")
    assert (outcome.status, "dead-import" in outcome.out, RULE in outcome.err) == (2, True, True)
