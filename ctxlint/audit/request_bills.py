"""Each request that the project's Python sends, sized and priced."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxlint.audit.pricing import month_of_misses
from ctxlint.caching import prefix
from ctxlint.caching.sizes import plain_tool
from ctxlint.caching.steady_state import steady_state
from ctxlint.project.files import Project
from ctxlint.prompt import Cause, Part, Request, Segment
from ctxlint.source import Span
from ctxlint.tokens.meter import Meter
from ctxlint.tokens.models import find_model


class Piece(NamedTuple):
    """A run of segments that are alike."""

    part: Part
    tokens: int
    changes: str  # What changes here, or "".
    has_holes: bool
    breakpoint: bool


class RequestBill(NamedTuple):
    """Dollars are for the known text alone, and are None for a model with no known price."""

    request: Request
    priced_as: str  # The model that the code names, or else that of the run.
    pieces: tuple[Piece, ...]
    first_change: Cause | None
    usd_now: float | None  # For 1,000 requests on a warm cache.
    usd_fixed: float | None
    # For a first change that is less frequent than the request, and so is not in `usd_now`.
    usd_per_miss: float | None
    is_never_read: bool  # Its last entry is paid for every time, and no request can read it.
    exact: bool

    @property
    def span(self) -> Span:
        return self.request.caller or self.request.span

    @property
    def model(self) -> str | None:
        return self.request.model

    @property
    def caching(self) -> str:
        return self.request.caching

    @property
    def tokens(self) -> int:
        return sum(piece.tokens for piece in self.pieces)

    @property
    def usd_of_misses_per_month(self) -> float | None:
        cause = self.first_change
        return month_of_misses(cause.changes, self.usd_per_miss) if cause else None


def project_requests(project: Project) -> list[Request]:
    """Return the requests, the main ones first."""
    if not project.paths_ending(".py"):
        return []
    from ctxlint.python.analysis import requests

    return [each for each in requests(project) if not project.is_excluded(each.span.path)]


def request_bills(project: Project, meter: Meter) -> list[RequestBill]:
    """Return the bill of each request of which some text is known."""
    known = (each for each in project_requests(project) if any(s.text for s in each.segments))
    return [request_bill(request, meter) for request in known]


def request_bill(named: Request, meter: Meter) -> RequestBill:
    request = named._replace(model=named.model or meter.model)
    model = find_model(request.model)
    sizes = prefix.segment_tokens(request, request.segments)
    if meter.is_exact(named.model):
        sizes = _counted_sizes(named, sizes, meter)
    state = steady_state(request, sizes)
    now, fixed = state.now.usd(model), state.fixed.usd(model)
    on_a_miss = state.on_a_miss and state.on_a_miss.usd(model)
    return RequestBill(
        request=named,
        priced_as=model.id,
        pieces=tuple(_pieces(request, sizes, state.first_change)),
        first_change=state.first_change,
        usd_now=now and now * 1000,
        usd_fixed=fixed and fixed * 1000,
        usd_per_miss=on_a_miss - now if on_a_miss and now else None,
        is_never_read=bool(prefix.unread_writes(request)) and state.fixed.read > state.now.read,
        exact=meter.is_exact(named.model),
    )


def _pieces(request: Request, sizes: Sequence[float], first: Cause | None) -> Iterator[Piece]:
    """Split at parts, at breakpoints and around the first change. Later changes are mere holes."""
    run: list[Segment] = []
    tokens, shown = 0.0, 0
    for at, segment in enumerate(request.segments):
        tokens += sizes[at]
        following = request.segments[at + 1 : at + 2]
        ends = segment.breakpoint or not following or following[0].part != segment.part
        if first and first in segment.causes:
            yield Piece(segment.part, 0, first.what, True, False)
            first = None
        else:
            run.append(segment)
        if ends or (following and first in following[0].causes):
            size = round(tokens) - shown  # So that the pieces add up to the whole.
            if run or size or segment.breakpoint:
                has_holes = any(each.text is None for each in run)
                yield Piece(segment.part, size, "", has_holes, segment.breakpoint)
            run, shown = [], shown + size


def _counted_sizes(request: Request, estimates: Sequence[float], meter: Meter) -> list[float]:
    """Scale the estimates of each part to what `count_tokens` gives for it."""
    texts: dict[Part, str] = {}
    for segment in request.segments:
        texts[segment.part] = texts.get(segment.part, "") + (segment.text or "")
    sizes = list(estimates)
    for part, text in texts.items():
        tools = _countable_tools(request) if part == "tools" else ""
        # The API takes only whole definitions as tools.
        sent_as = "messages" if part == "tools" and not tools else part
        (count,) = meter.count([tools or text], request.model, sent_as).values()
        indices = [at for at, segment in enumerate(request.segments) if segment.part == part]
        estimate = sum(estimates[at] for at in indices) or 1
        for at in indices:
            sizes[at] *= count / estimate
    return sizes


def _countable_tools(request: Request) -> str:
    """Return the tools as Anthropic's JSON, or "" if one lacks a name or a schema."""
    tools = [plain_tool(tool) for tool in request.tools]
    for tool in tools:
        tool["input_schema"] = tool.pop("parameters")
    is_whole = tools and all(tool["name"] and tool["input_schema"] for tool in tools)
    return json.dumps(tools) if is_whole else ""
