"""Where a path that a text names could be, and where it may have gone.

Only listed files count, never the disk, so build output on a laptop changes no answer.
"""

import os
import posixpath
from collections.abc import Iterator
from functools import cached_property

from ctxlint.checks._evidence import evidence
from ctxlint.lazy_regex import lazy_regex
from ctxlint.project.files import Project, per_project
from ctxlint.project.globs import is_ignored, matches

# Made by tools or at run time, whether or not a `.gitignore` says so.
_OUTPUT_FOLDERS = frozenset(
    {"node_modules", ".git", ".venv", "venv", "dist", "build", "out", "output", "outputs"}
    | {"target", "coverage", "tmp", ".tmp", "temp", "logs", ".cache", "cache", "generated"}
    | {"vendor", "worktrees", ".worktrees", "reports", "results", "artifacts"}
)
_COMPILED_FROM = {".js": (".ts", ".tsx"), ".jsx": (".tsx",), ".mjs": (".mts",)}
_SAMPLE_ENDINGS = (".example", ".sample", ".template", ".tmpl", ".dist", ".in", ".j2")
_MOST_NAMESAKES = 500
_TELLING_TAIL = 3  # Segments. Two paths that end in so many of the same are the same thing.
# A namesake in one of these is a copy or a stand-in, and not where a file went.
_ASIDE_FOLDERS = frozenset(
    {"test", "tests", "__tests__", "__mocks__", "testdata", "fixtures", "examples", "example"}
    | {"templates", "vendor", "third_party", "node_modules", "backup"}
)
_COMMON_STEMS = frozenset(
    {"index", "readme", "__init__", "skill", "main", "mod", "lib", "app", "page", "route", "layout"}
    | {"utils", "helpers", "types", "config", "constants", "settings", "schema", "models", "base"}
    | {"client", "server", "api", "package", "claude", "agents", "overview", "setup", "test"}
    | {"migration"}
)
_SEVERAL_WORDS = lazy_regex(r"[^\W_][-_.][^\W_]|[a-z][A-Z]|^[A-Z]{4}")
_SOURCE = lazy_regex(r"\.(?:py|[cm]?[jt]sx?|sh|rb|rs|go|java|kt)\Z")
_DOCUMENT = lazy_regex(r"\.(?:md[xc]?|rst|txt)\Z")
_SETTINGS = lazy_regex(r"\.(?:jsonc?|ya?ml|toml)\Z")
# What else follows a dot, as in `db/pool.connect`, is a name inside a module.
_FILE = lazy_regex(
    r"\.(?:md[xc]?|rst|txt|pyi?|[cm]?[jt]sx?|json[cl5]?|ya?ml|toml|ini|cfg|conf|xml|html?|s?css|sql"
    r"|sh|ps1|bat|go|rs|rb|java|kts?|swift|cs|php|vue|svelte|astro|dart|[ch](?:pp)?|cc|mm?|exs?|lua"
    r"|nix|tf|proto|prisma|graphql|gradle|properties|ipynb|csv|pdf|png|svg|scala|zig|sol|erb|gd)\Z"
)


def names_a_file(path: str) -> bool:
    return bool(_FILE.search(path))


def folders_above(path: str) -> list[str]:
    """Return the folders that hold a path, nearest first, ending with the root."""
    folders = []
    while "/" in path:
        path = path.rpartition("/")[0]
        folders.append(path)
    return [*folders, ""]


def join(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))


def without_dots(path: str) -> str:
    """Return `docs/a` for `../docs/a/`."""
    return "/".join([part for part in path.split("/") if part not in ("", ".", "..")])


class Places:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._tails: dict[str, bool] = {}

    def has(self, path: str) -> bool:
        if os.path.isabs(path):  # A personal file, which no listing holds.
            return self.project.status(path) is not None
        return path in self.project.files or path in self.project.folders or path == "."

    def has_tail(self, tail: str) -> bool:
        """Tell whether any file, folder or module ends in these segments."""
        if tail not in self._tails:
            stem, extension = posixpath.splitext(tail)
            endings = [tail + ending for ending in ("", *_SAMPLE_ENDINGS)]
            endings += (stem + source for source in _COMPILED_FROM.get(extension, ()))
            self._tails[tail] = any(
                f"/{path}".endswith(f"/{ending}")
                for ending in endings
                for path in self._named(ending.rpartition("/")[2])
            ) or self._has_module(tail if _FILE.search(tail) else stem)
        return self._tails[tail]

    def _has_module(self, tail: str) -> bool:
        paths = self._by_stem.get(posixpath.basename(tail), ())
        return any(f"/{path.rpartition('.')[0]}".endswith(f"/{tail}") for path in paths)

    def is_out_of_sight(self, path: str) -> bool:
        """Tell whether a path may exist where the listing does not look."""
        project = self.project
        if path.startswith("../") or path == "..":
            return True
        for folder in (path, *folders_above(path)):
            if folder in project.listing.submodules:
                return True
            if folder != path and folder in project.files:  # A link to a folder.
                real = project.real(folder)
                return real not in project.folders or self.has(real + path[len(folder) :])
        return False

    def is_output(self, path: str) -> bool:
        """Tell whether a path is one that a fresh clone is not meant to have."""
        if os.path.isabs(path) and self.project.outside:
            return False
        if ".local." in posixpath.basename(path):  # Each person has their own.
            return True
        for folder in (path, *folders_above(path)):
            if posixpath.basename(folder) in _OUTPUT_FOLDERS and not self.has(folder):
                return True
        ignore_files = [
            (posixpath.join(folder, ""), self._ignore_lines[folder])
            for folder in folders_above(path)
            if folder in self._ignore_lines
        ]
        return is_ignored(path, ignore_files) or is_ignored(f"{path}/", ignore_files)

    def is_ignored_anywhere(self, tail: str) -> bool:
        """Tell whether some package's own `.gitignore` rules out a path from that package."""
        parts = tail.split("/")
        return any(
            matches(tail, lines) or matches(f"{tail}/", lines)
            for lines in self._ignore_lines.values()
            if any(part in line for line in lines for part in parts)
        )

    def likely_place(self, path: str) -> str | None:
        """Return where a missing path went, if one place stands out."""
        return next(self._likely_places(path), None)

    def has_namesake(self, path: str) -> bool:
        return bool(self._named(posixpath.basename(path)))

    def moved_to(self, path: str) -> str | None:
        """Return the one file or folder whose last three segments or more are those of a path."""
        parts = path.split("/")
        if len(parts) <= _TELLING_TAIL:
            return None
        namesakes = self._named(parts[-1])[:_MOST_NAMESAKES]
        for first in range(1, len(parts) - _TELLING_TAIL + 1):
            tail = "/" + "/".join(parts[first:])
            if found := [each for each in namesakes if f"/{each}".endswith(tail)]:
                return found[0] if len(found) == 1 else None
        return None

    def _likely_places(self, path: str) -> Iterator[str]:
        folder, name = posixpath.split(path)
        stem = posixpath.splitext(name)[0]
        namesakes = self._named(name)[:_MOST_NAMESAKES]
        yield from self._respellings(path)
        beside = (p for p in self._by_stem.get(stem, ()) if posixpath.dirname(p) == folder)
        yield from (each for each in beside if _is_same_sort(each, path))
        if _SOURCE.search(name) and (package := join(folder, stem)) in self.project.folders:
            yield package  # A module that grew into a folder.
        yield from filter(None, [self.moved_to(path)])
        parts = set(path.split("/"))
        ranked = sorted(
            (
                (len(parts.intersection(each.split("/"))), each)
                for each in namesakes
                if _ASIDE_FOLDERS.intersection(each.split("/")) <= parts
            ),
            reverse=True,
        )
        # A name such as `index.ts` or `utils.py` is anywhere, so its folder must agree too.
        if len(ranked) > 2 or not names_a_file(name) or stem.lower() in _COMMON_STEMS:
            ending = f"/{posixpath.basename(folder)}/{name}"
            ranked = [(shared, p) for shared, p in ranked if f"/{p}".endswith(ending)]
        elif folder and not _SEVERAL_WORDS.search(stem):
            ranked = [(shared, p) for shared, p in ranked if shared > 1 and _is_akin(path, p)]
        if len(ranked) == 1 or (ranked and ranked[0][0] > ranked[1][0]):
            yield ranked[0][1]

    def _respellings(self, path: str) -> Iterator[str]:
        """Yield the files whose path differs only in case, hyphens and underscores."""
        wanted = _spelling(path)
        names = self._names_by_spelling.get(posixpath.basename(wanted), ())
        paths = (each for name in names for each in self.project.by_name[name])
        return (each for each in paths if _spelling(each) == wanted)

    def _named(self, name: str) -> list[str]:
        return self.project.by_name.get(name, []) + self._folders_by_name.get(name, [])

    @cached_property
    def _folders_by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for folder in sorted(self.project.folders):
            found.setdefault(folder.rpartition("/")[2], []).append(folder)
        return found

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name, paths in self.project.by_name.items():
            found.setdefault(name.rpartition(".")[0], []).extend(paths)
        return found

    @cached_property
    def _names_by_spelling(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in self.project.by_name:
            found.setdefault(_spelling(name), []).append(name)
        return found

    @cached_property
    def _ignore_lines(self) -> dict[str, tuple[str, ...]]:
        return {
            posixpath.dirname(path): tuple(evidence(self.project, path).split("\n"))
            for path in self.project.by_name.get(".gitignore", ())
        }


def _is_akin(path: str, other: str) -> bool:
    """Tell whether two paths differ only by added folders, or by one that was renamed."""
    ours, theirs = set(path.split("/")[:-1]), set(other.split("/")[:-1])
    return ours <= theirs or theirs <= ours or len(ours - theirs) == len(theirs - ours) == 1


def _is_same_sort(path: str, other: str) -> bool:
    """Code is rewritten in another language, but never turns into a style sheet or a document."""
    return any(sort.search(path) and sort.search(other) for sort in (_SOURCE, _DOCUMENT, _SETTINGS))


def _spelling(path: str) -> str:
    return path.lower().replace("-", "").replace("_", "")


@per_project
def places(project: Project) -> Places:
    return Places(project)
