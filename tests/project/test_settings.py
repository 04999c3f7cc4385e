import pytest
from samples import SHOUT, long_instructions

RULE = "aggressive-phrasing"


@pytest.mark.parametrize(
    ("settings", "paths"),
    [
        ("", ["CLAUDE.md", "web/CLAUDE.md"]),
        ('select = ["memory"]', []),
        (f'ignore = ["{RULE}"]', []),
        ('exclude = ["web/"]', ["CLAUDE.md"]),
        ('per-path-ignores = {"/CLAUDE.md" = ["instructions"]}', ["web/CLAUDE.md"]),
    ],
)
@pytest.mark.parametrize("header", ["", "[tool.ctxlint]\n"])
def test_settings_choose_rules_and_files(tree, header, settings, paths):
    name = "pyproject.toml" if header else "ctxlint.toml"
    tree.write(
        {"CLAUDE.md": SHOUT, "web/CLAUDE.md": f"- {SHOUT}", name: f"\ufeff{header}{settings}\r\n"}
    )
    assert [finding["path"] for finding in tree.findings(RULE)] == paths


def test_a_level_or_the_failing_level_changes_the_exit_status(tree):
    assert tree.write({"CLAUDE.md": SHOUT}).run("check").status == 0
    assert tree.run("check", "--fail-on", "warning").status == 1
    assert tree.write({"ctxlint.toml": 'fail-on = "warning"'}).run("check").status == 1
    assert tree.write({"ctxlint.toml": f'levels.{RULE} = "error"'}).run("check").status == 1


def test_a_threshold_can_be_set(tree):
    assert not tree.write({"CLAUDE.md": long_instructions(60)}).findings("oversize-instructions")
    tree.write({"ctxlint.toml": "thresholds.instruction-lines = 50"})
    assert tree.findings("oversize-instructions")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("exlude = []", "unknown key `exlude`; the nearest is `exclude`"),
        ('ignore = ["agressive-phrasing"]', f"the nearest is `{RULE}`"),
        (f'levels.{RULE} = "warn"', "the nearest is `warning`"),
        ('select = "memory"', "`select` must be a list"),
        ("select = [", "not valid TOML"),
        ('extend = "absent.toml"', "which is not a file"),
        ('extend = "ctxlint.toml"', "leads back to"),
    ],
)
def test_bad_settings_are_one_clear_line(tree, settings, message):
    outcome = tree.write({"ctxlint.toml": settings}).run("check")
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err


def test_settings_extend_a_shared_file(tree):
    tree.write(
        {
            "team/base.toml": f'exclude = ["a/"]\nlevels.{RULE} = "error"',
            "ctxlint.toml": 'extend = "team/base.toml"\nexclude = ["b/"]',
            **{f"{folder}/CLAUDE.md": SHOUT for folder in "abc"},
        }
    )
    assert [(f["path"], f["level"]) for f in tree.findings(RULE)] == [("c/CLAUDE.md", "error")]
