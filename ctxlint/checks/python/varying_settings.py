from collections.abc import Iterator

from ctxlint.findings import Problem
from ctxlint.project.files import Project
from ctxlint.prompt import Fault
from ctxlint.python.analysis import observations


def check_project(project: Project) -> Iterator[Problem]:
    for found in observations(project, Fault.SETTING_VARIES):
        yield Problem(
            found.span,
            f"`{found.code}` changes within a conversation, and each change loses "
            f"{'the whole cache' if found.code == 'model' else 'the cached messages'}.",
            "Keep it the same for the whole conversation.",
            found.related,
        )
