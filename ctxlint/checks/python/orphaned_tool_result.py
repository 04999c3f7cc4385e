from collections.abc import Iterator

from ctxlint.findings import Problem
from ctxlint.project.files import Project
from ctxlint.prompt import Fault
from ctxlint.python.analysis import observations


def check_project(project: Project) -> Iterator[Problem]:
    for found in observations(project, Fault.CUT_ORPHANS_RESULT):
        yield Problem(
            found.span,
            f"T{found.code[1:]} can start at a tool result whose call it has cut off, "
            "and the API refuses such a request.",
            "Move the cut to the next user message that is not a tool result.",
            found.related,
        )
