"""Which plugins a launch has, out of those that are installed or named in settings."""

import os
from collections.abc import Iterator
from functools import cached_property
from posixpath import dirname, join
from typing import Any, NamedTuple

from ctxlint.agents.entries import Scope
from ctxlint.agents.json_files import Fault, dig, items_of, read_json, table
from ctxlint.agents.plugins.manifests import MANIFEST, Plugin, read_marketplace, read_plugin
from ctxlint.agents.settings import ClientSettings, is_approved
from ctxlint.findings import quote


class Enabled(NamedTuple):
    loading: list[Plugin]
    dropped: list[Plugin]  # Each has a fault.
    unseen: list[str]  # The ids of those that are switched on and not installed, or out of view.


def enabled_plugins(settings: ClientSettings, cwd: str, in_skills_folders: list[str]) -> Enabled:
    """Return the plugins that the settings switch on, and those whose manifests are given."""
    installed, switches = _Installed(settings, cwd), settings.merged("enabledPlugins")
    found = {key: installed.plugin(key) for key, is_on in switches.items() if is_on}
    for plugin in installed.in_skills_folders(in_skills_folders):
        if switches.get(key := f"{plugin.name}@skills-dir") is not False:
            found[key] = plugin
    names = {key.partition("@")[0] for key, plugin in found.items() if plugin and not plugin.fault}
    judged = [_with_dependencies(plugin, names) for plugin in found.values() if plugin]
    return Enabled(
        [plugin for plugin in judged if not plugin.fault],
        [plugin for plugin in judged if plugin.fault],
        [key for key, plugin in found.items() if not plugin],
    )


def _with_dependencies(plugin: Plugin, enabled: set[str]) -> Plugin:
    """Return the plugin, with a fault if it needs one that is not enabled."""
    for each in () if plugin.fault else plugin.declared("dependencies"):
        name = dig(each, "name") or each
        if isinstance(name, str) and name.partition("@")[0] not in enabled:
            fault = Fault(f"it depends on {quote(name)}, which is not enabled", ("dependencies",))
            return plugin._replace(fault=fault, fault_path=join(plugin.folder, MANIFEST))
    return plugin


class _Installed:
    def __init__(self, settings: ClientSettings, cwd: str) -> None:
        self.settings, self.visible, self.cwd = settings, settings.visible, cwd

    def in_skills_folders(self, manifests: list[str]) -> Iterator[Plugin]:
        for manifest in manifests:
            is_personal = dirname(dirname(dirname(dirname(manifest)))) == self.visible.user_folder
            if is_personal or self._is_trusted:
                folder = manifest.removesuffix(f"/{MANIFEST}")
                yield read_plugin(self.visible, folder, "user" if is_personal else "project")

    def plugin(self, key: str) -> Plugin | None:
        name, _, market = key.partition("@")
        declared = self._declared(market)
        folder = _path(dig(declared, "installLocation") or dig(declared, "source", "path"))
        marketplace = read_marketplace(self.visible, folder) if folder else None
        if not marketplace or marketplace.file.fault or marketplace.name != market:
            return None
        entry = next((each for each in marketplace.entries if each.get("name") == name), None)
        if not entry:
            return None
        # A marketplace on this machine is read where it lies, and any other from the cache.
        is_local = dig(declared, "source", "source") == "directory"
        place = (marketplace.folder_of(entry) if is_local else None) or self._cached(key)
        return read_plugin(self.visible, place, "user", marketplace, entry) if place else None

    def _declared(self, market: str) -> dict[str, Any]:
        scopes: tuple[Scope, ...] = () if self._is_trusted else ("user", "managed")
        in_settings = self.settings.each("extraKnownMarketplaces", market, scopes=scopes)
        return table(self._known, market) or table(next(reversed(in_settings), None))

    def _cached(self, key: str) -> str | None:
        here = {self.visible.absolute(folder) for folder in (self.cwd, "")}
        installs = items_of(dig(self._installs, "plugins", key))
        fitting = (i for i in installs if _path(dig(i, "projectPath")) in (None, *here))
        paths = (_path(dig(install, "installPath")) for install in fitting)
        return next((path for path in paths if path and self.visible.is_folder(path)), None)

    @cached_property
    def _is_trusted(self) -> bool:
        """Without the personal files there is no telling, and people trust their own project."""
        visible = self.visible
        return not visible.is_personal or is_approved(visible, self.cwd, "hasTrustDialogAccepted")

    @cached_property
    def _known(self) -> dict[str, Any]:
        return self._state("known_marketplaces.json")

    @cached_property
    def _installs(self) -> dict[str, Any]:
        return self._state("installed_plugins.json")

    def _state(self, name: str) -> dict[str, Any]:
        path = f"{self.visible.user_folder}/plugins/{name}"
        is_there = self.visible.user_folder and self.visible.has(path)
        return read_json(self.visible.project, path).values if is_there else {}


def _path(value: Any) -> str | None:
    """Return an absolute path from the client's own files, which on Windows has backslashes."""
    is_absolute = isinstance(value, str) and os.path.isabs(value)
    return os.path.normpath(value).replace(os.sep, "/") if is_absolute else None
