"""`ctxlint audit`."""

import click

from ctxlint.audit.bill import Bill, audit_bill
from ctxlint.audit.pricing import Pricing
from ctxlint.cli._options import (
    agent_option,
    exit_status,
    folder_within,
    format_option,
    model_option,
    no_cache_option,
    open_meter,
    tokens_option,
    user_option,
)
from ctxlint.cli._progress import showing_progress
from ctxlint.project.opening import open_project
from ctxlint.report.audit_json import audit_json
from ctxlint.report.audit_markdown import audit_markdown
from ctxlint.report.json_report import dump
from ctxlint.tokens.models import find_model

_COUNT = click.IntRange(min=1)


@click.command("audit")
@click.argument(
    "folder", metavar="[DIR]", default=".", type=click.Path(exists=True, file_okay=False)
)
@click.option("--base", metavar="REF", help="Show what has changed in a launch since this commit.")
@click.option("--launches-per-day", type=_COUNT, help="Sessions a day, for the whole team.")
@click.option("--turns", type=_COUNT, help="Requests in one session.")
@click.option("--requests-per-day", type=_COUNT, help="Requests a day from each Python call.")
@user_option
@agent_option
@format_option("text", "json", "markdown", "html")
@model_option
@tokens_option
@no_cache_option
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


def _print(bill: Bill, output: str) -> None:
    if output == "json":
        click.echo(dump(audit_json(bill)))
    elif output == "markdown":
        click.echo("\n".join(audit_markdown(bill)), nl=False)
    elif output == "html":
        from ctxlint.report.audit_html import audit_html

        click.echo(audit_html(bill))
    else:
        from ctxlint.report.audit_text import print_audit

        print_audit(bill)
