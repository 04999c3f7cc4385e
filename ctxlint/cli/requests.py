"""`ctxlint requests`."""

import os
import re
from typing import NamedTuple

import click

from ctxlint.audit.coverage import left_out
from ctxlint.audit.request_bills import project_requests, request_bill
from ctxlint.cli._options import (
    folder_within,
    format_option,
    model_option,
    no_cache_option,
    open_meter,
    tokens_option,
)
from ctxlint.cli._progress import showing_progress
from ctxlint.errors import CtxlintError
from ctxlint.project.opening import open_project
from ctxlint.prompt import Request
from ctxlint.report.json_report import dump
from ctxlint.report.requests_report import requests_json, requests_text
from ctxlint.source import Span


class _Place(NamedTuple):
    path: str
    line: int | None

    def holds(self, path: str) -> bool:
        return self.path in ("", path) or path.startswith(f"{self.path}/")

    def meets(self, span: Span) -> bool:
        is_on_line = self.line is None or span.line <= self.line <= span.end_line
        return self.holds(span.path) and is_on_line


@click.command("requests")
@click.argument("places", metavar="[PATH[:LINE]]...", nargs=-1)
@click.option("--print", "in_full", is_flag=True, help="Show the text, its holes and its origins.")
@format_option("text", "json")
@model_option
@tokens_option
@no_cache_option
def command(
    places: tuple[str, ...],
    in_full: bool,
    output: str,
    model: str | None,
    tokens: str,
    no_cache: bool,
) -> None:
    """List the requests that the project's Python sends, and what was not followed.

    With a PATH, list those that are sent there, or else those that take text from there.
    """
    given = [_split(place) for place in places]
    project = open_project([place.path for place in given], use_cache=not no_cache)
    wanted = [_Place(folder_within(project, path), line) for path, line in given]
    with showing_progress():
        requests = project_requests(project)
        skipped = left_out(project)
    if wanted:
        chosen = {id(each) for place in wanted for each in _requests_at(place, requests)}
        if not chosen and any(place.line for place in wanted):
            raise CtxlintError("no request is sent from that line or takes text from it")
        requests = [each for each in requests if id(each) in chosen]
        skipped = [
            each for each in skipped if any(p.holds(each.path) and not p.line for p in wanted)
        ]
    meter = open_meter(project, model, tokens)
    bills = [request_bill(request, meter) for request in requests]
    if output == "json":
        click.echo(dump(requests_json(project, bills, skipped)))
    else:
        click.echo("\n".join(requests_text(project, bills, skipped, in_full)))


def _split(place: str) -> _Place:
    """Take `:LINE`, or the `:LINE:COLUMN` of a finding, off a path."""
    match = re.fullmatch(r"(.+?):(\d+)(?::\d+)?", place)
    if match and not os.path.lexists(place):
        return _Place(match[1], int(match[2]))
    return _Place(place, None)


def _requests_at(place: _Place, requests: list[Request]) -> list[Request]:
    sent = [r for r in requests if place.meets(r.span) or (r.caller and place.meets(r.caller))]
    return sent or [r for r in requests if any(place.meets(each.span) for each in r.segments)]
