"""The cache never changes an answer."""

import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import CALLER, CALM, CLOCK_HELPER, SHOUT, STABLE_HELPER

from ctxlint.engine import front_ends
from ctxlint.project import cache, disk
from ctxlint.project.opening import open_project
from ctxlint.project.reuse import recall, remember, reused

SKILL = "---\nname: pack\ndescription: {}\n---\n\nPack the parcels. See `docs/a.md`.\n"
READER = CALLER.replace("+ POLICY", '+ POLICY + open("prompts/policy.txt").read()')
CONTENTS = {
    "CLAUDE.md": [SHOUT, CALM, "@docs/a.md\n", "Read `docs/b.md`, then run `make test`.\n"],
    "AGENTS.md": [SHOUT, CALM, Path("docs/a.md"), Path("docs/b.md")],
    "docs/a.md": [SHOUT, CALM, "@b.md\n"],
    "docs/b.md": [SHOUT, CALM],
    "Makefile": ["test:\n\ttrue\n", "lint:\n\ttrue\n"],
    ".claude/skills/pack/SKILL.md": [SKILL.format("Packs."), SKILL.format("Use when packing.")],
    ".claude/agents/packer.md": [SKILL.format("Packs. " * 300), SKILL.format("[")],
    "helper.py": [CLOCK_HELPER, STABLE_HELPER],
    "bot.py": [CALLER, READER, "import helper\n", "import anthropic\nsystem_prompt = (\n"],
    "prompts/policy.txt": [SHOUT, CALM],
    "notes.txt": [CALM],
    "tests/test_bot.py": [CALLER, CALM],
    "docs/pyproject.toml": ["", '[tool.ctxlint]\nignore = ["instructions"]\n'],
    ".gitignore": ["docs/\n", "helper.py\n"],
    "ctxlint.toml": ['exclude = ["docs/"]', "thresholds.instruction-lines = 1", 'model = "x"'],
}
PATHS = st.sampled_from(list(CONTENTS))
STEP = st.tuples(
    st.sampled_from(["edit", "edit", "delete", "rename", "stage"]), PATHS, st.integers(0, 3)
)


def answer(tree, *arguments):
    outcome = tree.run("check", "--all", "--format", "json", *arguments)
    return outcome.status, outcome.out, outcome.err


def put(tree, path, choice):

    content = CONTENTS[path][choice % len(CONTENTS[path])]
    is_link = isinstance(content, Path)
    if is_link or Path(path).is_symlink():
        Path(path).unlink(missing_ok=True)
    # Texts are padded to one size, so that only their content tells them apart.
    tree.write({path: content if is_link else content.ljust(200)})


@pytest.fixture
def stopped_clock(monkeypatch):
    """Make every file look written in one tick, as on a file system with a coarse clock."""

    def stamp(self, path):
        status = self.status(path)
        return status and (status.st_mode, status.st_size)

    monkeypatch.setattr(disk.Disk, "_stamp", stamp)
    monkeypatch.setattr(disk, "CLOCK_STEP_NS", 10**12)


@pytest.fixture
def settled(monkeypatch):
    """Make every file look old, so that its stamp is trusted."""
    monkeypatch.setattr(disk, "CLOCK_STEP_NS", -(10**12))


@pytest.mark.parametrize("clock", ["stopped_clock", "settled"])
@settings(max_examples=15)
@given(steps=st.lists(STEP, min_size=1, max_size=5))
def test_cached_and_uncached_runs_agree(tree, request, clock, steps):
    request.getfixturevalue(clock)
    tree.clear()
    for path in list(CONTENTS)[:-2]:
        put(tree, path, 1 if path == "bot.py" else 0)
    tree.write({"stamp": os.urandom(4).hex()}).commit()
    answer(tree)
    for action, path, choice in steps:
        if action == "edit":
            put(tree, path, choice)
        elif action == "stage":
            tree.git("add", "-A")
        elif os.path.lexists(path):
            os.unlink(path) if action == "delete" else os.replace(path, f"{path}.old")
        named = [path] if os.path.lexists(path) else []
        for arguments in (named, ["--hook", *named], [], named):
            assert answer(tree, *arguments) == answer(tree, *arguments, "--no-cache")


def test_a_result_outlives_the_files_that_it_did_not_ask_about(tree):
    project = open_project()
    remember(project, "scripts", project.paths_ending(".py"))
    project = open_project()
    remember(project, "all", project.paths)
    tree.write({"notes.txt": ""})
    assert (recall(open_project(), "scripts"), recall(open_project(), "all")) == ([], None)
    tree.write({"a.py": ""})
    assert recall(open_project(), "scripts") is None


def test_an_edit_to_markdown_does_not_analyse_python_again(tree, monkeypatch):
    tree.write({"CLAUDE.md": CALM, "helper.py": CLOCK_HELPER, "bot.py": CALLER})
    answer(tree)
    monkeypatch.setattr(front_ends, "check_python", None)
    out = answer(tree.write({"CLAUDE.md": SHOUT}))[1]
    assert "volatile-prefix" in out and "aggressive-phrasing" in out


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-9], lambda b: b.swapcase()])
def test_a_corrupt_cache_costs_only_time(tree, damage):
    expected = answer(tree.write({"CLAUDE.md": SHOUT}))
    entries = list(cache.user_cache("").folder.iterdir())
    for entry in entries:
        entry.write_bytes(damage(entry.read_bytes()))
    assert entries and answer(tree) == expected


def test_a_cache_that_cannot_be_written_costs_only_time(tree):
    folder = cache.user_cache("").folder
    folder.parent.mkdir(parents=True)
    folder.write_text("A file where the folder belongs.")
    assert answer(tree.write({"CLAUDE.md": SHOUT})) == answer(tree, "--no-cache")


def test_the_cache_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MAX_ENTRIES", 3)
    for number in range(10):
        cache.Cache(tmp_path).store(f"entry-{number}", number)
    assert len(list(tmp_path.iterdir())) == 3


def test_a_change_of_settings_is_seen(tree):
    answer(tree.write({"CLAUDE.md": CALM * 3, "ctxlint.toml": ""}))
    tree.write({"ctxlint.toml": "thresholds.instruction-lines = 1"})
    assert "oversize-instructions" in answer(tree)[1]


def test_a_reused_part_is_built_once_and_what_it_read_counts_for_the_whole(tree):
    built = []

    def part(project):
        built.append(project.read("a.txt").text)
        return built[-1]

    tree.write({"a.txt": "one"})
    for _ in range(2):
        project = open_project()
        remember(project, "whole", reused(project, "part", part))
    assert (built, recall(open_project(), "whole")) == (["one"], "one")
    tree.write({"a.txt": "two"})
    assert (recall(open_project(), "whole"), reused(open_project(), "part", part)) == (None, "two")


@pytest.mark.parametrize(("name", "is_reused"), [("bot.py", True), ("tests/a.py", False)])
def test_naming_a_file_matters_only_if_that_brings_it_in(tree, name, is_reused):
    tree.write({"bot.py": "", "tests/a.py": ""})
    remember(open_project(), "result", 1)
    assert (recall(open_project([name]), "result") == 1) == is_reused


def test_a_broken_link_elsewhere_involves_the_file_that_it_may_have_meant(tree):
    link = "See [the rules](../AGENTS.md).\n"
    tree.write({"AGENTS.md": CALM, "a/AGENTS.md": link, "a/b/c/AGENTS.md": link})
    tree.write({"a/b/c/d/e/AGENTS.md": link})
    found = tree.findings("stale-reference", "AGENTS.md")
    assert found and found == tree.findings("stale-reference")
