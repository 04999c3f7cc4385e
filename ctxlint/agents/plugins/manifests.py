"""Reads `plugin.json` and `marketplace.json`, with the faults for which the client drops them."""

from collections.abc import Iterator
from posixpath import basename, join
from typing import Any, NamedTuple

from ctxlint.agents.client_facts import facts
from ctxlint.agents.entries import Scope
from ctxlint.agents.hooks import voiding_fault
from ctxlint.agents.json_files import Fault, JsonFile, dig, items_of, read_json, table, type_fault
from ctxlint.agents.paths import resolve
from ctxlint.agents.visible_files import VisibleFiles
from ctxlint.findings import quote

MANIFEST, MARKETPLACE = ".claude-plugin/plugin.json", ".claude-plugin/marketplace.json"
HOOKS = "hooks/hooks.json"


class Marketplace(NamedTuple):
    name: str
    folder: str
    file: JsonFile

    @property
    def path(self) -> str:
        return join(self.folder, MARKETPLACE)

    @property
    def entries(self) -> list[dict[str, Any]]:
        return [entry for entry in items_of(self.file.values.get("plugins")) if type(entry) is dict]

    def folder_of(self, entry: dict[str, Any]) -> str | None:
        """Return the folder that an entry's `source` names. None if the plugin lies elsewhere."""
        source = entry.get("source")
        if not isinstance(source, str) or ":" in source:
            return None
        base = "" if _is_relative(source) else dig(self.file.values, "metadata", "pluginRoot")
        return resolve(self.folder, join(base if isinstance(base, str) else "", source))

    def entry_fault(self, entry: dict[str, Any]) -> Fault | None:
        """Return why the client drops one entry and keeps the rest."""
        source = entry.get("source")
        is_bare = isinstance(source, str) and not _is_relative(source)
        fault = type_fault(entry, facts()["plugins"]["entry-types"]) or _component_fault(entry)
        if is_bare and not dig(self.file.values, "metadata", "pluginRoot"):
            fault = Fault(f"its `source`, {quote(str(source))}, must start with `./`", ("source",))
        elif not isinstance(source, str | dict):
            fault = Fault("it has no `source`")
        return fault and fault._replace(words=("plugins", str(entry.get("name")), *fault.words))


class Plugin(NamedTuple):
    name: str
    folder: str
    scope: Scope
    manifest: dict[str, Any]  # Empty if it has none.
    marketplace: Marketplace | None
    entry: dict[str, Any]  # What the marketplace says of it.
    fault: Fault | None  # Why the client drops the whole plugin.
    fault_path: str

    def declared(self, key: str) -> list[Any]:
        """Return what the manifest and then the marketplace give for a kind of component."""
        return [*items_of(self.manifest.get(key)), *items_of(self.entry.get(key))]

    def paths(self, key: str) -> list[str]:
        """Return the declared files and folders. One that leaves the plugin is passed over."""
        written = (item for item in self.declared(key) if isinstance(item, str))
        return [resolve(self.folder, path) for path in written if stays_inside(path)]


def stays_inside(path: str) -> bool:
    return not path.startswith("/") and ".." not in path.split("/")


def read_marketplace(visible: VisibleFiles, folder: str) -> Marketplace | None:
    if (file := _readable(visible, join(folder, MARKETPLACE))) is None:
        return None
    fault = file.fault or type_fault(file.values, facts()["plugins"]["marketplace-types"])
    return Marketplace(str(file.values.get("name", "")), folder, file._replace(fault=fault))


def read_plugin(
    visible: VisibleFiles,
    folder: str,
    scope: Scope,
    marketplace: Marketplace | None = None,
    entry: dict[str, Any] | None = None,
) -> Plugin:
    """Read the plugin in a folder. Only one that a marketplace offers may lack a manifest."""
    manifest, entry = _readable(visible, join(folder, MANIFEST)), entry or {}
    values = manifest.values if manifest else {}
    name = str(values.get("name") or entry.get("name") or basename(visible.absolute(folder)))
    faults = _faults(visible, folder, manifest, marketplace, entry)
    fault_path, fault = next((pair for pair in faults if pair[1]), ("", None))
    return Plugin(name, folder, scope, values, marketplace, entry, fault, fault_path)


def _readable(visible: VisibleFiles, path: str) -> JsonFile | None:
    """A file that cannot be read, as in a sparse checkout, is not taken for an empty one."""
    is_readable = visible.has(path) and visible.project.data(path) is not None
    return read_json(visible.project, path) if is_readable else None


def _faults(
    visible: VisibleFiles,
    folder: str,
    manifest: JsonFile | None,
    marketplace: Marketplace | None,
    entry: dict[str, Any],
) -> Iterator[tuple[str, Fault | None]]:
    if manifest:
        path = join(folder, MANIFEST)
        yield path, manifest.fault
        yield path, type_fault(manifest.values, facts()["plugins"]["manifest-types"])
        yield path, _component_fault(manifest.values)
    if visible.has(path := join(folder, HOOKS)):
        yield path, voiding_fault(read_json(visible.project, path).values.get("hooks"))
    if marketplace:
        yield marketplace.path, marketplace.entry_fault(entry)
        listed = [key for key in facts()["plugins"]["conflicting-keys"] if key in entry]
        if manifest and listed and entry.get("strict") is False:
            cause = f"with `strict: false` it lists `{listed[0]}`, though it has a plugin.json"
            yield marketplace.path, Fault(cause, ("plugins", str(entry.get("name")), "strict"))


def _component_fault(values: dict[str, Any]) -> Fault | None:
    for key, form in facts()["plugins"]["components"].items():
        if key not in values:
            continue
        for item in values[key] if isinstance(values[key], list) else [values[key]]:
            is_table = type(item) is dict and form.get("object")
            if is_table and (item is values[key] or key != "commands"):
                fault = _inline_fault(key, item)
            else:
                fault = _path_fault(key, item, form.get("endings"))
            if fault:
                return fault
    return None


def _path_fault(key: str, path: Any, endings: list[str] | None) -> Fault | None:
    if not isinstance(path, str):
        return Fault(f"`{key}` must be a path or a list of paths", (key,))
    if not path.startswith("./") and (key, path) != ("skills", ".") and "://" not in path:
        return Fault(f"{quote(path)} in `{key}` must start with `./`", (key, path))
    if endings and not path.endswith(tuple(endings)):
        return Fault(f"{quote(path)} in `{key}` must be a `{endings[0]}` file", (key, path))
    return None


def _inline_fault(key: str, values: dict[str, Any]) -> Fault | None:
    if key == "hooks":
        return voiding_fault(values)
    for name in values if key == "mcpServers" else ():
        if not {"command", "type"} & table(values, name).keys():
            return Fault(f"the MCP server {quote(name)} has no `command` or `type`", (key, name))
    return None


def _is_relative(source: str) -> bool:
    return source == "." or source.startswith("./")
