"""What Claude Code is told about an edit."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ctxlint.engine.accepting import SECRETS
from ctxlint.findings import Finding
from ctxlint.guard.additions import added_findings
from ctxlint.guard.edits import content_after
from ctxlint.guard.views import edit_views
from ctxlint.project.files import Project
from ctxlint.report.display import plain
from ctxlint.source import Span

# The reply stays in the agent's context for the rest of the session.
_MOST_SHOWN = 5
# `check` advises revoking a credential, which an agent might go and do.
_LEAVE_OUT = "Leave it out, and name the environment variable or vault entry that holds it."


def verdict_on(path: str, tool_input: Mapping[str, Any], launch_folder: str) -> dict[str, Any]:
    """Return the hook's output, which is empty if there is nothing to say."""
    old = _content(path)
    before, after, name = edit_views(
        path, old, content_after(old or b"", tool_input), launch_folder
    )
    real = after.real(name)
    findings = added_findings(before, after, name)
    # "allow" is never given, since it would skip the user's own permission rules.
    if errors := [finding for finding in findings if finding.level == "error"]:
        lines = ["ctxlint refused this edit. Correct it and try again:", *_lines(errors, real)]
        if _name_a_missing_file(after, errors):
            lines.append("If you are about to create a file that it names, do that first.")
        output = {"permissionDecision": "deny", "permissionDecisionReason": "\n".join(lines)}
    elif findings:
        lines = [f"ctxlint warns about what this edit adds to {plain(Path(path).name)}:"]
        lines += _lines(findings, real)
        if _name_a_missing_file(after, findings):
            lines.append("A file that you are about to create needs no correction.")
        output = {"additionalContext": "\n".join(lines)}
    else:
        return {}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **output}}


def _content(path: str) -> bytes | None:
    try:
        return Path(path).read_bytes()
    except FileNotFoundError:
        return None


def _lines(findings: Sequence[Finding], edited: str) -> Iterator[str]:
    for finding in findings[:_MOST_SHOWN]:
        advice = _LEAVE_OUT if finding.rule == SECRETS else finding.problem.advice
        place = _place(finding.span, edited)
        line = f"- {place} [{finding.rule}] {finding.problem.summary} {advice}"
        # A problem that lies between files, such as a repeat, cannot be mended from one end.
        other = next((s for s in finding.spans if s.path not in (finding.span.path, edited)), None)
        yield plain(f"{line} See {_place(other, edited)}." if other else line)
    if len(findings) > _MOST_SHOWN:
        yield f"- and {len(findings) - _MOST_SHOWN} more"


def _place(span: Span, edited: str) -> str:
    if span.path == edited:
        return "this file" if span.is_whole_file else f"line {span.line}"
    return span.path if span.is_whole_file else f"{span.path}:{span.line}"


def _name_a_missing_file(project: Project, findings: Sequence[Finding]) -> bool:
    paths = (path for finding in findings for path in finding.problem.involves)
    return any(project.status(path) is None for path in paths)
