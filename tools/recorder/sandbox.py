"""Where a client runs: a throw-away folder, in a network namespace of its own."""

import base64
import os
import re
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from recorder import Json, RecordError

# What some client would pick up from a folder above the sandbox.
INHERITED = (
    *("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "AGENTS.override.md", "GEMINI.md"),
    *(".git", ".claude", ".agents", ".codex", ".gemini", ".opencode"),
)
TIMEOUT_SECONDS = 180
_ISOLATED = "RECORDER_IS_ISOLATED"
_SIOCSIFFLAGS, _IFF_UP = 0x8914, 0x1


def isolate() -> None:
    """Restart this script in a network namespace whose one live interface is loopback."""
    if sys.platform != "linux":
        raise RecordError("recording needs Linux, for its network namespaces")
    import fcntl  # Windows has none, and the tests import this module there.

    if _ISOLATED not in os.environ:
        flags = "-n" if os.geteuid() == 0 else "-rn"
        command = ["unshare", flags, sys.executable, *sys.argv]
        os.execvpe("unshare", command, {**os.environ, _ISOLATED: "1"})
    if Path("/proc/self/net/route").read_text().splitlines()[1:]:
        raise RecordError("expected a network namespace without routes")
    with socket.socket() as sock:
        fcntl.ioctl(sock, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))


@dataclass(frozen=True)
class Sandbox:
    """The throw-away directory tree of one case."""

    base: Path

    @property
    def home(self) -> Path:
        return self.base / "home"

    @property
    def root(self) -> Path:
        return self.base / "code" / "project"

    def expand(self, text: str) -> str:
        project = re.sub(r"[^A-Za-z0-9]", "-", str(self.root))
        text = text.replace("{project}", project)
        return text.replace("{root}", str(self.root)).replace("{home}", str(self.home))

    def locate(self, name: str) -> Path:
        name = self.expand(name)
        path = self.home / name[2:] if name.startswith("~/") else self.root / name
        path = Path(os.path.normpath(path))
        if not path.resolve().is_relative_to(self.base):
            raise RecordError(f"{name} lies outside the sandbox")
        return path

    def populate(self, files: Json) -> None:
        self.home.mkdir(exist_ok=True)
        self.root.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            path = self.locate(name)
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                path.write_bytes(self.expand(content).encode())
            elif "symlink" in content:
                path.symlink_to(self.expand(content["symlink"]))
                self.locate(name)  # The target must stay inside the sandbox too.
            else:
                path.write_bytes(base64.b64decode(content["base64"]))

    def prepare(self, case: Json) -> Path:
        """Build a case's tree, and return the folder in which its client starts."""
        self.populate(case["files"])
        cwd = self.locate(case.get("cwd", "."))
        cwd.mkdir(parents=True, exist_ok=True)
        if case.get("git"):
            subprocess.run(["git", "init", "-q"], cwd=self.root, check=True)
        return cwd

    def run(self, command: list[str], cwd: Path, extra_env: dict[str, str]) -> str:
        """Run a command in an environment built from scratch, and return its output."""
        node = Path(shutil.which("node") or "/usr/bin/node")
        env = {
            "PATH": f"{node.parent}{os.pathsep}{os.defpath}",
            "LANG": "C.UTF-8",
            **extra_env,
            "HOME": str(self.home),
            "TMPDIR": str(self.base),
            "PWD": str(cwd),
        }
        done = subprocess.run(
            command,
            cwd=cwd,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
        )
        if done.returncode:
            raise RecordError(f"exit status {done.returncode}: {done.stdout}{done.stderr}")
        return done.stdout


@contextmanager
def sandbox(work_dir: Path) -> Iterator[Sandbox]:
    work_dir = work_dir.resolve()
    for folder in (work_dir, *work_dir.parents):
        for name in INHERITED:
            if (folder / name).exists():
                raise RecordError(f"{folder / name} would leak in; choose another --work-dir")
    with tempfile.TemporaryDirectory(prefix="case", dir=work_dir) as base:
        box = Sandbox(Path(base))
        box.populate({})
        yield box
