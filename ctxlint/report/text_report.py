"""Findings for a person to read, in plain strings: importing rich would slow every commit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxlint.engine.review import Review
from ctxlint.findings import LEVELS, Finding, plural
from ctxlint.project.files import Project
from ctxlint.report.display import describe_cost, plain, shown_path
from ctxlint.report.frames import frame
from ctxlint.source import Span

LONG_REPORT = 10  # Findings. Past this, counts by rule follow them.
MAX_REPEATS = 8
MAX_RELATED = 10
_STYLES = {"error": "1;31", "warning": "1;33", "info": "1;36", "gutter": "1;34", "bold": "1"}


class _Page(NamedTuple):
    project: Project
    color: bool

    def paint(self, style: str, text: str) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self.color and text else text

    def place(self, span: Span) -> str:
        path = plain(shown_path(self.project, span.path))
        return path if span.is_whole_file else f"{path}:{span.line}:{span.column}"


def findings_text(
    project: Project, findings: Sequence[Finding], *, color: bool, every_repeat: bool
) -> Iterator[str]:
    """Show a rule's first finding in a file in full, and its repeats briefly. Errors come last."""
    page = _Page(project, color)
    groups: dict[tuple[str, str, str], list[Finding]] = {}
    for finding in sorted(findings, key=lambda finding: LEVELS.index(finding.level)):
        groups.setdefault((finding.span.path, finding.rule, finding.level), []).append(finding)
    for first, *repeats in groups.values():
        yield from _in_full(page, first)
        shown = repeats if every_repeat else repeats[:MAX_REPEATS]
        if repeats:
            yield f"  {page.paint('bold', f'{len(repeats):,} more in this file:')}"
        for finding in shown:
            yield f"    {page.place(finding.span)}: {_briefly(finding, first)}"
        if len(shown) < len(repeats):
            yield f"    and {len(repeats) - len(shown):,} more, which --all lists"
        yield ""


def summary_text(review: Review, findings: Sequence[Finding]) -> Iterator[str]:
    if len(findings) > LONG_REPORT:
        yield from _counts_by_rule(findings)
    levels = Counter(finding.level for finding in findings)
    nouns = {"error": "error", "warning": "warning", "info": "info finding"}
    counts = [plural(levels[level], nouns[level]) for level in LEVELS[::-1] if levels[level]]
    if counts:
        yield f"Found {', '.join(counts)}. `ctxlint explain RULE` says more about a rule."
    elif review.failures:
        yield "The check did not finish."
    elif review.checked:
        yield f"No findings in {plural(len(review.checked), 'file')}."
    elif not review.skipped:
        yield "Nothing to check: found no instruction files, skills, memory or Python."
    if review.skipped:
        reasons = (f"{why} ({count:,})" for why, count in review.skip_counts.most_common())
        yield f"Skipped {plural(len(review.skipped), 'file')}: {', '.join(reasons)}."
    fixes = Counter(finding.problem.fix.safe for finding in findings if finding.problem.fix)
    if fixes[True]:
        yield f"--fix mends {fixes[True]:,}."
    if fixes[False]:
        yield f"--fix --unsafe-fixes mends {fixes[False]:,}; see the edits first with --diff."
    if review.held_back:
        yield f"{plural(review.held_back, 'info finding')} held back; --all shows them."
    if review.accepted:
        yield f"{plural(review.accepted, 'finding')} accepted by the baseline."


def launch_change_text(before: int, after: int) -> str:
    change = f"{after - before:+,}" + (f", {after / before - 1:+.0%}" if before else "")
    return f"This commit takes the launch from ~{before:,} to ~{after:,} tokens ({change})."


def _counts_by_rule(findings: Sequence[Finding]) -> Iterator[str]:
    counts = Counter((finding.level, finding.rule) for finding in findings)
    width = len(f"{max(counts.values()):,}")
    for level, rule in sorted(counts, key=lambda key: (-LEVELS.index(key[0]), -counts[key], key)):
        yield f"{counts[level, rule]:>{width},}  {level:<7}  {rule}"
    yield ""


def _in_full(page: _Page, finding: Finding) -> Iterator[str]:
    problem = finding.problem
    title = page.paint(finding.level, f"{finding.level}[{finding.rule}]")
    yield f"{title}: {page.paint('bold', plain(problem.summary))}"
    lines = list(frame(page.project, problem.span))
    width = len(str(lines[-1][0])) if lines else 1
    margin = " " * width
    yield f"{margin}{page.paint('gutter', '-->')} {page.place(problem.span)}"
    for number, text, marker in lines:
        yield f"{page.paint('gutter', f'{number:>{width}} |')} {text}".rstrip()
        if marker:
            yield f"{margin} {page.paint('gutter', '|')} {page.paint(finding.level, marker)}"
    note = f"{margin} {page.paint('gutter', '=')}"
    for span in _ends(problem.related):
        label = f": {plain(span.label)}" if span and span.label else ""
        yield f"{note} {page.place(span)}{label}" if span else f"{note} …"
    if finding.cost and finding.cost.tokens:
        yield f"{note} {page.paint('bold', 'cost')}: {describe_cost(finding.cost)}"
    yield f"{note} {page.paint('bold', 'help')}: {plain(problem.advice)}"
    if problem.detail:
        yield ""
        yield from (f"      {plain(line)}".rstrip() for line in problem.detail.splitlines())


def _ends(spans: Sequence[Span]) -> Sequence[Span | None]:
    """Keep the start and the end of a long path."""
    return spans if len(spans) <= MAX_RELATED else [*spans[: MAX_RELATED - 3], None, *spans[-2:]]


def _briefly(finding: Finding, first: Finding) -> str:
    same_advice = finding.problem.advice == first.problem.advice
    words = plain(finding.problem.summary if same_advice else finding.message)
    return f"{words} Cost: {describe_cost(finding.cost)}." if finding.cost else words
