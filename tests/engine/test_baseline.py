import json
import os

import pytest
from samples import CALLER, CALM, CLOCK_HELPER, DEAD_IMPORT, KEY, SHOUT, long_instructions

from ctxlint.engine.accepting import accept, accepted_by
from ctxlint.engine.fingerprints import digest
from ctxlint.findings import Finding, Problem
from ctxlint.project.baseline import Accepted
from ctxlint.project.opening import open_project
from ctxlint.source import Span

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


def test_a_password_under_no_known_name_stays_out_of_the_file(tree):
    accepted(tree, {"CLAUDE.md": f"CRITICAL: YOU MUST type {KEY[20:36]} first.\n"})
    text = (tree.root / NAME).read_text()
    assert ("YOU MUST type" in text, KEY[20:28] in text) == (True, False)


def test_another_credential_on_the_same_line_is_new(tree):
    accepted(tree, {"CLAUDE.md": f"Send {KEY}\n"})
    assert tree.write({"CLAUDE.md": f"Send {KEY[:-1]}B\n"}).run("check").status == 1


def test_a_finding_whose_level_has_risen_is_new_and_one_that_fell_is_not(tree):
    accepted(tree, {"CLAUDE.md": SHOUT})
    (risen,) = tree.write({"ctxlint.toml": f'levels.{RULE} = "error"'}).findings(RULE)
    assert "Its level was warning in the baseline" in risen["message"]
    assert tree.write({"ctxlint.toml": f'levels.{RULE} = "info"'}).findings(RULE) == []


@pytest.mark.parametrize("version", [1, 2])
def test_an_entry_for_a_whole_file_accepts_no_other_file(tree, version):
    tree.write({"a/CLAUDE.md": long_instructions(400)})
    if version == 1:
        tree.write({NAME: VERSION_1.replace("CLAUDE.md", "a/CLAUDE.md").replace("252", "400")})
    else:
        accepted(tree, {})
    assert tree.findings("oversize-instructions") == []
    (tree.root / "a").rename(tree.root / "b")
    assert len(tree.findings("oversize-instructions")) == (version == 1)
    assert tree.write({"b/CLAUDE.md": long_instructions(390)}).findings("oversize-instructions")


@pytest.mark.parametrize(
    "formatted",
    [
        CLOCK_HELPER.replace('"', "'"),
        CLOCK_HELPER.replace("return f", "return (\n        f").replace('."\n', '."\n    )\n'),
        CLOCK_HELPER.replace(" It is", ' "\\\n        f"It is'),
    ],
    ids=["quotes", "brackets", "split"],
)
def test_a_formatter_brings_nothing_back(tree, formatted):
    accepted(tree, {"bot.py": CALLER, "helper.py": CLOCK_HELPER})
    outcome = tree.write({"helper.py": formatted}).run("check")
    assert (outcome.status, "accepted by the baseline" in outcome.out) == (0, True)


def test_a_paragraph_that_is_wrapped_anew_brings_nothing_back(tree):
    accepted(tree, {"CLAUDE.md": "The style is in @docs/gone.md and holds\nfor _all_ code.\n"})
    tree.write({"CLAUDE.md": "The style is in\n@docs/gone.md and holds for *all* code.\n"})
    assert tree.findings("dead-import") == []
    tree.write({"CLAUDE.md": "The style is in\n@docs/lost.md and holds for *all* code.\n"})
    assert tree.findings("dead-import")


def clock(line, related=(), requests=0):
    def at(number):
        return Span("a.py", number, 1, number, 4)

    problem = Problem(at(line), "", "", tuple(map(at, related)), requests=(at(1),) * requests)
    return Finding("volatile-prefix", "error", problem)


@pytest.fixture
def numbered(tree):
    tree.write({"a.py": "".join(f"v{n} = {n}\n" for n in range(1, 60))})
    return open_project()


def test_a_further_request_that_an_old_cause_reaches_is_new(numbered):
    baseline = accept(numbered, [clock(5, requests=2)])
    verdicts = [accepted_by(numbered, [clock(5, requests=n)], baseline)[0] for n in (1, 2, 3)]
    assert [is_accepted for _, is_accepted in verdicts] == [True, True, False]
    assert "It reached 2 requests in the baseline, and now 3" in verdicts[2][0].message


@pytest.mark.parametrize(
    ("findings", "expected"),
    [
        ([clock(40, related=[5])], [True]),
        ([clock(8)], [True]),
        ([clock(40)], [False]),
        ([clock(4), clock(5)], [False, True]),
        ([clock(5)._replace(rule="unsorted-json")], [False]),
    ],
)
def test_a_version_1_entry_may_point_at_another_step_of_a_flow(numbered, findings, expected):
    baseline = [Accepted("a.py", "volatile-prefix", digest("v5 = 5"), text="v5 = 5")]
    assert [is_accepted for _, is_accepted in accepted_by(numbered, findings, baseline)] == expected


def test_a_finding_that_moves_to_another_file_is_new(tree):
    accepted(tree, {"CLAUDE.md": DEAD_IMPORT})
    assert tree.write({"CLAUDE.md": CALM, "web/CLAUDE.md": DEAD_IMPORT}).findings("dead-import")


def test_another_finding_in_an_unchanged_paragraph_is_new(tree):
    accepted(tree, {"CLAUDE.md": "@a.md\n@b.md\n", "b.md": CALM})
    (tree.root / "b.md").rename(tree.root / "a.md")
    assert [finding["line"] for finding in tree.findings("dead-import")] == [2]


def test_entries_of_several_levels_on_one_line_go_to_the_findings_that_need_them(numbered):
    error, info = clock(5), clock(5)._replace(level="info")
    answers = accepted_by(numbered, [info, error], accept(numbered, [error]))
    assert [is_accepted for _, is_accepted in answers] == [False, True]
    wide, narrow = clock(5, requests=3), clock(5, requests=1)
    answers = accepted_by(numbered, [narrow, wide], accept(numbered, [wide, narrow]))
    assert [is_accepted for _, is_accepted in answers] == [True, True]


def test_a_version_1_entry_outlives_a_formatter(numbered):
    entry = Accepted("a.py", "volatile-prefix", digest("v5=(5)"), text="v5=(5)")
    assert accepted_by(numbered, [clock(5)], [entry])[0][1]


def test_a_version_1_entry_for_prose_accepts_no_nearby_line(tree):
    tree.write({"CLAUDE.md": f"{DEAD_IMPORT}@b.md\n", "docs/gone.md": CALM, NAME: VERSION_1})
    assert [finding["line"] for finding in tree.findings("dead-import")] == [2]


def test_a_hard_link_to_the_file_stays_in_step(tree):
    accepted(tree, {"CLAUDE.md": CALM})
    os.link(NAME, "twin")
    accepted(tree, {"CLAUDE.md": DEAD_IMPORT})
    assert "dead-import" in (tree.root / "twin").read_text()


@pytest.mark.parametrize("path", ["bot.py", "other.py"])
def test_a_new_caller_of_an_accepted_clock_fails(tree, path):
    accepted(tree, {"bot.py": CALLER, "helper.py": CLOCK_HELPER})
    second = CALLER[CALLER.index("def ask") :].replace("def ask", "def ask_again")
    outcome = tree.write({path: f"{CALLER}\n\n{second}" if path == "bot.py" else CALLER}).run(
        "check"
    )
    assert (outcome.status, "It reached 1 request in the baseline" in outcome.out) == (1, True)
