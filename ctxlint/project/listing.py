"""Which files a project has: those that git tracks or does not ignore."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ctxlint.project.git import start_listing_files
from ctxlint.project.globs import IgnoreFile, is_ignored

SPARSE = "outside the sparse checkout"  # As a reason for skipping a file.
# Outside git nothing marks these as ignored, yet they are never the project's own files.
_TOOL_FOLDERS = {".git", ".hg", ".svn", "node_modules", "__pycache__", "site-packages", ".tox"}


class Listing(NamedTuple):
    paths: tuple[str, ...]  # Sorted; files and symlinks, relative to the root, with `/`.
    untracked: frozenset[str] = frozenset()
    submodules: frozenset[str] = frozenset()  # Folders of other repositories, not looked into.
    sparse: frozenset[str] = frozenset()  # Those of `paths` that a sparse checkout leaves out.


def start_listing(root: Path) -> Callable[[], Listing]:
    """Start git, and return a function that waits for the listing."""
    answer = start_listing_files(root)
    return cache(lambda: _read_answer(root, os.fsdecode(answer() or b"")) or _walk(root))


def _read_answer(root: Path, output: str) -> Listing | None:
    if not output:  # No repository, or one that ignores this whole folder.
        return None
    tracked: list[str] = []
    untracked, absent, submodules, sparse = set(), set(), set(), set()
    for entry in output.split("\0")[:-1]:
        if entry[0] == "?":
            if entry[-1] == "/":
                submodules.add(entry[2:-1])
            else:
                untracked.add(entry[2:])
            continue
        facts, _, path = entry.partition("\t")
        if facts[2:8] == "160000":
            submodules.add(path)
        elif facts[0] == "R":
            absent.add(path)
        else:
            tracked.append(path)
            if facts[0] == "S" and not os.path.lexists(os.path.join(root, path)):
                sparse.add(path)
    # Git's order is nearly ours, which makes sorting quick. A conflict lists a path several times.
    present = [path for path in tracked if path not in absent] if absent else tracked
    paths = sorted(dict.fromkeys([*present, *untracked]))
    return Listing(tuple(paths), frozenset(untracked), frozenset(submodules), frozenset(sparse))


def _walk(root: Path) -> Listing:
    paths: list[str] = []
    pending: list[tuple[str, tuple[IgnoreFile, ...]]] = [("", ())]
    while pending:
        folder, ignore_files = pending.pop()
        try:
            entries = list(os.scandir(root / folder))
        except OSError:
            continue
        for entry in entries:
            if entry.name == ".gitignore" and entry.is_file(follow_symlinks=False):
                lines = Path(entry).read_text("utf-8-sig", "replace").splitlines()
                ignore_files = ((folder, tuple(lines)), *ignore_files)
        for entry in entries:
            path = folder + entry.name
            if not entry.is_dir(follow_symlinks=False):
                if not is_ignored(path, ignore_files):
                    paths.append(path)
            elif entry.name not in _TOOL_FOLDERS and not is_ignored(f"{path}/", ignore_files):
                pending.append((f"{path}/", ignore_files))
    return Listing(tuple(sorted(paths)), untracked=frozenset(paths))
