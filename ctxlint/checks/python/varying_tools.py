from collections.abc import Iterator

from ctxlint.checks.python._breakers import Breaker, breakers, by_prompt
from ctxlint.findings import Level, Problem
from ctxlint.project.files import Project
from ctxlint.prompt import HOW_OFTEN, Basis


def check_project(project: Project) -> Iterator[Problem]:
    return by_prompt(breakers(project, _level, "gate"), "they depend on this too", _problem)


def _level(found: Breaker) -> Level:
    cause, request = found.cause, found.request
    if cause.changes in ("request", "sometimes"):
        # Tools that are added as the work goes on are loaded late on purpose.
        is_costly = cause.basis is not Basis.GROWTH
    else:
        # Each conversation keeps its cache. Far from the call, the choice is mostly one of set-up.
        is_costly = request.evidence == "sdk" and found.place.path == request.span.path
    return "warning" if is_costly or found.is_marked else "info"


def _problem(found: Breaker) -> Problem:
    return found.problem(
        f"which tools are sent depends on {found.cause.what}, "
        f"which can change {HOW_OFTEN[found.cause.changes]}. "
        "Tools come first in a request, so each change loses the whole cache.",
        "Send the same tools every time and refuse a call when it is made, "
        "or load the rare ones with `defer_loading`.",
    )
