"""Where a missing file or folder has probably gone."""

import posixpath
from collections.abc import Iterator

from ctxlint.agents.paths import resolve
from ctxlint.checks._path_index import names_a_file, path_index
from ctxlint.lazy_regex import lazy_regex
from ctxlint.project.files import Project, per_project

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


def likely_place(project: Project, path: str) -> str | None:
    """Return where a missing path went, if one place stands out."""
    return next(_likely_places(project, path), None)


def moved_to(project: Project, path: str) -> str | None:
    """Return the one file or folder whose last three segments or more are those of a path."""
    parts = path.split("/")
    if len(parts) <= _TELLING_TAIL:
        return None
    namesakes = path_index(project).named(parts[-1])[:_MOST_NAMESAKES]
    for first in range(1, len(parts) - _TELLING_TAIL + 1):
        tail = "/" + "/".join(parts[first:])
        if found := [each for each in namesakes if f"/{each}".endswith(tail)]:
            return found[0] if len(found) == 1 else None
    return None


def _likely_places(project: Project, path: str) -> Iterator[str]:
    folder, name = posixpath.split(path)
    stem = posixpath.splitext(name)[0]
    namesakes = path_index(project).named(name)[:_MOST_NAMESAKES]
    yield from _respellings(project, path)
    beside = (
        p for p in path_index(project).by_stem.get(stem, ()) if posixpath.dirname(p) == folder
    )
    yield from (each for each in beside if _is_same_sort(each, path))
    if _SOURCE.search(name) and (package := resolve(folder, stem)) in project.folders:
        yield package  # A module that grew into a folder.
    yield from filter(None, [moved_to(project, path)])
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


def _respellings(project: Project, path: str) -> Iterator[str]:
    """Yield the files whose path differs only in case, hyphens and underscores."""
    wanted = _spelling(path)
    names = _names_by_spelling(project).get(posixpath.basename(wanted), ())
    paths = (each for name in names for each in project.by_name[name])
    return (each for each in paths if _spelling(each) == wanted)


@per_project
def _names_by_spelling(project: Project) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name in project.by_name:
        found.setdefault(_spelling(name), []).append(name)
    return found


def _is_akin(path: str, other: str) -> bool:
    """Tell whether two paths differ only by added folders, or by one that was renamed."""
    ours, theirs = set(path.split("/")[:-1]), set(other.split("/")[:-1])
    return ours <= theirs or theirs <= ours or len(ours - theirs) == len(theirs - ours) == 1


def _is_same_sort(path: str, other: str) -> bool:
    """Code is rewritten in another language, but never turns into a style sheet or a document."""
    return any(sort.search(path) and sort.search(other) for sort in (_SOURCE, _DOCUMENT, _SETTINGS))


def _spelling(path: str) -> str:
    return path.lower().replace("-", "").replace("_", "")
