from collections.abc import Iterator

from ctxlint.checks.python._breakers import (
    CACHEABLE,
    HOW_OFTEN,
    PARTS,
    SUBSTANTIAL,
    Breaker,
    breakers,
    by_prompt,
    length,
)
from ctxlint.findings import Level, Problem
from ctxlint.project.files import Project

_SOME = 40  # Characters.


def check_project(project: Project) -> Iterator[Problem]:
    return by_prompt(breakers(project, _level, "request"), "this changes too", _problem)


def _problem(found: Breaker) -> Problem:
    return found.problem(
        f"{found.cause.what} is in {PARTS[found.segment.part]} and changes "
        f"{HOW_OFTEN[found.cause.changes]}, so what follows it misses the cache each time.",
        "Move it to the newest user message, or to a block after the last breakpoint.",
    )


def _level(found: Breaker) -> Level | None:
    cause, request, segment = found.cause, found.request, found.segment
    beside = tuple(each for each in request.segments if each.part == segment.part)
    # A text that is wholly some caller's is passed on, not built here.
    if length(beside) < _SOME or segment.part == "messages":
        return None
    is_marked = request.caching == "explicit"
    stable = length(found.lost if is_marked else found.following)
    if cause.changes in ("user", "conversation"):
        # Each conversation still reads its own cache, and only the shared text is lost.
        is_costly = stable >= CACHEABLE
    else:
        is_costly = found.has_history or stable >= (
            _SOME if is_marked or cause.is_counter else SUBSTANTIAL
        )
    return "warning" if is_costly else "info"
