"""Arithmetic on paths that use `/`, with no look at the disk. The root folder is the empty path."""

import os
import posixpath


def folders_between(outer: str, inner: str) -> list[str]:
    """Return the folders below `outer`, down to `inner`; none if `inner` is elsewhere."""
    if inner == outer or not is_within(inner, outer):
        return []
    parts = inner.split("/")
    first = outer.count("/") + 2 if outer else 1
    return ["/".join(parts[:count]) for count in range(first, len(parts) + 1)]


def is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder.rstrip('/')}/") if folder else not os.path.isabs(path)


def folders_above(path: str) -> list[str]:
    """Return the folders that hold a path, nearest first, ending with the root."""
    folders = []
    while "/" in path:
        path = path.rpartition("/")[0]
        folders.append(path)
    return [*folders, ""]


def resolve(folder: str, path: str) -> str:
    """Return where a path leads from a folder."""
    place = posixpath.normpath(posixpath.join(folder, path))
    return "" if place == "." else place


def without_dots(path: str) -> str:
    """Return `docs/a` for `../docs/a/`."""
    return "/".join([part for part in path.split("/") if part not in ("", ".", "..")])
