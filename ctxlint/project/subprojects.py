"""Folders with settings of their own, each of which is a project within the project."""

from collections.abc import Collection, Iterable

from ctxlint.project.cache import Cache
from ctxlint.project.files import Project, per_project
from ctxlint.project.listing import Listing
from ctxlint.project.settings import SETTINGS_FILES, load_settings, settings_file


@per_project
def subprojects(project: Project) -> dict[str, Project]:
    """Return the outermost ones that the project does not exclude, by their folder."""
    endings = tuple(f"/{name}" for name in SETTINGS_FILES)
    paths = (path for path in project.listing.paths if path.endswith(endings))
    folders = {path.rpartition("/")[0] for path in paths if not project.is_excluded(path)}
    found: dict[str, Project] = {}
    for folder in sorted(folders):
        is_nested = any(folder.startswith(f"{outer}/") for outer in found)
        if not is_nested and settings_file(project.root / folder, project.read_settings):
            found[folder] = _subproject(project, folder)
    return found


def paths_within(folder: str, paths: Iterable[str]) -> list[str]:
    """Return the paths that lie in a folder, as seen from it."""
    return [path[len(folder) + 1 :] for path in paths if path.startswith(f"{folder}/")]


def _subproject(project: Project, folder: str) -> Project:
    def within(paths: Collection[str]) -> frozenset[str]:
        return frozenset(paths_within(folder, paths))

    root, (paths, *sets) = project.root / folder, project.listing
    listing = Listing(tuple(paths_within(folder, paths)), *map(within, sets))
    return Project(
        root,
        load_settings(root, project.read_settings),
        named=within(project.named),
        cache=Cache(project.cache.folder, str(root)),
        listed=lambda: listing,
        overlay={path: project.overlay[f"{folder}/{path}"] for path in within(project.overlay)},
    )
