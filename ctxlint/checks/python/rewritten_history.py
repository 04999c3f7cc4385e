from collections.abc import Iterator

from ctxlint.checks.python._breakers import breakers
from ctxlint.findings import Problem
from ctxlint.project.files import Project


def check_project(project: Project) -> Iterator[Problem]:
    for found in breakers(project, lambda _: "warning", "window", "edit"):
        cause = found.cause
        if cause.kind == "window":
            summary = f"once it is full, {cause.what} drops the oldest message on every turn"
            advice = "Cut in large steps, such as half of the history at a time, or compact it."
        else:
            summary = f"{cause.what} changes one more of them on every turn"
            advice = "Rewrite in large batches, or let the API clear old tool results."
        problem = found.problem(f"{summary}, so the history is never read from the cache.", advice)
        # What is lost is the history, whose size the code does not tell.
        yield problem._replace(waste=None)
