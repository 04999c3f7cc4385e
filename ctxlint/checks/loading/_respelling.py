"""How an import that names a file of the project has to be written for it to load."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from ctxlint.agents.imports import has_importable_start, named_path, resolve_import
from ctxlint.agents.visible_files import VisibleFiles
from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown.mentions import Mention
from ctxlint.project.files import Project, per_project
from ctxlint.source import Source

# The shortest start of the text that ends in a file's extension; it may hold spaces.
_FILE = lazy_regex(r"[^\n@`]{1,200}?\.[A-Za-z]\w{0,9}(?![\w/\\-]|\.\w)", re.ASCII)


class Respelling(NamedTuple):
    target: str
    cause: str
    end: int  # Where the text to replace ends.
    spelling: str
    advice: str = ""  # Where no edit of the import alone will do.


def respelled(visible: VisibleFiles, source: Source, mention: Mention) -> Respelling | None:
    match = _FILE.match(source.text, mention.start + 1)
    if not match:
        return None
    written, end = match[0], match.end()
    readings = _readings(visible, source.path, written.replace("\\ ", " "))
    target, cause = next(((t, why) for t, why in readings if visible.has(t)), ("", ""))
    if not target:
        return None
    if mention.place == "html":
        advice = "Put a blank line between the tag and the import."
        return Respelling(target, "it is inside an HTML block", end, "", advice)
    if mention.place == "glued":
        advice = "Put it on a line of its own, or drop the `@` if it need not load."
        return Respelling(target, "the `@` does not follow a space", end, "", advice)
    path = posixpath.relpath(target, posixpath.dirname(source.path) or ".")
    spelling = "@" + ("" if has_importable_start(path) else "./") + path.replace(" ", "\\ ")
    after = re.compile(r"\S*").match(source.text, end)
    glued = after[0] if after and named_path(path + after[0]) != path else ""
    if cause := cause or _fault_in(written):
        return Respelling(target, cause, end, f"{spelling} " if glued else spelling)
    if not glued or len(mention.word) < len(written):
        advice = "Put it in a list item, where the client reads the raw text."
        return Respelling(target, "Markdown reads part of the path as emphasis", end, "", advice)
    cause = f"`{glued[:10]}` is taken as part of its name"
    if glued[0].isalpha():
        return Respelling(target, cause, end + len(glued), f"{spelling} {glued}")
    return Respelling(
        target,
        cause,
        end + len(glued),
        "",
        f"Put a space after `{spelling}`, or drop the `@` if it need not load.",
    )


def _fault_in(written: str) -> str:
    """Return why the client does not read a path whole, or "" if it does."""
    if " " in written.replace("\\ ", ""):
        return "its path stops at the first space"
    return "" if has_importable_start(written) else "it starts with a non-ASCII letter"


def _readings(visible: VisibleFiles, importer: str, path: str) -> Iterator[tuple[str, str]]:
    """Yield each file that may be meant, with the slip that it would take."""
    if path.startswith(("~", "/")):
        if path.endswith(".md") and not path.startswith("~"):
            yield path[1:], "a leading `/` means the root of the disk"
        return
    yield resolve_import(visible, importer, path), ""
    yield resolve_import(visible, importer, path.replace("\\", "/")), "it has backslashes"
    yield resolve_import(visible, importer, unquote(path)), "`%` escapes are not decoded"
    yield (
        posixpath.normpath(path),
        "a path starts from the importing file's folder, not from the root",
    )
    if path.endswith((".md", ".MD")):
        exact = _by_lower_case(visible.project).get(
            resolve_import(visible, importer, path).lower(), ""
        )
        yield exact, "its case differs from the file's, which matters on Linux"


@per_project
def _by_lower_case(project: Project) -> dict[str, str]:
    return {path.lower(): path for path in project.paths}
