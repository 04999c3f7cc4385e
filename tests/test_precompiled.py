import re
import subprocess
import sys

import pytest
from samples import CALLER, CLOCK_HELPER, SHOUT

from ctxlint import precompiled
from ctxlint.project.cache import Cache, user_cache

PATTERNS = [(r"(?P<word>[가-힣\w]++)(?i: IS )(\d{2,})?", 0), (rb"^a\b", re.M), ("a.", re.S | re.I)]


@pytest.fixture
def restart(tmp_path, monkeypatch):
    """Return a function that acts as a new process with the same store."""
    original = re._compiler.compile

    def start():
        monkeypatch.setattr(re._compiler, "compile", original)
        for name, value in {"_store": None, "_known": {}, "_added": {}}.items():
            monkeypatch.setattr(precompiled, name, value)
        re.purge()
        precompiled.start(Cache(tmp_path))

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
