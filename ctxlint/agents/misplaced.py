"""Files that were meant as configuration and have the wrong name, case, folder or depth."""

import os
import re
from collections.abc import Iterator
from posixpath import basename, dirname, join, splitext
from typing import NamedTuple

from ctxlint.agents.catalog import catalog, markdown_paths
from ctxlint.agents.client_facts import facts
from ctxlint.agents.specimens import is_in_skill
from ctxlint.agents.visible_files import VisibleFiles, checked_files, document_at
from ctxlint.findings import Level, quote
from ctxlint.project.files import Project

_INSTRUCTIONS = {
    r"\.?claude(?:\.md)?\.(?:md|txt|markdown)": "CLAUDE.md",
    r"\.?claude[._-]local\.md|claude\.md\.local": "CLAUDE.local.md",
    r"agents\.md": "AGENTS.md",
    r"gemini\.md": "GEMINI.md",
}
_EDITOR_FILES = {
    r"(?:\.github/)?\.?copilot[-_. ]?instructions?\.md": ".github/copilot-instructions.md",
    r"\.cursor[-_]?rules?\.md|\.cursor[-_]rules?|\.cursorrule": ".cursorrules",
    r"\.cursor/(?:rule/)?[^/]+\.mdc": ".cursor/rules/{}",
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
_NEVER_READ = (
    ".claude/CLAUDE.local.md",
    ".claude/skills/synced/SKILL.md",
    ".gemini/GEMINI.md",
    ".codex/AGENTS.md",
    ".agents/AGENTS.md",
)
_CASE = "the name is matched by case, except on macOS and Windows"


class Misplaced(NamedTuple):
    path: str
    cause: str
    advice: str
    level: Level = "error"  # Lower if it may be a plain document, or left out on purpose.
    involves: tuple[str, ...] = ()  # Other files that cause it.


def advice_to_move(proper: str) -> str:
    return f"Move it to {quote(proper, 200)}."


def _moved(path: str, cause: str, proper: str, is_certain: bool = True) -> Misplaced:
    return Misplaced(path, cause, advice_to_move(proper), "error" if is_certain else "info")


def misplaced_files(project: Project) -> Iterator[Misplaced]:
    # A link from the right place makes a file load, wherever it lies.
    proper = (p.path for p in catalog(project) if p.client != "any")
    reached = {project.real(p) for p in proper if not f"/{p}".endswith(_NEVER_READ)}
    others = (path for path in project.paths if ".claude/" in path or "/" not in path)
    visible = checked_files(project)
    for path in dict.fromkeys((*markdown_paths(project), *others, *_personal(visible))):
        found = _instructions(project, path) or _in_claude(project, path) or _other(project, path)
        if found and visible.has(path) and project.real(path) not in reached:
            yield found


def _personal(visible: VisibleFiles) -> Iterator[str]:
    """Yield the Markdown of the personal skills folder that is not part of a skill."""
    skills = f"{visible.user_folder}/skills"
    for name in visible.project.entries(skills) if visible.user_folder else ():
        if name != facts()["reserved-skill-folder"] and not visible.has(
            f"{skills}/{name}/SKILL.md"
        ):
            yield from visible.markdown_under(f"{skills}/{name}")


def clashing_files(project: Project, clashes: dict[str, str]) -> Iterator[Misplaced]:
    """Yield the files that lose their name to another with a different text."""
    for path, first in clashes.items():
        lost, kept = project.read(path), project.read(first)
        if lost and kept and lost.text != kept.text:
            # A command that stands in for its skill, or the other way round, may be meant.
            is_subagent = "/agents/" in f"/{first}" and os.path.isabs(path) == os.path.isabs(first)
            cause = f"{quote(first, 200)} has the same name, and only that is listed"
            level: Level = "error" if is_subagent else "warning"
            yield Misplaced(path, cause, "Rename or delete one of them.", level, (first,))


def _instructions(project: Project, path: str) -> Misplaced | None:
    folder, _, name = path.rpartition("/")
    if not name.lstrip(".").lower().startswith(("claude", "agents", "gemini")):
        return None
    proper = next((to for form, to in _INSTRUCTIONS.items() if re.fullmatch(form, name, re.I)), "")
    in_claude = basename(folder) == ".claude"
    if in_claude and proper == "CLAUDE.local.md":
        cause = "CLAUDE.local.md is not looked for in `.claude/`"
        return _moved(path, cause, join(dirname(folder), proper))
    if path in (".codex/AGENTS.md", ".agents/AGENTS.md", ".gemini/GEMINI.md"):
        # Beside a file that does load, it may be a copy for the home folder.
        cause = f"{name} is not looked for in a project's `{folder}/`"
        return _moved(path, cause, name, name not in project.files)
    # Elsewhere `claude.md` or `agents.md` is likely a page of documentation.
    is_package = any(join(folder, manifest) in project.files for manifest in _MANIFESTS)
    is_top = not folder or in_claude or (is_package and not re.search("doc|site|wiki", folder))
    if proper in ("", name) or not is_top:
        return None
    cause = _CASE if name.lower() == proper.lower() else f"the name must be exactly {proper}"
    is_alone = join(folder, proper) not in project.files
    return _moved(path, cause, join(folder, proper), is_alone and proper.startswith("CLAUDE"))


def _in_claude(project: Project, path: str) -> Misplaced | None:
    above, found, inner = f"/{path}".rpartition("/.claude/")
    if not found:
        return None
    base = f"{above}/.claude"[1:]
    if re.fullmatch(r"(?i)settings?\.json[c5]?", inner) and inner != "settings.json":
        return _moved(path, "the name must be exactly settings.json", f"{base}/settings.json")
    folder, _, rest = inner.partition("/")
    proper = _FOLDERS.get(re.sub("[-_]|s$", "", folder.lower()))
    stem, suffix = splitext(rest)
    if not proper or suffix.lower() not in _NEAR_MARKDOWN:
        return None
    is_only_file = folder == "skills" and basename(stem) == "README" and "/" in rest
    if re.fullmatch(_ABOUT_THE_FOLDER, basename(stem)) and not is_only_file:
        return None
    if folder != proper:
        if proper == "skills" and basename(rest) != "SKILL.md":
            return None
        cause = f"`.claude/{folder}/` is not a folder that the client looks in"
        is_certain = proper != "agents" or is_described(project, path)
        return _moved(path, cause, f"{base}/{proper}/{rest}", is_certain)
    if folder == "skills":
        return _skill(project, path, f"{base}/skills", rest)
    renamed = f"{base}/{folder}/{stem.removesuffix('.md')}.md"
    if suffix == ".md" or renamed in project.files:
        return None
    is_certain = suffix != ".txt" or folder == "rules" or is_described(project, path)
    return _moved(path, "only names that end in `.md` are read there", renamed, is_certain)


def _skill(project: Project, path: str, skills: str, rest: str) -> Misplaced | None:
    *folders, name = rest.split("/")
    has_the_name = name.lower() == "skill.md"
    if is_in_skill(project, dirname(path) if name == "SKILL.md" else path):
        return None  # A skill's own files are read when it asks for them.
    if not folders:
        proper = f"{skills}/{'<name>' if has_the_name else splitext(name)[0]}/SKILL.md"
        is_certain = has_the_name or is_described(project, path)
        return _moved(path, "a skill is a SKILL.md in a folder of its own", proper, is_certain)
    proper = f"{skills}/{folders[-1]}/SKILL.md"
    if folders == [reserved := facts()["reserved-skill-folder"]] and name == "SKILL.md":
        return Misplaced(path, f"the client keeps the name `{reserved}` for itself", "Rename it.")
    if project.is_file(f"{skills}/{folders[0]}/.claude-plugin/plugin.json"):
        return None
    if len(folders) > 1:
        cause = "skills are looked for only one folder below `.claude/skills/`"
        return _moved(path, cause, proper) if has_the_name else None
    if name == "SKILL.md" or (project.is_file(proper) and not has_the_name):
        return None
    if has_the_name or name.lower() == "skills.md" or is_described(project, path):
        return _moved(path, _CASE if has_the_name else "the name must be SKILL.md", proper)
    return None


def _other(project: Project, path: str) -> Misplaced | None:
    folder, _, name = path.rpartition("/")
    if name.lower() == "skill.md" != name and basename(dirname(folder)) == "skills":
        proper = f"{folder}/SKILL.md"
        return None if proper in project.files else _moved(path, _CASE, proper)
    is_near = folder in ("", ".github", ".cursor", ".cursor/rule")
    for form, proper in _EDITOR_FILES.items() if is_near else ():
        if re.fullmatch(form, path, re.I) and (proper := proper.format(name)) not in project.files:
            cause = f"the editor looks for it only as {quote(proper)}"
            return Misplaced(path, cause, advice_to_move(proper), "warning")
    if ".github/instructions/" in path and not name.endswith(".instructions.md"):
        document = document_at(project, path)
        if document and "applyTo" in document.header.written:
            cause = "Copilot reads only names that end in `.instructions.md`"
            return _moved(path, cause, f"{splitext(path)[0]}.instructions.md")
    if ".cursor/rules/" in path and name.endswith(".md") and name != "RULE.md":
        document, renamed = document_at(project, path), f"{path}c"
        if (
            document
            and not re.fullmatch(_ABOUT_THE_FOLDER, name[:-3])
            and renamed not in project.files
        ):
            is_rule = {"alwaysApply", "globs"} & document.header.written.keys()
            cause = "Cursor reads only names that end in `.mdc` there"
            return Misplaced(path, cause, advice_to_move(renamed), "warning" if is_rule else "info")
    if re.fullmatch(r"\.gemini/skills/[^/]+/.+/SKILL\.md", path) and not is_in_skill(
        project, folder
    ):
        cause = "Gemini CLI looks for skills only one folder below `.gemini/skills/`"
        return _moved(path, cause, f".gemini/skills/{basename(folder)}/SKILL.md")
    return None


def is_described(project: Project, path: str) -> bool:
    document = document_at(project, path)
    return bool(document and "description" in document.header.written)
