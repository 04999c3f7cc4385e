"""The instruction files that a client loads at launch and after a read."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from posixpath import dirname, join, normpath
from typing import NamedTuple

from ctxlint.agents.catalog import paths_under
from ctxlint.agents.client_facts import wrapper
from ctxlint.agents.entries import Entry
from ctxlint.agents.json_files import strings_of
from ctxlint.agents.other_clients.inline_imports import Importer
from ctxlint.agents.other_clients.setup import ClientSetup
from ctxlint.agents.scope_patterns import matches_whole


class Cut(NamedTuple):
    """Where the client's limit falls."""

    path: str
    line: int
    bytes_before: int  # Those of the files that come first.
    bytes_in_all: int


class InstructionFiles:
    def __init__(self, setup: ClientSetup) -> None:
        self.setup, self.visible = setup, setup.visible
        self.facts = setup.facts["instructions"]
        self.importer = Importer(setup)
        given = map(normpath, strings_of(setup.setting(self.facts, "names-setting")))
        added = [name for name in given if "/" not in name or self.facts.get("names-may-be-paths")]
        own = self.facts["names"]
        names = (*added, *own) if self.facts.get("names-setting-first") else (*own, *added)
        self.names = list(dict.fromkeys(names))
        limit = setup.setting(self.facts, "bytes-setting")
        self.limit: int | None = (
            limit if type(limit) is int and limit >= 0 else self.facts.get("bytes")
        )
        self._nested: dict[str, list[Entry]] = {}

    @cached_property
    def startup(self) -> list[Entry]:
        personal, project = self._personal(), self.chain
        paths = [*project, *personal] if self.facts.get("personal-last") else [*personal, *project]
        paths += (p for _, glob in self.globs for p in self.matching(glob))
        by_real: dict[str, str] = {}
        for path in paths:
            by_real.setdefault(self.visible.project.real(path), path)
        entries = [*self._of_settings(), *(e for p in by_real.values() for e in self._entries(p))]
        if entries:
            opening = wrapper("instructions", self.setup.cwd, self.setup.agent)
            entries[0] = entries[0]._replace(wrapper=opening + entries[0].wrapper)
        return entries

    @cached_property
    def chain(self) -> list[str]:
        """The project's files that are found at launch, in the order sent."""
        folders = self.setup.path if self.setup.is_trusted else []
        if self.facts["pick"] == "first-on-path":
            by_name = ([join(folder, name) for folder in folders] for name in self.names)
            found = (list(filter(self.visible.has, paths)) for paths in by_name)
            return self.ordered(next(filter(None, found), []))
        return self.ordered([path for folder in folders for path in self.in_folder(folder)])

    def ordered(self, outermost_first: list[str]) -> list[str]:
        if self.facts["order"] == "by-path":
            return sorted(outermost_first, key=self.visible.absolute)
        return outermost_first[:: -1 if self.facts["order"] == "innermost-first" else 1]

    def in_folder(self, folder: str) -> list[str]:
        found = [path for name in self.names if self.visible.has(path := join(folder, name))]
        return found if self.facts["pick"] == "every" else found[:1]

    def nested(self, path: str) -> list[Entry]:
        """Return what a file below the working folder adds once something near it is read."""
        if path not in self._nested:
            note = f"after reading {dirname(path)}/"
            self._nested[path] = [entry._replace(note=note) for entry in self._entries(path)]
        return self._nested[path]

    @cached_property
    def cut(self) -> Cut | None:
        """Where the limit on the project's files falls, if they pass it."""
        if self.limit is None:
            return None
        contents = {path: self._bytes(path) for path in self.chain}
        before, in_all = 0, sum(map(len, contents.values()))
        for path, data in contents.items():
            if before + len(data) > self.limit:
                return Cut(path, data.count(b"\n", 0, self.limit - before) + 1, before, in_all)
            before += len(data)
        return None

    @cached_property
    def globs(self) -> list[tuple[str, str]]:
        """Each glob of further files, after the settings file that gives it."""
        return [(layer.path, glob) for layer, glob in self.setup.every(self.facts, "globs-setting")]

    def matching(self, glob: str) -> Iterator[str]:
        """Yield the files of a glob, which is tried from each folder upwards."""
        visible = self.visible
        if glob.startswith("~/") or os.path.isabs(glob):
            for whole in self.setup.personal([glob]):
                paths = (join(dirname(whole), n) for n in visible.project.entries(dirname(whole)))
                yield from (p for p in paths if matches_whole(p, whole) and visible.has(p))
            return
        for folder in reversed(self.setup.path):
            whole = normpath(join(folder, glob))
            if visible.has(whole):
                yield whole
            elif (wildcard := re.search(r"[*?\[{]", whole)) and not os.path.isabs(whole):
                candidates = paths_under(visible.project, dirname(whole[: wildcard.start()]))
                yield from (p for p in candidates if matches_whole(p, whole) and visible.has(p))

    def _personal(self) -> list[str]:
        written = [p.format(name=n) for p in self.facts.get("personal", ()) for n in self.names]
        found = list(filter(self.visible.has, self.setup.personal(list(dict.fromkeys(written)))))
        pick = self.facts.get("personal-pick")
        if pick == "first-with-text":
            found = [path for path in found if self.visible.project.head(path, 4096).strip()]
        return found if pick == "every" else found[:1]

    def _of_settings(self) -> Iterator[Entry]:
        for key in self.setup.facts.get("settings", {}).get("sent", ()):
            givers = [layer for layer in self.setup.layers if type(layer.values.get(key)) is str]
            for layer in givers[-1:]:
                text, note = layer.values[key], f"`{key}`"
                yield Entry("instructions", layer.path, text, "", layer.scope, note=note)

    def _entries(self, path: str) -> list[Entry]:
        source, cut, note = self.visible.project.read(path), self.cut, ""
        text = source.text if source else ""
        if cut and self.limit is not None and path in self.chain[self.chain.index(cut.path) :]:
            kept = self._bytes(path)[: self.limit - cut.bytes_before if path == cut.path else 0]
            # The length is taken from the raw bytes and the text from the masked source.
            text = text[: len(kept.decode("utf-8-sig", "ignore").replace("\r\n", "\n"))]
            note = f"cut at {self.limit:,} bytes"
        if not source or not text.strip():
            return []
        added, scope = wrapper("file", path, self.setup.agent), self.setup.scope_of(path)
        entry = Entry("instructions", source.path, text.strip(), added, scope, note=note)
        return self.importer.expanded(entry, path)

    def _bytes(self, path: str) -> bytes:
        data = self.visible.project.data(path) or b""
        # A Windows checkout's line ends would otherwise give another answer than everyone else's.
        return data.replace(b"\r\n", b"\n") if self.visible.shared else data
