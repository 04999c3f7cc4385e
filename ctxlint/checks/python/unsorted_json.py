from collections.abc import Iterator

from ctxlint.checks.python._breakers import PARTS, Breaker, breakers
from ctxlint.findings import Edit, Level, Problem
from ctxlint.project.files import Project
from ctxlint.source import Source, Span


def check_project(project: Project) -> Iterator[Problem]:
    for found in breakers(project, _level, "json"):
        yield found.problem(
            f"{found.cause.what} writes keys into {PARTS[found.segment.part]} in whatever order "
            "they were added, so equal data can give different text and miss the cache.",
            "Pass `sort_keys=True`.",
        )


def _level(found: Breaker) -> Level:
    return (
        "warning"
        if found.is_marked or (found.segment.repeats and not found.cause.reason)
        else "info"
    )


def edits_for(target: Span, source: Source) -> Iterator[Edit]:
    from ctxlint.python.syntax.rewrites import add_sort_keys

    return add_sort_keys(target, source)
