from collections.abc import Iterator

from ctxlint.findings import Problem
from ctxlint.project.files import Project
from ctxlint.prompt import Fault
from ctxlint.python.analysis import observations


def check_project(project: Project) -> Iterator[Problem]:
    for found in observations(project, Fault.ENDLESS_HISTORY):
        yield Problem(
            found.span,
            "This agent loop has no limit on turns, and its history only grows: "
            "each request costs more than the last, until the window is full.",
            "Limit the turns, or turn on compaction or context editing.",
            found.related,
        )
