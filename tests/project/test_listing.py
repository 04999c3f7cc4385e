import os
from pathlib import Path

import pytest

from ctxlint.project.cache import user_cache
from ctxlint.project.opening import open_project

FILES = {
    ".gitignore": "build/\n*.log\n!keep.log\n",
    "CLAUDE.md": "",
    "build/CLAUDE.md": "",
    "keep.log": "",
    "run.log": "",
    "web/.gitignore": "/cache\n",
    "web/cache/a.md": "",
    "web/규칙.md": "",
}
SEEN = (".gitignore", "CLAUDE.md", "keep.log", "web/.gitignore", "web/규칙.md")


def test_git_and_no_git_see_the_same_files(tree, monkeypatch):
    tree.write(FILES)
    assert open_project().paths == SEEN
    tree.commit()
    assert open_project().paths == SEEN
    monkeypatch.setenv("PATH", "")
    assert open_project().paths == SEEN


def test_a_tracked_file_counts_though_ignored_and_a_deleted_one_does_not(tree):
    tree.write(FILES).commit().git("add", "-f", "run.log")
    (tree.root / "keep.log").unlink()
    assert set(open_project().paths) == {*SEEN, "run.log"} - {"keep.log"}


def test_a_worktree_is_its_own_project(tree, monkeypatch):
    tree.write(FILES).commit().git("worktree", "add", "../second")
    monkeypatch.chdir(tree.root.parent / "second" / "web")
    project = open_project()
    assert (project.root.name, project.paths) == ("second", SEEN)


def test_a_submodule_is_not_looked_into(tree):
    tree.write({"CLAUDE.md": "a"}).commit().git("clone", "-q", ".", "../library")
    tree.git("-c", "protocol.file.allow=always", "submodule", "add", "../library", "vendor")
    project = open_project()
    assert project.paths == (".gitmodules", "CLAUDE.md")
    assert project.listing.submodules == {"vendor"}


def test_a_repository_cannot_make_git_run_its_file_monitor(tree):
    tree.write({"CLAUDE.md": "a"}).commit().git("config", "core.fsmonitor", "touch ran; false")
    assert open_project().paths == ("CLAUDE.md",)
    assert not (tree.root / "ran").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (Path("../secret.md"), "leads out of the project"),
        (Path("nowhere.md"), "link to nothing"),
        (Path("CLAUDE.md"), "loop"),
        (b"x" * (4 * 1024 * 1024 + 1), "the limit is 4 MiB"),
        (None, "not a regular file"),
    ],
    ids=["outside", "dangling", "loop", "large", "pipe"],
)
def test_a_file_that_cannot_be_read_names_the_cause(tree, content, cause):
    (tree.root.parent / "secret.md").write_text("private")
    if content is None:
        os.mkfifo("CLAUDE.md")
    else:
        tree.write({"CLAUDE.md": content})
    project = open_project()
    assert project.read("CLAUDE.md") is None
    assert cause in project.unchecked["CLAUDE.md"]


def test_a_link_and_its_target_are_one_source(tree):
    tree.write({"AGENTS.md": "\ufeffa\r\nb\r\n", "CLAUDE.md": Path("AGENTS.md")})
    project = open_project()
    assert project.read("CLAUDE.md") is project.read("AGENTS.md")
    assert project.read("CLAUDE.md").text == "a\nb\n"


@pytest.mark.parametrize(
    ("platform", "folder"),
    [("linux", ".cache/ctxlint"), ("darwin", "Library/Caches/ctxlint"), ("win32", "ctxlint/Cache")],
)
def test_the_cache_lies_where_the_system_keeps_caches(monkeypatch, platform, folder):
    monkeypatch.setattr("sys.platform", platform)
    assert user_cache("").folder == Path.home() / folder
