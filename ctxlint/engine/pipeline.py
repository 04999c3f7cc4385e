"""From a project to its findings."""

import zlib
from collections.abc import Collection, Iterable
from enum import StrEnum
from typing import NamedTuple

from ctxlint.engine.focus import Focus
from ctxlint.engine.ignoring import unused
from ctxlint.engine.results import Results, pack, unpack
from ctxlint.engine.selection import UNCHECKED, UNUSED
from ctxlint.findings import Finding
from ctxlint.pages import pages, rules_named
from ctxlint.project.files import Project
from ctxlint.project.globs import matches
from ctxlint.project.parallel import parallel_map
from ctxlint.project.reuse import recall, remember
from ctxlint.tokens.meter import Meter

# Past this many paths it pays to check everything and cache it.
NARROW_FOCUS = 50
_PROSE = (".md", ".mdc", ".mdx", ".markdown", ".txt", ".text")


class FrontEnd(StrEnum):
    PYTHON = "python"
    CONFIGURATION = "configuration"


class Analysis(NamedTuple):
    findings: list[Finding]  # As the settings and ignore comments leave them, in order.
    checked: list[str]
    skipped: dict[str, str]  # Files that were left out, and why.
    failures: list[str]  # ctxlint's own. With any, findings may be missing.


def analyse(
    project: Project, rules: Collection[str], focus: Focus | None = None, keep_views: bool = False
) -> Analysis:
    """`keep_views` leaves the rebuilt requests on the project, for a caller that needs them too."""
    parts = _run_front_ends(project, rules, focus, keep_views)
    checked = {path for part in parts for path in part.checked}
    named = {project.real(path) for path in project.named if path.lower().endswith(_PROSE)}
    if unclaimed := sorted(filter(project.is_file, named - checked)):
        from ctxlint.engine.front_ends import check_named_files

        parts.append(check_named_files(project.afresh(), rules, unclaimed))
        checked.update(parts[-1].checked)
    found = [finding for part in parts for finding in part.findings]
    if UNUSED in rules and (ignores := [ignore for part in parts for ignore in part.ignores]):
        from ctxlint.checks.loading.unused_ignore import check_ignores

        problems = check_ignores(unused(ignores, rules))
        found += (Finding(UNUSED, pages()[UNUSED].level, problem) for problem in problems)
    # Both front ends may have read one file, as when Python loads a skill into its prompt.
    once = {(f.rule, f.span, f.problem.summary): f for f in reversed(found)}.values()
    levels = project.settings.levels
    findings = [
        finding._replace(level=levels[finding.rule]) if finding.rule in levels else finding
        for finding in once
        if focus is None or focus.involves(finding)
        if not is_ignored_by_path(project, finding.rule, finding.span.path)
    ]
    skipped = {path: why for part in parts for path, why in part.skipped.items()}
    if focus:
        checked = set(filter(focus.holds, checked))
        skipped = {path: why for path, why in skipped.items() if focus.holds(path)}
    failures = sorted({failure for part in parts for failure in part.failures})
    return Analysis(sorted(findings, key=lambda f: f.order), sorted(checked), skipped, failures)


def find(project: Project, rules: Collection[str]) -> list[Finding]:
    """Return the findings, and leave the views and any failures on the project."""
    analysis = analyse(project, rules, keep_views=True)
    project.failures += analysis.failures
    return analysis.findings


def priced(findings: Iterable[Finding], meter: Meter) -> list[Finding]:
    findings = list(findings)
    costs = iter(meter.price([f.problem.waste for f in findings if f.problem.waste]))
    return [f._replace(cost=next(costs)) if f.problem.waste else f for f in findings]


def is_ignored_by_path(project: Project, rule: str, path: str) -> bool:
    return project.is_excluded(path) or any(
        matches(path, (pattern,)) and rule in rules_named(names)
        for pattern, names in project.settings.per_path_ignores.items()
    )


def _run_front_ends(
    project: Project, rules: Collection[str], focus: Focus | None, keep_views: bool
) -> list[Results]:
    groups = {pages()[rule].group for rule in rules if rule != UNCHECKED}
    wanted = []
    if "python" in groups and project.paths_ending(".py"):
        wanted.append(FrontEnd.PYTHON)
    if groups != {"python"}:
        wanted.append(FrontEnd.CONFIGURATION)
    edited = focus.paths if focus else ()
    known = {
        front_end: recall(project, _entry_name(front_end, rules), edited) for front_end in wanted
    }
    pending = [front_end for front_end in wanted if known[front_end] is None]

    def run(front_end: FrontEnd) -> object:
        return _packed_results(project, front_end, rules, focus)

    packed = map(run, pending) if keep_views else parallel_map(run, pending)
    known.update(zip(pending, packed, strict=True))
    return [unpack(known[front_end]) for front_end in wanted]


def _packed_results(
    project: Project, front_end: FrontEnd, rules: Collection[str], focus: Focus | None
) -> object:
    from ctxlint.engine import front_ends

    if focus and (front_end is FrontEnd.PYTHON or len(focus.paths) > NARROW_FOCUS):
        focus = None
    # On a project of its own, what this front end looks at is all that its cache entry rests on.
    own = project.afresh()
    if front_end is FrontEnd.PYTHON:
        packed = pack(front_ends.check_python(own, rules))
    else:
        packed = pack(front_ends.check_configuration(own, rules, focus))
    project.derived |= own.derived
    if focus is None:
        remember(own, _entry_name(front_end, rules), packed)
    return packed


def _entry_name(front_end: FrontEnd, rules: Collection[str]) -> str:
    return f"{front_end}-{zlib.crc32(' '.join(sorted(rules)).encode()):08x}"
