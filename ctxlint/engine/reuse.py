"""Reuses a front end's results for as long as nothing that it looked at has changed."""

import zlib
from collections.abc import Collection

from ctxlint.engine.results import Results, pack, unpack
from ctxlint.project.files import Project, per_project


def recall(project: Project, front_end: str, rules: Collection[str]) -> Results | None:
    entry = project.cache.load(_name(front_end, rules)) if _is_repeatable(project) else None
    if entry is None or entry["inputs"] != _inputs(project):
        return None
    return unpack(entry["results"]) if project.afresh().disk.agrees_with(entry["seen"]) else None


def remember(project: Project, front_end: str, rules: Collection[str], results: Results) -> None:
    """Store the results of a project on which nothing else has been run."""
    if _is_repeatable(project):
        entry = {
            "inputs": _inputs(project),
            "seen": project.disk.record(),
            "results": pack(results),
        }
        project.cache.store(_name(front_end, rules), entry)


def _is_repeatable(project: Project) -> bool:
    return project.cache.folder is not None and not project.outside


def _name(front_end: str, rules: Collection[str]) -> str:
    return f"{front_end}-{zlib.crc32(' '.join(sorted(rules)).encode()):08x}"


@per_project
def _inputs(project: Project) -> list[object]:
    """Return what results rest on besides the files that were looked at."""
    listing = project.listing
    names = (project.paths, sorted(listing.untracked), sorted(listing.submodules))
    # Naming a folder or a Python file brings in tests, which are otherwise left out.
    named = [path for path in project.named if path.endswith(".py") or path not in project.files]
    sums = [zlib.crc32("\0".join(paths).encode(errors="surrogatepass")) for paths in names]
    return [repr(project.settings), sorted(named), len(project.paths), *sums]
