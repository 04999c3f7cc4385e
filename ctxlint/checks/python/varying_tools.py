from collections.abc import Iterator

from ctxlint.checks.python._breakers import HOW_OFTEN, Breaker, breakers, by_prompt
from ctxlint.findings import Problem
from ctxlint.project.files import Project


def check_project(project: Project) -> Iterator[Problem]:
    found = breakers(project, lambda _: "warning", "gate")
    return by_prompt(found, "they depend on this too", _problem)


def _problem(found: Breaker) -> Problem:
    return found.problem(
        f"which tools are sent depends on {found.cause.what}, "
        f"which can change {HOW_OFTEN[found.cause.changes]}. "
        "Tools come first in a request, so each change loses the whole cache.",
        "Send the same tools every time and refuse a call when it is made, "
        "or load the rare ones with `defer_loading`.",
    )
