"""Reuses a result for as long as nothing that it looked at has changed."""

import zlib
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar, cast

from ctxlint.project.files import Project
from ctxlint.project.python_files import may_be_skipped

T = TypeVar("T")


def reused(
    project: Project,
    name: str,
    build: Callable[[Project], T],
    still_holds: Callable[[T], bool] = lambda _: True,
) -> T:
    """Return what `build` does, which must be plain data, and run it only if its inputs changed.

    This is for a costly part of a result that most edits leave alone. `still_holds` checks a kept
    result against inputs that `build` did not read through its project.
    """
    if not _is_repeatable(project):
        return build(project)
    if (entry := _valid_entry(project, name, ())) and still_holds(entry[-1][0]):
        endings, _, seen, (result, unchecked) = entry
    else:
        own = project.afresh()
        result, unchecked = build(own), own.unchecked
        remember(own, name, (result, unchecked))
        endings, seen = own.endings_asked, own.disk.record()
    project.endings_asked.update(endings)
    project.disk.adopt(seen)
    project.unchecked |= unchecked
    return cast(T, result)


def recall(project: Project, name: str, suspects: Iterable[str] = ()) -> Any:
    """Return the plain data that was remembered under the name, or None if it may be stale."""
    entry = _valid_entry(project, name, suspects) if _is_repeatable(project) else None
    return entry[-1] if entry else None


def remember(project: Project, name: str, result: Any) -> None:
    """Store a result that is all that has been worked out on this `Project`."""
    if _is_repeatable(project) and not project.failures:
        endings = sorted(project.endings_asked)
        entry = (endings, _inputs(project, endings), project.disk.record(), result)
        project.cache.store(_slots(project, name)[-1], entry)


def _slots(project: Project, name: str) -> list[str]:
    """A fix on trial or another commit must not push out the entry for the files on disk."""
    is_overlaid = any(content is not None for content in project.overlay.values())
    return [name, f"{name}-overlaid"] if is_overlaid else [name]


def _valid_entry(project: Project, name: str, suspects: Iterable[str]) -> Any:
    fresh = project.afresh()
    for entry in filter(None, map(project.cache.load, _slots(project, name))):
        endings, inputs, seen, _ = entry
        if fresh.disk.agrees_with(seen, suspects) and _inputs(fresh, endings) == inputs:
            return entry
    return None


def _is_repeatable(project: Project) -> bool:
    return project.cache.folder is not None and not project.outside


def _inputs(project: Project, endings: list[str]) -> list[object]:
    """Return what a result rests on besides the files that were looked at."""
    listing, ending = project.listing, tuple(endings)
    # Naming a file brings it in if it is ignored, or a test or vendored.
    named = [
        path for path in project.named if may_be_skipped(path) or not _holds(listing.paths, path)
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
