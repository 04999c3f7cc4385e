"""What one request rebuilt from code is billed once the cache is warm: now, and once fixed."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ctxlint.caching import prefix
from ctxlint.caching.providers import minimum_tokens
from ctxlint.caching.usage import Usage
from ctxlint.prompt import CHANGES, Cause, Request, Segment


class SteadyState(NamedTuple):
    now: Usage
    fixed: Usage
    first_change: Cause | None
    # A request on which the first change happens, unless it happens on every one.
    on_a_miss: Usage | None


def breaking_cause(segment: Segment) -> Cause | None:
    """Return the most frequent reason for which a segment changes, leaving out weak guesses."""
    causes = (cause for cause in segment.causes if not cause.is_weak and cause.changes != "never")
    return max(causes, key=lambda cause: CHANGES.index(cause.changes), default=None)


def steady_state(request: Request, sizes: Sequence[float]) -> SteadyState:
    """`sizes` gives the tokens of each segment."""
    segments, end = request.segments, _shared_end(request)
    causes = [(at, c) for at in range(end) if (c := breaking_cause(segments[at]))]
    constant = [(at, c) for at, c in causes if prefix.misses_each_request(request, c)]
    first_change = next(iter(constant or causes), None)

    shared = set(range(end))
    read = shared - set(range(len(segments) - len(prefix.unread_writes(request)), len(segments)))
    if request.caching == "off":
        read = set()
    for at, _ in constant:
        read -= _lost(request, at)
    now = _usage(request, sizes, read, _written_end(request))

    # The fix for a one-off question is a marker before it, and none after.
    fixed_end = end if prefix.is_one_off(request) else _written_end(request)
    can_cache = _can_be_cached(request, sizes, shared)
    fixed = _usage(request, sizes, shared, fixed_end) if can_cache else now
    on_a_miss = None
    if first_change and not constant and now.read:
        still_read = read - _lost(request, first_change[0])
        on_a_miss = _usage(request, sizes, still_read, _written_end(request))
    return SteadyState(now, fixed, first_change and first_change[1], on_a_miss)


def _shared_end(request: Request) -> int:
    """Return how many leading segments two requests have in common, apart from what breaks."""
    segments, end = request.segments, prefix.prefix_end(request)
    history = [at for at, segment in enumerate(segments) if segment.repeats]
    if history:  # What follows it is the newest turn, even where a marker comes after that.
        return min(end, history[-1] + 1)
    if request.caching != "explicit" and not any(each.breakpoint for each in segments):
        # A message may open with fixed instructions.
        while end < len(segments) and segments[end].text is not None and not segments[end].causes:
            end += 1
    return end


def _lost(request: Request, at: int) -> set[int]:
    later = range(prefix.prefix_end(request), len(request.segments))
    return {*prefix.lost_indices(request, at), *later}


def _written_end(request: Request) -> int:
    """Return how many leading segments are put in the cache if they are not read from it."""
    if request.caching == "automatic" and (request.marker or prefix.provider_of(request).implicit):
        return len(request.segments)
    return prefix.prefix_end(request)


def _can_be_cached(request: Request, sizes: Sequence[float], indices: Collection[int]) -> bool:
    """A hole may be of any length, unless it is a clock or an id."""
    holes = (request.segments[at] for at in indices if request.segments[at].text is None)
    has_hole = any(all(cause.kind != "volatile" for cause in each.causes) for each in holes)
    return has_hole or sum(sizes[at] for at in indices) >= minimum_tokens(request.model)


def _usage(request: Request, sizes: Sequence[float], read: set[int], written_end: int) -> Usage:
    if not _can_be_cached(request, sizes, read):
        read = set()
    amounts = {"input": 0.0, "write": 0.0, "write-1h": 0.0}
    if _can_be_cached(request, sizes, range(written_end)):
        for at in set(range(written_end)) - read:
            amounts[prefix.write_rate(request, at)] += sizes[at]
    tokens, shared = round(sum(sizes)), sum(sizes[at] for at in read)
    long_write = int(amounts["write-1h"])
    read_tokens = prefix.provider_of(request).readable(int(shared), minimum=0)
    return Usage(tokens, read_tokens, int(amounts["write"]) + long_write, long_write)
