import re
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from samples import CALM

from ctxlint.engine.fixing import fix
from ctxlint.engine.review import Review
from ctxlint.engine.splicing import splice
from ctxlint.findings import Edit, Finding, Fix, Problem
from ctxlint.project.opening import open_project
from ctxlint.source import Source, Span

PREFIXED = f"CRITICAL: {CALM}"
LINE_ENDS = st.sampled_from(["\n", "\r\n"])
BOMS = st.sampled_from(["", "\ufeff"])
# Each line, and what the fixes make of it.
MARKDOWN = {
    f"- {PREFIXED.strip()}": f"- {CALM.strip()}",
    "@규칙.md": "@./규칙.md",
    "- 배송은 이틀 걸립니다. 🚚\t ": None,
    "Parcels leave at noon.\x0c\u2028": None,
    "## Notes": None,
}
PYTHON = """# coding: latin-1
import json, anthropic
def ask(load):  # caf\xe9
    anthropic.Anthropic().messages.create(
        cache_control=1, model="claude-sonnet-4-6",
        system="\xe9" + json.dumps( CONFIG{} ), messages=[])
CONFIG = fetch("config")
"""


@given(
    st.lists(st.tuples(st.text("a한🚚\t\x0c\u2028 ", max_size=4), st.sampled_from(["\n", "\r\n"]))),
    BOMS,
    st.data(),
)
def test_an_edit_changes_only_its_span(lines, bom, data):
    raw = "".join(text + end for text, end in lines)
    source = Source("a.md", raw.replace("\r\n", "\n"))
    start, end = sorted(data.draw(st.integers(0, len(source.text))) for _ in range(2))
    characters = re.findall(r"\r\n|.", raw, re.DOTALL)
    expected = bom + "".join([*characters[:start], "X", *characters[end:]])
    edit = Edit(source.span(start, end), "X")
    assert splice("a.md", (bom + raw).encode(), [edit]) == expected.encode()


@given(lines=st.lists(st.tuples(st.sampled_from(list(MARKDOWN)), LINE_ENDS), max_size=6), bom=BOMS)
def test_fixes_touch_only_their_spans_and_are_idempotent(tree, lines, bom):
    before = bom + "".join(f"{line}{end}{end}" for line, end in lines)
    after = bom + "".join(f"{MARKDOWN[line] or line}{end}{end}" for line, end in lines)
    tree.write({"CLAUDE.md": before, "규칙.md": "배송 규칙입니다.\n"})
    for _ in range(2):
        tree.run("check", "--fix", "--unsafe-fixes", "--no-cache")
        assert Path("CLAUDE.md").read_bytes() == after.encode()


def test_unsafe_fixes_are_asked_for_and_the_mode_and_links_stay(tree):
    tree.write({"AGENTS.md": PREFIXED, "CLAUDE.md": Path("AGENTS.md")})
    Path("AGENTS.md").chmod(0o640)
    tree.run("check", "--fix")
    assert Path("AGENTS.md").read_text() == PREFIXED
    assert "Fixed 1 finding in 1 file" in tree.run("check", "--fix", "--unsafe-fixes").err
    assert Path("AGENTS.md").read_text() == CALM
    assert (Path("AGENTS.md").stat().st_mode & 0o777, Path("CLAUDE.md").is_symlink()) == (
        0o640,
        True,
    )


def test_diff_shows_the_edits_and_writes_nothing(tree):
    outcome = tree.write({"CLAUDE.md": PREFIXED}).run("check", "--diff", "--unsafe-fixes")
    assert outcome.out == f"--- a/CLAUDE.md\n+++ b/CLAUDE.md\n@@ -1 +1 @@\n-{PREFIXED}+{CALM}"
    assert (outcome.status, Path("CLAUDE.md").read_text()) == (1, PREFIXED)


def test_python_keeps_its_declared_encoding(tree):
    tree.write({"bot.py": PYTHON.format("").encode("latin-1")})
    tree.run("check", "--fix", "--unsafe-fixes")
    assert Path("bot.py").read_bytes() == PYTHON.format(", sort_keys=True").encode("latin-1")


def test_a_new_line_takes_the_ending_of_its_neighbour():
    edit = Edit(Span("a.md", 2, 2, 2, 2), "\nc")
    assert splice("a.md", b"a\nb\r\n", [edit]) == b"a\nb\r\nc\r\n"


def test_bytes_that_are_not_utf_8_are_left_alone():
    assert splice("a.md", "규칙".encode("cp949"), [Edit(Span("a.md"), "x")]) is None


def test_a_fix_that_breaks_the_file_or_overlaps_another_is_dropped(tree):
    def finding(line, text):
        span = Span("a.py", line, 5, line, 6)
        problem = Problem(span, "", "", fix=Fix((Edit(span, text),), safe=True))
        return Finding("unsorted-json", "warning", problem)

    def examine(project):
        wanted = [finding(1, "("), finding(2, "3"), finding(2, "4")]
        return Review([] if project.overlay else wanted, 1, 0, 0)

    tree.write({"a.py": "a = 1\nb = 2\n"})
    assert fix(open_project(), examine, unsafe=False).project.overlay == {"a.py": b"a = 1\nb = 3\n"}
