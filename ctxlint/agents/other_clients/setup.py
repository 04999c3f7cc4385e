"""Where a client that is started in a folder looks, and what its settings say."""

import os
from collections.abc import Iterator
from posixpath import join
from typing import Any

from ctxlint.agents.client_facts import facts
from ctxlint.agents.entries import Scope
from ctxlint.agents.json_files import dig, read_json, strings_of
from ctxlint.agents.settings import SettingsLayer
from ctxlint.agents.visible_files import VisibleFiles


class ClientSetup:
    def __init__(self, agent: str, visible: VisibleFiles, cwd: str) -> None:
        self.agent, self.visible, self.cwd = agent, visible, cwd
        self.facts = facts(agent)
        self.path = self._path()  # The folders that it searches, outermost first.
        self.unparsed: list[str] = []  # Settings files that are not valid.
        where = self.facts.get("settings", {})
        self.layers = self._read("user", self.personal(where.get("personal", ())))
        keys = (key.format(root=visible.project_key(cwd)) for key in where.get("untrusted", ()))
        self.is_trusted = self.get(*keys) != "untrusted"
        if where and self.is_trusted:
            self.layers += self._read("project", self.searched(where, "project"))

    def get(self, *keys: str) -> Any:
        values = (dig(layer.values, *keys) for layer in reversed(self.layers))
        return next((value for value in values if value is not None), None)

    def setting(self, section: dict[str, Any], role: str) -> Any:
        """Return the setting that a section of the client's data names for a role."""
        return self.get(*section[role].split(".")) if role in section else None

    def every(self, section: dict[str, Any], role: str) -> Iterator[tuple[SettingsLayer, str]]:
        """Yield the items of a list setting that is merged across the files."""
        for layer in self.layers if role in section else ():
            for item in strings_of(dig(layer.values, *section[role].split("."))):
                yield layer, item

    def personal(self, paths: list[str]) -> list[str]:
        """Return where paths that start with `~` lead. Without `--user` they lead nowhere."""
        home, moved = self.visible.home, self.facts.get("home")
        if moved and (folder := self.visible.folder_variable(moved["variable"])):
            paths = [path.replace(f"{moved['folder']}/", f"{folder}/", 1) for path in paths]
        return [home + path[1:] if path[0] == "~" else path for path in paths] if home else []

    def searched(self, section: dict[str, Any], key: str) -> list[str]:
        """Return a section's project paths in each folder that is searched, outermost first."""
        folders = [self.cwd] if section.get("search") == "cwd" else self.path
        return [join(folder, name) for folder in folders for name in section[key]]

    def scope_of(self, path: str) -> Scope:
        return "user" if os.path.isabs(self.visible.project.real(path)) else "project"

    def _path(self) -> list[str]:
        folders, top = self.visible.down_to(self.cwd), self.visible.repository_root(self.cwd)
        if top is not None:
            return folders[folders.index(top) :]
        # Without --user the git root may lie above the project, out of view.
        goes_up = self.facts.get("above-without-git") or not self.visible.is_personal
        return folders if goes_up else [self.cwd]

    def _read(self, scope: Scope, paths: list[str]) -> list[SettingsLayer]:
        return [SettingsLayer(scope, p, self._values(p)) for p in paths if self.visible.has(p)]

    def _values(self, path: str) -> dict[str, Any]:
        """A client says so itself when its settings do not parse, so that is no finding here."""
        project = self.visible.project
        if not path.endswith(".toml"):
            file = read_json(project, path, comments=True)
            self.unparsed += [path] if file.fault else []
            return file.values
        import tomllib

        source = project.read(path)
        try:
            return tomllib.loads(source.text) if source else {}
        except (ValueError, RecursionError):
            self.unparsed.append(path)
            return {}
