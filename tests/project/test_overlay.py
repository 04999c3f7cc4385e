"""A project with changes laid over it looks as it would with those changes on disk."""

import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxlint.project.opening import open_project
from ctxlint.project.revisions import as_staged, at_commit

PATHS = ["a", "b", "d/a", "d/e/a", "f/a"]
CONTENT = st.sampled_from(["one", "two", *map(Path, ["a", "d", "../a", "d/e/a", "gone", "../.."])])
FILES = st.dictionaries(st.sampled_from(PATHS), CONTENT)


def view(project):
    asked = [*PATHS, "", "d", "d/e", "f", "b/a", "b/e/a"]
    seen = ((project.is_file(p), project.data(p), project.entries(p)) for p in asked)
    return project.paths, list(seen), [project.is_outside(path) for path in asked]


@given(old=FILES, new=FILES, is_staged=st.booleans())
def test_a_commit_or_the_index_reads_as_its_checkout_did(tree, old, new, is_staged):
    tree.clear().write({**old, "stamp": os.urandom(4).hex()}).commit()
    expected = view(open_project())
    tree.clear().write({**new, "stamp": ""})
    if is_staged:
        assert view(as_staged(open_project())) == expected
    else:
        assert (
            view(at_commit(open_project() if len(new) % 2 else committed(tree), "HEAD")) == expected
        )


def committed(tree):
    tree.git("add", "-A")
    return open_project()


def test_a_commit_with_links_is_read_without_the_right_to_make_one(tree, monkeypatch):
    tree.write({"AGENTS.md": "One.", "CLAUDE.md": Path("AGENTS.md")}).commit().clear()
    monkeypatch.setattr(os, "symlink", lambda *_, **__: pytest.fail("a link was made"))
    assert at_commit(open_project(), "HEAD").read("CLAUDE.md").text == "One."
