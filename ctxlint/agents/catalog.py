"""Which of a project's files are an agent's configuration, going by their names and places."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import takewhile
from posixpath import basename, dirname
from typing import Literal, NamedTuple

from ctxlint.agents.entries import Layer
from ctxlint.agents.paths import is_within
from ctxlint.agents.visible_files import VisibleFiles, checked_files
from ctxlint.markdown.prompt_text import Kind
from ctxlint.project.files import Project, per_project

# `agents` is whatever reads AGENTS.md; `any` is whoever installs a skill from where it lies.
Client = Literal["claude", "plugin", "agents", "gemini", "cursor", "copilot", "any"]

INSTRUCTION_NAMES = ("CLAUDE.md", "AGENTS.md", "GEMINI.md")  # Those that a team shares.
_BY_NAME: dict[str, Client] = {
    "CLAUDE.md": "claude",
    "CLAUDE.local.md": "claude",
    "AGENTS.md": "agents",
    "AGENTS.override.md": "agents",
    "GEMINI.md": "gemini",
    ".cursorrules": "cursor",
}
_BY_FOLDER: tuple[tuple[str, str, Kind, Client], ...] = (
    (".claude/rules/", ".md", "rule", "claude"),
    (".claude/commands/", ".md", "command", "claude"),
    (".claude/agents/", ".md", "subagent", "claude"),
    (".claude/output-styles/", ".md", "output-style", "claude"),
    (".cursor/rules/", ".mdc", "rule", "cursor"),
    (".github/instructions/", ".instructions.md", "rule", "copilot"),
)
_IN_PLUGIN: dict[str, Kind] = {
    "commands": "command",
    "agents": "subagent",
    "output-styles": "output-style",
}
KIND_OF_LAYER: dict[Layer, Kind] = {
    "instructions": "instructions",
    "import": "import",
    "rule": "rule",
    "skill": "skill",
    "command": "command",
    "subagent": "subagent",
    "style": "output-style",
}


class PlacedFile(NamedTuple):
    path: str  # Where a client looks, which may be a link or lie under one.
    kind: Kind
    client: Client
    folder: str  # The folder that it configures.


@per_project
def catalog(project: Project) -> tuple[PlacedFile, ...]:
    plugins, in_plugins = _plugin_files(project) if has_plugins(project) else (set(), {})
    paths = (*markdown_paths(project), *project.by_name.get(".cursorrules", ()))
    placed = {path: found for path in paths if (found := _place(path, plugins))}
    for path, found in in_plugins.items():
        if path not in placed or placed[path].client in ("any", "plugin"):
            placed[path] = found
    for found in _personal(checked_files(project)):
        placed.setdefault(found.path, found)
    return tuple(placed.values())


def _personal(visible: VisibleFiles) -> Iterator[PlacedFile]:
    """Yield what is in the personal `.claude` folder, if that is in view."""
    home = visible.user_folder
    for inner, _, kind, client in _BY_FOLDER if home else ():
        if client == "claude":
            paths = visible.markdown_under(f"{home}{inner.removeprefix('.claude').rstrip('/')}")
            yield from (PlacedFile(path, kind, client, "") for path in paths)
    for name in visible.project.entries(f"{home}/skills") if home else ():
        if visible.has(path := f"{home}/skills/{name}/SKILL.md"):
            yield PlacedFile(path, "skill", "claude", "")


@per_project
def placements(project: Project) -> dict[str, list[PlacedFile]]:
    """Return every place at which each file is found, by its real path."""
    found: dict[str, list[PlacedFile]] = {}
    for placed in catalog(project):
        found.setdefault(project.real(placed.path), []).append(placed)
    return found


def claude_placement(project: Project, real: str) -> PlacedFile | None:
    """Return where Claude Code finds a file, in the project or in a plugin."""
    found = placements(project).get(real, ())
    return next((placed for placed in found if placed.client in ("claude", "plugin")), None)


@per_project
def has_plugins(project: Project) -> bool:
    """Tell whether the project holds a plugin or a marketplace, without importing their model."""
    paths = (*project.by_name.get("plugin.json", ()), *project.by_name.get("marketplace.json", ()))
    return any(basename(dirname(path)) == ".claude-plugin" for path in paths)


def _plugin_files(project: Project) -> tuple[set[str], dict[str, PlacedFile]]:
    """Return the plugins' folders, and the files that they load."""
    from ctxlint.agents.plugins.shipped import shipped_components

    files = {
        each.path: PlacedFile(each.path, KIND_OF_LAYER[each.layer], "plugin", plugin.folder)
        for plugin, components in shipped_components(project)
        for each in components
    }
    return {plugin.folder for plugin, _ in shipped_components(project)}, files


@per_project
def markdown_paths(project: Project) -> list[str]:
    """Return the Markdown files, with those that a client reaches through a linked folder."""
    found = []
    for path in project.paths:
        if ".claude/worktrees/" in path:
            continue  # Another checkout of the same files.
        if path.endswith((".md", ".mdc")):
            found.append(path)
        elif ".claude" in path or ".cursor" in path or ".agents" in path:
            found += (
                behind for behind in _behind(project, path) if behind.endswith((".md", ".mdc"))
            )
    return found


def paths_under(project: Project, folder: str) -> Iterator[str]:
    prefix, paths = f"{folder}/".lstrip("/"), project.paths
    following = (paths[index] for index in range(bisect_left(paths, prefix), len(paths)))
    return takewhile(lambda path: path.startswith(prefix), following)


def _behind(project: Project, link: str) -> Iterator[str]:
    real = project.real(link)
    if real != link and not is_within(link, real):
        yield from (link + path[len(real) :] for path in paths_under(project, real))


def _place(path: str, plugins: set[str]) -> PlacedFile | None:
    folder, _, name = path.rpartition("/")
    if name == "SKILL.md":
        found = re.fullmatch(r"(?s)(?:(.*)/)?\.claude/skills/[^/]+", folder)
        return PlacedFile(path, "skill", "claude" if found else "any", (found and found[1]) or "")
    if name in _BY_NAME:
        owner = dirname(folder) if f"/{folder}".endswith("/.claude") else folder
        return PlacedFile(path, "instructions", _BY_NAME[name], owner)
    if f"/{path}".endswith("/.github/copilot-instructions.md"):
        return PlacedFile(path, "instructions", "copilot", dirname(folder))
    for inner, suffix, kind, client in _BY_FOLDER:
        owner, found_inner, _ = f"/{path}".rpartition(f"/{inner}")
        if found_inner and name.endswith(suffix):
            return PlacedFile(path, kind, client, owner[1:])
    while plugins and folder and name.endswith(".md"):
        folder, _, part = folder.rpartition("/")
        if folder in plugins and part in _IN_PLUGIN:
            return PlacedFile(path, _IN_PLUGIN[part], "plugin", folder)
    return None
