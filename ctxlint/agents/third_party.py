"""Tells the skills, commands and rules that an installer put in a project from the owner's own."""

import json
import posixpath
import re

from ctxlint.project.files import Project, per_project

# Each holds {"skills": {name: {...}}} for the skills that were installed below its folder.
_LOCK_FILES = ("skills-lock.json", ".skill-lock.json", "skills.lock")
_LOCK_BYTES = 1024 * 1024
_LICENCES = ("LICENSE", "LICENSE.txt", "LICENSE.md")
# The folder that a workflow kit keeps in a project, and the name that it gives to what it installs.
_KITS = {
    ".specify": "speckit",
    "openspec": "openspec|opsx",
    ".bmad-core": "bmad",
    ".bmad": "bmad",
    "_bmad": "bmad",
    ".claude/get-shit-done": "gsd",
    ".taskmaster": "taskmaster|tm",
}


def is_third_party(project: Project, path: str) -> bool:
    """Tell whether a file came from elsewhere, so that an update would undo an edit to it."""
    if not path.startswith(".") and "/." not in path:
        return False  # Installers write to a client's own folder, such as `.claude`.
    folder, name = posixpath.split(path)
    if name == "SKILL.md" and (_is_pinned(project, folder) or _has_own_licence(project, folder)):
        return True
    kits = "|".join(names for home, names in _KITS.items() if home in project.folders)
    return bool(kits and re.search(rf"(?i)/(?:{kits})[/._-]", path))


def _is_pinned(project: Project, skill_folder: str) -> bool:
    name = posixpath.basename(skill_folder)
    pinned = _pinned_skills(project).items()
    return any(skill_folder.startswith(prefix) and name in names for prefix, names in pinned)


def _has_own_licence(project: Project, skill_folder: str) -> bool:
    return any(f"{skill_folder}/{name}" in project.files for name in _LICENCES)


@per_project
def _pinned_skills(project: Project) -> dict[str, set[str]]:
    """Return the names in each lock file, by the start of the paths that it covers."""
    pinned: dict[str, set[str]] = {}
    for name in _LOCK_FILES:
        for path in project.by_name.get(name, ()):
            try:
                skills = json.loads(project.head(path, _LOCK_BYTES))["skills"].items()
                names = {skill for skill, entry in skills if entry.get("sourceType") != "local"}
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                continue  # Another tool's file of the same name pins nothing.
            prefix = path.removesuffix(name).removesuffix(".agents/")
            pinned.setdefault(prefix, set()).update(names)
    return pinned
