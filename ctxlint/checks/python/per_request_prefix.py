from collections.abc import Iterator

from ctxlint.checks.python._breakers import (
    CACHEABLE,
    PARTS,
    SUBSTANTIAL,
    Breaker,
    breakers,
    by_prompt,
    length,
)
from ctxlint.findings import Level, Problem
from ctxlint.project.files import Project
from ctxlint.prompt import HOW_OFTEN, Basis

_SOME = 40  # Characters.


def check_project(project: Project) -> Iterator[Problem]:
    return by_prompt(breakers(project, _level, "request"), "this changes too", _problem)


def _problem(found: Breaker) -> Problem:
    return found.problem(
        f"{found.cause.what} is in {PARTS[found.segment.part]} and changes "
        f"{HOW_OFTEN[found.cause.changes]}, so what follows it misses the cache each time.",
        "Move it to the newest user message, or to a block after the last breakpoint.",
    )


def _is_rebuilt(found: Breaker) -> bool:
    """An early message is usually the task, which is stored once. One that is looked up is not."""
    later = found.request.segments[found.at :]
    is_asked_later = any(
        each.role == "user" and each.number > found.segment.number for each in later
    )
    is_looked_up = found.cause.basis in (Basis.NAMED_STATE, Basis.QUESTION)
    return found.has_history and is_asked_later and is_looked_up


def _level(found: Breaker) -> Level | None:
    cause, request, segment = found.cause, found.request, found.segment
    beside = tuple(each for each in request.segments if each.part == segment.part)
    # A text that is wholly some caller's is passed on, not built here.
    is_looked_up = cause.basis is Basis.NAMED_STATE or (length(beside) and cause.reason)
    is_passed_on = length(beside) < _SOME and not is_looked_up
    if is_passed_on or (segment.part == "messages" and not _is_rebuilt(found)):
        return None
    is_marked = request.caching == "explicit"
    stable = length(found.lost if is_marked else found.following)
    if cause.changes in ("user", "conversation"):
        # Each conversation still reads its own cache, and only the shared text is lost.
        is_costly = stable >= CACHEABLE
    elif found.has_history or (is_marked and stable >= _SOME):
        is_costly = True
    elif cause.basis is Basis.COUNTER:
        is_costly = stable >= _SOME
    else:
        # A prompt that only a name shows may have a history too, out of sight.
        is_costly = stable >= (SUBSTANTIAL if request.evidence == "name" else CACHEABLE)
    return "warning" if is_costly else "info"
