"""The classes and database tables that a text lists, and that the code no longer has.

A name alone may be a library's. It counts as the project's when most of its list is.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ctxlint.checks._evidence import evidence
from ctxlint.checks.instructions import _claims
from ctxlint.checks.instructions._missing_symbols import all_code, is_code
from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown import phrases
from ctxlint.markdown.document import Block, Container, Document
from ctxlint.markdown.sentences import words
from ctxlint.markdown.surroundings import column_head, lead_ins
from ctxlint.project.files import Project, per_project

# The first thing in a list item or a table's row, as code or in bold.
_ENTRY = lazy_regex(
    r"\n[ \t]*+[-*|] ++(?:\*\*`?|`)(?:(?P<class>(?:[A-Z][a-z\d]++){2,}+)"
    r"|(?P<table>[a-z][a-z\d_]{2,}+))(?=`|\*\*)"
)
_SCHEMA_FILE = lazy_regex(r"(?i)\.(?:sql|prisma)\Z|schema|migrat|model|entit")
_MOST_ENTRIES = 1000
_MOST_SCHEMA_FILES = 1000


class Name(NamedTuple):
    noun: str  # "class" or "table".
    text: str
    start: int
    block: Block


def missing_names(document: Document, project: Project) -> Iterator[Name]:
    for names in _lists_of_names(document):
        find = _missing_classes if names[0].noun == "class" else _missing_tables
        for name in find(names, document, project):
            start, end = name.start, name.start + len(name.text)
            if not _claims.is_said_absent(document, start, end) and not _claims.is_illustration(
                document, start, end
            ):
                yield name


def _lists_of_names(document: Document) -> Iterator[list[Name]]:
    lists: dict[tuple[Container | None, str], list[Name]] = {}
    matches = _ENTRY.finditer(f"\n{document.source.text}")
    for _, match in zip(range(_MOST_ENTRIES), matches, strict=False):
        noun = match.lastgroup or ""
        start = match.start(noun) - 1
        if (block := document.block_at(start)) and block.parent and block.kind != "code":
            name = Name(noun, match[noun], start, block)
            lists.setdefault((block.parent.parent, noun), []).append(name)
    return (names for names in lists.values() if len(names) > 1)


def _missing_classes(names: list[Name], document: Document, project: Project) -> list[Name]:
    """File names answer for most classes, so the code is searched only for the rest."""
    files = _code_by_stem(project)
    unfiled = [name for name in names if _folded(name.text) not in files]
    if not unfiled or len(unfiled) * 2 > len(names):
        return []
    filed = (name for name in names if name not in unfiled)
    if not any(name.text in evidence(project, files[_folded(name.text)]) for name in filed):
        return []
    code = all_code(project)
    return [name for name in unfiled if code and not any(name.text in each for each in code)]


def _missing_tables(names: list[Name], document: Document, project: Project) -> list[Name]:
    block = names[0].block
    labels = (column_head(document, block), *lead_ins(document, block)[:1], block.heading)
    label = next(filter(None, labels), None)
    if not label or not phrases.has("reference-tables", words(document, label)[:100]):
        return []
    schema = _schema_text(project)
    # An ORM names the table `order_items` after the class `OrderItem`.
    absent = [name for name in names if _singular(_folded(name.text)) not in schema]
    if not absent or len(absent) * 2 > len(names):
        return []
    code = all_code(project)
    return [name for name in absent if code and not any(name.text in each for each in code)]


@per_project
def _code_by_stem(project: Project) -> dict[str, str]:
    return {
        _folded(name.rpartition(".")[0]): paths[0]
        for name, paths in project.by_name.items()
        if is_code(name)
    }


@per_project
def _schema_text(project: Project) -> str:
    paths = [path for path in project.paths if _SCHEMA_FILE.search(path) and is_code(path)]
    texts = (evidence(project, path) for path in paths) if len(paths) <= _MOST_SCHEMA_FILES else ()
    return _folded("\n".join(texts))


def _folded(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "").replace(".", "")


def _singular(name: str) -> str:
    return re.sub(r"(?:ie|e)?s\Z", "", name)
