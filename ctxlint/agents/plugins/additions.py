"""What installing each of a project's plugins adds to a launch."""

from posixpath import join
from typing import NamedTuple

from ctxlint.agents.catalog import has_plugins
from ctxlint.agents.entries import Entry
from ctxlint.agents.offerings import Offerings
from ctxlint.agents.plugins.manifests import Plugin
from ctxlint.agents.plugins.shipped import shipped_plugins
from ctxlint.agents.settings import ClientSettings
from ctxlint.agents.specimens import is_specimen
from ctxlint.agents.visible_files import VisibleFiles
from ctxlint.project.files import Project


class Addition(NamedTuple):
    name: str
    folder: str  # "" is the project's root.
    marketplace: str  # The name of the project's marketplace that offers it, or "".
    entries: tuple[Entry, ...]  # Listing lines, hook output and a forced style.
    not_counted: tuple[str, ...]
    fault: str  # Why the client drops the whole plugin, or "".


def plugin_additions(project: Project, model: str | None = None) -> list[Addition]:
    """Return each plugin as if it alone were installed, in the order of their names."""
    additions = []
    for plugin in real_plugins(project):
        alone, market = installed_alone(project, plugin, model), plugin.marketplace
        sent = (*alone.before_instructions(), *alone.after_instructions(), *alone.listed)
        entries, uncounted = ((), ()) if plugin.fault else (sent, tuple(alone.not_counted()))
        name, fault = str(plugin.entry.get("name") or plugin.name), plugin.fault
        cause = fault.cause if fault else ""
        additions.append(
            Addition(name, plugin.folder, market.name if market else "", entries, uncounted, cause)
        )
    return sorted(additions, key=lambda addition: addition.name)


def real_plugins(project: Project) -> list[Plugin]:
    """Return the project's plugins, without its fixtures and templates."""
    plugins = shipped_plugins(project) if has_plugins(project) else []
    return [plugin for plugin in plugins if _is_real(project, plugin)]


def is_working(project: Project, plugin: Plugin) -> bool:
    return not plugin.fault and _is_real(project, plugin)


def _is_real(project: Project, plugin: Plugin) -> bool:
    return not is_specimen(project, join(plugin.folder, "plugin.json"))


def installed_alone(project: Project, plugin: Plugin, model: str | None) -> Offerings:
    """Return what someone gets who has this plugin and no other configuration."""
    return Offerings(ClientSettings(VisibleFiles(project, shared=True), ()), "", model, plugin)
