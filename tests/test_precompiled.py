import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from samples import CALLER, CLOCK_HELPER, SHOUT

from ctxlint import precompiled
from ctxlint.project.cache import Cache, user_cache

PATTERNS = [(r"(?P<word>[가-힣\w]++)(?i: IS )(\d{2,})?", 0), (rb"^a\b", re.M), ("a.", re.S | re.I)]


@pytest.fixture
def restart(tmp_path, monkeypatch):
    """Return a function that acts as a new process with the same store."""
    original = re._compiler.compile
    monkeypatch.setattr(precompiled, "INSTALLED", tmp_path / "installed.bin")

    def start():
        monkeypatch.setattr(re._compiler, "compile", original)
        for name, value in {"_store": None, "_known": {}, "_added": {}}.items():
            monkeypatch.setattr(precompiled, name, value)
        re.purge()
        precompiled.start()
        precompiled.use_store(Cache(tmp_path))

    return start


@pytest.mark.skipif(not precompiled._KNOWN_INTERNALS, reason="patterns are not kept")
@pytest.mark.parametrize(("pattern", "flags"), PATTERNS)
def test_a_kept_pattern_equals_a_fresh_one(restart, monkeypatch, pattern, flags):
    fresh = re.compile(pattern, flags)
    restart()
    re.compile(pattern, flags)
    precompiled.save()
    restart()
    monkeypatch.setattr(precompiled, "_code", None)
    kept = re.compile(pattern, flags)
    # Equal patterns have the same flags and the same code.
    assert kept is not fresh and kept == fresh
    assert (kept.groups, kept.groupindex) == (fresh.groups, fresh.groupindex)


def test_a_bad_pattern_still_raises(restart):
    restart()
    with pytest.raises(re.error):
        re.compile("[z-a]")


@pytest.mark.parametrize(
    ("change", "value"),
    [
        (lambda data: data, "installed"),
        (lambda data: data[:-3], "new"),
        (lambda data: b"1" + data, "new"),
    ],
    ids=["whole", "cut short", "of other code or another interpreter"],
)
def test_what_was_installed_is_used_only_as_it_was_made(restart, change, value):
    restart()
    with precompiled.building():
        precompiled.precompiled("key", lambda: "installed")
    precompiled.INSTALLED.write_bytes(change(precompiled.INSTALLED.read_bytes()))
    restart()
    assert precompiled.precompiled("key", lambda: "new") == value


def test_an_install_spares_the_yaml_parser_and_an_edit_to_the_rules_still_counts(tree, tmp_path):
    root, copy = Path(__file__).parents[1], tmp_path / "copy"
    for name in ("ctxlint", "rules", "tools"):
        shutil.copytree(root / name, copy / name, ignore=shutil.ignore_patterns("precomp*.bin"))

    def check():
        command = [sys.executable, "-X", "importtime", "-m", "ctxlint", "check", "--no-cache"]
        done = subprocess.run([*command, tree.root], cwd=copy, capture_output=True)
        return done.stdout, b" yaml\n" in done.stderr.replace(b"\r", b"")

    tree.write({"CLAUDE.md": SHOUT})
    report, needs_yaml = check()
    subprocess.run([sys.executable, copy / "tools/precompile.py"], check=True)
    assert needs_yaml and check() == (report, False)
    page = copy / "rules/aggressive-phrasing.md"
    page.write_bytes(page.read_bytes().replace(b"level: warning", b"level: info", 1))
    assert b"aggressive-phrasing" in report and b"aggressive-phrasing" not in check()[0]


def test_a_whole_run_answers_the_same_and_no_cache_stores_nothing(tree):
    def check(*options):
        command = [sys.executable, "-m", "ctxlint", "check", "--all", *options]
        return subprocess.run(command, capture_output=True).stdout

    tree.write({"CLAUDE.md": SHOUT, "bot.py": CALLER, "helper.py": CLOCK_HELPER})
    expected, folder = check("--no-cache"), user_cache("").folder
    assert b"volatile-prefix" in expected and not folder.exists()
    check()
    for entry in folder.iterdir():
        if not entry.name.startswith("precompiled"):
            entry.unlink()
    assert any(folder.iterdir()) and check() == expected
