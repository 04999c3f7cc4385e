"""Keeps each file's facts between runs, under the file's content."""

from hashlib import sha256

from ctxlint.project.files import Project
from ctxlint.project.python_files import python_files
from ctxlint.python.facts.files import SourceFile
from ctxlint.python.facts.model import Key

_ENTRY = "python-facts"


class FactStore:
    def __init__(self, project: Project) -> None:
        self._cache = project.cache
        self._known: dict[bytes, dict[Key, bytes]] = project.cache.load(_ENTRY) or {}
        self._current: dict[bytes, dict[Key, bytes]] = {}
        self._keys: dict[str, bytes] = {}
        self._project = project
        self.files = {path: self.open(path) for path in python_files(project).analysed}

    def open(self, path: str) -> SourceFile:
        stored: dict[Key, bytes] = {}
        if self._cache.folder is not None:
            key = self._keys[path] = sha256(self._project.data(path) or b"").digest()[:16]
            stored = self._current.setdefault(key, self._known.get(key, {}))
        return SourceFile(path, self._project, stored)

    def save(self) -> None:
        new = {path: self.files[path].new_bodies() for path in self._keys if path in self.files}
        if any(new.values()):
            for path, bodies in new.items():
                self._current[self._keys[path]].update(bodies)
            self._cache.store(_ENTRY, {key: held for key, held in self._current.items() if held})
