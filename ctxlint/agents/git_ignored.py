"""What the project's committed `.gitignore` files rule out."""

import os
import posixpath

from ctxlint.agents.paths import folders_above
from ctxlint.project.files import Project, per_project
from ctxlint.project.globs import is_ignored

_MOST_BYTES = 1024 * 1024


def is_git_ignored(project: Project, path: str) -> bool:
    """The path need not exist. It ends in `/` if it is a folder."""
    lines = ignore_lines(project)
    above = () if os.path.isabs(path) else folders_above(path.rstrip("/"))
    return is_ignored(path, [(posixpath.join(f, ""), lines[f]) for f in above if f in lines])


@per_project
def ignore_lines(project: Project) -> dict[str, tuple[str, ...]]:
    """Return the lines of each `.gitignore`, by its folder."""
    return {
        posixpath.dirname(path): tuple(
            project.head(path, _MOST_BYTES).decode("utf-8-sig", "replace").splitlines()
        )
        for path in project.by_name.get(".gitignore", ())
    }
