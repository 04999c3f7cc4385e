"""The project under analysis. Every read of a user's file goes through it."""

from __future__ import annotations

import os
import posixpath
import stat
from collections.abc import Callable, Iterable
from functools import cached_property
from importlib.util import decode_source
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ctxlint.derived import once_per_subject
from ctxlint.project.cache import Cache
from ctxlint.project.disk import Disk, is_absolute
from ctxlint.project.globs import matches
from ctxlint.project.listing import Listing, start_listing
from ctxlint.project.settings import Settings, read_if_present
from ctxlint.source import MaskedFile, Source

if TYPE_CHECKING:
    from ctxlint.project.overlay import Overlay

MAX_BYTES = 4 * 1024 * 1024


class Project:
    """A folder, read lazily and at most once.

    Paths use `/` and are relative to the root. Only with `outside` may they be absolute or lead
    out of it.
    """

    def __init__(
        self,
        root: Path,
        settings: Settings,
        *,
        named: Iterable[str] = (),
        outside: bool = False,
        cache: Cache | None = None,
        listed: Callable[[], Listing] | None = None,
        overlay: Overlay | None = None,
    ) -> None:
        self.root = root
        self.settings = settings
        self.named = frozenset(named)  # Files and folders that the user asked for by name.
        self.outside = outside
        self.cache = cache or Cache(None)
        self._listed = listed
        self.unchecked: dict[str, str] = {}  # What could not be read or analysed, and why.
        self.failures: list[str] = []  # ctxlint's own, which make the exit status 2.
        self.derived: dict[Callable[[Project], Any], Any] = {}
        self._prefix = os.path.join(root, "")
        self.overlay = overlay or {}
        self._origin: Project | None = None
        self.endings_asked: set[str] = set()
        self._data: dict[str, bytes | None] = {}
        self._sources: dict[tuple[str, Callable[[bytes], str]], Source] = {}
        self._unmasked: dict[Source, Source] = {}
        self._real: dict[str, str] = {}

    def afresh(self) -> Project:
        """Return the same project with nothing read yet."""
        return self.with_changes({})

    def with_changes(self, changes: Overlay, *, tracked: bool = False) -> Project:
        """Return the project as it would be with these files added, replaced or, for None, removed.

        Nothing is written. The paths are real ones. `tracked` says that git knows the new files.
        """
        view = Project(
            self.root,
            self.settings,
            named=self.named,
            outside=self.outside,
            cache=self.cache,
            listed=lambda: _listing_after(self.listing, changes, tracked),
            overlay={**self.overlay, **changes},
        )
        view._origin = self.on_disk()
        return view

    def on_disk(self) -> Project:
        """Return the project without any changes that were laid over it."""
        return self._origin or self

    @cached_property
    def disk(self) -> Disk:
        # A sparse checkout's absent files exist, though there is nothing in them to read.
        overlay = {**dict.fromkeys(self.listing.sparse, b""), **self.overlay}
        if not overlay:
            return Disk(self._prefix)
        from ctxlint.project.overlay import OverlaidDisk

        return OverlaidDisk(self._prefix, overlay)

    @cached_property
    def listing(self) -> Listing:
        return (self._listed or start_listing(self.root))()

    @cached_property
    def paths(self) -> tuple[str, ...]:
        """Every file and symlink that is tracked, not ignored or named, in order."""
        self.endings_asked.add("")
        return self._all_paths

    def paths_ending(self, ending: str) -> list[str]:
        """Return those of `paths` that end in a text, such as ".py" or "prompts.yaml".

        A cached result that used only this outlives the coming and going of other files.
        """
        self.endings_asked.add(ending)
        return [path for path in self._all_paths if path.endswith(ending)]

    @cached_property
    def _all_paths(self) -> tuple[str, ...]:
        listed = self.listing.paths
        ignored = {path for path in self.named.difference(listed) if self.is_file(path)}
        return tuple(sorted({*listed, *ignored})) if ignored else listed

    @cached_property
    def files(self) -> frozenset[str]:
        return frozenset(self.paths)

    @cached_property
    def folders(self) -> frozenset[str]:
        """Every folder that holds one of `paths` at any depth. The root is ""."""
        found = {""}
        for folder in {path.rpartition("/")[0] for path in self.paths}:
            while folder not in found:
                found.add(folder)
                folder = folder.rpartition("/")[0]
        return frozenset(found)

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        """The paths that end in each file name."""
        found: dict[str, list[str]] = {}
        for path in self.paths:
            found.setdefault(path.rpartition("/")[2], []).append(path)
        return found

    def is_excluded(self, path: str) -> bool:
        """Tell whether the settings keep this file from being linted. It still exists."""
        return matches(path, self.settings.exclude)

    def locate(self, path: str) -> str:
        """Return the absolute path on this machine."""
        return os.path.join(self._prefix, path)

    def real(self, path: str) -> str:
        """Follow symlinks. The result is absolute if, and only if, it lies outside the root."""
        if path not in self._real:
            self._real[path] = self._followed(path) if path else ""
        return self._real[path]

    def _followed(self, path: str) -> str:
        folder, _, name = path.rpartition("/")
        if name in ("", ".", "..") or self._is_link(path):
            return self._relative(self.disk.target(path))
        # Folders are resolved once, which is much faster than a `realpath` a file.
        if "//" not in path and not is_absolute(path) and self.real(folder) == folder:
            return path
        above = self.real(posixpath.dirname(path))
        return self._relative(self.locate(posixpath.join(above, name)))

    def is_outside(self, path: str) -> bool:
        return is_absolute(self.real(path))

    def status(self, path: str) -> os.stat_result | None:
        """Stat the file on disk, listed or not. None if it is absent or out of bounds."""
        real = self.real(path)
        status = None if is_absolute(real) and not self.outside else self.disk.status(real)
        # What is still a link once links are followed is part of a loop.
        return None if status and stat.S_ISLNK(status.st_mode) else status

    def is_file(self, path: str) -> bool:
        status = self.status(path)
        return status is not None and stat.S_ISREG(status.st_mode)

    def size(self, path: str) -> int:
        """Return the size of a listed file. A link has none of its own."""
        status = self.disk.status(path)
        return status.st_size if status and stat.S_ISREG(status.st_mode) else 0

    def entries(self, folder: str) -> list[str]:
        """Return the sorted names in a folder on disk, ignored ones included."""
        return self.disk.entries(self.real(folder)) if self.status(folder) else []

    def head(self, path: str, count: int) -> bytes:
        """Return the first bytes of a file of any size, or none if it cannot be read."""
        data = self.is_file(path) and self.disk.read(self.real(path), count)
        return data if isinstance(data, bytes) else b""

    def data(self, path: str) -> bytes | None:
        """Return a file's bytes, unmasked. If it cannot be read, note why and return None."""
        if path not in self._data:
            real = self.real(path)
            shared = real != path and self.is_file(path)
            self._data[path] = self.data(real) if shared else self._load(path)
        return self._data[path]

    def read(self, path: str) -> Source | None:
        """Return a file as UTF-8 text, under its real path, with its credentials masked."""
        return self._masked(path, _decode_text)

    def read_python(self, path: str) -> Source | None:
        """Return a file as Python decodes it, under its real path, with its credentials masked."""
        try:
            source = self._masked(path, decode_source)
            _ = source and source.text  # It is decoded on first use, which is what can fail.
            return source
        except (SyntaxError, ValueError, LookupError):
            cause = "it is neither UTF-8 nor in an encoding that it declares"
            self.note_unchecked(self.real(path), cause)
            return None

    def source(self, path: str) -> Source | None:
        """Return a file as the front end for its kind reads it."""
        return self.read_python(path) if path.endswith(".py") else self.read(path)

    def unmasked(self, path: str) -> Source | None:
        """Return `source` with its credentials in place, to hash or to write back to the project.

        Nothing of it may be shown, cached or sent.
        """
        source = self.source(path)
        if source is None or not source.credentials:
            return source
        if source not in self._unmasked:
            decode = decode_source if path.endswith(".py") else _decode_text
            self._unmasked[source] = Source(
                source.path, decode(self.data(path) or b""), bom=source.bom
            )
        return self._unmasked[source]

    def peek(self, path: str) -> Source:
        """Return a file as `read` does, but unmasked, which is several times quicker.

        It is only for telling whether a closer look is needed.
        """
        return Source(self.real(path), _decode_text(self.data(path) or b""))

    def _masked(self, path: str, decode: Callable[[bytes], str]) -> Source | None:
        if (data := self.data(path)) is None:
            return None
        real = self.real(path)
        if (real, decode) not in self._sources:
            self._sources[real, decode] = MaskedFile(real, data, decode)
        return self._sources[real, decode]

    def read_settings(self, path: Path) -> bytes | None:
        """Return a settings file, which may lie anywhere, as this view of the project has it."""
        inside = self._relative(str(path))
        if inside not in self.overlay or self._is_link(inside):
            return read_if_present(path)
        return self.data(inside)

    def contains(self, path: str, needle: bytes) -> bool:
        """Tell whether a file holds these bytes. One that cannot be read does not, unremarked."""
        data = self._data[path] if path in self._data else self.head(path, MAX_BYTES)
        return needle in (data or b"")

    def note_unchecked(self, path: str, cause: str) -> None:
        """Record for `unchecked-file` why a file was not checked, as in "it is a broken link"."""
        self.unchecked.setdefault(path, cause)

    def _load(self, path: str) -> bytes | None:
        status = self.status(path)
        if self.is_outside(path) and not self.outside:
            cause = "it is a link that leads out of the project"
        elif status is None:
            if not self._is_link(path):
                return None
            cause = "it is a link to nothing, or part of a loop of links"
        elif not stat.S_ISREG(status.st_mode):
            cause = "it is not a regular file"
        elif status.st_size > MAX_BYTES:
            cause = f"it has {status.st_size:,} bytes, and the limit is 4 MiB"
        elif path in self.listing.sparse:
            return None
        elif isinstance(data := self.disk.read(path), bytes):
            return data
        else:
            cause = f"it cannot be opened ({data.strerror})"
        self.note_unchecked(path, cause)
        return None

    def _is_link(self, path: str) -> bool:
        status = self.disk.status(path)
        return status is not None and stat.S_ISLNK(status.st_mode)

    def _relative(self, absolute: str) -> str:
        inside = os.path.join(absolute, "").startswith(self._prefix)
        return (absolute[len(self._prefix) :] if inside else absolute).replace(os.sep, "/")


def _decode_text(data: bytes) -> str:
    text = data.decode("utf-8-sig", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _listing_after(listing: Listing, changes: Overlay, tracked: bool) -> Listing:
    if not changes:
        return listing
    present = {path for path, content in changes.items() if content is not None}
    added = {path for path in present.difference(listing.paths) if not os.path.isabs(path)}
    removed = changes.keys() - present
    paths = sorted([*(path for path in listing.paths if path not in removed), *added])
    untracked = listing.untracked - present if tracked else listing.untracked | added
    sparse = listing.sparse.difference(changes)
    return Listing(tuple(paths), untracked - removed, listing.submodules, sparse)


per_project = once_per_subject  # For a view of the project, such as its catalog.
