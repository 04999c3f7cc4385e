from collections.abc import Iterator

from ctxlint.findings import Problem, quote
from ctxlint.project.files import Project
from ctxlint.prompt import Fault
from ctxlint.python.analysis import observations


def check_project(project: Project) -> Iterator[Problem]:
    for found in observations(project, Fault.WHOLE_TOOL_RESULT):
        yield Problem(
            found.span,
            f"All of {quote(found.code)} becomes a tool result, however large, "
            "and is sent again with every later request.",
            "Cut it to a limit, and say in the result how to get the rest.",
            found.related,
        )
