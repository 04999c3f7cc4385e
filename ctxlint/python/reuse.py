"""Keeps the requests between runs, through any edit to code that they do not rest on."""

from __future__ import annotations

import io
import marshal
import pickle
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ctxlint.project.files import Project
from ctxlint.project.python_files import python_files
from ctxlint.project.reuse import reused
from ctxlint.prompt import Collection
from ctxlint.python.facts.files import SourceFile, content_key
from ctxlint.python.facts.footprints import Footprint, footprint_of, moved_lines
from ctxlint.source import Span

if TYPE_CHECKING:
    from ctxlint.python.facts.store import FactStore

Moves = dict[str, dict[int, int]]  # For each edited file, the new number of each line.
# It reads Python files through the store, and every other file through the project.
Analyse = Callable[[Project, "FactStore"], Collection]


def reused_collection(project: Project, analyse: Analyse) -> Collection:
    found: list[Collection] = []

    def build(own: Project) -> dict[str, Any] | None:
        from ctxlint.python.facts.store import FactStore

        store = FactStore(project)
        found.append(analyse(own, store))
        store.save()
        return _entry(project, store, found[0]) if project.cache.folder else None

    def still_holds(entry: Any) -> bool:
        if (moves := _moves(project, entry)) is None:
            return False
        project.unchecked |= entry["unchecked"]
        found.append(_MovingLoader(entry["collection"], moves).load())
        return True

    reused(project, "python-requests", build, still_holds)
    return found[-1]


def _entry(project: Project, store: FactStore, collection: Collection) -> dict[str, Any]:
    pickler = pickle.Pickler(pickled := io.BytesIO())
    pickler.dispatch_table = {Span: lambda span: (Span, tuple(span))}
    pickler.dump(collection)
    # Most files were searched in the same few ways, so each search is stored once.
    numbers: dict[object, int] = {}
    files = {}
    for path, file in store.opened.items():
        footprint = footprint_of(file, store.asked)
        searches = [numbers.setdefault(each, len(numbers)) for each in footprint.searches]
        files[path] = file.key, marshal.dumps((*footprint[:2], searches, *footprint[3:]))
    return {
        "analysed": python_files(project).analysed,
        "asked": store.asked,
        "searches": list(numbers),
        "files": files,
        "unchecked": {p: why for p, why in project.unchecked.items() if p in store.opened},
        "collection": pickled.getvalue(),
    }


def _moves(project: Project, entry: dict[str, Any]) -> Moves | None:
    """Return how edits have moved the lines that were seen, or None if one did more than that."""
    if entry["analysed"] != python_files(project).analysed:
        return None
    moves: Moves = {}
    for path, (key, packed) in entry["files"].items():
        if key == content_key(project, path):
            continue
        old = Footprint._make(marshal.loads(packed))
        old = old._replace(searches=[entry["searches"][number] for number in old.searches])
        trial = project.afresh()  # What is wrong with the file is for the analysis to report.
        lines = moved_lines(SourceFile(path, trial, set()), entry["asked"], old)
        real = project.real(path)
        if lines is None or trial.unchecked or real in entry["unchecked"]:
            return None
        moves.setdefault(real, {}).update(lines)
    return moves


class _MovingLoader(pickle.Unpickler):
    def __init__(self, pickled: bytes, moves: Moves) -> None:
        super().__init__(io.BytesIO(pickled))
        self._moves = moves

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return self._moved if found is Span and self._moves else found

    def _moved(self, path: str, line: int, column: int, last: int, end: int, label: str) -> Span:
        if lines := self._moves.get(path):
            line, last = lines[line], lines[last]
        return Span(path, line, column, last, end, label)
