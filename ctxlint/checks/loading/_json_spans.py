"""Spans in a JSON file, found by the words that lead to them."""

import json

from ctxlint.agents.json_files import Fault
from ctxlint.project.files import Project
from ctxlint.source import Span


def json_span(project: Project, path: str, *words: str) -> Span:
    """Return the span of the last of some keys and values that can be found one after another."""
    source = project.read(path)
    if source is None:
        return Span(path)
    span, start = Span(source.path), 0
    for word in words:
        written = json.dumps(word, ensure_ascii=False)
        if (at := source.text.find(written, start)) >= 0:
            span, start = source.span(at, at + len(written)), at + len(written)
    return span


def fault_span(project: Project, path: str, fault: Fault) -> Span:
    source = project.read(path)
    if fault.words or source is None:
        return json_span(project, path, *fault.words)
    return source.line_span(min(fault.line, len(source.lines)))
