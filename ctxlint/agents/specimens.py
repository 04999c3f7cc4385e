"""Tells fixtures, templates and vendored copies of configuration from the real thing."""

import os
from posixpath import dirname

from ctxlint.agents.catalog import INSTRUCTION_NAMES
from ctxlint.lazy_regex import lazy_regex
from ctxlint.project.files import Project

_COPIES = lazy_regex(
    r"(?i)(?:.*[-_.])?(?:fixtures?|test[-_]?data|templates?|boilerplates?|snapshots|backups?)_*"
    r"|_?(?:vendor(?:ed)?|third[-_]?party|archived?|deprecated)|node_modules|site-packages"
    r"|scaffolds?|skeletons?|.*\{\{.*"
)
_TESTS = lazy_regex(r"(?i)_*(?:tests?|specs?|e2e|evals?)_*")
_EXAMPLES = lazy_regex(r"(?i)(?:^|/)(?:examples?|samples?|demos?)/")


def is_specimen(project: Project, path: str) -> bool:
    if os.path.isabs(path):
        return False  # A personal file, which is in view only because it loads.
    *folders, name = path.split("/")
    tool_folders = [
        i for i, part in enumerate(folders) if part in (".claude", ".cursor", ".github")
    ]
    if name.lower() == "skill.md":
        folders = folders[:-1]  # A skill may be called anything.
    elif name in (*INSTRUCTION_NAMES, "CLAUDE.local.md") and folders[-1:] != [".claude"]:
        # A folder of tests may well have instructions of its own.
        return any(map(_COPIES.fullmatch, folders)) or is_in_skill(project, path)
    elif tool_folders:
        folders = folders[: tool_folders[-1]]  # So may a group of rules or commands.
    return any(_COPIES.fullmatch(part) or _TESTS.fullmatch(part) for part in folders)


def is_example(path: str) -> bool:
    """An example works where it lies, but may name files that only its reader will have."""
    return bool(_EXAMPLES.search(path))


def is_in_skill(project: Project, path: str, below: str = "") -> bool:
    """Tell whether a file is part of a skill's folder that lies below another, or the root."""
    has = project.is_file if os.path.isabs(path) else project.files.__contains__
    while (parent := dirname(path)) not in (below, "", path):
        is_link = parent in project.files
        if has(f"{project.real(parent) if is_link else parent}/SKILL.md"):
            return True
        path = parent
    return False
