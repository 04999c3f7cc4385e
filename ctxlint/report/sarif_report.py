"""Findings as SARIF 2.1.0."""

from collections import Counter
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from ctxlint import __version__
from ctxlint.engine.fingerprints import digest, fingerprint
from ctxlint.findings import Finding
from ctxlint.pages import Page, pages
from ctxlint.project.files import Project
from ctxlint.report.display import full_message, plain, repository_path
from ctxlint.source import Span

SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
# In a SARIF message, brackets make a link and braces a placeholder.
_LITERAL = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def sarif(project: Project, findings: Sequence[Finding], failures: Sequence[str]) -> dict[str, Any]:
    rules = sorted({finding.rule for finding in findings})
    copies: Counter[str] = Counter()
    results = []
    for finding in findings:
        identity = digest(
            f"{finding.rule}:{_uri(project, finding.span)}:{fingerprint(project, finding)}"
        )
        copies[identity] += 1
        related = list(enumerate(finding.problem.related, 1))
        message = _message(full_message(finding), *finding.problem.detail.splitlines())
        # GitHub shows a related location only if the message links to it.
        message["text"] += "".join(f"\n{_link(project, number, span)}" for number, span in related)
        results.append(
            {
                "ruleId": finding.rule,
                "ruleIndex": rules.index(finding.rule),
                "level": _LEVELS[finding.level],
                "message": message,
                "locations": [_location(project, finding.span)],
                "relatedLocations": [{"id": n, **_location(project, span)} for n, span in related],
                # The only key that GitHub reads.
                "partialFingerprints": {
                    "primaryLocationLineHash": f"{identity}:{copies[identity]}"
                },
            }
        )
    driver = {
        "name": "ctxlint",
        "version": __version__,
        "rules": [_rule(pages()[r]) for r in rules],
    }
    notes = [{"level": "error", "message": _message(failure)} for failure in failures]
    invocation = {"executionSuccessful": not failures, "toolExecutionNotifications": notes}
    run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return {"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(page: Page) -> dict[str, Any]:
    explanation = page.body.partition("\n## Examples")[0]
    return {
        "id": page.id,
        "shortDescription": {"text": page.summary},
        "fullDescription": {"text": page.summary},
        "help": {"text": explanation, "markdown": explanation},
        "defaultConfiguration": {"level": _LEVELS[page.level]},
        "properties": {"tags": [page.group]},
    }


def _location(project: Project, span: Span) -> dict[str, Any]:
    region = {
        "startLine": span.line,
        "startColumn": span.column,
        "endLine": span.end_line,
        "endColumn": span.end_column,
    }
    place = {"artifactLocation": {"uri": _uri(project, span)}, "region": region}
    return {"physicalLocation": place} | ({"message": _message(span.label)} if span.label else {})


def _link(project: Project, number: int, span: Span) -> str:
    place = _message(f"{repository_path(project, span.path)}:{span.line}")["text"]
    return f"[{place}]({number})" + (f": {_message(span.label)['text']}" if span.label else "")


def _uri(project: Project, span: Span) -> str:
    return quote(repository_path(project, span.path), errors="surrogateescape")


def _message(*lines: str) -> dict[str, str]:
    return {"text": "\n".join(map(plain, lines)).translate(_LITERAL)}
