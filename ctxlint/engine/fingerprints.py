"""What identifies a finding while the lines around it move."""

import hashlib
import re
from collections.abc import Iterable, Iterator

from ctxlint.findings import Finding
from ctxlint.project.files import Project
from ctxlint.source import Span

# A list item is the same item under another number or bullet.
_MARKER = re.compile(r"\A(?:[-*+]|\d+[.)]) ")


def fingerprints(project: Project, findings: Iterable[Finding]) -> Iterator[str]:
    """Hash each finding's lines. Baselines store these, so a change here needs a new version."""
    by_lines: dict[tuple[str, int, int], str] = {}
    for finding in findings:
        span, size = finding.span, finding.problem.size
        if size:
            yield _digest(size[1])
            continue
        key = (span.path, span.line, span.end_line)
        if key not in by_lines:
            by_lines[key] = _digest(flagged_lines(project, span))
        yield by_lines[key]


def flagged_lines(project: Project, span: Span) -> str:
    """Return the words on a span's lines, or none for a span that stands for the whole file."""
    source = None if span.is_whole_file else project.unmasked(span.path)
    lines = source.lines[span.line - 1 : span.end_line] if source else []
    return _MARKER.sub("", " ".join(" ".join(lines).split()))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
