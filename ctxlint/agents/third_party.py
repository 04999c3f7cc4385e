"""Tells the skills, commands and rules that an installer put in a project from the owner's own."""

import json
import posixpath
import re

from ctxlint.agents.visible_files import document_at
from ctxlint.lazy_regex import lazy_regex
from ctxlint.project.files import Project, per_project

# Each holds {"skills": {name: {...}}} for the skills that were installed below its folder.
_LOCK_FILES = ("skills-lock.json", ".skill-lock.json", "skills.lock")
_LOCK_BYTES = 1024 * 1024
_LICENCES = ("LICENSE", "LICENSE.txt", "LICENSE.md")
_CREDIT = lazy_regex(r"\n(?:license|[ \t]*author):")  # In the header of a published skill.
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
    if name == "SKILL.md" and _is_installed_skill(project, folder):
        return True
    kits = "|".join(names for home, names in _KITS.items() if home in project.folders)
    return bool(kits and re.search(rf"(?i)/(?:{kits})[/._-]", path))


def _is_installed_skill(project: Project, folder: str) -> bool:
    if _is_pinned(project, folder) or _has_own_licence(project, folder):
        return True
    # Owners link and sign their own skills too, but then write about their own files.
    if (document := document_at(project, f"{folder}/SKILL.md")) is None:
        return False
    text = document.source.text
    is_signed = _CREDIT.search(text, 0, document.header.stop)
    return bool(is_signed or _is_linked(project, folder)) and not _names_our_files(project, text)


def _is_linked(project: Project, skill_folder: str) -> bool:
    """Tell whether a skill lies in `.agents/skills/` with a link of its own for Claude Code.

    That is how the `skills` installer leaves it, and its lock file is often not committed.
    """
    owner, is_shared, name = project.real(skill_folder).rpartition(".agents/skills/")
    return bool(is_shared) and f"{owner}.claude/skills/{name}" in project.files


def _names_our_files(project: Project, text: str) -> bool:
    from ctxlint.markdown.references import path_references

    paths = (each.path.removeprefix("./").rstrip("/") for each in path_references(text))
    # Any project may have a `docs/` or a `.claude/settings.json`.
    telling = (
        path for path in paths if "/" in path and not path.startswith((".claude", ".agents"))
    )
    return any(path in project.files or path in project.folders for path in telling)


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
