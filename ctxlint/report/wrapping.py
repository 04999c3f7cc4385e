"""Breaks a sentence into lines for a terminal, without the cost of importing rich."""

import textwrap

from ctxlint.report.display import inert, plain

WIDTH = 80


def wrapped(text: str, first: str = "", later: str = "") -> list[str]:
    """Return safe lines, the first indented by `first` and the rest by `later`."""
    lines = textwrap.wrap(
        plain(text),
        WIDTH,
        initial_indent=first,
        subsequent_indent=later,
        break_long_words=False,
        break_on_hyphens=False,
    )
    # A break may have put `::` at the start of a line, where GitHub would obey it.
    return [inert(line) for line in lines]
