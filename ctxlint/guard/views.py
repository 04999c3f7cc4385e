"""The project in which an edited file is linted."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ctxlint.agents.auto_memory import INDEX
from ctxlint.agents.texts import text_at
from ctxlint.guard.scope import chosen_memory_folders, user_folder
from ctxlint.project.files import Project
from ctxlint.project.listing import Listing, start_listing
from ctxlint.project.opening import marked_root
from ctxlint.project.settings import Budget, Settings, load_settings


class EditViews(NamedTuple):
    before: Project
    after: Project
    path: str  # As the project names the file. It may be a link.


def edit_views(path: str, old: bytes | None, new: bytes, launch_folder: str) -> EditViews:
    """Return the project that a file belongs to, with its old and its new content."""
    given, launched = Path(path), Path(launch_folder).resolve()
    place, working_root = given.parent.resolve() / given.name, marked_root(launched)

    def views(project: Project, name: str) -> EditViews:
        real = project.real(name)
        # Laying the file over itself has it linted even if git ignores it.
        before = project if old is None else project.with_changes({real: old})
        return EditViews(before, project.with_changes({real: new}), name)

    memory = next(_memory_folders(given, launch_folder), None)
    is_personal = given.is_relative_to(user_folder())
    if is_personal or not place.is_relative_to(working_root or launched):
        # What loads beside the working project is judged with it, as `check --user` does.
        project = _with_personal_files(working_root, launched)
        together = views(project, project.real(given.as_posix()))
        if (is_personal and not memory) or text_at(together.after, together.path):
            return together
    if memory:
        project = _memory_alone(memory, load_settings(working_root or launched))
        return views(project, given.relative_to(memory).as_posix())
    root = marked_root(place.parent) or _unmarked_root(place, launched)
    # The agent's own write goes through the link, so what lies behind it may be read.
    leads_out = not place.resolve().is_relative_to(root)
    project = Project(root, load_settings(root), outside=leads_out, listed=start_listing(root))
    return views(project, place.relative_to(root).as_posix())


def _memory_folders(path: Path, launch_folder: str) -> Iterator[Path]:
    """Yield the folders above a file that Claude Code keeps memory in, outside git."""
    personal, chosen = Path(user_folder()), chosen_memory_folders(launch_folder)
    for folder in path.parents:
        is_auto_memory = folder.name == "memory" and folder.parent.parent == personal / "projects"
        if is_auto_memory or folder.parent == personal / "agent-memory" or str(folder) in chosen:
            yield folder


def _memory_alone(folder: Path, settings: Settings) -> Project:
    """Return memory that the working project does not load, as a project of its own."""
    notes = sorted(note.relative_to(folder).as_posix() for note in folder.rglob("*.md"))
    listing = Listing(tuple(notes), untracked=frozenset(notes))
    # These speak of the working project's own files.
    settings = settings._replace(exclude=(), per_path_ignores={}, budget=Budget())
    project = Project(folder.resolve(), settings, listed=lambda: listing)
    # An index is what marks a folder as memory, and the first note is written before there is one.
    return project if INDEX in notes else project.with_changes({INDEX: b""})


def _with_personal_files(root: Path | None, launched: Path) -> Project:
    if root:
        return Project(root, load_settings(root), outside=True, listed=start_listing(root))
    # This may be the home folder, which would take minutes to list.
    return Project(launched, Settings(), outside=True, listed=lambda: Listing(()))


def _unmarked_root(place: Path, launched: Path) -> Path:
    """Return the root for a file that is in no repository and has no settings above it."""
    if place.is_relative_to(launched):
        return launched
    holder, _, _ = f"{place.parent}{os.sep}".partition(f"{os.sep}.claude{os.sep}")
    return Path(holder or os.sep)
