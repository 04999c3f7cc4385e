from collections.abc import Iterator

from ctxlint.checks.python._breakers import PARTS, Breaker, breakers, by_prompt, is_served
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
    # What is shuffled once for a conversation is meant to differ between them.
    return "warning" if is_served(found) and found.cause.changes != "conversation" else "info"


def edits_for(target: Span, source: Source) -> Iterator[Edit]:
    from ctxlint.python.syntax.rewrites import wrap_in_sorted

    return wrap_in_sorted(target, source)
