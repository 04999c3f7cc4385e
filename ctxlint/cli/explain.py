"""`ctxlint explain`."""

import sys
from argparse import SUPPRESS

from ctxlint.cli._parsing import Parser
from ctxlint.errors import unknown
from ctxlint.pages import Page, pages

USAGE = "[RULE]"


def add_arguments(parser: Parser) -> None:
    parser.add_argument("rule", nargs="?", help=SUPPRESS)


def command(rule: str | None) -> int:
    """Show a rule's page, or list the rules, all of them or a group's."""
    listed = [page for page in pages().values() if rule in (None, page.group)]
    if listed:
        _list(listed)
    elif rule in pages():
        _show(pages()[rule])
    else:
        raise unknown("rule", str(rule), pages())
    return 0


def _list(listed: list[Page]) -> None:
    width = max(len(page.id) for page in listed)
    for group in sorted({page.group for page in listed}):
        print(group)
        for page in listed:
            if page.group == group:
                print(f"  {page.id:<{width}}  {page.level:<7}  {page.summary}")


def _show(page: Page) -> None:
    title, _, rest = page.body.partition("\n")
    facts = [f"Group: {page.group}.", f"Level: {page.level}."]
    facts += (f"Threshold `{name}`: {value:,}." for name, value in page.thresholds.items())
    text = f"{title}\n\n{' '.join(facts)}\n{rest}"
    if not sys.stdout.isatty():
        print(text)
        return
    from rich.console import Console
    from rich.markdown import Markdown

    Console().print(Markdown(text))
