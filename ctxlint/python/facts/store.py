"""A project's Python files, with their facts kept between runs under each file's content."""

from functools import cached_property
from itertools import compress, repeat
from operator import contains

from ctxlint.project.files import Project
from ctxlint.project.python_files import python_files
from ctxlint.python.facts.files import SourceFile
from ctxlint.python.facts.model import Key

_ENTRY = "python-facts"


class FactStore:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._known: dict[bytes, dict[Key, bytes]] = project.cache.load(_ENTRY) or {}
        self.asked: set[bytes] = set()  # The words that files were searched for.
        self.opened: dict[str, SourceFile] = {}  # With the tests and the like that are imported.
        self._by_word: dict[str, list[SourceFile]] = {}

    @cached_property
    def analysed(self) -> list[SourceFile]:
        return [self.open(path) for path in python_files(self._project).analysed]

    @cached_property
    def _words(self) -> list[set[bytes]]:
        return [file.words for file in self.analysed]

    def open(self, path: str) -> SourceFile:
        if path not in self.opened:
            file = self.opened[path] = SourceFile(path, self._project, self.asked)
            if self._known:
                file.stored = self._known.get(file.key, {})
        return self.opened[path]

    def files_with(self, name: str) -> list[SourceFile]:
        """Return the analysed files that might use a name."""
        if name not in self._by_word:
            self.asked.add(word := name.encode(errors="replace"))
            self._by_word[name] = list(
                compress(self.analysed, map(contains, self._words, repeat(word)))
            )
        return self._by_word[name]

    def save(self) -> None:
        if self._project.cache.folder is None:
            return
        files = self.opened.values()
        new = [file.new_bodies() for file in files]
        if any(new):
            held = {f.key: f.stored | bodies for f, bodies in zip(files, new, strict=True)}
            self._project.cache.store(_ENTRY, {key: each for key, each in held.items() if each})
