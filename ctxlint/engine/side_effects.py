"""Compares the findings before and after some fixes, to see what harm they did."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ctxlint.findings import LEVELS, Edit, Finding, at_least


class Change(NamedTuple):
    """One finding's edits, which all lie in one file."""

    finding: Finding
    path: str
    edits: list[Edit]


def has_fix(finding: Finding, unsafe: bool) -> bool:
    return finding.problem.fix is not None and (unsafe or finding.problem.fix.safe)


def additions(
    before: Sequence[Finding], after: Sequence[Finding], changes: list[Change], unsafe: bool
) -> dict[str, str]:
    """Name a new warning or error for each file that has one which the next pass cannot mend."""
    mended = {(change.finding.rule, change.finding.span) for change in changes}
    others = [finding for finding in before if (finding.rule, finding.span) not in mended]
    lasting = [finding for finding in after if not has_fix(finding, unsafe)]
    found: dict[str, str] = {}
    for floor in LEVELS[1:]:
        old, new = (
            Counter((f.span.path, f.rule) for f in findings if at_least(f.level, floor))
            for findings in (others, lasting)
        )
        found |= {path: f"it would add `{rule}` in {path}" for path, rule in new - old}
    return found


def unmended(
    before: Sequence[Finding], after: Sequence[Finding], changes: list[Change]
) -> set[int]:
    """Return the ids of the changes after which their line has as many findings of their rule."""
    shifts: dict[str, list[tuple[int, int]]] = {}
    for change in changes:
        for edit in change.edits:
            if added := edit.text.count("\n") - (edit.span.end_line - edit.span.line):
                shifts.setdefault(change.path, []).append((edit.span.end_line, added))

    def place(finding: Finding, is_old: bool) -> tuple[object, ...]:
        span = finding.span
        above = shifts.get(span.path, ()) if is_old else ()
        line = span.line + sum(added for end, added in above if end < span.line)
        return span.path, line, finding.rule, finding.level

    old = Counter(place(finding, True) for finding in before)
    new = Counter(place(finding, False) for finding in after)
    places = ((change, place(change.finding, True)) for change in changes)
    return {id(change) for change, at in places if new[at] >= old[at] > 0}
