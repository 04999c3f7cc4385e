"""Which of a project's files a text is about, as patterns for a rule's `paths:`."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable

from ctxlint.agents.catalog import paths_under
from ctxlint.agents.paths import folders_between
from ctxlint.lazy_regex import lazy_regex
from ctxlint.project.files import Project, per_project

_PATH = lazy_regex(r"(?<![\w./@-])(?:\./)?([\w.-]++(?:/[\w.*-]*+)++)", re.ASCII)
_WORD = lazy_regex(r"[a-z0-9+#]+")
# In a folder's name, these would be read as a pattern.
_PLAIN_NAME = lazy_regex(r"[\w./-]+")
_EXTENSIONS = {
    "python": ("py",),
    "typescript": ("ts", "tsx"),
    "javascript": ("js", "jsx", "mjs"),
    "rust": ("rs",),
    "golang": ("go",),
    "java": ("java",),
    "kotlin": ("kt", "kts"),
    "swift": ("swift",),
    "ruby": ("rb", "erb"),
    "php": ("php",),
    "dart": ("dart",),
    "c#": ("cs",),
    "f#": ("fs", "fsx"),
    "scala": ("scala",),
    "clojure": ("clj", "cljs"),
    "haskell": ("hs",),
    "ocaml": ("ml",),
    "erlang": ("erl",),
    "julia": ("jl",),
    "zig": ("zig",),
    "solidity": ("sol",),
    "gdscript": ("gd",),
    "astro": ("astro",),
    "c++": ("c", "cc", "cpp", "h", "hpp"),
    "elixir": ("ex", "exs"),
    "lua": ("lua",),
    "nix": ("nix",),
    "terraform": ("tf",),
    "vue": ("vue",),
    "svelte": ("svelte",),
}
_BESIDE_CODE = ("css", "scss", "html", "sql", "sh")
_NOT_CODE = frozenset(
    {"", "md", "mdc", "mdx", "txt", "json", "yaml", "yml", "toml", "xml", "lock", "csv", "snap"}
    | {"png", "jpg", "jpeg", "gif", "webp", "svg", "ico", "pdf", "woff", "woff2", "ttf"}
)
_TEST_PATTERNS = {
    "**/*.test.*": r"\.test\.",
    "**/*.spec.*": r"\.spec\.",
    "**/*_test.*": r"_test\.",
    "**/test_*.py": r"/test_[^/\n]*\.py",
    "**/test/**": r"/test/",
    "**/tests/**": r"/tests/",
    "**/*.Tests/**": r"\.Tests/",
    "**/__tests__/**": r"/__tests__/",
    "**/e2e/**": r"/e2e/",
}


def folder_of(project: Project, base: str, title: str, body: str) -> str | None:
    """Return the one folder, from `base`, that a title names and that its text keeps to."""
    in_title = set(_folders_named(project, base, title))
    in_body = list(_folders_named(project, base, body))
    if len(in_title) == 1:
        candidates = list(in_title)
    else:
        # "Migrations" is about `db/migrations/` only if the text says so too.
        words = {word.rstrip("s") for word in _WORD.findall(title.lower())}
        counts = Counter(above for folder in in_body for above in _upwards(folder))
        candidates = [
            folder
            for folder, count in counts.most_common()
            if count >= 2 and posixpath.basename(folder).lower().rstrip("s") in words
        ]
    for folder in candidates[:1]:
        inside = sum(folder in _upwards(each) for each in in_body)
        size = sum(1 for _ in paths_under(project, posixpath.join(base, folder)))
        # Nearly every session reads in a folder that holds most of the project.
        is_part = size * 3 <= len(project.paths) * 2
        if inside * 4 >= len(in_body) * 3 and is_part and _PLAIN_NAME.fullmatch(folder):
            return None if folder.startswith((".claude", ".agents")) else folder
    return None


def folder_patterns(folder: str) -> tuple[str, ...]:
    """A name with no `/` in it would match a folder of that name at any depth."""
    return (f"{folder}/**" if "/" in folder else f"/{folder}/**",)


def language_patterns(project: Project, title: str) -> tuple[str, ...]:
    """Return patterns for the languages that a title names."""
    words = _WORD.findall(title.lower())
    return _present(project, (each for word in words for each in _EXTENSIONS.get(word, ())))


def source_patterns(project: Project) -> tuple[str, ...]:
    """Return patterns for all the project's code, or none if much of it is of an unknown kind."""
    known = [each for group in _EXTENSIONS.values() for each in group]
    counts = _extensions_in(project)
    unknown = sum(counts[each] for each in counts.keys() - {*known, *_BESIDE_CODE, *_NOT_CODE})
    is_covered = unknown * 2 < sum(counts[each] for each in known)
    return _present(project, (*known, *_BESIDE_CODE)) if is_covered else ()


def patterns_of_tests(project: Project) -> tuple[str, ...]:
    listing = "\n".join(f"/{path}" for path in project.paths)
    return tuple(glob for glob, sign in _TEST_PATTERNS.items() if re.search(sign, listing))


def _present(project: Project, extensions: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"**/*.{each}" for each in extensions if each in _extensions_in(project))


@per_project
def _extensions_in(project: Project) -> Counter[str]:
    return Counter(posixpath.splitext(path)[1][1:].lower() for path in project.paths)


def _folders_named(project: Project, base: str, text: str) -> Iterable[str]:
    """Yield, for each path in the text, the deepest of its folders that exists."""
    for path in _PATH.findall(text):
        above = (each for each in _upwards(path) if posixpath.join(base, each) in project.folders)
        if folder := next(above, None):
            yield folder


def _upwards(path: str) -> list[str]:
    """Return a path and the folders above it, without the root."""
    return folders_between("", path.rstrip("/"))[::-1]
