import json

import pytest
from samples import CALM, DEAD_IMPORT, KEY, SHOUT, long_instructions

NAME = ".ctxlint-baseline.json"
RULE = "aggressive-phrasing"
# As the first release wrote it. Every later one must open it whole.
VERSION_1 = """{
  "version": 1,
  "findings": [
    {"path": "CLAUDE.md", "rule": "dead-import", "fingerprint": "9c6e28b65a7b", "count": 1, "text": "@docs/gone.md"},
    {"path": "CLAUDE.md", "rule": "oversize-instructions", "fingerprint": "5ea44c3961f1", "count": 1, "size": 252, "text": "lines"}
  ]
}
"""  # noqa: E501


def accepted(tree, files):
    assert tree.write(files).run("baseline").status == 0
    return tree


def test_accepted_findings_pass_and_are_counted(tree):
    assert tree.write({"CLAUDE.md": DEAD_IMPORT}).run("check").status == 1
    outcome = accepted(tree, {}).run("check")
    assert (outcome.status, "1 finding accepted by the baseline" in outcome.out) == (0, True)
    assert tree.run("check", "--no-baseline").status == 1


def test_a_version_1_file_opens_whole(tree):
    tree.write({"CLAUDE.md": f"{DEAD_IMPORT}\n{long_instructions(250)}", NAME: VERSION_1})
    assert tree.findings(None, "--select", "dead-import,oversize-instructions") == []


def test_it_survives_moved_and_renumbered_lines_and_a_renamed_file(tree):
    accepted(tree, {"a/CLAUDE.md": f"1. {SHOUT}"})
    assert tree.write({"a/CLAUDE.md": f"# New\r\n\r\n1. {CALM}2.  {SHOUT}"}).findings(RULE) == []
    (tree.root / "a").rename(tree.root / "b")
    assert tree.findings(RULE) == []


def test_a_second_copy_is_reported_here_or_elsewhere(tree):
    accepted(tree, {"CLAUDE.md": f"- {SHOUT}"})
    tree.write({"CLAUDE.md": f"- {SHOUT}- {SHOUT}", "web/CLAUDE.md": f"- {SHOUT}"})
    found = [(finding["path"], finding["line"]) for finding in tree.findings(RULE)]
    assert found == [("CLAUDE.md", 2), ("web/CLAUDE.md", 1)]


def test_a_size_may_shrink_and_not_grow(tree):
    accepted(tree, {"CLAUDE.md": long_instructions(250)})
    assert tree.write({"CLAUDE.md": long_instructions(240)}).findings("oversize-instructions") == []
    (grown,) = tree.write({"CLAUDE.md": long_instructions(260)}).findings("oversize-instructions")
    assert "from 250 lines in the baseline to 260" in grown["message"]


def test_the_file_is_sorted_repeatable_and_holds_no_secret(tree):
    accepted(tree, {"z/CLAUDE.md": SHOUT, "CLAUDE.md": f"CRITICAL: YOU MUST send {KEY}\n"})
    text = (tree.root / NAME).read_text()
    entries = [(entry["path"], entry["rule"]) for entry in json.loads(text)["findings"]]
    assert entries == sorted(entries) and ("CLAUDE.md", "secret-in-context") in entries
    assert KEY[13:25] not in text
    assert (accepted(tree, {}).root / NAME).read_text() == text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is damaged"),
        ("[]", "is damaged"),
        ('<<<<<<< HEAD\n{"version": 1}', "is damaged"),
        ('{"version": 1, "findings": [{"path": 3}]}', "is damaged"),
        ('{"version": 3, "findings": []}', "needs a newer ctxlint"),
    ],
)
@pytest.mark.parametrize("command", ["check", "baseline"])
def test_a_damaged_or_newer_file_is_an_error_and_is_left_alone(tree, command, content, message):
    outcome = tree.write({"CLAUDE.md": SHOUT, NAME: content}).run(command)
    assert (outcome.status, message in outcome.err) == (2, True)
    assert (tree.root / NAME).read_text() == content
