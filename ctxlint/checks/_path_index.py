"""Whether a path that a text names exists, in whole or as the end of a longer one.

Only listed files count, never the disk, so build output on a laptop changes no answer.
"""

import os
import posixpath
from functools import cached_property

from ctxlint.agents.git_ignored import ignore_lines, is_git_ignored
from ctxlint.agents.paths import folders_above
from ctxlint.lazy_regex import lazy_regex
from ctxlint.project.files import Project, per_project
from ctxlint.project.globs import matches

# Made by tools or at run time, whether or not a `.gitignore` says so.
_OUTPUT_FOLDERS = frozenset(
    {"node_modules", ".git", ".venv", "venv", "dist", "build", "out", "output", "outputs"}
    | {"target", "coverage", "tmp", ".tmp", "temp", "logs", ".cache", "cache", "generated"}
    | {"vendor", "worktrees", ".worktrees", "reports", "results", "artifacts"}
)
_COMPILED_FROM = {".js": (".ts", ".tsx"), ".jsx": (".tsx",), ".mjs": (".mts",)}
_SAMPLE_ENDINGS = (".example", ".sample", ".template", ".tmpl", ".dist", ".in", ".j2")
# What else follows a dot, as in `db/pool.connect`, is a name inside a module.
_FILE = lazy_regex(
    r"\.(?:md[xc]?|rst|txt|pyi?|[cm]?[jt]sx?|json[cl5]?|ya?ml|toml|ini|cfg|conf|xml|html?|s?css|sql"
    r"|sh|ps1|bat|go|rs|rb|java|kts?|swift|cs|php|vue|svelte|astro|dart|[ch](?:pp)?|cc|mm?|exs?|lua"
    r"|nix|tf|proto|prisma|graphql|gradle|properties|ipynb|csv|pdf|png|svg|scala|zig|sol|erb|gd)\Z"
)


def names_a_file(path: str) -> bool:
    return bool(_FILE.search(path))


class PathIndex:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._tails: dict[str, bool] = {}

    def has(self, path: str) -> bool:
        if os.path.isabs(path):  # A personal file, which no listing holds.
            return self.project.status(path) is not None
        return path in self.project.files or path in self.project.folders

    def has_tail(self, tail: str) -> bool:
        """Tell whether any file, folder or module ends in these segments."""
        if tail not in self._tails:
            stem, extension = posixpath.splitext(tail)
            endings = [tail + ending for ending in ("", *_SAMPLE_ENDINGS)]
            endings += (stem + source for source in _COMPILED_FROM.get(extension, ()))
            self._tails[tail] = any(
                f"/{path}".endswith(f"/{ending}")
                for ending in endings
                if (name := ending.rpartition("/")[2]) in self._names
                for path in self.named(name)
            ) or self._has_module(tail if _FILE.search(tail) else stem)
        return self._tails[tail]

    def _has_module(self, tail: str) -> bool:
        paths = self.by_stem.get(posixpath.basename(tail), ())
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
        return is_git_ignored(self.project, path) or is_git_ignored(self.project, f"{path}/")

    def is_ignored_anywhere(self, tail: str) -> bool:
        """Tell whether some package's own `.gitignore` rules out a path from that package."""
        parts = tail.split("/")
        return any(
            matches(tail, lines) or matches(f"{tail}/", lines)
            for lines in ignore_lines(self.project).values()
            if any(part in line for line in lines for part in parts)
        )

    def has_namesake(self, path: str) -> bool:
        return bool(self.named(posixpath.basename(path)))

    def named(self, name: str) -> list[str]:
        """Return the files and folders that have this name."""
        return self.project.by_name.get(name, []) + self._folders_by_name.get(name, [])

    @cached_property
    def _names(self) -> set[str]:
        return {*self.project.by_name, *self._folders_by_name}

    @cached_property
    def _folders_by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for folder in sorted(self.project.folders):
            found.setdefault(folder.rpartition("/")[2], []).append(folder)
        return found

    @cached_property
    def by_stem(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name, paths in self.project.by_name.items():
            found.setdefault(name.rpartition(".")[0], []).extend(paths)
        return found


@per_project
def path_index(project: Project) -> PathIndex:
    return PathIndex(project)
