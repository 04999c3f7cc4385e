"""`ctxlint requests`."""

import os
import re
from argparse import SUPPRESS
from typing import NamedTuple

from ctxlint.audit.coverage import left_out
from ctxlint.audit.request_bills import project_requests, request_bill
from ctxlint.cli._options import (
    add_counting,
    add_format,
    add_no_cache,
    folder_within,
    open_meter,
)
from ctxlint.cli._parsing import Parser
from ctxlint.cli._progress import showing_progress
from ctxlint.errors import CtxlintError
from ctxlint.project.opening import open_project
from ctxlint.prompt import Request
from ctxlint.report.json_report import dump
from ctxlint.report.requests_report import requests_json, requests_text
from ctxlint.source import Span

USAGE = "[PATH[:LINE]...]"


class _Place(NamedTuple):
    path: str
    line: int | None

    def holds(self, path: str) -> bool:
        return self.path in ("", path) or path.startswith(f"{self.path}/")

    def meets(self, span: Span) -> bool:
        is_on_line = self.line is None or span.line <= self.line <= span.end_line
        return self.holds(span.path) and is_on_line


def add_arguments(parser: Parser) -> None:
    parser.add_argument("places", nargs="*", help=SUPPRESS)
    parser.add_flag("--print", "Show the text, its holes and its origins.", dest="in_full")
    add_format(parser, "text", "json")
    add_counting(parser)
    add_no_cache(parser)


def command(
    places: list[str],
    in_full: bool,
    output: str,
    model: str | None,
    tokens: str,
    no_cache: bool,
) -> int:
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
        print(dump(requests_json(project, bills, skipped)))
    else:
        print("\n".join(requests_text(project, bills, skipped, in_full)))
    return 0


def _split(place: str) -> _Place:
    """Take `:LINE`, or the `:LINE:COLUMN` of a finding, off a path."""
    match = re.fullmatch(r"(.+?):(\d+)(?::\d+)?", place)
    if match and not os.path.lexists(place):
        return _Place(match[1], int(match[2]))
    return _Place(place, None)


def _requests_at(place: _Place, requests: list[Request]) -> list[Request]:
    sent = [r for r in requests if place.meets(r.span) or (r.caller and place.meets(r.caller))]
    return sent or [r for r in requests if any(place.meets(each.span) for each in r.segments)]
