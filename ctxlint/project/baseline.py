"""The baseline file: findings that a team has accepted."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from ctxlint.errors import CtxlintError
from ctxlint.findings import Level
from ctxlint.project.files import Project
from ctxlint.project.writing import write_atomically
from ctxlint.tables import read_table

NAME = ".ctxlint-baseline.json"
VERSION = 2


class Accepted(NamedTuple):
    """One entry of the file."""

    path: str
    rule: str
    fingerprint: str
    context: str = ""  # A second hash, which holds when lines are wrapped anew.
    level: Level | None = None  # The highest that passes. Only version 1 has none.
    count: int = 1  # type: ignore[assignment]  # The file's key hides `tuple.count`.
    size: int | None = None  # For a finding of size: the most that passes.
    requests: int | None = None  # For a cause in Python: the most requests that it may reach.
    text: str = ""  # For whoever reviews the file.


def read_baseline(project: Project) -> list[Accepted]:
    if project.is_outside(NAME):
        raise CtxlintError(f"{NAME} is a link that leads out of the project")
    if not project.is_file(NAME):
        return []
    if isinstance(data := project.disk.read(project.real(NAME)), OSError):
        raise data
    path = project.locate(NAME)
    try:
        document = json.loads(data.decode("utf-8-sig"))
        if type(version := document["version"]) is not int or version < 1:
            raise CtxlintError(f"there is no version {version!r}")
        if version <= VERSION:
            return [read_table(Accepted, entry, "findings") for entry in document["findings"]]
    except (ValueError, LookupError, TypeError, RecursionError, CtxlintError) as error:
        raise CtxlintError(
            f"{path} is damaged ({error}); restore it, or delete it and run `ctxlint baseline`"
        ) from error
    raise CtxlintError(f"{path} has version {version}, which needs a newer ctxlint; upgrade")


def write_baseline(project: Project, entries: Iterable[Accepted]) -> None:
    """Write an entry a line, so that a change reviews and merges well."""
    ordered = sorted(entries, key=lambda entry: (entry.path, entry.rule, repr(entry)))
    rows = ({k: v for k, v in e._asdict().items() if v not in (None, "")} for e in ordered)
    lines = ",".join(f"\n    {json.dumps(row, ensure_ascii=False)}" for row in rows)
    text = f'{{\n  "version": {VERSION},\n  "findings": [{lines}\n  ]\n}}\n'
    # A file name that is not UTF-8 holds lone surrogates, which this turns into JSON escapes.
    write_atomically(project.root / project.real(NAME), text.encode(errors="backslashreplace"))
