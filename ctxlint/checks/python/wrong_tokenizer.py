from collections.abc import Iterator

from ctxlint.findings import Problem
from ctxlint.project.files import Project
from ctxlint.prompt import Fault
from ctxlint.python.analysis import observations


def check_project(project: Project) -> Iterator[Problem]:
    for found in observations(project, Fault.OTHER_TOKENIZER):
        yield Problem(
            found.span,
            "tiktoken is OpenAI's tokenizer, and this project calls only Claude, "
            "for which it counts 13% to 41% too few tokens.",
            "Use `client.messages.count_tokens`, or the `usage` of the last reply.",
            found.related,
        )
