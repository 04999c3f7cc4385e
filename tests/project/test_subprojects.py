import pytest
from samples import CALLER, CALM, CLOCK_HELPER, DEAD_IMPORT, SHOUT

WAYS = [[], ["svc"], ["svc/CLAUDE.md"], ["CLAUDE.md", "svc/CLAUDE.md"], ["--hook", "svc/CLAUDE.md"]]


@pytest.fixture
def monorepo(tree):
    inner = '[tool.ctxlint]\nfail-on = "warning"\n'
    return tree.write(
        {"CLAUDE.md": CALM, "svc/pyproject.toml": inner, "svc/CLAUDE.md": SHOUT}
    ).commit()


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("folder", [".", "svc"])
def test_its_settings_and_baseline_hold_however_its_files_are_named(monorepo, way, folder):
    outcome = monorepo.run("check", *way)
    assert (outcome.status, outcome.out.count("--> svc/CLAUDE.md:1")) >= (1, 1)
    monorepo.run("baseline", folder)
    monorepo.git("add", "svc/.ctxlint-baseline.json")
    assert monorepo.run("check", *way).status == 0


def test_the_outer_project_can_exclude_it(monorepo):
    assert monorepo.write({"ctxlint.toml": 'exclude = ["svc/"]'}).run("check").status == 0


def test_it_can_turn_off_a_rule_that_the_outer_project_runs(monorepo):
    monorepo.write({"svc/ctxlint.toml": 'ignore = ["dead-import"]', "svc/CLAUDE.md": DEAD_IMPORT})
    assert monorepo.findings("dead-import") == []


def test_a_flow_out_of_it_is_still_found(tree):
    caller = CALLER.replace("from helper", "from svc.helper")
    tree.write({"bot.py": caller, "svc/helper.py": CLOCK_HELPER, "svc/ctxlint.toml": ""})
    assert [found["path"] for found in tree.findings("volatile-prefix")] == ["svc/helper.py"]
    for silenced in ('ignore = ["python"]', 'exclude = ["helper.py"]'):
        assert tree.write({"svc/ctxlint.toml": silenced}).findings("volatile-prefix") == []


def test_its_files_are_fixed_from_outside(monorepo):
    monorepo.write({"svc/CLAUDE.md": f"CRITICAL: {CALM}"}).run("check", "--fix", "--unsafe-fixes")
    assert (monorepo.root / "svc/CLAUDE.md").read_text() == CALM


def test_a_comment_makes_no_project(tree):
    tree.write({"svc/pyproject.toml": "# [tool.ctxlint]\n", "svc/CLAUDE.md": SHOUT})
    assert tree.write({"ctxlint.toml": 'fail-on = "warning"'}).run("check", "svc").status == 1
