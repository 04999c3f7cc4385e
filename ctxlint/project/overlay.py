"""A folder as it would be with some files added, replaced or removed."""

import os
import posixpath
import stat
import zlib
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from ctxlint.project.disk import Disk, Stamp

MAX_LINK_HOPS = 40  # As on Linux.


class Link(NamedTuple):
    target: str


class Blob(NamedTuple):
    """A file in git's objects, which is read only if it is needed."""

    id: str
    size: int
    read: Callable[[], bytes | OSError]


# What stands at each real path. None removes the file.
Overlay = Mapping[str, bytes | Link | Blob | None]


class OverlaidDisk(Disk):
    def __init__(self, prefix: str, overlay: Overlay) -> None:
        super().__init__(prefix)
        self._overlay = overlay
        self._added: dict[str, set[str]] = {}  # The names in each folder that lead to content.
        self._thinned: set[str] = set()  # The folders above a removed file.
        for path, content in overlay.items():
            for folder, name in _steps_up(path):
                if content is None:
                    self._thinned.add(folder)
                else:
                    self._added.setdefault(folder, set()).add(name)

    def _lstat(self, path: str) -> os.stat_result | None:
        content = self._overlay.get(path)
        if content is not None:
            mode = stat.S_IFLNK if isinstance(content, Link) else stat.S_IFREG
            size = content.size if isinstance(content, Blob) else len(content)
            return _status(mode | 0o644, size)
        if path in self._added:
            return _status(stat.S_IFDIR | 0o755, 0)
        # Git keeps no empty folder.
        if self._hides_disk(path) or (path and path in self._thinned and not self.entries(path)):
            return None
        return super()._lstat(path)

    def _listdir(self, folder: str) -> list[str]:
        on_disk = [] if self._hides_disk(folder) else super()._listdir(folder)
        names = {*on_disk, *self._added.get(folder, ())}
        if folder in self._thinned:
            return [name for name in names if self.status(posixpath.join(folder, name))]
        return list(names)

    def _hides_disk(self, path: str) -> bool:
        """What the overlay replaces may be a link to a folder, which must not be looked into."""
        while path and path not in self._overlay:
            path = path.rpartition("/")[0]
        return bool(path)

    def _realpath(self, path: str) -> str:
        """Follow links a name at a time, since the system does not know the overlay's."""
        done, hops = self._prefix.rstrip(os.sep), 0
        pending = [path]
        while pending and hops <= MAX_LINK_HOPS:
            part = pending.pop().replace(os.sep, "/")
            if os.path.isabs(part):
                drive, part = os.path.splitdrive(part)
                done = drive + os.sep
            if "/" in part:
                pending += filter(None, reversed(part.split("/")))
                continue
            place = os.path.normpath(os.path.join(done, part))
            if (target := self._link_target(place)) is None:
                done = place
            elif (hops := hops + 1) <= MAX_LINK_HOPS:
                pending.append(target)
            else:
                done = place
        return done

    def _link_target(self, place: str) -> str | None:
        path = place.removeprefix(self._prefix).replace(os.sep, "/")
        status = self.status(path)
        if status is None or not stat.S_ISLNK(status.st_mode):
            return None
        content = self._overlay.get(path)
        return content.target if isinstance(content, Link) else os.readlink(place)

    def read(self, path: str, count: int = -1) -> bytes | OSError:
        content = self._overlay.get(path)
        if content is None or isinstance(content, Link):
            return super().read(path, count)
        self.status(path)
        data = content.read() if isinstance(content, Blob) else content
        return data if count < 0 or isinstance(data, OSError) else data[:count]

    def _stamp(self, path: str) -> Stamp:
        content = self._overlay.get(path)
        if isinstance(content, bytes):
            return len(content), zlib.crc32(content)
        return super()._stamp(path) if content is None else content[:1]


def _steps_up(path: str) -> Iterator[tuple[str, str]]:
    """Yield each folder above a path, with the name in it that leads there."""
    folder, name = posixpath.split(path)
    while name:
        yield folder, name
        folder, name = posixpath.split(folder)


def _status(mode: int, size: int) -> os.stat_result:
    return os.stat_result((mode, 0, 0, 1, 0, 0, size, 0, 0, 0))
