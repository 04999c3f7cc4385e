"""Finds the project that a command is about."""

import os
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ctxlint.errors import CtxlintError
from ctxlint.project.cache import Cache, user_cache
from ctxlint.project.files import Project
from ctxlint.project.git import git
from ctxlint.project.listing import start_listing
from ctxlint.project.settings import load_settings, settings_file


def open_project(
    paths: Sequence[str] = (),
    *,
    outside: bool = False,
    use_cache: bool = True,
    by_name: bool = True,
) -> Project:
    """Open the project that holds the paths, or the working folder. `by_name` has them `named`."""
    places = [_place(path) for path in paths]
    root = _root(places)
    listed = start_listing(root)
    named = [place.relative_to(root).as_posix() for place in places if place != root]
    cache = user_cache(str(root)) if use_cache else Cache(None)
    whole = len(named) < len(places) or not by_name
    settings = load_settings(root)
    named = [] if whole else [_as_listed(root, path, listed().paths) for path in named]
    return Project(root, settings, named=named, outside=outside, cache=cache, listed=listed)


def _as_listed(root: Path, path: str, listed: Sequence[str]) -> str:
    """Return a path as git spells it. macOS and Windows take any case, and macOS NFD for NFC."""
    following = listed[(at := bisect_left(listed, path)) : at + 1]
    if any(f"{each}/".startswith(f"{path}/") for each in following):
        return path
    from unicodedata import normalize

    wanted, depth = normalize("NFC", path).lower(), path.count("/") + 1
    for other in sorted({"/".join(each.split("/")[:depth]) for each in listed}):
        if normalize("NFC", other).lower() == wanted:
            with suppress(OSError):
                if os.path.samefile(root / path, root / other):
                    return other
    return path


def _place(path: str) -> Path:
    """Resolve a folder, but not a link to a file: the link is what the project holds."""
    place = Path(os.path.abspath(path))
    if not os.path.lexists(place):
        raise CtxlintError(f"`{path}` does not exist")
    return place.resolve() if place.is_dir() else place.parent.resolve() / place.name


def _root(places: list[Path]) -> Path:
    working = Path.cwd().resolve()
    if len(places) == 1 and places[0].is_dir():
        folder = places[0]
        root = marked_root(folder) or folder
        # A folder that its repository ignores, such as memory under a tracked home, stands alone.
        apart = root not in (folder, working) and git(folder, "check-ignore", ".")
        return folder if apart else root
    root = marked_root(working) or working
    if all(place.is_relative_to(root) for place in places):
        # The files of an inner project mean that project, as its folder does.
        owners = {marked_root(place if place.is_dir() else place.parent) for place in places}
        return (owners.pop() or root) if len(owners) == 1 else root
    common = Path(os.path.commonpath([p if p.is_dir() else p.parent for p in places]))
    if root_above := marked_root(common):
        return root_above
    if any(common not in (place, place.parent) for place in places):
        raise CtxlintError("these paths are not in one project; check them one at a time")
    return common


def marked_root(folder: Path) -> Path | None:
    """Return the nearest folder, upwards, that is a repository or has settings."""
    marked = (f for f in (folder, *folder.parents) if (f / ".git").exists() or settings_file(f))
    return next(marked, None)
