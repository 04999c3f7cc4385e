"""What `check` has to say about a project and the projects within it."""

import posixpath
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import cache, partial
from typing import NamedTuple

from ctxlint.engine.focus import Focus, focus_on
from ctxlint.engine.pipeline import Analysis, analyse, is_ignored_by_path
from ctxlint.engine.selection import gate_rules, selected_rules
from ctxlint.findings import Finding, Level, at_least
from ctxlint.project.baseline import read_baseline
from ctxlint.project.files import Project, per_project
from ctxlint.project.subprojects import paths_within, subprojects
from ctxlint.source import Span


class Options(NamedTuple):
    """The command line's choices, which beat every project's settings."""

    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    fail_on: Level | None = None
    with_info: bool = False
    use_baseline: bool = True
    gate: bool = False  # Whatever paths are asked about, find every finding that fails.


class Verdict(NamedTuple):
    finding: Finding
    fails: bool
    accepted: bool = False  # By a baseline.
    # The folder of the project whose settings and baseline hold for it, ending in `/` or empty.
    owner: str = ""


class Review(NamedTuple):
    verdicts: list[Verdict]  # In the order of their places.
    checked: frozenset[str]
    skipped: dict[str, str]  # Files that were left out, and why.
    failures: list[str]  # ctxlint's own.
    with_info: bool

    @property
    def findings(self) -> list[Finding]:
        """Those to show."""
        new = (verdict for verdict in self.verdicts if not verdict.accepted)
        return [v.finding for v in new if self.with_info or v.fails or v.finding.level != "info"]

    @property
    def failing(self) -> list[Finding]:
        return [v.finding for v in self.verdicts if v.fails and not v.accepted]

    @property
    def accepted(self) -> int:
        return sum(verdict.accepted for verdict in self.verdicts)

    @property
    def held_back(self) -> int:
        """How many info findings are not shown."""
        return len(self.verdicts) - self.accepted - len(self.findings)

    @property
    def skip_counts(self) -> Counter[str]:
        return Counter(self.skipped.values())


def review_project(
    project: Project, options: Options, paths: Collection[str] | None = None
) -> Review:
    """Judge the findings that involve the paths or, for None, all of them."""
    baseline = read_baseline(project) if options.use_baseline else []
    rules = selected_rules(project.settings, options.select, options.ignore)
    fail_on = options.fail_on or project.settings.fail_on
    everywhere = gate_rules(project.settings, fail_on) if options.gate else ()
    focus = None if paths is None else focus_on(project, paths, everywhere)
    analysis = _analyses(project)(rules, focus)
    verdicts = [Verdict(found, at_least(found.level, fail_on)) for found in analysis.findings]
    result = Review(
        verdicts,
        frozenset(analysis.checked),
        analysis.skipped,
        analysis.failures,
        options.with_info,
    )
    for folder, inner in subprojects(project).items():
        is_whole = paths is None or any(f"{folder}/".startswith(f"{path}/") for path in paths)
        asked = None if is_whole else paths_within(folder, paths or ())
        if asked != [] or options.gate:
            result = _joined(
                project, result, f"{folder}/", inner, review_project(inner, options, asked)
            )
    if not baseline or not result.verdicts:
        return result
    from ctxlint.engine.accepting import accepted_by

    open_ones = [verdict.finding for verdict in result.verdicts if not verdict.accepted]
    judged = iter(accepted_by(project, open_ones, baseline))
    return result._replace(verdicts=[_judged(verdict, judged) for verdict in result.verdicts])


@per_project
def _analyses(project: Project) -> Callable[[frozenset[str], Focus | None], Analysis]:
    """Fixing asks about each state of the project more than once."""
    return cache(partial(analyse, project))


def _judged(verdict: Verdict, answers: Iterator[tuple[Finding, bool]]) -> Verdict:
    if verdict.accepted:
        return verdict
    finding, accepted = next(answers)
    return verdict._replace(finding=finding, accepted=accepted)


def _joined(project: Project, outer: Review, prefix: str, inner: Project, own: Review) -> Review:
    """Let an inner project speak for its files. A finding that reaches out of it stays outer."""
    moved = [
        verdict._replace(finding=_relocated(verdict.finding, prefix), owner=prefix + verdict.owner)
        for verdict in own.verdicts
    ]
    known = {(v.finding.rule, v.finding.span.path, v.finding.span.line) for v in moved}
    inner_rules = selected_rules(inner.settings)

    def is_outer(finding: Finding) -> bool:
        span = finding.span
        return not span.path.startswith(prefix) or (
            not all(other.path.startswith(prefix) for other in finding.spans)
            and (finding.rule, span.path, span.line) not in known
            and finding.rule in inner_rules
            and not is_ignored_by_path(inner, finding.rule, span.path.removeprefix(prefix))
        )

    verdicts = [verdict for verdict in outer.verdicts if is_outer(verdict.finding)]
    verdicts += (
        v for v in moved if not is_ignored_by_path(project, v.finding.rule, v.finding.span.path)
    )
    checked = {path for path in outer.checked if not path.startswith(prefix)}
    skipped = {path: why for path, why in outer.skipped.items() if not path.startswith(prefix)}
    return outer._replace(
        verdicts=sorted(verdicts, key=lambda verdict: verdict.finding.order),
        checked=frozenset(checked.union(prefix + path for path in own.checked)),
        skipped=skipped | {prefix + path: why for path, why in own.skipped.items()},
        failures=outer.failures + own.failures,
    )


def _relocated(finding: Finding, prefix: str) -> Finding:
    """Return an inner project's finding with its paths as the outer project has them."""

    def place(path: str) -> str:
        return posixpath.normpath(posixpath.join(prefix, path))

    def move(*spans: Span) -> tuple[Span, ...]:
        return tuple(span._replace(path=place(span.path)) for span in spans)

    problem, fix = finding.problem, finding.problem.fix
    if fix:
        edits = tuple(edit._replace(span=move(edit.span)[0]) for edit in fix.edits)
        fix = fix._replace(edits=edits, targets=move(*fix.targets))
    problem = problem._replace(
        span=move(problem.span)[0],
        related=move(*problem.related),
        requests=move(*problem.requests),
        involves=tuple(map(place, problem.involves)),
        fix=fix,
    )
    return finding._replace(problem=problem)
