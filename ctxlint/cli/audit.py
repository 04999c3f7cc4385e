"""`ctxlint audit`."""

from argparse import ArgumentTypeError
from contextlib import suppress

from ctxlint.audit.bill import Bill, audit_bill
from ctxlint.audit.pricing import Pricing
from ctxlint.cli._options import (
    add_agent,
    add_counting,
    add_folder,
    add_format,
    add_no_cache,
    add_user,
    exit_status,
    folder_within,
    open_meter,
)
from ctxlint.cli._parsing import Parser
from ctxlint.cli._progress import showing_progress
from ctxlint.project.opening import open_project
from ctxlint.report.audit_json import audit_json
from ctxlint.report.audit_markdown import audit_markdown
from ctxlint.report.json_report import dump
from ctxlint.tokens.models import find_model

USAGE = "[DIR]"


def add_arguments(parser: Parser) -> None:
    add_folder(parser)
    parser.add_argument(
        "--base", metavar="REF", help="Show what has changed in a launch since this commit."
    )
    for name, words in (
        ("--launches-per-day", "Sessions a day, for the whole team."),
        ("--turns", "Requests in one session."),
        ("--requests-per-day", "Requests a day from each Python call."),
    ):
        parser.add_argument(name, type=_count, metavar="N", help=words)
    add_user(parser)
    add_agent(parser)
    add_format(parser, "text", "json", "markdown", "html")
    add_counting(parser)
    add_no_cache(parser)


def command(
    folder: str,
    base: str | None,
    launches_per_day: int | None,
    turns: int | None,
    requests_per_day: int | None,
    user: bool,
    agent: str | None,
    output: str,
    model: str | None,
    tokens: str,
    no_cache: bool,
) -> int:
    """Show what each launch in DIR and each request costs, and what to cut first."""
    project = open_project([folder], outside=user, use_cache=not no_cache, by_name=False)
    meter, usual = open_meter(project, model, tokens), project.settings.audit
    pricing = Pricing(
        find_model(meter.model),
        launches_per_day or usual.launches_per_day,
        turns or usual.turns,
        requests_per_day or usual.requests_per_day,
    )
    with showing_progress():
        bill = audit_bill(project, folder_within(project, folder), meter, pricing, base, agent)
    _print(bill, output)
    return exit_status(project.failures)


def _count(text: str) -> int:
    with suppress(ValueError):
        if (count := int(text)) >= 1:
            return count
    raise ArgumentTypeError(f"`{text}` is not a whole number of at least 1")


def _print(bill: Bill, output: str) -> None:
    if output == "json":
        print(dump(audit_json(bill)))
    elif output == "markdown":
        print("\n".join(audit_markdown(bill)), end="")
    elif output == "html":
        from ctxlint.report.audit_html import audit_html

        print(audit_html(bill))
    else:
        from ctxlint.report.audit_text import print_audit

        print_audit(bill)
