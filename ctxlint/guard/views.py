"""The project in which an edited file is linted."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ctxlint.agents.auto_memory import INDEX
from ctxlint.guard.scope import chosen_memory_folders, user_folder
from ctxlint.project.files import Project
from ctxlint.project.listing import Listing, start_listing
from ctxlint.project.opening import marked_root
from ctxlint.project.settings import Budget, Settings, load_settings


class EditedFile(NamedTuple):
    project: Project
    path: str  # As the project names it. It may be a link.


def open_for_edit(path: str, launch_folder: str) -> EditedFile:
    """Open the project that a file belongs to. The file and its folders need not exist."""
    given, launched = Path(path), Path(launch_folder).resolve()
    place = given.parent.resolve() / given.name
    for folder in _memory_folders(given, launch_folder):
        if place.is_relative_to(folder):
            settings = load_settings(marked_root(launched) or launched)
            return EditedFile(_memory(folder, settings), place.relative_to(folder).as_posix())
    if given.is_relative_to(user_folder()):
        return _personal(given, launched)
    root = marked_root(place.parent) or _unmarked_root(place, launched)
    # The agent has been let write through this link, so what lies behind it may be read.
    leads_out = not place.resolve().is_relative_to(root)
    project = Project(root, load_settings(root), outside=leads_out, listed=start_listing(root))
    return EditedFile(project, place.relative_to(root).as_posix())


def _memory_folders(path: Path, launch_folder: str) -> Iterator[Path]:
    """Yield the folders outside git in which Claude Code may keep this file as memory."""
    personal = Path(user_folder())
    for folder in path.parents:
        is_auto_memory = folder.name == "memory" and folder.parent.parent == personal / "projects"
        if is_auto_memory or folder.parent == personal / "agent-memory":
            yield folder.resolve()
    yield from (Path(folder).resolve() for folder in chosen_memory_folders(launch_folder))


def _memory(folder: Path, settings: Settings) -> Project:
    """Return a memory folder as a project of its own, under the working project's rules."""
    notes = sorted(note.relative_to(folder).as_posix() for note in folder.rglob("*.md"))
    listing = Listing(tuple(notes), untracked=frozenset(notes))
    # These speak of the working project's own files.
    settings = replace(settings, exclude=(), per_path_ignores={}, budget=Budget())
    project = Project(folder, settings, listed=lambda: listing)
    # An index is what marks a folder as memory, and the first note is written before there is one.
    return project if INDEX in notes else project.with_changes({INDEX: b""})


def _personal(path: Path, launched: Path) -> EditedFile:
    """A personal file loads beside the working project's, and may repeat or contradict them."""
    if root := marked_root(launched):
        project = Project(root, load_settings(root), outside=True, listed=start_listing(root))
    else:  # This may be the home folder, which would take minutes to list.
        project = Project(launched, Settings(), outside=True, listed=lambda: Listing(()))
    return EditedFile(project, path.as_posix())


def _unmarked_root(place: Path, launched: Path) -> Path:
    """Return the root for a file that is in no repository and has no settings above it."""
    if place.is_relative_to(launched):
        return launched
    holder, _, _ = f"{place.parent}{os.sep}".partition(f"{os.sep}.claude{os.sep}")
    return Path(holder or os.sep)
