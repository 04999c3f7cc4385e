"""The functions and options that a memory note places in the code, and that the code lacks."""

from collections.abc import Iterator

from ctxlint.checks._evidence import evidence
from ctxlint.checks._path_index import names_a_file
from ctxlint.checks.instructions import _claims
from ctxlint.checks.instructions._missing_paths import MOST_PATHS, TextPaths
from ctxlint.lazy_regex import lazy_regex
from ctxlint.project.files import Project, per_project

_SYMBOL = lazy_regex(
    r"`(?:[\w.]{0,60}\.)?(?:([A-Za-z_]\w{4,60})\(\)|--([a-z][a-z-]{3,40})|([A-Z]+_[A-Z\d_]{2,60}))`"
)
_MOST_FILES = 3000


def missing_symbols(text_paths: TextPaths, project: Project) -> Iterator[tuple[int, int, str]]:
    """Yield each one's offsets, and the file that its line names."""
    document, text = text_paths.document, text_paths.text.source
    files = {text.position(r.start)[0]: r.path for r in text_paths.present if is_code(r.path)}
    seen: set[str] = set()
    for match in _SYMBOL.finditer(text.text) if files else ():
        name = match[match.lastindex or 0]
        start, end = match.start() + 1, match.end() - 1
        # With no file beside it, the name may well be a library's.
        path = files.get(text.position(start)[0])
        if not path or name in seen or len(seen) > MOST_PATHS:
            continue
        seen.add(name)
        named = project.by_name.get(path.rpartition("/")[2], ())
        own = "".join(evidence(project, each) for each in named[:20])
        if (
            own
            and name not in own
            and _claims.in_prose(document, start)
            and not _claims.is_said_absent(document, start, end)
            and not _claims.is_illustration(document, start, end)
            and (code := all_code(project))
            and not any(name in each or name.replace("-", "_") in each for each in code)
        ):
            yield start, end, path


@per_project
def all_code(project: Project) -> list[str]:
    """Return the text of every source file, or nothing if there are too many to search."""
    paths = [path for path in project.paths if is_code(path) or ".env" in path]
    texts = (evidence(project, path) for path in paths) if len(paths) <= _MOST_FILES else ()
    return [text for text in texts if text]


def is_code(path: str) -> bool:
    return names_a_file(path) and not path.endswith((".md", ".mdx", ".png", ".svg", ".pdf", ".csv"))
