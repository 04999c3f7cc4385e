"""What the cache does with a request that was rebuilt from code."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ctxlint.caching.providers import (
    Provider,
    Refusal,
    WriteRate,
    find_provider,
    minimum_tokens,
    refused_markers,
)
from ctxlint.caching.sizes import find_overheads, tool_tokens
from ctxlint.findings import Rate
from ctxlint.prompt import Cause, Request, Segment
from ctxlint.source import Span
from ctxlint.tokens.estimate import estimate

_MISSED: dict[WriteRate, Rate] = {
    "input": "missed-input",
    "write": "missed-write",
    "write-1h": "missed-write-1h",
}
_ESTIMATE_MARGIN = 0.8  # A prefix is called too short only if it is well under the minimum.


class Refused(NamedTuple):
    """A marker for which the API answers with a 400."""

    reason: Refusal
    marker: Span
    earlier: tuple[Span, ...]  # The markers that it clashes with.


def provider_of(request: Request) -> Provider:
    provider = find_provider(request.model, request.sdk)
    if provider.models or request.caching not in ("explicit", "off"):
        return provider
    # Neither the model nor the SDK tells, but markers are in use.
    return find_provider("gpt-5.6" if request.sdk == "openai" else "claude")


def prefix_end(request: Request) -> int:
    """Return how many leading segments a later request could read from the cache."""
    marked = _marked_end(request)
    if request.caching == "explicit" and provider_of(request).has_breakpoints:
        return marked
    if marked and is_one_off(request):
        return marked
    shared = (
        at + 1
        for at, segment in enumerate(request.segments)
        if segment.part != "messages" or segment.repeats
    )
    return max(marked, *shared, 0)


def lost_segments(request: Request, at: int) -> tuple[Segment, ...]:
    """Return the segments that cannot be read from the cache once segment `at` changes."""
    return tuple(request.segments[index] for index in lost_indices(request, at))


def lost_indices(request: Request, at: int) -> list[int]:
    provider, segments, end = provider_of(request), request.segments, prefix_end(request)
    if provider.has_breakpoints:
        # An entry is read whole or not at all, so the text before the change is lost too.
        while at and not segments[at - 1].breakpoint:
            at -= 1
    elif provider.system_first and request.api != "responses" and at < end:
        if segments[at].part == "system":
            return [n for n in range(end) if n >= at or segments[n].part == "tools"]
        return [n for n in range(at, end) if segments[n].part != "system"]
    return list(range(at, end))


def is_one_off(request: Request) -> bool:
    """Tell whether the request ends in a question of its own, with no history before it."""
    turns = [segment for segment in request.segments if segment.part == "messages"]
    return not any(each.repeats for each in turns) and any(each.text is None for each in turns)


def unread_writes(request: Request) -> tuple[Segment, ...]:
    """Return the segments that every request pays to write and none ever reads.

    A top-level or implicit breakpoint falls after the newest message. If that is a one-off
    question, no later request has the same prefix.
    """
    is_at_the_end = request.marker is not None or provider_of(request).implicit
    if request.caching == "automatic" and is_at_the_end and is_one_off(request):
        return request.segments[_marked_end(request) :]
    return ()


def write_rate(request: Request, at: int = 0) -> WriteRate:
    """Return the price of segment `at` when it is not read from the cache."""
    if request.caching not in ("explicit", "automatic"):
        return "input"
    following = (segment.ttl for segment in request.segments[at:] if segment.breakpoint)
    provider, ttl = provider_of(request), next(following, request.ttl)
    # OpenAI states one lifetime for the whole request.
    return provider.write_rate(request.ttl if provider.implicit else ttl)


def missed_rate(request: Request, at: int = 0) -> Rate:
    """Return what a miss at segment `at` costs over a read, for a `Waste`."""
    return _MISSED[write_rate(request, at)]


def refusals(request: Request) -> Iterator[Refused]:
    # A marker from another file, or on a history, is often set only under some condition.
    marked = [
        (segment.marker, segment.ttl)
        for segment in request.segments
        if segment.marker and not segment.repeats and segment.marker.path == request.span.path
    ]
    coincide = False
    if request.marker:
        coincide = bool(marked) and marked[-1][0] == request.segments[-1].marker
        marked.append((request.marker, request.ttl))
    spans = [span for span, _ in marked]
    for reason, at in refused_markers(provider_of(request), [ttl for _, ttl in marked], coincide):
        earlier = spans[:at] if reason is Refusal.TOO_MANY else [spans[at - 1]]
        others = dict.fromkeys(span for span in earlier if span != spans[at])
        yield Refused(reason, spans[at], tuple(others))


def known_tokens(request: Request, segments: Sequence[Segment]) -> int:
    """Return the size of some of a request's segments, with what the API adds. Holes are empty."""
    return round(sum(segment_tokens(request, segments)))


def segment_tokens(request: Request, segments: Sequence[Segment]) -> list[float]:
    """Return each segment's share of the size of its tool, block or message."""
    overheads = find_overheads(request.model, request.api)
    sizes: list[float] = []
    for (part, number), run in groupby(segments, lambda each: (each.part, each.number)):
        texts = [segment.text or "" for segment in run]
        if not (whole := "".join(texts)):
            tokens = 0
        elif part == "tools" and number < len(request.tools):
            tokens = tool_tokens(request.tools[number], request.model, request.api)
        else:
            around = {"tools": overheads.tool, "messages": overheads.message}.get(part, 0)
            tokens = around + estimate(whole, request.model)
        sizes += (tokens * len(text) / max(len(whole), 1) for text in texts)
    # A hole alone may stand for no tools at all.
    if any(each.part == "tools" and each.text for each in segments):
        sizes[0] += overheads.tools - overheads.tools_late
        first_turn = next((n for n, each in enumerate(segments) if each.part == "messages"), None)
        if first_turn is not None:
            sizes[first_turn] += overheads.tools_late
    return sizes


def misses_each_request(request: Request, cause: Cause) -> bool:
    """Tell whether a change is paid for on every request, and not at some lower rate."""
    return cause.changes == "request" or (cause.changes == "conversation" and is_one_off(request))


def is_long_enough(request: Request, segments: Sequence[Segment]) -> bool:
    """Tell whether the known text of these segments alone reaches the model's minimum."""
    return known_tokens(request, segments) >= minimum_tokens(request.model)


def is_too_short(request: Request) -> bool:
    """Tell whether the prefix is wholly known and surely under the model's minimum."""
    prefix = request.segments[: prefix_end(request)]
    if any(segment.text is None for segment in prefix):
        return False
    return known_tokens(request, prefix) < minimum_tokens(request.model) * _ESTIMATE_MARGIN


def _marked_end(request: Request) -> int:
    return max((at + 1 for at, each in enumerate(request.segments) if each.breakpoint), default=0)
