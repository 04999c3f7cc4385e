"""The project as it is staged, or as a commit has it. Only what differs is read from git."""

import errno
import os
import shutil
from collections.abc import Collection, Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from ctxlint.errors import CtxlintError
from ctxlint.project.files import MAX_BYTES, Project
from ctxlint.project.git import git, git_bytes
from ctxlint.project.overlay import Blob, Link, Overlay

_RAW = ("-z", "--raw", "--no-abbrev", "--no-renames", "--relative", "--ignore-submodules")
_ABSENT, _LINK = "000000", "120000"


class _Entry(NamedTuple):
    """A path that differs in the working folder, as git has it."""

    path: str
    mode: str
    id: str


def at_commit(project: Project, ref: str) -> Project:
    """Return the project as a commit has it, under today's settings. Ignored files stay."""
    listed = git(project.root, "diff-index", *_RAW, "--end-of-options", f"{ref}^{{commit}}", "--")
    if listed is None and not shutil.which("git"):
        raise CtxlintError("comparing with a commit needs git, which is not installed")
    if listed is None:
        raise CtxlintError(f"git knows no commit `{ref}` here; in a shallow clone, fetch it first")
    return _as_git_has_it(project, listed, ())


def as_staged(project: Project, but: Collection[str] = ()) -> Project:
    """Return the project as the next commit would have it, but for some paths left as they are."""
    listed = git(project.root, "diff-files", *_RAW, "-0")
    return project if listed is None else _as_git_has_it(project, listed, but)


def _as_git_has_it(project: Project, listed: str, but: Collection[str]) -> Project:
    on_disk = project.on_disk()
    entries = [entry for entry in _entries(listed) if entry.path not in but]
    overlay: Overlay = {
        **{path: None for path in on_disk.listing.untracked if path not in but},
        **{entry.path: None for entry in entries},
        **_Objects(project.root, [entry for entry in entries if entry.mode != _ABSENT]).contents(),
    }
    return on_disk.with_changes(overlay, tracked=True)


def _entries(listed: str) -> Iterator[_Entry]:
    fields = listed.split("\0")
    for facts, path in zip(fields[:-1:2], fields[1::2], strict=True):
        mode, _, name, *_ = facts[1:].split()
        if ".." not in path.split("/"):
            yield _Entry(path, mode, name)


class _Objects:
    def __init__(self, root: Path, entries: list[_Entry]) -> None:
        self._root = root
        self._entries = entries
        self._data: dict[str, bytes | OSError] = {}
        lines = self._ask("--batch-check", entries).splitlines() if entries else []
        self._sizes = [_size(line) or 0 for line in lines]

    def contents(self) -> Overlay:
        return {
            entry.path: Link(os.fsdecode(target))
            if entry.mode == _LINK and isinstance(target := self._read(entry), bytes)
            else Blob(entry.id, size, partial(self._read, entry))
            for entry, size in zip(self._entries, self._sizes, strict=True)
        }

    def _read(self, wanted: _Entry) -> bytes | OSError:
        if wanted.id not in self._data:
            # Starting git is the cost, and files of one kind are needed together.
            suffix = os.path.splitext(wanted.path)[1]
            batch = [
                entry
                for entry, length in zip(self._entries, self._sizes, strict=True)
                if entry == wanted
                or (length <= MAX_BYTES and os.path.splitext(entry.path)[1] == suffix)
            ]
            answer = BytesIO(self._ask("--batch", batch))
            absent = OSError(errno.ENOENT, "this partial clone lacks it")
            for entry in batch:
                size = _size(answer.readline())
                self._data[entry.id] = absent if size is None else answer.read(size + 1)[:-1]
        return self._data[wanted.id]

    def _ask(self, option: str, entries: list[_Entry]) -> bytes:
        names = "".join(f"{entry.id}\n" for entry in entries).encode()
        if (answer := git_bytes(self._root, "cat-file", option, given=names)) is None:
            raise CtxlintError("git cannot read its objects")
        return answer


def _size(header: bytes) -> int | None:
    size = header.rpartition(b" ")[2].strip()
    return int(size) if size.isdigit() else None
