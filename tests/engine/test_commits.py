"""`check --hook` judges the commit: what is staged, whichever file of it does the harm."""

import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import CALLER, CALM, CLOCK_HELPER, DEAD_IMPORT, SHOUT, STABLE_HELPER, long_instructions

from ctxlint.checks.instructions import aggressive_phrasing
from ctxlint.engine.running import signature
from ctxlint.findings import Problem
from ctxlint.pages import pages
from ctxlint.source import Span

RULE = "aggressive-phrasing"
STRICT = 'fail-on = "warning"'
# The first of each passes `check`. None is no file.
VERSIONS = {
    "CLAUDE.md": ["@docs/a.md\n", CALM, "@docs/b.md\n", "@docs/a.md\n@docs/c.md\n"],
    "docs/a.md": ["@b.md\n", CALM, SHOUT, None],
    "docs/b.md": [CALM, long_instructions(90), None],
    "docs/c.md": [None, CALM],
    "web/CLAUDE.md": [SHOUT, None],
    "svc/CLAUDE.md": [f"# Service\n\n{SHOUT}", DEAD_IMPORT],
    "svc/ctxlint.toml": ["", STRICT, None],
    "ctxlint.toml": ['extend = "base.toml"', STRICT, f'levels.{RULE} = "error"', None],
    "base.toml": ["budget.launch = 600", STRICT, "budget.launch = 1"],
    "bot.py": [CALLER, None],
    "helper/__init__.py": ["from .fixed import greeting\n", "from .live import greeting\n"],
    "helper/fixed.py": [STABLE_HELPER, CLOCK_HELPER],
    "helper/live.py": [CLOCK_HELPER, STABLE_HELPER],
}
EDITS = st.dictionaries(st.sampled_from(list(VERSIONS)), st.integers(1, 12), max_size=3)


def apply(tree, edits):
    for path, choice in edits.items():
        content = VERSIONS[path][choice % len(VERSIONS[path])]
        Path(path).unlink(missing_ok=True) if content is None else tree.write({path: content})


def hook(tree, *options):
    """Run it as pre-commit would, which leaves out the names of deleted files."""
    names = tree.git("diff", "--cached", "--name-only", "--diff-filter=d").splitlines()
    return tree.run("check", "--hook", *options, *names)


@settings(max_examples=60)
@given(earlier=EDITS, staged=EDITS, unstaged=EDITS, has_baseline=st.booleans())
def test_it_fails_whenever_check_goes_from_passing_to_failing(
    tree, earlier, staged, unstaged, has_baseline
):
    apply(tree.clear(), dict.fromkeys(VERSIONS, 0) | earlier)
    if has_baseline:
        tree.run("baseline")
    tree.write({"stamp": os.urandom(4).hex()}).commit()
    before = tree.run("check").status
    apply(tree, staged)
    tree.git("add", "-A")
    after = tree.run("check").status
    apply(tree, unstaged)
    verdict = hook(tree).status
    if before == 0 or after == 0:
        assert verdict == after


def test_an_old_error_elsewhere_passes_and_a_new_one_beside_it_does_not(tree):
    tree.write({"CLAUDE.md": DEAD_IMPORT, "web/CLAUDE.md": SHOUT}).commit()
    tree.write({"notes.txt": "a"}).git("add", "-A")
    assert (hook(tree).status, hook(tree).out) == (0, "")
    tree.write({"ctxlint.toml": STRICT}).git("add", "-A")
    outcome = hook(tree)
    assert (outcome.status, RULE in outcome.out, "dead-import" in outcome.out) == (1, True, False)


def test_dropping_the_baseline_is_refused(tree):
    tree.write({"CLAUDE.md": DEAD_IMPORT}).run("baseline")
    tree.commit().git("rm", ".ctxlint-baseline.json")
    assert hook(tree).status == 1


def test_an_import_of_a_file_that_was_never_added_is_dead(tree):
    tree.write({"a.txt": ""}).commit().write({"CLAUDE.md": "@docs/a.md\n", "docs/a.md": CALM})
    tree.git("add", "CLAUDE.md")
    assert (tree.run("check").status, hook(tree).status) == (0, 1)


def test_a_named_file_that_is_not_staged_is_taken_as_it_is(tree):
    tree.write({"CLAUDE.md": CALM}).commit().write({"CLAUDE.md": DEAD_IMPORT})
    assert (hook(tree).status, tree.run("check", "--hook", "CLAUDE.md").status) == (0, 1)


def test_a_fix_leaves_a_file_alone_that_has_changes_which_are_not_staged(tree):
    tree.write({"a.txt": ""}).commit().write({"CLAUDE.md": f"CRITICAL: {CALM}"}).git("add", "-A")
    outcome = hook(tree.write({"CLAUDE.md": "Mine.\n"}), "--fix", "--unsafe-fixes")
    assert ("not staged" in outcome.err, Path("CLAUDE.md").read_text()) == (True, "Mine.\n")


@pytest.mark.parametrize("name", ["-draft.md", "--help", "--no-baseline"])
def test_a_name_that_starts_with_a_dash_is_a_file(tree, name):
    tree.write({"CLAUDE.md": f"@./{name}\n@gone.md\n"}).run("baseline")
    tree.commit().write({name: CALM}).git("add", "-A")
    outcome = tree.run("check", "--hook", "--select", "loading", name, "CLAUDE.md")
    assert (outcome.status, outcome.out) == (0, "")


def test_a_file_outside_a_sparse_checkout_is_skipped_and_not_missing(tree):
    tree.write({"CLAUDE.md": "@docs/a.md\n", "docs/a.md": CALM, "docs/bot.py": ""}).commit()
    tree.git("sparse-checkout", "set", "--cone", "other")
    outcome = tree.run("check")
    assert (outcome.status, "outside the sparse checkout" in outcome.out) == (0, True)
    assert tree.run("check", "--hook", "CLAUDE.md").status == 0


@pytest.mark.parametrize(("lines", "is_told"), [(2, False), (60, True)])
def test_a_large_change_in_the_launch_is_told_in_one_line(tree, lines, is_told):
    tree.write({"CLAUDE.md": "@bays.txt\n", "bays.txt": "None yet.\n"}).commit()
    tree.write({"bays.txt": long_instructions(lines)}).git("add", "-A")
    told = hook(tree, "--select", "loading").out.splitlines()
    assert [line.startswith("This commit takes the launch from") for line in told] == [
        True
    ] * is_told


def test_deleting_a_file_of_the_launch_is_told(tree):
    tree.write({".claude/rules/a.md": long_instructions(60), "CLAUDE.md": CALM}).commit()
    tree.git("rm", ".claude/rules/a.md")
    assert "takes the launch" in hook(tree).out


@pytest.fixture
def warning_or_error(monkeypatch):
    """Make a rule whose page says `warning` give the level that `level.txt` holds."""

    def check(text, project):
        yield Problem(Span(text.path), "Odd.", "", level=project.read("level.txt").text)

    monkeypatch.setitem(pages(), RULE, pages()[RULE]._replace(highest="error"))
    monkeypatch.setattr(aggressive_phrasing, "check_file", check, raising=False)
    signature.cache_clear()
    yield
    signature.cache_clear()


@pytest.mark.parametrize("change", [{"level.txt": "error"}, {"ctxlint.toml": STRICT}])
def test_an_old_warning_elsewhere_that_now_fails_is_refused(tree, warning_or_error, change):
    tree.write({"CLAUDE.md": CALM, "level.txt": "warning"}).commit().write(change).git("add", "-A")
    assert hook(tree).status == 1


def test_an_inner_project_is_judged_by_the_staged_settings_that_it_extends(tree):
    files = {"svc/ctxlint.toml": 'extend = "../base.toml"', "base.toml": "", "svc/CLAUDE.md": SHOUT}
    tree.write(files).commit().write({"base.toml": STRICT}).git("add", "-A")
    assert hook(tree.write({"base.toml": ""})).status == 1


def test_a_comment_in_a_file_that_the_commit_leaves_alone_is_not_taken_for_unused(tree):
    comment = f"<!-- ctxlint: ignore[{RULE}] -->\n"
    tree.write({"CLAUDE.md": comment + SHOUT}).commit()
    tree.write({"ctxlint.toml": 'levels.unused-ignore = "error"'}).git("add", "-A")
    assert hook(tree).status == 0
