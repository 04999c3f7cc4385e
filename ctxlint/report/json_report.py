"""Findings as JSON."""

import json
from typing import Any

from ctxlint.credentials import redact
from ctxlint.engine.review import Review
from ctxlint.findings import Finding
from ctxlint.project.files import Project
from ctxlint.report.display import shown_path
from ctxlint.source import Span


def dump(document: dict[str, Any]) -> str:
    """Return ASCII, which any console can carry, with no `##` for a CI runner to obey."""
    return json.dumps(document).replace("##", "#\\u0023")


def review_json(project: Project, review: Review, findings: list[Finding]) -> dict[str, Any]:
    return {
        "findings": [finding_json(project, finding) for finding in findings],
        "checked": len(review.checked),
        "skipped": len(review.skipped),
        "held_back": review.held_back,
        "accepted": review.accepted,
        "failures": review.failures,
    }


def finding_json(project: Project, finding: Finding) -> dict[str, Any]:
    problem, cost = finding.problem, finding.cost
    return {
        "rule": finding.rule,
        "level": finding.level,
        "message": redact(finding.message),
        **span_json(project, problem.span),
        "related": [
            span_json(project, span) | {"label": redact(span.label)} for span in problem.related
        ],
        "cost": cost
        and {
            "tokens": cost.tokens,
            "per": cost.per,
            "usd": cost.usd,
            "exact": cost.exact,
            "at_least": cost.at_least,
        },
        "fix": problem.fix and ("safe" if problem.fix.safe else "unsafe"),
        "detail": redact(problem.detail) or None,
    }


def span_json(project: Project, span: Span) -> dict[str, Any]:
    return {
        "path": shown_path(project, span.path),
        "line": span.line,
        "column": span.column,
        "end_line": span.end_line,
        "end_column": span.end_column,
    }
