import os
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import CALM, KEY

from ctxlint.engine.fixing import fix, write_fixes
from ctxlint.engine.splicing import splice
from ctxlint.errors import CtxlintError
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
        cache_control={{"type": "ephemeral"}}, model="claude-sonnet-4-6",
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


def replacing(line, text, rule="unsorted-json"):
    span = Span("a.py", line, 5, line, 6)
    problem = Problem(span, text, "", fix=Fix((Edit(span, text),), safe=True))
    return Finding(rule, "warning", problem)


def fixed_text(tree, wanted, after=lambda text: []):
    """Fix three assignments, where `after` gives the findings of the changed text."""

    def examine(project):
        return after(project.read("a.py").text) if project.overlay else wanted

    tree.write({"a.py": "a = 1\nb = 2\nc = 3\n"})
    fixed = fix(open_project(), examine, examine, unsafe=False)
    return fixed.project.read("a.py").text.split()[2::3], list(fixed.dropped.values())


def test_a_fix_that_breaks_the_file_or_overlaps_another_is_dropped(tree):
    wanted = [replacing(1, "("), replacing(2, "7"), replacing(2, "8")]
    assert fixed_text(tree, wanted) == (["1", "7", "3"], ["the file would be damaged"])


@pytest.mark.parametrize(("level", "values"), [("warning", "729"), ("info", "789")])
def test_only_the_fix_that_adds_a_warning_is_dropped(tree, level, values):
    def after(text):
        return [Finding("dead-import", level, Problem(Span("b.md"), "", ""))] * ("8" in text)

    wanted = [replacing(1, "7"), replacing(2, "8"), replacing(3, "9")]
    assert fixed_text(tree, wanted, after)[0] == list(values)


def test_a_fix_that_leaves_its_own_finding_is_dropped(tree):
    wanted = [replacing(1, "7"), replacing(2, "8")]
    assert fixed_text(tree, wanted, lambda text: wanted[1:]) == (
        ["7", "2", "3"],
        ["the finding would stay"],
    )


@pytest.mark.parametrize(
    ("protect", "reason"),
    [(lambda path: path.chmod(0o444), "read-only"), (lambda p: os.link(p, "twin"), "hard links")],
)
def test_a_protected_file_is_left_alone_and_the_others_are_fixed(tree, protect, reason):
    tree.write({"CLAUDE.md": PREFIXED, "web/CLAUDE.md": f"# Web\n\n{PREFIXED}"})
    protect(Path("CLAUDE.md"))
    assert reason in tree.run("check", "--fix", "--unsafe-fixes").err
    assert Path("CLAUDE.md").read_text() == PREFIXED
    assert "CRITICAL" not in Path("web/CLAUDE.md").read_text()


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid(), reason="needs the right to chown")
def test_the_owner_stays(tree):
    tree.write({"CLAUDE.md": PREFIXED})
    os.chown("CLAUDE.md", 1234, 5678)
    tree.run("check", "--fix", "--unsafe-fixes")
    status = os.stat("CLAUDE.md")
    assert (status.st_uid, status.st_gid, Path("CLAUDE.md").read_text()) == (1234, 5678, CALM)


def test_a_file_that_windows_has_open_elsewhere_is_written_in_place(tree, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(Path, "replace", refuse)
    tree.write({"CLAUDE.md": PREFIXED}).run("check", "--fix", "--unsafe-fixes", "--no-cache")
    assert (Path("CLAUDE.md").read_text(), os.listdir()) == (CALM, ["CLAUDE.md"])


def test_a_fix_never_writes_the_mask_over_a_credential(tree):
    tree.write({"a.md": f"Send {KEY}\n"})
    project = open_project()
    source = project.read("a.md")
    edit = Edit(source.line_span(1), f"Please: {source.lines[0]}")
    wanted = [Finding("dead-import", "error", Problem(edit.span, "", "", fix=Fix((edit,), True)))]

    def examine(trial):
        return [] if trial.overlay else wanted

    assert fix(project, examine, examine, unsafe=False).count == 0


def test_a_fix_that_trades_its_finding_for_another_of_its_rule_is_dropped(tree):
    other = Finding("unsorted-json", "warning", Problem(Span("a.py", 3, 1, 3, 2), "", ""))
    assert fixed_text(tree, [replacing(1, "7")], lambda text: [other])[0] == ["1", "2", "3"]


def test_a_fix_that_raises_a_warning_to_an_error_is_dropped(tree):
    old = Finding("dead-import", "warning", Problem(Span("b.md"), "", ""))
    risen = [old._replace(level="error")]
    assert fixed_text(tree, [replacing(1, "7"), old], lambda text: risen)[0] == ["1", "2", "3"]


def test_a_finding_that_stays_is_known_on_the_line_that_it_moves_to(tree):
    def after(text):
        return [replacing(2 + text.startswith("a = 7"), "8")] if "b = 8" in text else []

    values, reasons = fixed_text(tree, [replacing(1, "7\n"), replacing(2, "8")], after)
    assert (values, reasons) == (["7", "2", "3"], ["the finding would stay"])


def test_nothing_is_written_over_a_file_that_changed_meanwhile(tree):
    def examine(project):
        return [] if project.overlay else [replacing(1, "7")]

    tree.write({"a.py": "a = 1\n"})
    fixed = fix(open_project(), examine, examine, unsafe=False)
    tree.write({"a.py": "mine = 1\n"})
    with pytest.raises(CtxlintError, match="changed while"):
        write_fixes(fixed)
    assert Path("a.py").read_text() == "mine = 1\n"
