"""The only calls that look at a project's files. Each is noted, so a later run can repeat it."""

import os
import stat
import time
import zlib
from collections.abc import Iterable
from itertools import islice
from typing import Any

# Some file systems keep time in steps this long, so a newer file can change under the same stamp.
CLOCK_STEP_NS = 2_000_000_000
# What changes whenever a file does. None stands for no file.
Stamp = tuple[object, ...] | None


class Disk:
    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._settled_before = time.time_ns() - CLOCK_STEP_NS
        self._statuses: dict[str, os.stat_result | None] = {}
        self._adopted: dict[str, Stamp] = {}
        self._targets: dict[str, str] = {}
        self._entries: dict[str, list[str]] = {}
        self._recent_reads: dict[tuple[str, int], int | None] = {}

    def status(self, path: str) -> os.stat_result | None:
        """Stat a path without following a final link."""
        if path not in self._statuses:
            self._statuses[path] = self._lstat(path)
        return self._statuses[path]

    def target(self, path: str) -> str:
        """Return the absolute path with every link followed."""
        try:
            self._targets[path] = self._realpath(path)
        except ValueError:  # A NUL, which no file's name holds.
            self._targets[path] = self._locate(path)
        return self._targets[path]

    def entries(self, folder: str) -> list[str]:
        if folder not in self._entries:
            self._entries[folder] = sorted(self._listdir(folder))
        return self._entries[folder]

    def read(self, path: str, count: int = -1) -> bytes | OSError:
        status = self.status(path)
        data: bytes | OSError
        try:
            with open(self._locate(path), "rb", buffering=0) as file:
                data = file.read(count)
        except OSError as error:
            data = error
        changed = max(status.st_mtime_ns, status.st_ctime_ns) if status else 0
        if changed > self._settled_before or isinstance(data, OSError):
            self._recent_reads[path, count] = _checksum(data)
        return data

    def paths_seen(self) -> list[str]:
        return list(self._statuses)

    def mark(self) -> tuple[int, int]:
        """Return a point from which `record` can go on."""
        return len(self._statuses), len(self._adopted)

    def record(self, since: tuple[int, int] = (0, 0)) -> list[Any]:
        """Return what was seen, as plain data."""
        stamps = dict(islice(self._adopted.items(), since[1], None))
        stamps |= {path: self._stamp(path) for path in [*islice(self._statuses, since[0], None)]}
        return [stamps, self._targets, self._entries, self._recent_reads]

    def adopt(self, record: list[Any]) -> None:
        """Add what another process or run saw."""
        stamps, targets, entries, reads = record
        self._adopted |= stamps
        self._targets |= targets
        self._entries |= entries
        self._recent_reads |= reads

    def agrees_with(self, record: list[Any], suspects: Iterable[str] = ()) -> bool:
        """Tell whether an earlier run's record would be seen again, trying the suspects first."""
        stamps, targets, entries, reads = record
        return (
            all(self._stamp(path) == stamps[path] for path in suspects if path in stamps)
            and all(self._stamp(path) == stamp for path, stamp in stamps.items())
            and all(self.target(path) == target for path, target in targets.items())
            and all(self.entries(folder) == names for folder, names in entries.items())
            and all(_checksum(self.read(*asked)) == seen for asked, seen in reads.items())
        )

    def _lstat(self, path: str) -> os.stat_result | None:
        try:
            return os.lstat(self._locate(path))
        except (OSError, ValueError):
            return None

    def _listdir(self, folder: str) -> list[str]:
        try:
            return os.listdir(self._locate(folder))
        except OSError:
            return []

    def _realpath(self, path: str) -> str:
        return os.path.realpath(self._locate(path))

    def _stamp(self, path: str) -> Stamp:
        if (status := self.status(path)) is None:
            return None
        if stat.S_ISDIR(status.st_mode):  # A folder's times move with every editor's draft.
            return (stat.S_IFDIR,)
        return status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino

    def _locate(self, path: str) -> str:
        return path if is_absolute(path) else self._prefix + path


def is_absolute(path: str) -> bool:
    """A quicker `os.path.isabs`, since it is asked several times for each file."""
    return path[:1] in ("/", os.sep) or (path[1:2] == ":" and os.path.isabs(path))


def _checksum(data: bytes | OSError) -> int | None:
    return None if isinstance(data, OSError) else zlib.crc32(data)
