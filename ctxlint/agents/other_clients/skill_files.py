"""The skills and subagents that a client lists for the model."""

from collections.abc import Iterator
from functools import cached_property
from posixpath import basename, dirname, join, normpath
from typing import Any, NamedTuple

from ctxlint.agents.client_facts import sent_path, shortened
from ctxlint.agents.entries import Entry, Layer
from ctxlint.agents.json_files import dig, strings_of, table
from ctxlint.agents.other_clients.setup import ClientSetup


class Listed(NamedTuple):
    line: Entry | None  # None if only a user can call it.
    body: Entry | None


class SkillFiles:
    def __init__(self, setup: ClientSetup) -> None:
        self.setup, self.visible = setup, setup.visible
        self.facts: dict[str, Any] = setup.facts.get("skills", {})
        self.skipped: dict[str, str] = {}  # Why each skill that was found is dropped.

    @cached_property
    def found(self) -> list[Listed]:
        return [*self._subagents(), *self._skills()]

    def _skills(self) -> Iterator[Listed]:
        disabled = strings_of(self.setup.setting(self.facts, "disabled-setting"))
        first_named: dict[str, str] = {}
        for real, (path, short) in self._files().items():
            from ctxlint.agents.other_clients.headers import read_skill_header

            if (source := self.visible.project.read(path)) is None:
                continue
            header = read_skill_header(source, self.facts.get("header", {}))
            name = header.text("name") or basename(dirname(path))
            if header.fault or name in disabled:
                self.skipped[real] = header.fault or "the settings turn it off"
            elif first_named.setdefault(name, path) != path and self.facts.get("one-per-name"):
                self.skipped[real] = f"`{first_named[name]}` has the same name"
            else:
                line = self._line(name, header.text("description"), path, short)
                yield self._listed(
                    "skill", path, "" if self._is_hidden(path) else line, header.body
                )

    def _line(self, name: str, description: str, path: str, short: str) -> str:
        is_described = self.setup.setting(self.facts, "bare-setting") is False
        template: str = self.facts["described-line" if is_described else "line"]
        kept = shortened(
            description, self.facts.get("description-characters") or len(description) * 2
        )
        return template.format(name=name, description=kept, path=sent_path(path), short=short)

    def _files(self) -> dict[str, tuple[str, str]]:
        """Return each SKILL.md by its real path: where it was found, and its path from there."""
        added = [path for _, path in self.setup.every(self.facts, "folders-setting")]
        folders = self._folders(self.facts) + self.setup.personal(
            [p for p in added if p[:1] == "~"]
        )
        folders += (normpath(join(self.setup.cwd, path)) for path in added)
        files: dict[str, tuple[str, str]] = {}
        for top in folders:
            for path in self._skills_under(top, self.facts.get("depth", 1), set()):
                files.setdefault(self.visible.project.real(path), (path, path[len(top) + 1 :]))
        return files

    def _folders(self, section: dict[str, Any]) -> list[str]:
        """Return a section's folders: the project's from the working folder up, then personal."""
        if not section:
            return []
        project = self.setup.searched({**section, "folders": section["folders"][::-1]}, "folders")
        return [*reversed(project), *self.setup.personal(section.get("personal", []))]

    def _skills_under(self, folder: str, depth: int, seen: set[str]) -> Iterator[str]:
        project = self.visible.project
        if not self.visible.is_folder(folder) or project.real(folder) in seen:
            return
        seen.add(project.real(folder))
        if self.visible.has(path := f"{folder}/SKILL.md"):
            yield path
        for name in project.entries(folder) if depth else ():
            if name not in (".git", "node_modules") and (
                name[0] != "." or self.facts.get("hidden-folders")
            ):
                yield from self._skills_under(f"{folder}/{name}", depth - 1, seen)

    def _is_hidden(self, skill: str) -> bool:
        switch = self.facts.get("hidden-by")
        document = switch and self.visible.document(join(dirname(skill), switch["file"]))
        if not switch or not document:
            return False
        from ctxlint.markdown.header_yaml import parse_header

        return bool(dig(parse_header(document.source.text), *switch["key"].split(".")) == "false")

    def _subagents(self) -> Iterator[Listed]:
        section, seen = self.setup.facts.get("subagents", {}), set()
        for name, path, fields, body in self._defined_subagents(section):
            switches = section["unlisted"].items()
            is_unlisted = any(str(fields.get(key)).lower() == value for key, value in switches)
            if name not in seen and type(description := fields.get("description")) is str:
                seen.add(name)
                line = section["line"].format(name=name, description=description)
                yield self._listed("subagent", path, "" if is_unlisted else line, body)

    def _defined_subagents(
        self, section: dict[str, Any]
    ) -> Iterator[tuple[str, str, dict[str, Any], str]]:
        """Yield the name, file, fields and body of each."""
        for top in self._folders(section):
            for path in self.visible.markdown_under(top):
                from ctxlint.agents.other_clients.headers import read_yaml_header

                if source := self.visible.project.read(path):
                    header = read_yaml_header(source, self.facts.get("header", {}))
                    yield path[len(top) + 1 : -len(".md")], path, header.fields, header.body
        for layer in reversed(self.setup.layers) if section else ():
            for name, fields in table(layer.values, section["setting"]).items():
                yield name, layer.path, table(fields), ""

    def _listed(self, layer: Layer, path: str, line: str, body: str) -> Listed:
        entry = Entry(layer, self.visible.project.real(path), body, scope=self.setup.scope_of(path))
        return Listed(
            entry._replace(text=line, wrapper="\n") if line else None,
            entry._replace(note="" if line else "only when a user calls it") if body else None,
        )
