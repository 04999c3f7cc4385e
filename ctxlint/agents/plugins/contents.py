"""What the client finds in a plugin: skills, commands, subagents, styles, hooks and servers."""

from collections.abc import Iterable, Iterator
from posixpath import basename, join
from typing import NamedTuple

from ctxlint.agents import listing
from ctxlint.agents.entries import Layer
from ctxlint.agents.hooks import HookTable
from ctxlint.agents.json_files import dig, read_json, strings_of, table
from ctxlint.agents.listing import Offer
from ctxlint.agents.paths import resolve
from ctxlint.agents.plugins.manifests import HOOKS, MANIFEST, Plugin, stays_inside
from ctxlint.agents.visible_files import VisibleFiles


class Component(NamedTuple):
    """A file that a plugin loads, found without reading it."""

    layer: Layer
    path: str
    name: str  # What its place makes it, without the plugin's name.
    is_named_by_header: bool = False  # If its header has a `name`, that replaces the last part.
    summary: str = ""


def components_of(visible: VisibleFiles, plugin: Plugin) -> list[Component]:
    """Return the commands, skills, subagents and styles, each kind in the client's order."""
    subagents = list(_every_file(visible, "subagent", _places(plugin, "agents", "agents")))
    styles = _every_file(visible, "style", _places(plugin, "outputStyles", "output-styles"))
    # Of two subagents with one name the client keeps the later.
    found = (*_commands(visible, plugin), *_skills(visible, plugin), *subagents[::-1], *styles)
    return [component for component in found if visible.has(component.path)]


def offers_of(
    visible: VisibleFiles, plugin: Plugin, components: Iterable[Component]
) -> Iterator[Offer]:
    for layer, path, name, is_named_by_header, summary in components:
        if document := visible.document(path):
            if is_named_by_header and (own := document.header.text("name")):
                name = ":".join((*name.split(":")[:-1], own))
            whole = f"{plugin.name}:{name}"
            yield Offer(layer, whole, document, plugin.scope, path, plugin.name, summary)


def _skills(visible: VisibleFiles, plugin: Plugin) -> Iterator[Component]:
    for folder in _skill_folders(visible, plugin):
        # A folder that is itself a skill is not searched further.
        if visible.has(path := join(folder, "SKILL.md")):
            yield Component("skill", path, basename(visible.absolute(folder)), True)
        else:
            for name in visible.project.entries(folder):
                yield Component("skill", join(folder, name, "SKILL.md"), name)


def _skill_folders(visible: VisibleFiles, plugin: Plugin) -> list[str]:
    """Return the folders that are searched for skills."""
    default = join(plugin.folder, "skills")
    declared = [path for path in plugin.paths("skills") if visible.is_folder(path)]
    if declared and picks_skills(plugin):
        return declared
    if declared or visible.is_folder(default):
        return list(dict.fromkeys((default, *declared)))
    return [plugin.folder] if visible.has(join(plugin.folder, "SKILL.md")) else []


def picks_skills(plugin: Plugin) -> bool:
    """Plugins that share the marketplace's own folder each get only the skills that they list."""
    return "skills" in plugin.entry and plugin.entry.get("source") in (".", "./")


def _commands(visible: VisibleFiles, plugin: Plugin) -> Iterator[Component]:
    for place in _places(plugin, "commands", "commands"):
        if visible.is_folder(place):
            for name, path in listing.command_files(visible, place):
                yield Component("command", path, name)
        elif place.endswith(".md"):
            yield Component("command", place, basename(place).removesuffix(".md"))
    for commands in plugin.declared("commands"):
        for name, command in table(commands).items():
            summary = "".join(strings_of(dig(command, "description")))
            for source in filter(stays_inside, strings_of(dig(command, "source"))):
                yield Component("command", resolve(plugin.folder, source), name, summary=summary)


def _every_file(visible: VisibleFiles, layer: Layer, places: list[str]) -> Iterator[Component]:
    """In a plugin even a README becomes a subagent or a style."""
    for place in places:
        for path in visible.markdown_under(place):
            name = (path[len(place) :].strip("/") or basename(path)).removesuffix(".md")
            yield Component(layer, path, name.replace("/", ":"), is_named_by_header=True)


def hooks_of(visible: VisibleFiles, plugin: Plugin) -> Iterator[HookTable]:
    for path in hook_files(visible, plugin):
        events = read_json(visible.project, path).values.get("hooks")
        yield HookTable(events, path, plugin.scope, plugin.folder)
    for events in plugin.declared("hooks"):
        if isinstance(events, dict):
            path = join(plugin.folder, MANIFEST)
            if plugin.marketplace and events is plugin.entry.get("hooks"):
                path = plugin.marketplace.path
            yield HookTable(events, path, plugin.scope, plugin.folder)


def hook_files(visible: VisibleFiles, plugin: Plugin) -> list[str]:
    paths = dict.fromkeys((join(plugin.folder, HOOKS), *plugin.paths("hooks")))
    return [path for path in paths if visible.has(path)]


def servers_of(visible: VisibleFiles, plugin: Plugin) -> list[str]:
    """Return the names of its MCP servers."""
    paths = (join(plugin.folder, ".mcp.json"), *plugin.paths("mcpServers"))
    files = (read_json(visible.project, path).values for path in paths if visible.has(path))
    tables = [*(file.get("mcpServers", file) for file in files), *plugin.declared("mcpServers")]
    return sorted({f"{plugin.name}:{name}" for servers in tables for name in table(servers)})


def main_agent_of(visible: VisibleFiles, plugin: Plugin) -> str | None:
    """Return the subagent that the plugin's own `settings.json` puts in charge of the session."""
    path = join(plugin.folder, "settings.json")
    name = read_json(visible.project, path).values.get("agent") if visible.has(path) else None
    return f"{plugin.name}:{name.removeprefix(f'{plugin.name}:')}" if type(name) is str else None


def _places(plugin: Plugin, key: str, default: str) -> list[str]:
    """The manifest's paths replace the default folder, and the marketplace's add to it."""
    return [*([] if key in plugin.manifest else [join(plugin.folder, default)]), *plugin.paths(key)]
