"""A project's modules, classes and functions, found by import or by the names that they use."""

from __future__ import annotations

import posixpath
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from ctxlint.project.files import Project
from ctxlint.python.facts.files import SourceFile
from ctxlint.python.facts.model import Body, Define, Import, Key
from ctxlint.python.facts.store import FactStore
from ctxlint.python.flow import limits, spellings
from ctxlint.python.flow.nodes import External, Field, Frame, Instance, Nodes, Ref


class Scope:
    """A module, class or function."""

    def __init__(
        self, program: Program, file: SourceFile, parent: Scope | None, define: Define | None
    ) -> None:
        self.program, self.file, self.parent, self.define = program, file, parent, define
        self.name = define.name if define else ""
        self.is_class = bool(define and define.is_class)
        self.is_function = bool(define and not define.is_class)
        self.module: Scope = parent.module if parent else self
        self.known: dict[Any, Any] = {}
        self._children: dict[Key, Scope] = {}

    def __repr__(self) -> str:
        return f"<Scope {self.file.path}:{self.qualified_name}>"

    @cached_property
    def body(self) -> Body:
        return self.file.body(self.define)

    @cached_property
    def root(self) -> Frame:
        around = self.parent
        while around and around.is_class:
            around = around.parent
        return Frame(self, around.root if around and around.is_function else None)

    @cached_property
    def defines(self) -> list[Define]:
        return [fact for fact in self.body.facts if type(fact) is Define]

    @property
    def inner(self) -> list[Scope]:
        return list(map(self.child, self.defines))

    @property
    def definition(self) -> Ref:
        """The `def` or `class` statement, in the scope around it."""
        assert self.parent and self.define
        return self.parent.root.ref(self.parent.body.facts.index(self.define))

    @property
    def qualified_name(self) -> str:
        return f"{self.parent.qualified_name}.{self.name}".lstrip(".") if self.parent else ""

    @property
    def owner(self) -> Scope | None:
        """The class of a method."""
        return self.parent if self.is_function and self.parent and self.parent.is_class else None

    @cached_property
    def decorators(self) -> tuple[str, ...]:
        """The last name of each."""
        return (
            tuple(name.rpartition(".")[2] for name in self.define.decorators) if self.define else ()
        )

    def child(self, define: Define) -> Scope:
        if define.key not in self._children:
            self._children[define.key] = Scope(self.program, self.file, self, define)
        return self._children[define.key]

    def variable(self, name: str) -> Ref | None:
        """Return what the body of a module or class binds to a name."""
        self.file.looked_up.add(name)
        at = self.body.variables.get(name)
        return None if at is None else self.root.ref(at)

    def imports(self, package: str) -> bool:
        """Tell whether the module around this imports a package, or something from it."""
        if not self.file.has(package) or not self.file.lines_using(package, spellings.IMPORTED):
            return False
        found = (fact.module for fact in self.module.body.facts if type(fact) is Import)
        return any(name.partition(".")[0] == package for name in found)

    def refs(self, kind: type) -> list[Ref]:
        """Return the facts of one kind, in the root frame."""
        ref = self.root.ref
        return [ref(at) for at, fact in enumerate(self.body.facts) if type(fact) is kind]

    def field(self, name: str, holder: Instance | None = None) -> Field:
        found: Field = self.known.setdefault((Field, name, holder), Field(self, name, holder))
        return found

    def at(self, line: int) -> Iterator[Scope]:
        """Yield the scopes whose own code may stand on a line."""
        is_own = True
        for define in self.defines:
            if define.key[0] <= line <= define.last_line:
                is_own &= define.key[0] == line or define.name == "<lambda>"
                yield from self.child(define).at(line)
        if is_own:
            yield self


class Program:
    def __init__(
        self,
        project: Project,
        store: FactStore,
        roles: Mapping[str, str],
        load: Callable[[Ref], Nodes],
    ) -> None:
        self.project = project
        self.roles = roles  # What each library call does, by its name.
        self.load = load  # Returns the data that a call such as `yaml.safe_load(...)` reads.
        self.store = store
        self.files_with = store.files_with
        self.unknown = External()
        self.known: dict[Any, Any] = {}
        self.frames = 0
        self.limits = limits.Reached()
        self.senders: set[Scope] = set()  # The functions that call a model, and return its reply.
        self.sends: set[object] = set()  # The places of those calls.
        self._modules: dict[str, Scope] = {}
        self._externals: dict[str, External] = {}

    def count_frame(self) -> None:
        self.frames += 1
        if self.frames > limits.MAX_FRAMES:
            raise limits.TooLarge

    def external(self, name: str) -> External:
        return self._externals.setdefault(name, External(name))

    def module(self, path: str) -> Scope:
        if path not in self._modules:
            self._modules[path] = Scope(self, self.store.open(path), None, None)
        return self._modules[path]

    def scopes_matching(self, files: Iterable[SourceFile], *patterns: str) -> list[Scope]:
        """Return the scopes that hold a pattern. It only saves parsing: their facts decide.

        A pattern is fastest if it starts with plain letters.
        """
        places = (
            (file, line)
            for file in files
            for line in sorted({n for each in patterns for n in file.lines_matching(each)})
        )
        return self._scopes_at(places)

    def scopes_using(self, files: Iterable[SourceFile], name: str, use: str) -> list[Scope]:
        """Like `scopes_matching`, for a name that is used in one of the ways in `spellings.py`."""
        return self._scopes_at(
            (file, line) for file in files for line in file.lines_using(name, use)
        )

    def _scopes_at(self, places: Iterable[tuple[SourceFile, int]]) -> list[Scope]:
        found = (scope for file, line in places for scope in self.module(file.path).at(line))
        return list(dict.fromkeys(found))

    def locate(self, importer: str, name: str, level: int = 0) -> str | None:
        """Return the path, less `.py` or `/__init__.py`, of the module that an import names."""
        tail = name.replace(".", "/")
        if level:
            above = importer.split("/")[:-level]
            stem = "/".join([*above, tail] if tail else above)
            return stem if self.exists(stem) else None
        top = name.partition(".")[0]
        roots = (root for root in self._roots.get(top, ()) if self.exists(root + tail))
        # A folder of scripts is on the path only for its own files; a source root is for all.
        usable = [root for root in roots if importer.startswith(root) or self._is_source(root, top)]
        nearest = max(
            usable, key=lambda r: len(posixpath.commonprefix([r, importer])), default=None
        )
        return self._beside_a_script(importer, tail) if nearest is None else nearest + tail

    def _beside_a_script(self, importer: str, tail: str) -> str | None:
        """A package's folder is on the path too, where one of its files is run as a script."""
        folder = importer
        while folder := posixpath.dirname(folder):
            stem = f"{folder}/{tail}"
            if (
                self.exists(stem)
                and importer != f"{stem}.py"
                and tail not in sys.stdlib_module_names
            ):
                scripts = (file.path for file in self.files_with("__main__"))
                return stem if folder in map(posixpath.dirname, scripts) else None
        return None

    def exists(self, stem: str) -> bool:
        return f"{stem}.py" in self._paths or stem in self._folders

    def module_at(self, stem: str) -> Scope | None:
        paths = (posixpath.join(stem, "__init__.py"), f"{stem}.py")
        return next((self.module(path) for path in paths if path in self._paths), None)

    def _is_source(self, root: str, top: str) -> bool:
        return f"{root}{top}/__init__.py" in self._paths or root.endswith("src/")

    @cached_property
    def _paths(self) -> dict[str, None]:
        return dict.fromkeys(self.project.paths_ending(".py"))

    @cached_property
    def _folders(self) -> dict[str, None]:
        found: dict[str, None] = {"": None}
        for path in self._paths:
            folder = path.rpartition("/")[0]
            while folder not in found:
                found[folder] = None
                folder = folder.rpartition("/")[0]
        return found

    @cached_property
    def _roots(self) -> dict[str, list[str]]:
        """The folders from which each top-level name can be imported: those that are no package."""
        found: dict[str, list[str]] = {}
        for stem in sorted({*self._folders, *(path[:-3] for path in self._paths)}):
            folder, slash, name = stem.rpartition("/")
            if not folder or f"{folder}/__init__.py" not in self._paths or folder == "src":
                found.setdefault(name, []).append(folder + slash)
        return found
