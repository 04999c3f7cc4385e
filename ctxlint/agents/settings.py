"""Claude Code's own settings files."""

import codecs
import json
import re
from collections.abc import Callable, Iterator
from posixpath import join
from typing import Any, NamedTuple

from ctxlint.agents.client import facts
from ctxlint.agents.entries import Scope
from ctxlint.agents.visible_files import VisibleFiles
from ctxlint.project.files import Project, per_project

SHARED, LOCAL = ".claude/settings.json", ".claude/settings.local.json"
_IS: dict[str, Callable[[Any], bool]] = {
    "a list of strings": lambda value: type(value) is list and all(type(v) is str for v in value),
    "a string": lambda value: type(value) is str,
    "true or false": lambda value: type(value) is bool,
    "a fraction from 0 to 1": lambda value: type(value) in (int, float) and 0 < value <= 1,
    "a whole number": lambda value: type(value) is int and value > 0,
    "an object": lambda value: type(value) is dict,
}


class JsonFile(NamedTuple):
    values: dict[str, Any]
    fault: str = ""  # Why the client drops the whole file.
    line: int = 1
    key: str = ""  # The setting at fault, if the JSON itself is sound.


class ClientSettings(NamedTuple):
    visible: VisibleFiles
    layers: tuple[tuple[Scope, dict[str, Any]], ...]  # The last one wins.

    def get(self, *keys: str) -> Any:
        return next(reversed(self.each(*keys)), None)

    def each(self, *keys: str, scopes: tuple[Scope, ...] = ()) -> list[Any]:
        layers = (values for scope, values in self.layers if not scopes or scope in scopes)
        return [value for values in layers if (value := dig(values, *keys)) is not None]

    def strings(self, *keys: str) -> list[str]:
        """Return a list that is merged across the files."""
        lists = (items for items in self.each(*keys) if isinstance(items, list))
        return [item for items in lists for item in items if isinstance(item, str)]

    def variable(self, name: str) -> str:
        return str(self.get("env", name) or self.visible.variable(name) or "")

    def is_set(self, variable: str) -> bool:
        return self.variable(variable).lower() in ("1", "true", "yes", "on")

    @property
    def denied_reads(self) -> tuple[str, ...]:
        """The `Read(...)` rules that are about the project, as git-style globs."""
        rules = self.strings("permissions", "deny")
        globs = (found[1] for rule in rules if (found := re.fullmatch(r"Read\((.+)\)", rule)))
        inside = (glob for glob in globs if not re.match(r"~|//(?!\*\*/)", glob))
        return tuple(glob.removeprefix("./").removeprefix("//") for glob in inside)


def settings_for(visible: VisibleFiles, cwd: str) -> ClientSettings:
    files = ((scope, path) for scope, path in _files(visible, cwd) if visible.has(path))
    layers = tuple((scope, read_settings(visible.project, path)) for scope, path in files)
    return ClientSettings(visible, tuple((s, file.values) for s, file in layers if not file.fault))


def _files(visible: VisibleFiles, cwd: str) -> Iterator[tuple[Scope, str]]:
    if visible.user_folder:
        yield "user", f"{visible.user_folder}/settings.json"
    yield "project", join(cwd, SHARED)
    yield "local", join(cwd, LOCAL)
    if (top := visible.repository_root(cwd)) not in (None, cwd):
        yield "local", join(top or "", LOCAL)
    if visible.managed_folder:
        yield "managed", f"{visible.managed_folder}/managed-settings.json"


def read_settings(project: Project, path: str) -> JsonFile:
    file = read_json(project, path)
    for key, kind in facts()["setting-types"].items():
        if key in file.values and not _IS[kind](file.values[key]):
            return file._replace(fault=f"`{key}` must be {kind}", key=key)
    for key in ("allow", "deny", "ask"):
        if not isinstance(dig(file.values, "permissions", key), list | None):
            return file._replace(fault=f"`permissions.{key}` must be a list", key=key)
    states = facts()["skill-overrides"]
    if any(state not in states for state in file.values.get("skillOverrides", {}).values()):
        fault = f"each of `skillOverrides` must be one of {', '.join(states)}"
        return file._replace(fault=fault, key="skillOverrides")
    return file


def read_json(project: Project, path: str) -> JsonFile:
    data = project.data(path) or b""
    text = data.decode("utf-16" if data.startswith(codecs.BOM_UTF16_LE) else "utf-8-sig", "replace")
    try:
        values = json.loads((text.strip() and text) or "{}")
    except json.JSONDecodeError as error:
        return _syntax_fault(text, error.pos)
    except (RecursionError, ValueError):
        return JsonFile({}, "it is not valid JSON")
    return JsonFile(values) if type(values) is dict else JsonFile({}, "it is not a JSON object")


def _syntax_fault(text: str, offset: int) -> JsonFile:
    """Name the usual slips; Python's own words and places for them differ between versions."""
    before = text[: offset + text.startswith(",", offset)].rstrip()
    after = text[len(before) :].lstrip()
    if before.endswith(",") and after.startswith(("}", "]")):
        return JsonFile({}, "JSON allows no comma after the last item", before.count("\n") + 1)
    comment = after.startswith(("//", "/*", "#"))
    fault = "JSON allows no comments" if comment else "it is not valid JSON"
    return JsonFile({}, fault, text.count("\n", 0, offset) + 1)


def dig(values: Any, *keys: str) -> Any:
    for key in keys:
        values = values.get(key) if isinstance(values, dict) else None
    return values


def personal_state(visible: VisibleFiles) -> dict[str, Any]:
    """Return `~/.claude.json`, where the client keeps approvals and personal MCP servers."""
    path = f"{visible.variable('CLAUDE_CONFIG_DIR') or visible.home}/.claude.json"
    return read_json(visible.project, path).values if visible.home and visible.has(path) else {}


@per_project
def denied_reads(project: Project) -> tuple[str, ...]:
    """Return what the project's `permissions.deny` keeps from being read, as git-style globs."""
    return settings_for(VisibleFiles(project, shared=True), "").denied_reads


@per_project
def mcp_servers(project: Project) -> tuple[str, ...]:
    visible = VisibleFiles(project, shared=False)
    personal = personal_state(visible)
    tables = [personal, dig(personal, "projects", visible.absolute(""))]
    if visible.has(".mcp.json"):
        tables.append(read_json(project, ".mcp.json").values)
    servers = (dig(table, "mcpServers") for table in tables)
    names = {name for table in servers if isinstance(table, dict) for name in table}
    disabled = settings_for(visible, "").strings("disabledMcpjsonServers")
    return tuple(sorted(names.difference(disabled)))
