from collections.abc import Iterator

from ctxlint.caching.prefix import is_long_enough, prefix_end
from ctxlint.checks.python._breakers import (
    PARTS,
    SUBSTANTIAL,
    Breaker,
    breakers,
    is_served,
    length,
)
from ctxlint.findings import Level, Problem
from ctxlint.project.files import Project
from ctxlint.prompt import HOW_OFTEN
from ctxlint.source import Span


def check_project(project: Project) -> Iterator[Problem]:
    with_random: set[Span] = set()
    for found in breakers(project, _level, "volatile"):
        cause = found.cause
        # Several ids or draws in one prompt have one cure.
        if not cause.is_clock and found.request.span in with_random:
            continue
        with_random.update([found.request.span] * (not cause.is_clock))
        effect = "nothing after it can be read from the cache"
        if cause.changes != "request":
            effect = "what follows it misses the cache each time that it does"
        elif found.request.caching == "off":
            effect = "a cache marker after it would never be hit"
        advice = "Move it to the newest user message, or to a block after the last breakpoint"
        if cause.is_clock and cause.changes != "day":
            advice += "; if the date is enough, send only that"
        yield found.problem(
            f"{cause.what} is in {PARTS[found.segment.part]} and changes "
            f"{HOW_OFTEN[cause.changes]}, so {effect}.",
            f"{advice}.",
        )


def _level(found: Breaker) -> Level:
    cause, request = found.cause, found.request
    if cause.changes in ("hour", "day", "deploy") or not is_served(found):
        return "info"
    # Where the request is out of sight, an id is mostly made once, for what it names.
    if request.evidence == "name" and not cause.is_clock and cause.is_conditional:
        return "info"
    is_small = all(each.text is not None or each.causes or each.repeats for each in found.lost)
    if (
        cause.changes in ("process", "conversation")
        and is_small
        and length(found.lost) < SUBSTANTIAL
    ):
        return "info"
    if cause.changes != "request" or not found.is_cached or request.evidence == "name":
        return "warning"
    prefix = request.segments[: prefix_end(request)]
    others = [each for each in prefix if all(cause.kind != "volatile" for cause in each.causes)]
    is_unsized = any(each.text is None for each in others)
    return "error" if is_unsized or is_long_enough(request, others) else "warning"
