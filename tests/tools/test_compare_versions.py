import os
import sys

import compare_versions
import pytest
from compare_versions import Finding, Version, differences

OLD = Finding("CLAUDE.md", 3, 1, "dead-import", "error", "It loads nothing.")


@pytest.mark.parametrize(
    ("old", "new", "kinds"),
    [
        ([OLD], [OLD], []),
        ([], [OLD], ["added"]),
        ([OLD, OLD], [OLD], ["removed"]),
        ([OLD], [OLD._replace(level="warning")], ["changed"]),
        ([OLD], [OLD._replace(message="Reworded.", column=2)], ["changed"]),
        ([OLD], [OLD._replace(line=9)], ["removed", "added"]),
        ([OLD], [OLD._replace(rule="stale-reference")], ["removed", "added"]),
    ],
)
def test_differences(old, new, kinds):
    assert [difference.kind for difference in differences(old, new)] == kinds


@pytest.fixture
def compare(tree, tmp_path, capsys):
    """Return a function that compares a Python program, as the old version, with this tree."""
    # The module is there to prove that a linted repository's code is not run.
    tree.write({"CLAUDE.md": "See @gone.md\n", "argparse.py": "raise SystemExit(3)\n"}).commit()
    pins = tmp_path / "pins.toml"
    pins.write_text(f'"acme/project" = "{tree.git("rev-parse", "HEAD").strip()}"\n')
    tree.write({"CLAUDE.md": "Mended after the pinned commit.\n"}).commit()
    remote = os.path.join(tree.root.parent, "{name}")
    options = compare_versions.parse_arguments(
        ["old", f"--list={pins}", f"--remote={remote}", f"--checkouts={tmp_path / 'kept'}"]
    )
    new = compare_versions.prepared_version(None, tmp_path)

    def run(program):
        old = Version("old", [sys.executable, "-P", "-c", program], {})
        return compare_versions.compare(options, old, new), capsys.readouterr().out

    return run


def test_a_new_finding_at_the_pinned_commit_is_listed(compare):
    status, report = compare("print('{\"findings\": []}')")
    assert status == 1
    assert "+ CLAUDE.md:1:5: error dead-import" in report
    assert "| dead-import | 1 | 0 | 0 |" in report


def test_a_version_agrees_with_itself(compare):
    status, report = compare("from ctxlint.cli import main; main()")
    assert (status, "Findings that differ: 0." in report) == (0, True)


def test_a_crash_is_not_taken_for_no_findings(compare):
    status, report = compare("1 / 0")
    assert status == 2
    assert "not compared" in report and "ZeroDivisionError" in report


def test_an_unknown_revision_is_a_clear_error(capsys):
    assert compare_versions.main(["no-such-revision"]) == 2
    assert "error: git archive" in capsys.readouterr().err
