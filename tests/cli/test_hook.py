"""The hook as `.pre-commit-hooks.yaml` declares it, run by real pre-commit on real commits."""

import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from samples import CALLER, CALM, CLOCK_HELPER, SHOUT, STABLE_HELPER

HOOKS = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"
OLD_WARNING = "web/CLAUDE.md"


@pytest.fixture
def repository(tree):
    (hook,) = yaml.safe_load(HOOKS.read_text())
    # This environment stands in for the one that pre-commit would download and build.
    hook |= {"language": "system", "entry": f'"{sys.executable}" -m {hook["entry"]}'}
    config = {
        "default_install_hook_types": ["pre-commit", "pre-merge-commit"],
        "repos": [{"repo": "local", "hooks": [hook]}],
    }
    tree.write(
        {
            ".pre-commit-config.yaml": yaml.dump(config),
            "CLAUDE.md": "@docs/style.md\n\nThe routes are listed in `src/routes.txt`.\n",
            "docs/style.md": CALM,
            "src/routes.txt": "north\n",
            "src/stops.txt": "depot\n",
            OLD_WARNING: SHOUT,
            "helper.py": STABLE_HELPER,
            "bot.py": CALLER,
        }
    ).commit()
    assert pre_commit("install")[0] == 0
    return tree


def shell(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def pre_commit(*arguments):
    return shell(sys.executable, "-m", "pre_commit", *arguments)


def commit(tree):
    tree.git("add", "-A")
    return shell("git", "commit", "-m", "Change")


def test_an_unrelated_commit_is_not_shown_old_warnings(repository):
    status, shown = commit(repository.write({"src/stops.txt": "market\n"}))
    assert (status, "Passed" in shown, "warning" in shown) == (0, True, False)


def test_a_passing_commit_is_shown_its_own_warnings(repository):
    status, shown = commit(repository.write({"docs/style.md": SHOUT}))
    assert (status, "docs/style.md:1" in shown, OLD_WARNING in shown) == (0, True, False)


@pytest.mark.parametrize("beside", [{}, {"src/stops.txt": "market\n"}], ids=["alone", "beside"])
@pytest.mark.parametrize("rename", [False, True], ids=["deleted", "renamed"])
@pytest.mark.parametrize(
    ("path", "rule", "status"),
    [("docs/style.md", "dead-import", 1), ("src/routes.txt", "stale-reference", 0)],
)
def test_losing_a_file_that_is_pointed_to(repository, path, rule, status, rename, beside):
    repository.write(beside).git(*(["mv", path, "src/moved.txt"] if rename else ["rm", path]))
    outcome, shown = commit(repository)
    assert (outcome, f"[{rule}]" in shown, OLD_WARNING in shown) == (status, True, False)


def test_a_clock_added_to_a_helper_that_another_file_uses(repository):
    status, shown = commit(repository.write({"helper.py": CLOCK_HELPER}))
    assert (status, "error[volatile-prefix]" in shown, "bot.py" in shown) == (1, True, True)


def test_all_files_checks_everything_once(repository):
    assert pre_commit("run", "--all-files")[1].count("[aggressive-phrasing]") == 1


def test_a_range_of_commits_includes_its_deletions(repository):
    repository.git("rm", "docs/style.md")
    repository.commit()
    status, shown = pre_commit("run", "--from-ref", "HEAD~", "--to-ref", "HEAD")
    assert (status, "[dead-import]" in shown) == (1, True)


def test_a_merge_of_two_sound_branches_that_breaks_an_import(repository):
    repository.git("checkout", "-qb", "side")
    repository.write({"api/CLAUDE.md": "@../src/stops.txt\n"}).commit()
    repository.git("checkout", "-q", "-")
    repository.git("rm", "src/stops.txt")
    repository.commit()
    status, shown = shell("git", "merge", "--no-edit", "side")
    assert (status, "[dead-import]" in shown) == (1, True)


def test_a_commit_from_a_linked_worktree_sees_its_inner_project(repository, monkeypatch):
    repository.write({"svc/ctxlint.toml": 'fail-on = "warning"'}).commit()
    repository.git("worktree", "add", "-q", "../linked")
    monkeypatch.chdir("../linked")
    Path("svc/CLAUDE.md").write_text(SHOUT)
    shell("git", "add", "-A")
    status, shown = shell("git", "commit", "-m", "Change")
    assert (status, "svc/CLAUDE.md:1" in shown) == (1, True)
