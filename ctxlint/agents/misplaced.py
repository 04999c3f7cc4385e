"""Files that were meant as configuration and have the wrong name, case, folder or depth."""

import re
from collections.abc import Iterator
from posixpath import basename, dirname, join, splitext
from typing import NamedTuple

from ctxlint.agents.catalog import catalog, markdown_paths
from ctxlint.agents.specimens import is_in_skill
from ctxlint.agents.visible_files import document_at
from ctxlint.project.files import Project

_INSTRUCTIONS = {
    r"\.?claude(?:\.md)?\.(?:md|txt|markdown)": "CLAUDE.md",
    r"\.?claude[._-]local\.md|claude\.md\.local": "CLAUDE.local.md",
    r"agents\.md": "AGENTS.md",
    r"gemini\.md": "GEMINI.md",
}
_MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "go.mod", "pom.xml", "build.gradle")
_FOLDERS = {
    "rule": "rules",
    "skill": "skills",
    "command": "commands",
    "slashcommand": "commands",
    "agent": "agents",
    "subagent": "agents",
    "outputstyle": "output-styles",
}
_NEAR_MARKDOWN = (".md", ".mdc", ".mdx", ".markdown", ".txt")
_ABOUT_THE_FOLDER = r"(?i)_.*|readme.*|index|licen[cs]e.*|changelog|.*template.*|claude|agents"
_CASE = "the name is matched by case, except on macOS and Windows"


class Misplaced(NamedTuple):
    path: str
    cause: str
    proper: str  # Where it would load from.
    is_certain: bool = True  # Otherwise it may be a plain document.


def misplaced_files(project: Project) -> Iterator[Misplaced]:
    # A link from the right place makes a file load, wherever it lies.
    proper = (p.path for p in catalog(project) if p.client != "any")
    reached = {project.real(p) for p in proper if not p.endswith(".claude/CLAUDE.local.md")}
    others = (path for path in project.paths if ".claude/" in path or "/" not in path)
    for path in dict.fromkeys((*markdown_paths(project), *others)):
        found = _instructions(project, path) or _in_claude(project, path) or _other(project, path)
        if found and project.real(path) in project.files and project.real(path) not in reached:
            yield found


def _instructions(project: Project, path: str) -> Misplaced | None:
    folder, _, name = path.rpartition("/")
    if not name.lstrip(".").lower().startswith(("claude", "agents", "gemini")):
        return None
    proper = next((to for form, to in _INSTRUCTIONS.items() if re.fullmatch(form, name, re.I)), "")
    in_claude = basename(folder) == ".claude"
    if in_claude and proper == "CLAUDE.local.md":
        cause = "CLAUDE.local.md is not looked for in `.claude/`"
        return Misplaced(path, cause, join(dirname(folder), proper))
    # Elsewhere `claude.md` or `agents.md` is likely a page of documentation.
    is_package = any(join(folder, manifest) in project.files for manifest in _MANIFESTS)
    is_top = not folder or in_claude or (is_package and not re.search("doc|site|wiki", folder))
    if proper in ("", name) or not is_top:
        return None
    cause = _CASE if name.lower() == proper.lower() else f"the name must be exactly {proper}"
    is_alone = join(folder, proper) not in project.files
    return Misplaced(path, cause, join(folder, proper), is_alone and proper.startswith("CLAUDE"))


def _in_claude(project: Project, path: str) -> Misplaced | None:
    above, found, inner = f"/{path}".rpartition("/.claude/")
    if not found:
        return None
    base = f"{above}/.claude"[1:]
    if re.fullmatch(r"(?i)settings?\.json[c5]?", inner) and inner != "settings.json":
        return Misplaced(path, "the name must be exactly settings.json", f"{base}/settings.json")
    folder, _, rest = inner.partition("/")
    proper = _FOLDERS.get(re.sub("[-_]|s$", "", folder.lower()))
    stem, suffix = splitext(rest)
    if not proper or suffix.lower() not in _NEAR_MARKDOWN:
        return None
    if re.fullmatch(_ABOUT_THE_FOLDER, basename(stem)):
        return None
    if folder != proper:
        if proper == "skills" and basename(rest) != "SKILL.md":
            return None
        cause = f"`.claude/{folder}/` is not a folder that the client looks in"
        is_certain = proper != "agents" or _is_described(project, path)
        return Misplaced(path, cause, f"{base}/{proper}/{rest}", is_certain)
    if folder == "skills":
        return _skill(project, path, f"{base}/skills", rest)
    renamed = f"{base}/{folder}/{stem.removesuffix('.md')}.md"
    if suffix == ".md" or renamed in project.files:
        return None
    is_certain = suffix != ".txt" or folder == "rules" or _is_described(project, path)
    return Misplaced(path, "only names that end in `.md` are read there", renamed, is_certain)


def _skill(project: Project, path: str, skills: str, rest: str) -> Misplaced | None:
    *folders, name = rest.split("/")
    has_the_name = name.lower() == "skill.md"
    if is_in_skill(project, dirname(path) if name == "SKILL.md" else path):
        return None  # A skill's own files are read when it asks for them.
    if not folders:
        proper = f"{skills}/{'<name>' if has_the_name else splitext(name)[0]}/SKILL.md"
        is_certain = has_the_name or _is_described(project, path)
        return Misplaced(path, "a skill is a SKILL.md in a folder of its own", proper, is_certain)
    proper = f"{skills}/{folders[-1]}/SKILL.md"
    if len(folders) > 1:
        is_plugin = f"{skills}/{folders[0]}/.claude-plugin/plugin.json" in project.files
        cause = "skills are looked for only one folder below `.claude/skills/`"
        return Misplaced(path, cause, proper) if has_the_name and not is_plugin else None
    if name == "SKILL.md" or project.is_file(proper) > has_the_name:
        return None
    if has_the_name or name.lower() == "skills.md" or _is_described(project, path):
        return Misplaced(path, _CASE if has_the_name else "the name must be SKILL.md", proper)
    return None


def _other(project: Project, path: str) -> Misplaced | None:
    folder, _, name = path.rpartition("/")
    if name.lower() == "skill.md" != name and basename(dirname(folder)) == "skills":
        proper = f"{folder}/SKILL.md"
        return None if proper in project.files else Misplaced(path, _CASE, proper)
    if ".github/instructions/" in path and not name.endswith(".instructions.md"):
        document = document_at(project, path)
        if document and "applyTo" in document.header.written:
            cause = "Copilot reads only names that end in `.instructions.md`"
            return Misplaced(path, cause, f"{splitext(path)[0]}.instructions.md")
    return None


def _is_described(project: Project, path: str) -> bool:
    document = document_at(project, path)
    return bool(document and "description" in document.header.written)
