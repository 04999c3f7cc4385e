from collections.abc import Iterator

from ctxlint.checks.python._breakers import (
    PARTS,
    SUBSTANTIAL,
    Breaker,
    breakers,
    by_prompt,
    is_served,
    length,
)
from ctxlint.findings import Edit, Level, Problem
from ctxlint.project.files import Project
from ctxlint.source import Source, Span


def check_project(project: Project) -> Iterator[Problem]:
    return by_prompt(breakers(project, _level, "order"), "nor is this order fixed", _problem)


def _problem(found: Breaker) -> Problem:
    return found.problem(
        f"{found.cause.what} is not fixed, and decides the text of {PARTS[found.segment.part]}: "
        "when it differs, the cache is missed from there on.",
        "Sort it, by name if the items have one.",
    )


def _level(found: Breaker) -> Level:
    changes, request = found.cause.changes, found.request
    # What is shuffled once for a conversation is meant to differ between them.
    if not is_served(found) or changes == "conversation":
        return "info"
    # Most orders hold until a restart. That one miss matters if it is of the whole prompt, or if
    # the project counts on the cache.
    is_early = length(request.segments[: found.at]) < SUBSTANTIAL
    is_early &= request.evidence == "sdk" or (changes, found.segment.part) == ("process", "tools")
    is_costly = changes == "request" or is_early or request.in_caching_project or found.is_marked
    return "warning" if is_costly else "info"


def edits_for(target: Span, source: Source) -> Iterator[Edit]:
    from ctxlint.python.syntax.rewrites import wrap_in_sorted

    return wrap_in_sorted(target, source)
