"""The generated, vendored and data files of a project, rolled up to as few paths as is safe."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple

from ctxlint.agents.catalog import INSTRUCTION_NAMES
from ctxlint.agents.paths import folders_above
from ctxlint.checks._evidence import evidence
from ctxlint.lazy_regex import lazy_regex
from ctxlint.project.files import Project
from ctxlint.project.reuse import reused

Sort = Literal["generated", "vendored", "minified", "data", "lock"]

_LOCK = lazy_regex(r".+\.lock|.+[-.]lock\.(?:json|yaml)|npm-shrinkwrap\.json|go\.sum")
_DATA = frozenset(
    {"json", "jsonl", "ndjson", "geojson", "topojson", "csv", "tsv", "xml", "xsd", "svg", "txt"}
    | {"log", "snap", "ambr", "map", "har", "dat", "lcov", "tsbuildinfo"}
)
# Data only in a folder that says so: elsewhere people write these by hand.
_RECORDED = frozenset({"yaml", "yml", "html", "sql", "golden", "out", "diff", "patch"})
_CODE = frozenset(
    {"js", "mjs", "cjs", "jsx", "ts", "tsx", "css", "py", "pyi", "go", "rs", "java", "kt", "swift"}
    | {"c", "h", "cc", "cpp", "hpp", "cs", "rb", "php", "dart", "vue", "svelte", "sh", "graphql"}
)
_TEXT = _DATA | _RECORDED | _CODE | {"md", "mdx", "rst"}
_FOLDER_SORTS: dict[str, Sort] = {
    **dict.fromkeys(("generated", "__generated__", "_generated", ".next"), "generated"),
    **dict.fromkeys(("dist", "htmlcov", "lcov-report", "storybook-static"), "generated"),
    **dict.fromkeys(("vendor", "vendors", "vendored", "_vendor", "node_modules"), "vendored"),
    **dict.fromkeys(("third_party", "third-party", "thirdparty", "3rdparty"), "vendored"),
    **dict.fromkeys(("Pods", "site-packages", "bower_components"), "vendored"),
}
_DATA_FOLDERS = frozenset(
    {"fixtures", "__fixtures__", "testdata", "test_data", "test-data", "data", "datasets", "logs"}
    | {"snapshots", "__snapshots__", "cassettes", "recordings", "dumps", "golden"}
)
# Never to be skipped. Leaving them unsized also keeps the survey valid when one is edited.
_FOR_THE_AGENT = frozenset({*INSTRUCTION_NAMES, "SKILL.md"})
_EDITED_FOLDERS = frozenset({"locales", "locale", "i18n", "lang", "translations", "messages"})
# A shop's own `vendor/` pages have none of these.
_FOREIGN = lazy_regex(r"(?i)licen[cs]e|copying|\.min\.|/modules\.txt|/package\.json|/autoload\.php")
_MARKER = lazy_regex(
    rb"(?im)^\W{0,8}(?:[^\n]{0,60}(?:@generated|auto-?generated|automatically generated|dump\b)"
    rb"|(?:code |this (?:file|code) (?:is|was|has been) |file )?generated (?:by|from|code|file))"
)
_LIKELY_GENERATED = lazy_regex(
    r"gen|pb|proto|grpc|min\.|bundle|chunk|schema|types|api|client|parser|binding|static|assets"
    r"|public|data|dump|\.g\.|\.d\.ts|freezed|designer|graphql|swagger"
)
# Sizing every source file is worth its time only in a small project.
_SMALL_PROJECT = 500
_MANY_FILES = 20
_HEAD = 2048


class Bulk(NamedTuple):
    pattern: str  # A file, a folder ending in `/`, or `folder/*.extension`.
    sort: Sort
    sizes: dict[str, int]

    @property
    def size(self) -> int:
        return sum(self.sizes.values())


class _Attribute(NamedTuple):
    folder: str
    glob: str
    literal: str
    sort: Sort | None


def bulky_paths(project: Project, least: int) -> list[Bulk]:
    """Return what holds at least so many bytes that nobody writes by hand, largest first."""
    rows = reused(project, f"bulky-paths-{least}", lambda own: [b[:] for b in _bulks(own, least)])
    return [Bulk(*row) for row in rows]


def _bulks(project: Project, least: int) -> list[Bulk]:
    survey = _Survey(project, least)
    groups: dict[str, dict[str, Sort]] = {}
    for path, pattern in survey.roll_up():
        groups.setdefault(pattern, {})[path] = survey.sorts[path]
    found = []
    for pattern, sorts in groups.items():
        sizes = {path: project.size(path) for path in sorts}
        if sum(sizes.values()) >= least:
            found.append(Bulk(pattern, sorts[max(sizes, key=sizes.__getitem__)], sizes))
    return sorted(found, key=lambda bulk: (-bulk.size, bulk.pattern))


class _Survey:
    def __init__(self, project: Project, least: int) -> None:
        self.project = project
        self.least = least
        self.sorts: dict[str, Sort] = {}
        self.whole: dict[str, str] = {}  # The outermost folder whose name vouches for a folder.
        self.mixed = {""}  # Folders that hold, at any depth, something that people write.
        self.names: dict[str, list[str]] = {}
        for path in project.paths:
            folder, _, name = path.rpartition("/")
            self.names.setdefault(folder, []).append(name)
        self.attributes = list(_attributes(project))
        self.foreign = {
            above
            for path in project.paths
            if "vendor" in path and _FOREIGN.search(path)
            for above in folders_above(path)
        }
        for folder, names in self.names.items():
            self._survey(folder, names)

    def roll_up(self) -> Iterator[tuple[str, str]]:
        """Yield each file with the widest pattern for it that takes in nothing written by hand."""
        pure: dict[str, list[str]] = {}
        loose: dict[str, list[str]] = {}
        tops: dict[str, str | None] = {}
        for path, sort in self.sorts.items():
            folder = path.rpartition("/")[0]
            if folder not in tops:
                above = reversed(folders_above(path))
                tops[folder] = next((each for each in above if each not in self.mixed), None)
            if folder in self.whole:
                yield path, f"{self.whole[folder]}/"
            elif sort == "lock":
                yield path, path
            elif top := tops[folder]:
                pure.setdefault(top, []).append(path)
            else:
                loose.setdefault(posixpath.join(folder, f"*{_ending(path)}"), []).append(path)
        for paths in pure.values():
            pattern = f"{posixpath.commonpath(paths)}/" if len(paths) > 1 else paths[0]
            yield from ((path, pattern) for path in paths)
        for glob, paths in loose.items():
            folder, _, name = glob.rpartition("/")
            alike = sum(each.endswith(name[1:]) for each in self.names[folder])
            is_all = bool(folder) and name != "*" and alike == len(paths) > 1
            yield from ((path, glob if is_all else path) for path in paths)

    def _survey(self, folder: str, names: list[str]) -> None:
        parts = folder.split("/")
        prefix = f"{folder}/" if folder else ""
        for depth, part in enumerate(parts, 1):
            top = "/".join(parts[:depth]) if part in _FOLDER_SORTS else ""
            if top and (part not in ("vendor", "vendors") or self._is_foreign(top)):
                self.whole[folder] = top
                texts = (name for name in names if _extension(name) in _TEXT)
                self.sorts |= {prefix + name: _FOLDER_SORTS[part] for name in texts}
                return
        is_edited = not _EDITED_FOLDERS.isdisjoint(parts)
        is_data = not _DATA_FOLDERS.isdisjoint(parts)
        extensions = list(map(_extension, names))
        is_likely = len(self.project.paths) <= _SMALL_PROJECT or bool(
            _LIKELY_GENERATED.search(parts[-1].lower())
        )
        code = (
            [n for n, e in zip(names, extensions, strict=True) if e in _CODE] if is_likely else []
        )
        probes = code[:: len(code) // 3] if len(code) >= _MANY_FILES else []
        is_stamped = bool(probes) and all(self._marked(prefix + name) for name in probes)
        attributes = [each for each in self.attributes if prefix.startswith(each.folder)]
        for name, extension in zip(names, extensions, strict=True):
            path = prefix + name
            sort: Sort | None = None
            may_be_lock = "lock" in name or "shrinkwrap" in name or extension == "sum"
            if may_be_lock and _LOCK.fullmatch(name):
                sort = "lock"
            elif is_edited or extension not in _TEXT or name in _FOR_THE_AGENT:
                sort = None
            elif attributes and (stated := _stated(path, attributes)):
                sort = stated.sort
            elif is_data and (extension in _DATA or extension in _RECORDED):
                sort = "data"
            elif extension in _DATA or is_likely or _LIKELY_GENERATED.search(name):
                sort = self._by_content(path, extension, is_stamped)
            if sort:
                self.sorts[path] = sort
            elif folder not in self.mixed and _is_written(name, extension):
                self._mark_mixed(folder)

    def _mark_mixed(self, folder: str) -> None:
        while folder not in self.mixed:
            self.mixed.add(folder)
            folder = folder.rpartition("/")[0]

    def _by_content(self, path: str, extension: str, is_stamped: bool) -> Sort | None:
        if not is_stamped and self.project.size(path) < self.least:
            return None
        head = self.project.head(path, _HEAD * 2)
        if extension in _DATA:
            return None if b"\0" in head else "data"
        if self._marked(path):
            return "generated"
        is_web = extension in ("js", "mjs", "cjs", "css")
        return "minified" if is_web and max(map(len, head.split(b"\n"))) > _HEAD else None

    def _marked(self, path: str) -> bool:
        is_prose = _extension(path) in ("md", "mdx", "rst")
        top = b"\n".join(self.project.head(path, _HEAD).split(b"\n")[: 3 if is_prose else 20])
        return bool(_MARKER.search(top))

    def _is_foreign(self, folder: str) -> bool:
        return "/" not in folder or folder in self.foreign


def _attributes(project: Project) -> Iterator[_Attribute]:
    """Yield each linguist attribute, the deciding one first."""
    for path in sorted(project.by_name.get(".gitattributes", ()), key=len, reverse=True):
        lines = evidence(project, path)
        pattern = r"(?m)^([^#\s]\S*)[ \t].*?(-?)linguist-(generated|vendored)(=false)?"
        for glob, minus, sort, false in reversed(re.findall(pattern, lines)):
            anchored = "/" in glob and not glob.startswith("**/")
            glob = ("/" if anchored else "*/") + glob.lstrip("/").replace("**/", "*")
            literal = max(re.split(r"\[.*\]|[*?/]", glob), key=len)
            folder = path.removesuffix(".gitattributes")
            yield _Attribute(folder, glob, literal, None if minus or false else sort)


def _stated(path: str, attributes: list[_Attribute]) -> _Attribute | None:
    for each in attributes:
        if each.literal in path and fnmatchcase(f"/{path[len(each.folder) :]}", each.glob):
            return each
    return None


def _is_written(name: str, extension: str) -> bool:
    """Tell whether skipping this file's folder would hide something that an agent may need."""
    is_media = extension in ("png", "jpg", "jpeg", "gif", "webp", "ico", "pdf", "woff", "woff2")
    return not (is_media or name.startswith((".", "README", "LICENSE")))


def _extension(name: str) -> str:
    return name.rpartition(".")[2].lower()


def _ending(path: str) -> str:
    """Return all of a name's extensions, such as `.pb.go`."""
    return "".join(posixpath.basename(path).partition(".")[1:])
