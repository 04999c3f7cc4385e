import codecs
from collections.abc import Iterator

from ctxlint.findings import Problem
from ctxlint.markdown.prompt_text import PromptText
from ctxlint.project.files import Project
from ctxlint.source import Span

STAYS_IN_FILE = True
_ADVICE = "Save it as UTF-8."


def check_file(text: PromptText, project: Project) -> Iterator[Problem]:
    content = text.source.text
    if text.kind == "python" or ("\ufffd" not in content and "\0" not in content[:200]):
        return
    data = project.data(text.path) or b""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or data[:200].count(b"\0") > 3:
        yield Problem(
            Span(text.path), "This file is UTF-16, so all of it reaches the model garbled.", _ADVICE
        )
        return
    try:
        data.decode()
    except UnicodeDecodeError as error:
        span = text.source.line_span(data.count(b"\n", 0, error.start) + 1)
        yield Problem(
            span,
            "This file is not UTF-8, so its non-ASCII text reaches the model garbled.",
            _ADVICE,
        )
