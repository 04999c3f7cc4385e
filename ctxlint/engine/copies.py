"""Gives one finding for a file and its identical copies."""

from collections.abc import Sequence

from ctxlint.findings import Finding
from ctxlint.project.files import Project


def without_copies(project: Project, findings: Sequence[Finding]) -> list[Finding]:
    """The first copy keeps the finding and names the others. Each error stays its own."""
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        span, problem = finding.span, finding.problem
        can_merge = finding.level != "error" and project.is_file(span.path)
        content = project.data(span.path) if can_merge else None
        key = (
            content or span.path,
            finding.rule,
            finding.level,
            span.start,
            span.end,
            problem.summary,
        )
        groups.setdefault(key, []).append(finding)
    return [_with_copies(first, copies) for first, *copies in groups.values()]


def _with_copies(finding: Finding, copies: list[Finding]) -> Finding:
    if not copies:
        return finding
    places = (copy.span._replace(label="an identical copy") for copy in copies)
    related = (*finding.problem.related, *places)
    return finding._replace(problem=finding.problem._replace(related=related))
