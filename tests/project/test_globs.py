from hypothesis import given, settings
from hypothesis import strategies as st

from ctxlint.project import globs

PIECES = ["a", "b", "/", "/", "*", "**/", "?", "[ab]", "[", "!", "\\", " ", "."]
LINE = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join)
NAME = st.sampled_from(["a", "b", "ab", "a.b", ".a", "a b", "[", "!a"])
PATH = st.lists(NAME, min_size=1, max_size=3).map("/".join)


@settings(max_examples=500)
@given(st.lists(LINE.filter(lambda line: line.strip("!/ ")), max_size=3).map(tuple), PATH)
def test_passing_over_unlikely_lines_changes_no_verdict(lines, path):
    for each in (path, f"{path}/"):
        assert globs.matches(each, lines) == bool(globs._compiled(lines).check_file(each).include)


def test_plain_names_do_not_need_pathspec(monkeypatch):
    monkeypatch.setattr(globs, "_compiled", None)
    assert not globs.matches(".agents/docs/examples.md", (".agent", "!specs/examples/", "*.m"))
    assert globs.matches("web/dist/a.js", ("*.js", "dist/"))
