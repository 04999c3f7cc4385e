"""Keeps advice on wording and size to the text that the project's owner wrote."""

from ctxlint.findings import Problem
from ctxlint.markdown.authorship import is_generated
from ctxlint.markdown.prompt_text import PromptText

_AT_THE_SOURCE = "A tool wrote or installed this text, so change it at its source, if at all."


def is_the_owners(text: PromptText, offset: int = 0) -> bool:
    return not text.third_party and not is_generated(text.document, offset)


def left_to_its_source(problem: Problem) -> Problem:
    """Return a problem in text that the owner did not write: as info, and with no fix."""
    return problem._replace(level="info", fix=None, advice=_AT_THE_SOURCE)
