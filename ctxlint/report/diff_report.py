"""Fixes as a unified diff."""

from collections.abc import Iterator, Mapping
from difflib import unified_diff

from ctxlint.credentials import redact
from ctxlint.project.files import Project
from ctxlint.report.display import inert, shown_path


def diff_text(project: Project, originals: Mapping[str, bytes]) -> Iterator[str]:
    """The diff is for reading: credentials and control characters are masked, as everywhere."""
    before = project.with_changes(originals)
    for path in sorted(originals):
        name = shown_path(project, path)
        old, new = (_lines(version, path) for version in (before, project))
        for line in unified_diff(old, new, f"a/{name}", f"b/{name}", lineterm=""):
            yield "\t".join(map(inert, line.split("\t")))


def _lines(project: Project, path: str) -> list[str]:
    source = project.source(path)
    text = redact(source.text, source.credentials) if source else ""
    return text.removesuffix("\n").split("\n") if source else []
