"""Claude Code's own settings files."""

import re
from collections.abc import Iterator
from posixpath import join
from typing import Any, NamedTuple

from ctxlint.agents.client_facts import facts
from ctxlint.agents.entries import Scope
from ctxlint.agents.json_files import Fault, JsonFile, dig, read_json, table, type_fault
from ctxlint.agents.visible_files import VisibleFiles
from ctxlint.project.files import Project, per_project

SHARED, LOCAL = ".claude/settings.json", ".claude/settings.local.json"


class SettingsLayer(NamedTuple):
    scope: Scope
    path: str
    values: dict[str, Any]


class ClientSettings(NamedTuple):
    visible: VisibleFiles
    layers: tuple[SettingsLayer, ...]  # The last one wins.

    def get(self, *keys: str) -> Any:
        return next(reversed(self.each(*keys)), None)

    def each(self, *keys: str, scopes: tuple[Scope, ...] = ()) -> list[Any]:
        layers = (layer.values for layer in self.layers if not scopes or layer.scope in scopes)
        return [value for values in layers if (value := dig(values, *keys)) is not None]

    def strings(self, *keys: str) -> list[str]:
        """Return a list that is merged across the files."""
        lists = (items for items in self.each(*keys) if isinstance(items, list))
        return [item for items in lists for item in items if isinstance(item, str)]

    def merged(self, *keys: str) -> dict[str, Any]:
        """Return an object that is merged across the files."""
        return {key: value for each in self.each(*keys) for key, value in table(each).items()}

    def variable(self, name: str) -> str:
        return str(self.get("env", name) or self.visible.variable(name) or "")

    def is_set(self, variable: str) -> bool:
        return self.variable(variable).lower() in ("1", "true", "yes", "on")

    def denies(self, tool: str, argument: str = "*") -> bool:
        """Tell whether `permissions.deny` takes away a tool, or one use of it."""
        names = (tool, "Task") if tool == "Agent" else (tool,)  # Its former name still works.
        rules = {rule for name in names for rule in (name, f"{name}({argument})")}
        return not rules.isdisjoint(self.strings("permissions", "deny"))

    @property
    def denied_reads(self) -> tuple[str, ...]:
        """The `Read(...)` rules that are about the project, as git-style globs."""
        rules = self.strings("permissions", "deny")
        globs = (found[1] for rule in rules if (found := re.fullmatch(r"Read\((.+)\)", rule)))
        inside = (glob for glob in globs if not re.match(r"~|//(?!\*\*/)", glob))
        return tuple(glob.removeprefix("./").removeprefix("//") for glob in inside)


def settings_for(visible: VisibleFiles, cwd: str) -> ClientSettings:
    layers = []
    for scope, path in settings_files(visible, cwd):
        if not (file := read_settings(visible.project, path)).fault:
            layers.append(SettingsLayer(scope, path, file.values))
    return ClientSettings(visible, tuple(layers))


def settings_files(visible: VisibleFiles, cwd: str) -> list[tuple[Scope, str]]:
    """Return the files that a launch reads, the weakest first."""
    return [(scope, path) for scope, path in _places(visible, cwd) if visible.has(path)]


def _places(visible: VisibleFiles, cwd: str) -> Iterator[tuple[Scope, str]]:
    if visible.user_folder:
        yield "user", f"{visible.user_folder}/settings.json"
    yield "project", join(cwd, SHARED)
    yield "local", join(cwd, LOCAL)
    if (top := visible.main_checkout(cwd) or visible.repository_root(cwd)) not in (None, cwd):
        yield "local", join(top or "", LOCAL)
    if visible.managed_folder:
        yield "managed", f"{visible.managed_folder}/managed-settings.json"


def read_settings(project: Project, path: str) -> JsonFile:
    file = read_json(project, path)
    fault = file.fault or type_fault(file.values, facts()["setting-types"])
    return file._replace(fault=fault or _hook_fault(file.values) or _source_fault(file.values))


def _hook_fault(values: dict[str, Any]) -> Fault | None:
    for event in facts()["hooks"]["guards"]:
        if values.get(event):
            return Fault(f"`{event}` is outside `hooks`", (event,))
    if "hooks" not in values:
        return None
    from ctxlint.agents.hooks import voiding_fault

    return voiding_fault(values["hooks"])


def _source_fault(values: dict[str, Any]) -> Fault | None:
    for name, marketplace in table(values, "extraKnownMarketplaces").items():
        if (kind := dig(marketplace, "source", "source")) in facts()["plugins"]["wrong-sources"]:
            cause = f'a marketplace on disk has the source `"directory"`, not `"{kind}"`'
            return Fault(cause, ("extraKnownMarketplaces", name, kind))
    return None


def _personal_state(visible: VisibleFiles) -> dict[str, Any]:
    """Return `~/.claude.json`, where the client keeps approvals and personal MCP servers."""
    folder = visible.user_folder if visible.variable("CLAUDE_CONFIG_DIR") else visible.home
    path = f"{folder}/.claude.json"
    return read_json(visible.project, path).values if folder and visible.has(path) else {}


def is_approved(visible: VisibleFiles, cwd: str, dialog: str) -> bool:
    """Tell whether this person said yes to one of the client's questions about the project."""
    return bool(dig(_personal_state(visible), "projects", visible.project_key(cwd), dialog))


@per_project
def denied_reads(project: Project) -> tuple[str, ...]:
    """Return what the project's `permissions.deny` keeps from being read, as git-style globs."""
    return settings_for(VisibleFiles(project, shared=True), "").denied_reads


def mcp_servers(settings: ClientSettings, cwd: str) -> list[str]:
    """Return the names of the personal and the project's servers that are not turned off."""
    visible = settings.visible
    personal = _personal_state(visible)
    holders = [personal, dig(personal, "projects", visible.project_key(cwd))]
    paths = (join(folder, ".mcp.json") for folder in visible.down_to(cwd))
    holders += (read_json(visible.project, path).values for path in paths if visible.has(path))
    names = {name for holder in holders for name in table(holder, "mcpServers")}
    return sorted(names.difference(settings.strings("disabledMcpjsonServers")))
