"""The steps of `action.yml`, run by bash in real clones."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from samples import CALM, DEAD_IMPORT, long_instructions

ACTION = yaml.safe_load((Path(__file__).parents[2] / "action.yml").read_text())
STEPS = {step.get("name"): step.get("run") for step in ACTION["runs"]["steps"]}
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="`bash` may be that of WSL")


def run_step(name, folder, **variables):
    ctxlint = shutil.which("ctxlint", path=os.path.dirname(sys.executable))
    env = {**os.environ, "CTXLINT": ctxlint, **variables}
    command = ["bash", "-eo", "pipefail", "-c", STEPS[name]]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("depth", [[], ["--depth=1"]], ids=["full", "shallow"])
@pytest.mark.parametrize("base", ["main", "origin/main", "its hash", "absent"])
def test_the_base_is_found_and_the_checkout_stays_as_it_was(tree, tmp_path, depth, base):
    tree.write({"CLAUDE.md": CALM}).commit().git("branch", "-M", "main")
    name = tree.git("rev-parse", "HEAD").strip() if base == "its hash" else base
    tree.git("checkout", "-qb", "topic")
    tree.write({"CLAUDE.md": long_instructions(50)}).commit()
    clone, summary = tmp_path / "clone", tmp_path / "summary"
    tree.git("clone", "-q", *depth, tree.root.as_uri(), str(clone))
    before = contents(clone)
    done = run_step("Summarise the launch cost", clone, BASE=name, GITHUB_STEP_SUMMARY=str(summary))
    assert (done.returncode, contents(clone)) == (0, before), done.stderr
    has_base = base != "absent"
    assert ("::warning::" in done.stdout, "+" in summary.read_text()) == (not has_base, has_base)


def test_path_narrows_the_check(tree):
    tree.write({"api/CLAUDE.md": CALM, "web/CLAUDE.md": DEAD_IMPORT}).commit()
    statuses = [run_step("Check", folder, OPTIONS="").returncode for folder in ("api", "web", ".")]
    assert statuses == [0, 1, 1]
