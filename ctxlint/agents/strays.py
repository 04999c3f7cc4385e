"""What a client passes over though its name is right: dead links, lost names and unread data."""

import os
import re
from collections.abc import Iterator
from posixpath import basename, dirname, join, normpath, splitext

from ctxlint.agents.agent_choice import agents_of
from ctxlint.agents.auto_memory import INDEX, subagent_memory_folder
from ctxlint.agents.catalog import catalog, placements
from ctxlint.agents.client_facts import facts
from ctxlint.agents.git_ignored import is_git_ignored
from ctxlint.agents.launch import checked_launch, claude_files
from ctxlint.agents.misplaced import Misplaced, advice_to_move, clashing_files
from ctxlint.agents.paths import is_within
from ctxlint.agents.visible_files import VisibleFiles, checked_files
from ctxlint.findings import Level, quote
from ctxlint.project.files import Project

_LINK_PLACE = r"(?:.*/)?\.(?:claude|agents)/(?:commands|agents|rules|skills(?:/[^/.]+)?)"
_SKILL_AS_DATA = r"(?i)((?:.*/)?\.claude/skills)/(?:([^/]+)/skill\.(?:json|ya?ml)|([^/]+)\.ya?ml)"
_MCP_PLACES = (".claude/.mcp.json", ".claude/mcp.json", "mcp.json")
_HOOK_PLACES = (".claude/hooks.json", ".claude/hooks/hooks.json")
_MAY_PASS_IT_ON = ("README.md", "package.json", "Makefile", "justfile", "pyproject.toml")


def stray_files(project: Project) -> Iterator[Misplaced]:
    visible = checked_files(project)
    for path in project.paths:
        if (".claude/" in path or ".agents/" in path) and not path.endswith(".md"):
            yield from _broken_link(visible, path) if re.fullmatch(_LINK_PLACE, path) else ()
            yield from _skill_as_data(project, path)
    yield from _server_and_hook_files(project)
    yield from _unlinked_skills(visible)
    yield from _empty_overrides(project)
    yield from _unread_memory(project)
    yield from clashing_files(project, _clashes(project))


def _broken_link(visible: VisibleFiles, path: str) -> Iterator[Misplaced]:
    project, real = visible.project, visible.project.real(path)
    if real == path:
        written = project.head(path, 300).decode(errors="replace").strip()
        if written and normpath(join(dirname(path), written)) in project.folders:
            cause = "it is a text file that holds a link's target, not a link"
            yield Misplaced(path, cause, "Make it a symbolic link, or copy the folder here.")
    elif not project.status(path) and not os.path.isabs(real):
        is_made_later = is_git_ignored(visible.project, f"{real}/") or "node_modules" in real.split(
            "/"
        )
        if not is_made_later and not any(is_within(real, s) for s in project.listing.submodules):
            cause = f"it links to {quote(real)}, which does not exist"
            yield Misplaced(path, cause, "Correct the link, or delete it.")


def _skill_as_data(project: Project, path: str) -> Iterator[Misplaced]:
    if found := re.fullmatch(_SKILL_AS_DATA, path):
        proper = f"{found[1]}/{found[2] or found[3]}/SKILL.md"
        is_skill = found[2] or re.search(rb"(?m)^description:", project.head(path, 2000))
        if is_skill and not project.is_file(proper):
            cause = f"a skill is a SKILL.md, not a `{splitext(path)[1]}` file"
            yield Misplaced(path, cause, f"Write it as {quote(proper, 200)}.")


def _server_and_hook_files(project: Project) -> Iterator[Misplaced]:
    for path in filter(project.files.__contains__, (*_MCP_PLACES, *_HOOK_PLACES)):
        start, is_mcp = project.head(path, 100_000), path in _MCP_PLACES
        keys = ["mcpServers"] if is_mcp else facts()["hooks"]["events"].split()
        if project.real(path) != path or not any(f'"{key}"'.encode() in start for key in keys):
            continue
        if is_mcp:
            cause, advice = (
                "servers are read from `.mcp.json` in the root",
                advice_to_move(".mcp.json"),
            )
            is_covered = project.is_file(".mcp.json")
        else:
            cause = "a project's hooks are read from its settings"
            advice = "Move them under `hooks` in `.claude/settings.json`."
            is_covered = b'"hooks"' in project.head(".claude/settings.json", 100_000)
        level = _level_of_unread(project, path, is_covered)
        if level and project.real(".mcp.json") != path:
            yield Misplaced(path, cause, advice, level)


def _level_of_unread(project: Project, path: str, is_covered: bool) -> Level | None:
    """A script may pass such a file to the client, and other tools have a `mcp.json` too."""
    if "/" not in path and (is_covered or agents_of(project) != ["claude"]):
        return None
    named_in = (*_MAY_PASS_IT_ON, ".claude-plugin/plugin.json", *claude_files(project))
    mention = re.compile(rb"(?<![\w.-])" + re.escape(path.encode()))
    if any(mention.search(project.head(other, 200_000)) for other in named_in):
        return "info"
    return "warning" if is_covered or "/" not in path else "error"


def _unlinked_skills(visible: VisibleFiles) -> Iterator[Misplaced]:
    """Where most shared skills are linked for Claude Code, the rest were probably forgotten."""
    project = visible.project
    shared = [p.path for p in catalog(project) if re.match(r"\.agents/skills/[^/]+/SKILL", p.path)]
    readers = placements(project)
    linked = {p for p in shared if any(x.client == "claude" for x in readers[project.real(p)])}
    for path in shared if linked else ():
        link = f".claude/skills/{basename(dirname(path))}"
        if (
            path not in linked
            and not project.status(link)
            and not is_git_ignored(visible.project, f"{link}/")
        ):
            cause = "Claude Code does not read `.agents/skills/`, and this skill has no link"
            level: Level = "warning" if 2 * len(linked) >= len(shared) else "info"
            yield Misplaced(path, cause, f"Link it as {quote(link, 200)}, like the others.", level)


def _empty_overrides(project: Project) -> Iterator[Misplaced]:
    for path in project.by_name.get("AGENTS.override.md", ()):
        source, hidden = project.read(path), join(dirname(path), "AGENTS.md")
        if source and not source.text.strip() and hidden in project.files:
            cause = "Codex reads AGENTS.override.md in its place, though that is empty"
            yield Misplaced(hidden, cause, "Delete the override.", involves=(path,))


def _unread_memory(project: Project) -> Iterator[Misplaced]:
    indexes = [p for p in project.by_name.get(INDEX, ()) if p.startswith(".claude/agent-memory")]
    started = checked_launch(project)
    for offer in started.offerings.subagents if indexes else ():
        kind = offer.document.header.text("memory")
        own = subagent_memory_folder(started.visible, "", offer.name, kind)
        for path in indexes:
            is_unread = basename(dirname(path)) == offer.name and dirname(path) != own
            if is_unread and "agent-memory" not in offer.document.source.text:
                proper = "local" if "agent-memory-local" in path else "project"
                cause = f"{quote(offer.place)} does not say `memory: {proper}`"
                yield Misplaced(path, cause, "Add that to its header.", involves=(offer.place,))


def _clashes(project: Project) -> dict[str, str]:
    offerings = checked_launch(project).offerings
    if not offerings.may_clash:
        return {}
    of_plugins = {o.document.source.path for o in offerings.skills if o.plugin}
    return {path: first for path, first in offerings.clashes.items() if path not in of_plugins}
