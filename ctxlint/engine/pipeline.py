"""From a project to the findings that a command reports."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ctxlint.engine import checking
from ctxlint.engine.focus import Focus
from ctxlint.engine.ignoring import unused
from ctxlint.engine.results import Results, pack, unpack
from ctxlint.engine.reuse import recall, remember
from ctxlint.engine.selection import UNCHECKED, UNUSED
from ctxlint.findings import Finding
from ctxlint.pages import pages, rules_named
from ctxlint.project.files import Project
from ctxlint.project.globs import matches
from ctxlint.project.parallel import parallel_map
from ctxlint.tokens.meter import Meter

# Past this many paths, such as one batch of `pre-commit run --all-files`, it pays to check
# everything and cache it.
NARROW_FOCUS = 50


class Analysis(NamedTuple):
    findings: list[Finding]  # As the settings and ignore comments leave them, in order.
    checked: list[str]


def analyse(
    project: Project, rules: Collection[str], focus: Focus | None = None, keep_views: bool = False
) -> Analysis:
    """`keep_views` leaves the rebuilt requests on the project, for a caller that needs them too."""
    groups = {pages()[rule].group for rule in rules if rule != UNCHECKED}
    wanted = (
        ["python"] if "python" in groups and any(p.endswith(".py") for p in project.paths) else []
    )
    wanted += ["configuration"] * (groups != {"python"})
    known = {front_end: recall(project, front_end, rules) for front_end in wanted}
    pending: list[Callable[[], Results]] = [
        partial(_results, project, front_end, rules, focus)
        for front_end in wanted
        if not known[front_end]
    ]
    if len(pending) > 1 and not keep_views:
        packed = parallel_map(lambda result: pack(result()), pending)
        pending = [partial(unpack, each) for each in packed]
    parts = [*filter(None, known.values()), *(result() for result in pending)]
    found = [finding for part in parts for finding in part.findings]
    if UNUSED in rules and (ignores := [ignore for part in parts for ignore in part.ignores]):
        problems = checking.check_module(UNUSED).check_ignores(unused(ignores, rules))
        found += (Finding(UNUSED, pages()[UNUSED].level, problem) for problem in problems)
    # Both front ends may have read one file, as when Python loads a skill into its prompt.
    once = {(f.rule, f.span, f.problem.summary): f for f in reversed(found)}.values()
    levels = project.settings.levels
    findings = [
        replace(finding, level=levels[finding.rule]) if finding.rule in levels else finding
        for finding in once
        if (focus is None or focus.involves(finding)) and not _ignored_by_path(project, finding)
    ]
    findings.sort(key=lambda f: (f.span.path, f.span.line, f.span.column, f.rule, f.message))
    checked = {path for part in parts for path in part.checked}
    return Analysis(findings, sorted(filter(focus.holds, checked) if focus else checked))


def find(project: Project, rules: Collection[str]) -> list[Finding]:
    return analyse(project, rules, keep_views=True).findings


def priced(findings: Iterable[Finding], meter: Meter) -> list[Finding]:
    findings = list(findings)
    costs = iter(meter.price([f.problem.waste for f in findings if f.problem.waste]))
    return [replace(f, cost=next(costs)) if f.problem.waste else f for f in findings]


def _results(
    project: Project, front_end: str, rules: Collection[str], focus: Focus | None
) -> Results:
    if focus and (front_end == "python" or len(focus.paths) > NARROW_FOCUS):
        focus = None
    # On a project of its own, what this front end looks at is all that its cache entry rests on.
    own = project.afresh()
    is_python = front_end == "python"
    results = (
        checking.check_python(own, rules)
        if is_python
        else checking.check_configuration(own, rules, focus)
    )
    project.derived |= own.derived
    if focus is None:
        remember(own, front_end, rules, results)
    return results


def _ignored_by_path(project: Project, finding: Finding) -> bool:
    path = finding.span.path
    return project.is_excluded(path) or any(
        matches(path, (pattern,)) and finding.rule in rules_named(names)
        for pattern, names in project.settings.per_path_ignores.items()
    )
