"""Imports that a client replaces by the file's text, as Gemini CLI does."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from posixpath import dirname, join, normpath
from typing import Literal, NamedTuple

from ctxlint.agents.client_facts import wrapper
from ctxlint.agents.entries import Entry
from ctxlint.agents.other_clients.setup import ClientSetup
from ctxlint.agents.paths import is_within
from ctxlint.source import Source

# A file is sent again each time that it is imported, so a few files can multiply without end.
MAX_IMPORTS = 5_000
_IMPORT = r"@(?<![^ \t\n]@)([./A-Za-z][^ \t\n]*)"
_CODE = r"(?s)(`{1,20}).*?\1"
Outcome = Literal["loads", "again", "outside", "missing", "too-deep"]


class InlineImport(NamedTuple):
    source: Source
    start: int  # The offset of the `@`.
    word: str
    target: str
    outcome: Outcome

    @property
    def end(self) -> int:
        return self.start + 1 + len(self.word)


class Importer:
    def __init__(self, setup: ClientSetup) -> None:
        self.setup, self.visible = setup, setup.visible
        self.hops: int = setup.facts["instructions"].get("import-hops", 0)
        self.met: list[InlineImport] = []

    def expanded(self, entry: Entry, place: str) -> list[Entry]:
        """Return the entry of the file at a place, and those of its imports, in the order sent."""
        folder = dirname(place)
        top = self.visible.repository_root(folder) if is_within(folder, "") else None
        if top is None:
            top = folder if self.visible.is_personal else ""
        return self._expanded(entry, (place,), top) if self.hops else [entry]

    def _expanded(self, entry: Entry, chain: tuple[str, ...], top: str) -> list[Entry]:
        source = self.visible.project.read(entry.path)
        if source is None:
            return [entry]
        pieces, end, has_text = [], 0, False
        before: list[Entry] = []
        after: list[Entry] = []
        for found in self._imports(source, chain, top):
            self.met.append(found)
            if found.outcome == "too-deep":
                continue
            pieces.append(source.text[end : found.start])
            end, has_text = found.end, has_text or bool(pieces[-1].strip())
            kind = "import" if found.outcome == "loads" else f"import-{found.outcome}"
            added = wrapper(kind, found.target, self.setup.agent, word=found.word)
            if found.outcome != "loads":
                pieces.append(added)
            elif imported := self.visible.project.read(found.target):
                child = Entry("import", imported.path, "", added, entry.scope, entry.path)
                entries = self._expanded(child, (*chain, found.target), top)
                (after if has_text else before).extend(entries)
        text = "".join((*pieces, source.text[end:])).strip()
        return [*before, entry._replace(text=text), *after]

    def _imports(self, source: Source, chain: tuple[str, ...], top: str) -> Iterator[InlineImport]:
        if "@" not in source.text:
            return
        code = [edge for found in re.finditer(_CODE, source.text) for edge in found.span()]
        for found in re.finditer(_IMPORT, source.text):
            if len(self.met) >= MAX_IMPORTS:
                cause = f"only the first {MAX_IMPORTS:,} imports were followed"
                self.visible.project.note_unchecked(chain[0], cause)
                return
            if bisect_right(code, found.start()) % 2 == 0:
                target = self.visible.spelled(normpath(join(dirname(chain[-1]), found[1])))
                outcome = self._outcome(target, chain, top)
                yield InlineImport(source, found.start(), found[1], target, outcome)

    def _outcome(self, target: str, chain: tuple[str, ...], top: str) -> Outcome:
        visible, real = self.visible, self.visible.project.real
        if len(chain) > self.hops:
            return "too-deep"
        if not is_within(visible.absolute(real(target)), visible.absolute(real(top))):
            return "outside"
        if target in chain:
            return "again"
        return "loads" if visible.has(target) else "missing"
