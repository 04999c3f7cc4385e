from collections.abc import Iterator

from ctxlint.findings import Problem
from ctxlint.project.files import Project
from ctxlint.prompt import Fault
from ctxlint.python.analysis import observations


def check_project(project: Project) -> Iterator[Problem]:
    for found in observations(project, Fault.COMPACTION_DROPPED):
        yield Problem(
            found.span,
            "Compaction is on, but only the reply's text goes back into the history. "
            "The summary is lost, so the whole history is sent and compacted again.",
            "Append all of the reply's `content`.",
            found.related,
        )
