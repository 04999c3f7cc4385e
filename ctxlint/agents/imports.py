"""From an `@word` to the file that Claude Code would import."""

import posixpath
import re
from functools import cache
from itertools import islice

from ctxlint.agents.client_facts import facts
from ctxlint.agents.paths import resolve
from ctxlint.agents.visible_files import VisibleFiles
from ctxlint.markdown.document import Document
from ctxlint.markdown.mentions import Mention, find_mentions
from ctxlint.project.files import Project, per_project

MAX_MENTIONS = 20_000
_FORGIVEN = ".,;:!?)]}"


def mentions_in(project: Project, document: Document) -> list[Mention]:
    found = _mentions(project)
    if document not in found:
        found[document] = list(islice(find_mentions(document), MAX_MENTIONS))
        if len(found[document]) == MAX_MENTIONS:
            cause = f"only its first {MAX_MENTIONS:,} `@` words were read as imports"
            project.note_unchecked(document.source.path, cause)
    return found[document]


@per_project
def _mentions(project: Project) -> dict[Document, list[Mention]]:
    return {}


def named_path(word: str) -> str:
    """Return the path that the client takes a word for."""
    path = word.partition("#")[0].replace("\\ ", " ")
    bare = path.rstrip(_FORGIVEN)
    return bare if bare.lower().endswith(".md") else path


def has_importable_start(path: str) -> bool:
    return bool(re.match(r"[A-Za-z0-9._-]|~/|/.", path))


def resolve_import(visible: VisibleFiles, importer: str, path: str) -> str:
    """Return where a path leads from the importing file. `~/` stays if home may not be read."""
    if path.startswith("~/"):
        return posixpath.normpath(f"{visible.home}{path[1:]}") if visible.home else path
    return visible.spelled(resolve(posixpath.dirname(importer), path))


def target_of(visible: VisibleFiles, importer: str, mention: Mention) -> str | None:
    """Return the file that a mention makes the client look for, if any."""
    path = named_path(mention.word)
    return (
        resolve_import(visible, importer, path)
        if mention.is_scanned and has_importable_start(path)
        else None
    )


def extension(path: str) -> str:
    return posixpath.splitext(path)[1][1:].lower()


def is_importable(path: str) -> bool:
    return extension(path) in _extensions()


@cache
def _extensions() -> frozenset[str]:
    return frozenset(["", *facts()["import-extensions"].split()])
