"""Reuses a result for as long as nothing that it looked at has changed."""

import zlib
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Any

from ctxlint.project.files import Project


def recall(project: Project, name: str, suspects: Iterable[str] = ()) -> Any:
    """Return the plain data that was remembered under the name, or None if it may be stale."""
    entry = project.cache.load(name) if _is_repeatable(project) else None
    if entry is None:
        return None
    endings, inputs, seen, result = entry
    fresh = project.afresh()
    is_valid = fresh.disk.agrees_with(seen, suspects) and _inputs(fresh, endings) == inputs
    return result if is_valid else None


def remember(project: Project, name: str, result: Any) -> None:
    """Store a result that is all that has been worked out on this `Project`."""
    # A fix on trial or an older commit would push out the entry that the next run needs.
    is_passing = any(content is not None for content in project.overlay.values())
    if _is_repeatable(project) and not project.failures and not is_passing:
        endings = sorted(project.endings_asked)
        project.cache.store(
            name, (endings, _inputs(project, endings), project.disk.record(), result)
        )


def _is_repeatable(project: Project) -> bool:
    return project.cache.folder is not None and not project.outside


def _inputs(project: Project, endings: list[str]) -> list[object]:
    """Return what a result rests on besides the files that were looked at."""
    listing, ending = project.listing, tuple(endings)
    # Naming a folder or a Python file brings in tests, which are otherwise left out.
    named = [
        path for path in project.named if path.endswith(".py") or not _holds(listing.paths, path)
    ]
    lists: tuple[Sequence[str], ...] = (
        listing.paths,
        sorted(listing.untracked),
        sorted(listing.sparse),
    )
    if "" not in endings:
        lists = tuple([path for path in paths if path.endswith(ending)] for paths in lists)
    sums = [_checksum(paths) for paths in (*lists, sorted(listing.submodules))]
    return [repr(project.settings), sorted(named), len(lists[0]), *sums]


def _checksum(paths: Iterable[str]) -> int:
    return zlib.crc32("\0".join(paths).encode(errors="surrogatepass"))


def _holds(ordered: Sequence[str], path: str) -> bool:
    at = bisect_left(ordered, path)
    return path in ordered[at : at + 1]
