import json
import os
import shutil
import subprocess
import threading
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from mock_api import CountingApi

from ctxlint.cli import run

# Seeded and quick. The examples of a test share its scratch project.
settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=30,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("quick")


@dataclass(frozen=True)
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@dataclass(frozen=True)
class Tree:
    """A scratch project, which is the working folder, and ctxlint run in this process."""

    root: Path
    capsys: pytest.CaptureFixture

    def write(self, files):
        """Write text or bytes; a `Path` makes a symlink to it."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                path.symlink_to(content)
            else:
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        return self

    def clear(self):
        """Remove every file but git's own, for the next example of a property test."""
        for entry in self.root.iterdir():
            if entry.name != ".git":
                shutil.rmtree(
                    entry
                ) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
        return self

    def git(self, *arguments):
        done = subprocess.run(["git", *arguments], cwd=self.root, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def commit(self):
        self.git("init", "-q")
        self.git("add", "-A")
        self.git("commit", "-qm", "Change", "--no-verify")
        return self

    def run(self, *arguments):
        self.capsys.readouterr()
        status = run(list(arguments))
        return Outcome(status, *self.capsys.readouterr())

    def findings(self, rule=None, *arguments):
        """Return the JSON findings of every level, for one rule or for all."""
        outcome = self.run("check", "--all", "--no-cache", "--format", "json", *arguments)
        assert outcome.status in (0, 1), outcome.err
        return [found for found in outcome.json["findings"] if rule in (None, found["rule"])]


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """Give every test an empty home and no credentials or client settings."""
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "CLAUDE_", "CTXLINT_", "XDG_", "GIT_", "PRE_COMMIT")):
            monkeypatch.delenv(name)
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    monkeypatch.setenv("LOCALAPPDATA", str(home))
    monkeypatch.setenv("CTXLINT_DEBUG", "1")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")


@pytest.fixture
def tree(tmp_path, monkeypatch, capsys):
    root = tmp_path.resolve() / "project"
    root.mkdir()
    monkeypatch.chdir(root)
    return Tree(root, capsys)


@pytest.fixture
def counting_api(isolated, monkeypatch):
    with CountingApi() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("ANTHROPIC_BASE_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up-key")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()
