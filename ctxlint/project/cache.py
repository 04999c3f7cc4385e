"""Plain data kept between runs. Losing or damaging them costs only time."""

import marshal
import os
import sys
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ctxlint.data import RULES
from ctxlint.project.writing import write_atomically

MAX_ENTRIES = 500
MAX_BYTES = 200 * 1024 * 1024


class Cache(NamedTuple):
    """The entries of one project. With no folder, nothing is read or kept."""

    folder: Path | None
    scope: str = ""

    def load(self, name: str) -> Any:
        """Return what this very code stored under the name, or None."""
        if self.folder is None:
            return None
        try:
            seal, _, body = self._path(self.folder, name).read_bytes().partition(b"\n")
        except OSError:
            return None
        return marshal.loads(body) if seal == self._seal(name, body) else None

    def store(self, name: str, value: Any) -> None:
        if self.folder is None:
            return
        body = marshal.dumps(value)
        path = self._path(self.folder, name)
        with suppress(OSError):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(path, self._seal(name, body) + b"\n" + body)
            _prune(self.folder)

    def _path(self, folder: Path, name: str) -> Path:
        return folder / f"{name}-{zlib.crc32(os.fsencode(self.scope)):08x}.bin"

    def _seal(self, name: str, body: bytes) -> bytes:
        return ascii([_code_stamp(), self.scope, name, zlib.crc32(body)]).encode()


def user_cache(scope: str) -> Cache:
    """Return a cache in the system's usual place. platformdirs would add 10 ms to every run."""
    if sys.platform == "win32":
        folder = Path(os.environ.get("LOCALAPPDATA") or "~/AppData/Local", "ctxlint", "Cache")
    else:
        usual = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
        folder = Path(os.environ.get("XDG_CACHE_HOME") or usual, "ctxlint")
    folder = Path(os.path.expanduser(folder))
    return Cache(folder if folder.is_absolute() else None, scope)


@cache
def _code_stamp() -> int:
    """Identify this interpreter and this copy of the code and rules, edits included."""
    stamps = [sys.version]
    pending = [str(Path(__file__).parents[1]), str(RULES)]
    while pending:
        for entry in os.scandir(pending.pop()):
            if entry.is_file():
                stamps.append(f"{entry.path}:{entry.stat().st_mtime_ns}")
            elif entry.name != "__pycache__":
                pending.append(entry.path)
    return zlib.crc32(os.fsencode("\n".join(sorted(stamps))))


def _prune(folder: Path) -> None:
    """Drop the entries written longest ago, past the limits."""
    entries = [(entry.stat(), entry.path) for entry in os.scandir(folder)]
    total = 0
    for count, (status, path) in enumerate(sorted(entries, key=lambda e: -e[0].st_mtime)):
        total += status.st_size
        if count >= MAX_ENTRIES or total > MAX_BYTES:
            os.unlink(path)
