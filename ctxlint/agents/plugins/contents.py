"""What the client finds in a plugin: skills, commands, subagents, styles, hooks and servers."""

from collections.abc import Iterable, Iterator
from posixpath import basename, join

from ctxlint.agents import listing
from ctxlint.agents.entries import Layer
from ctxlint.agents.hooks import HookTable
from ctxlint.agents.json_files import dig, read_json, table
from ctxlint.agents.listing import Offer
from ctxlint.agents.plugins.manifests import HOOKS, MANIFEST, Plugin, inside
from ctxlint.agents.visible_files import VisibleFiles


def skills_of(visible: VisibleFiles, plugin: Plugin) -> Iterator[Offer]:
    for folder in skill_folders(visible, plugin):
        # A folder that is itself a skill is not searched further.
        if document := visible.document(path := join(folder, "SKILL.md")):
            name = document.header.text("name") or basename(visible.absolute(folder))
            yield from _offers(visible, plugin, "skill", [(name, path)])
        else:
            names = visible.project.entries(folder)
            found = [(name, join(folder, name, "SKILL.md")) for name in names]
            yield from _offers(visible, plugin, "skill", found)


def skill_folders(visible: VisibleFiles, plugin: Plugin) -> list[str]:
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


def commands_of(visible: VisibleFiles, plugin: Plugin) -> Iterator[Offer]:
    for place in _places(plugin, "commands", "commands"):
        found = listing.command_files(visible, place) if visible.is_folder(place) else _lone(place)
        yield from _offers(visible, plugin, "command", found)
    for commands in plugin.declared("commands"):
        for name, command in table(commands).items():
            source, summary = dig(command, "source"), dig(command, "description")
            found = [(name, inside(plugin.folder, source))] if isinstance(source, str) else []
            for offer in _offers(visible, plugin, "command", found):
                yield offer._replace(summary=summary) if isinstance(summary, str) else offer


def subagents_of(visible: VisibleFiles, plugin: Plugin) -> Iterator[Offer]:
    """Unlike a project's, every Markdown file becomes one. Of two with one name the last wins."""
    offers = _named_by_header(visible, plugin, "subagent", _places(plugin, "agents", "agents"))
    return reversed(list(offers))


def styles_of(visible: VisibleFiles, plugin: Plugin) -> Iterator[Offer]:
    places = _places(plugin, "outputStyles", "output-styles")
    return _named_by_header(visible, plugin, "style", places)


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


def _lone(path: str) -> list[tuple[str, str]]:
    return [(basename(path).removesuffix(".md"), path)] if path.endswith(".md") else []


def _named_by_header(
    visible: VisibleFiles, plugin: Plugin, layer: Layer, places: list[str]
) -> Iterator[Offer]:
    for place in places:
        for path in visible.markdown_under(place):
            if document := visible.document(path):
                groups = path[len(place) + 1 :].split("/")[:-1]
                name = document.header.text("name") or basename(path).removesuffix(".md")
                yield from _offers(visible, plugin, layer, [(":".join((*groups, name)), path)])


def _offers(
    visible: VisibleFiles, plugin: Plugin, layer: Layer, files: Iterable[tuple[str, str]]
) -> Iterator[Offer]:
    for name, path in files:
        if document := visible.document(path):
            yield Offer(layer, f"{plugin.name}:{name}", document, plugin.scope, path, plugin.name)
