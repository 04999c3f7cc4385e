"""Works out what the fixes make of a project, in memory, and keeps those that do only good."""

import json
from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain

from ctxlint.engine.running import check_module
from ctxlint.engine.side_effects import Change, additions, has_fix, unmended
from ctxlint.engine.splicing import splice
from ctxlint.errors import CtxlintError
from ctxlint.findings import Edit, Finding
from ctxlint.markdown.frontmatter import read_header
from ctxlint.project.files import Project
from ctxlint.project.writing import is_read_only, write_atomically

# One fix can overlap another or bring the next to light, as when an import starts to load.
MAX_PASSES = 10
MAX_TRIALS = 60  # In a pass. Each one analyses the project.
Examine = Callable[[Project], Sequence[Finding]]


@dataclass
class Fixed:
    project: Project  # As it is after the fixes.
    count: int = 0
    originals: dict[str, bytes] = field(default_factory=dict)
    # Why a fix was not made, by the path, rule and summary of its finding.
    dropped: dict[tuple[str, str, str], str] = field(default_factory=dict)

    def drop(self, change: Change, reason: str) -> None:
        self.dropped[_identity(change.finding)] = reason

    def without_dropped_fix(self, finding: Finding) -> Finding:
        if _identity(finding) not in self.dropped:
            return finding
        return finding._replace(problem=finding.problem._replace(fix=None))


def fix(project: Project, wanted: Examine, everything: Examine, unsafe: bool) -> Fixed:
    """Apply the fixes of the `wanted` findings, until there are no more.

    `everything` gives all the findings of a project, by which a fix is judged.
    """
    fixed = Fixed(project)
    for _ in range(MAX_PASSES):
        before = fixed.project
        fixable = (
            finding
            for finding in wanted(before)
            if has_fix(finding, unsafe) and _identity(finding) not in fixed.dropped
        )
        if not (changes := _apart(_possible(fixed, fixable))):
            break
        kept, fixed.project = _harmless(fixed, changes, everything, unsafe)
        fixed.originals = {c.path: before.data(c.path) or b"" for c in kept} | fixed.originals
        fixed.count += len(kept)
    return fixed


def write_fixes(fixed: Fixed) -> None:
    root = fixed.project.root
    for path, original in fixed.originals.items():
        if (root / path).read_bytes() != original:
            raise CtxlintError(f"`{path}` changed while it was being fixed; nothing was written")
    for count, path in enumerate(fixed.originals):
        try:
            write_atomically(root / path, fixed.project.data(path) or b"")
        except OSError as error:
            done = f"{count} of {len(fixed.originals)} files were fixed"
            raise CtxlintError(f"`{path}` cannot be written ({error.strerror}); {done}") from error


def _identity(finding: Finding) -> tuple[str, str, str]:
    return finding.span.path, finding.rule, finding.problem.summary


def _possible(fixed: Fixed, findings: Iterable[Finding]) -> Iterator[Change]:
    project = fixed.project
    for finding in findings:
        edits = list(_edits(project, finding))
        paths = {project.real(edit.span.path) for edit in edits}
        if len(paths) == 1:
            change = Change(finding, paths.pop(), edits)
            if obstacle := _obstacle(fixed, change):
                fixed.drop(change, obstacle)
            else:
                yield change


def _edits(project: Project, finding: Finding) -> Iterator[Edit]:
    assert finding.problem.fix
    yield from finding.problem.fix.edits
    for target in finding.problem.fix.targets:
        if source := project.source(target.path):
            yield from check_module(finding.rule).edits_for(target, source)


def _obstacle(fixed: Fixed, change: Change) -> str | None:
    project, path = fixed.project, change.path
    if project.is_outside(path):
        return "the file lies outside the project"
    source, on_disk = project.source(path), project.on_disk()
    status = on_disk.status(path)
    if (
        not source
        or not status
        or on_disk.data(path) != fixed.originals.get(path, project.data(path))
    ):
        return "the file has changes that are not staged"
    if is_read_only(project.root / path):
        return "the file is read-only"
    if status.st_nlink > 1:  # They may lie anywhere, and may be read by other agents.
        return "the file has other hard links"
    # An edit is made from masked text, so it would write the mask into the file.
    for place in (source.span(found.start, found.end) for found in source.credentials):
        if any(place.start < e.span.end and e.span.start < place.end for e in change.edits):
            return "the text holds a credential"
    return None


def _apart(changes: Iterable[Change]) -> list[Change]:
    """Leave each change that touches an earlier one to the next pass."""
    taken: dict[str, list[tuple[tuple[int, int], tuple[int, int]]]] = {}

    def is_free(edit: Edit, path: str) -> bool:
        places = taken.setdefault(path, [])
        after = bisect_left(places, (edit.span.start,))
        return (after == 0 or places[after - 1][1] < edit.span.start) and (
            after == len(places) or edit.span.end < places[after][0]
        )

    kept = []
    for change in changes:
        if all(is_free(edit, change.path) for edit in change.edits):
            kept.append(change)
            for edit in change.edits:
                insort(taken[change.path], (edit.span.start, edit.span.end))
    return kept


def _harmless(
    fixed: Fixed, changes: list[Change], everything: Examine, unsafe: bool
) -> tuple[list[Change], Project]:
    """Return the changes that do no harm, and the project after them.

    All are tried together. A group that does harm loses those that are plainly to blame, or else
    is halved.
    """
    before, result = everything(fixed.project), fixed.project
    kept: list[Change] = []
    groups = [changes]
    for _ in range(MAX_TRIALS):
        if not groups:
            break
        group = groups.pop()
        harms, blamed = {"": "the file would be damaged"}, dict[int, str]()
        if trial := _changed(fixed.project, kept + group):
            after = everything(trial)
            harms = additions(before, after, kept + group, unsafe)
            in_file = Counter(change.path for change in group)
            blamed = {
                id(c): harms[c.path] for c in group if c.path in harms and in_file[c.path] == 1
            }
            blamed |= dict.fromkeys(unmended(before, after, kept + group), "the finding would stay")
        innocent = [change for change in group if id(change) not in blamed]
        if len(innocent) < len(group):
            for change in group:
                if id(change) in blamed:
                    fixed.drop(change, blamed[id(change)])
            groups += filter(None, [innocent])
        elif trial and not harms:
            kept, result = kept + group, trial
        elif len(group) == 1:
            fixed.drop(group[0], min(harms.values()))
        else:
            groups += [group[len(group) // 2 :], group[: len(group) // 2]]
    for change in chain(*groups):
        fixed.drop(change, "too many fixes beside it do harm to tell whether it does")
    return kept, result


def _changed(project: Project, changes: list[Change]) -> Project | None:
    """Return the project after the changes, or None if a file could not take them."""
    edits: dict[str, list[Edit]] = {}
    for change in changes:
        edits.setdefault(change.path, []).extend(change.edits)
    contents = {path: splice(path, project.data(path) or b"", edits[path]) for path in edits}
    if not all(contents.values()):
        return None
    after = project.with_changes(contents)
    is_broken = any(not _parses(after, path) and _parses(project, path) for path in contents)
    return None if is_broken else after


def _parses(project: Project, path: str) -> bool:
    source = project.source(path)
    with suppress(SyntaxError, ValueError):
        if source and path.endswith(".py"):
            from ctxlint.python.syntax import parse

            return bool(parse(source.text))
        if source and path.endswith(".json"):
            return json.loads(source.text) is not None
    return bool(source and read_header(source).fields)
