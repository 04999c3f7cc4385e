"""Works out what the fixes make of a project, in memory."""

import json
from bisect import bisect_left, insort
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from ctxlint.engine.checking import check_module
from ctxlint.engine.review import Review
from ctxlint.engine.splicing import splice
from ctxlint.errors import CtxlintError
from ctxlint.findings import Edit, Finding
from ctxlint.markdown.frontmatter import read_header
from ctxlint.project.files import Project
from ctxlint.project.writing import write_atomically

# One fix can overlap another or bring the next to light, as when an import starts to load.
MAX_PASSES = 10


@dataclass(frozen=True)
class Fixed:
    project: Project  # As it is after the fixes.
    count: int
    originals: dict[str, bytes]


def fix(project: Project, examine: Callable[[Project], Review], unsafe: bool) -> Fixed:
    """Apply the fixes of the findings under review, until there are no more."""
    count, originals = 0, dict[str, bytes]()
    for _ in range(MAX_PASSES):
        findings = examine(project).findings
        fixable = (f for f in findings if f.problem.fix and (unsafe or f.problem.fix.safe))
        edited = {}
        for path, fixes in _by_file(project, fixable).items():
            fixes = _apart(fixes)
            data = _applied(project, path, fixes)
            if data is None:  # One of them breaks the file; the others need not wait for it.
                fixes = [edits for edits in fixes if _applied(project, path, [edits]) is not None]
                data = _applied(project, path, fixes)
            if data is not None:
                originals.setdefault(path, project.data(path) or b"")
                edited[path] = data
                count += len(fixes)
        if not edited:
            break
        project = project.with_changes(edited)
    return Fixed(project, count, originals)


def write_fixes(fixed: Fixed) -> None:
    root = fixed.project.root
    for path, original in fixed.originals.items():
        if (root / path).read_bytes() != original:
            raise CtxlintError(f"`{path}` changed while it was being fixed; nothing was written")
    for path in fixed.originals:
        write_atomically(root / path, fixed.project.data(path) or b"")


def _by_file(project: Project, findings: Iterable[Finding]) -> dict[str, list[list[Edit]]]:
    """Return each fix as its edits, which all lie in one file of the project."""
    fixes: dict[str, list[list[Edit]]] = {}
    for finding in findings:
        edits = list(_edits(project, finding))
        paths = {project.real(edit.span.path) for edit in edits}
        if len(paths) != 1 or project.is_outside(path := paths.pop()):
            continue
        if not any(_covers_credential(project, edit) for edit in edits):
            fixes.setdefault(path, []).append(edits)
    return fixes


def _covers_credential(project: Project, edit: Edit) -> bool:
    """The edit was made from masked text, so it would write the mask into the file."""
    source = project.source(edit.span.path)
    places = (source.span(c.start, c.end) for c in source.credentials) if source else ()
    return any(place.start < edit.span.end and edit.span.start < place.end for place in places)


def _edits(project: Project, finding: Finding) -> Iterator[Edit]:
    assert finding.problem.fix
    yield from finding.problem.fix.edits
    for target in finding.problem.fix.targets:
        if source := project.source(target.path):
            yield from check_module(finding.rule).edits_for(target, source)


def _apart(fixes: list[list[Edit]]) -> list[list[Edit]]:
    """Leave each fix that touches an earlier one to the next pass."""
    taken: list[tuple[tuple[int, int], tuple[int, int]]] = []

    def is_free(edit: Edit) -> bool:
        after = bisect_left(taken, (edit.span.start,))
        return (after == 0 or taken[after - 1][1] < edit.span.start) and (
            after == len(taken) or edit.span.end < taken[after][0]
        )

    kept = []
    for edits in fixes:
        if all(map(is_free, edits)):
            kept.append(edits)
            for edit in edits:
                insort(taken, (edit.span.start, edit.span.end))
    return kept


def _applied(project: Project, path: str, fixes: list[list[Edit]]) -> bytes | None:
    """Return the file after the fixes, or None if that is no change or no longer parses."""
    before = project.data(path)
    after = before and splice(path, before, [edit for edits in fixes for edit in edits])
    if not after or after == before:
        return None
    return (
        after
        if _parses(project.with_changes({path: after}), path) or not _parses(project, path)
        else None
    )


def _parses(project: Project, path: str) -> bool:
    source = project.source(path)
    with suppress(SyntaxError, ValueError):
        if source and path.endswith(".py"):
            from ctxlint.python.syntax import parse

            return bool(parse(source.text))
        if source and path.endswith(".json"):
            return json.loads(source.text) is not None
    return bool(source and read_header(source).fields)
