"""Each cause of change in a cacheable prefix, once, with the request that loses most by it."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from ctxlint.agents.specimens import is_example
from ctxlint.caching.prefix import lost_segments, missed_rate, misses_each_request, prefix_end
from ctxlint.findings import LEVELS, Fix, Level, Per, Problem, Waste
from ctxlint.project.files import Project, per_project
from ctxlint.prompt import CHANGES, Cause, Kind, Request, Segment, is_aside
from ctxlint.python.analysis import requests
from ctxlint.source import Span

PARTS = {
    "tools": "the tool definitions",
    "system": "the system prompt",
    "messages": "the replayed messages",
}
# Characters of stable text: what most models cache at the least, and a prompt worth the name.
CACHEABLE, SUBSTANTIAL = 4000, 1200
_MOST_ENTRIES = 4
_WORDS = re.compile(r"\w \w")
_EVIDENCE = ("name", "shape", "sdk")


class Breaker(NamedTuple):
    cause: Cause
    request: Request
    at: int  # The index of the segment that changes.
    level: Level = "info"
    others: tuple["Breaker", ...] = ()  # The same cause in other requests.

    @property
    def segment(self) -> Segment:
        return self.request.segments[self.at]

    @property
    def place(self) -> Span:
        return self.cause.entry or self.cause.source

    @property
    def is_cached(self) -> bool:
        return self.request.caching in ("explicit", "automatic")

    @property
    def is_marked(self) -> bool:
        """The code asks for caching, so its owner counts on it."""
        return self.request.caching == "explicit" or self.request.marker is not None

    @property
    def lost(self) -> tuple[Segment, ...]:
        return lost_segments(self.request, self.at)

    @property
    def following(self) -> tuple[Segment, ...]:
        return self.request.segments[self.at + 1 : prefix_end(self.request)]

    @property
    def has_history(self) -> bool:
        return any(segment.repeats for segment in self.request.segments[self.at :])

    def problem(self, summary: str, advice: str) -> Problem:
        cause = self.cause
        steps = (
            cause.source._replace(label="it comes from here"),
            *cause.path,
            *cause.joins,
            _end(self.request),
        )
        related = {(step.path, step.line): step for step in steps}
        equals = [each for each in self.others if each.level == self.level]
        for label, spans in (
            ("it enters another prompt here", {each.place: None for each in equals}),
            ("it also comes from here", {each.cause.source: None for each in equals}),
        ):
            new = (each for each in spans if each not in (self.place, cause.source))
            for span in islice(new, _MOST_ENTRIES):
                related.setdefault((span.path, span.line), span._replace(label=label))
        related.pop((self.place.path, self.place.line), None)
        guess = f" This is a guess, from {cause.reason}." if cause.reason else ""
        losers = (each.request.caller or each.request.span for each in (self, *self.others))
        return Problem(
            self.place._replace(label=""),
            f"{summary[0].upper()}{summary[1:]}{guess}",
            advice,
            tuple(related.values()),
            self.level,
            self._waste(),
            Fix(targets=(cause.target,)) if cause.target else None,
            requests=tuple(dict.fromkeys(losers)),
        )

    def _waste(self) -> Waste | None:
        text = "".join(segment.text or "" for segment in self.lost)
        has_holes = any(segment.text is None for segment in self.lost)
        per: Per = "request" if misses_each_request(self.request, self.cause) else "miss"
        rate = missed_rate(self.request, self.at)
        return Waste((text,), per, rate, self.request.model, has_holes) if text else None


def length(segments: tuple[Segment, ...]) -> int:
    return sum(len(segment.text or "") for segment in segments)


def breakers(
    project: Project, judge: Callable[[Breaker], Level | None], *kinds: Kind
) -> Iterator[Breaker]:
    """Yield one for each cause and line, at the highest level that `judge` gives it."""
    judged = ((each, judge(each)) for each in _in_prefixes(project) if each.cause.kind in kinds)
    every = [each._replace(level=_capped(each, level)) for each, level in judged if level]
    alike: dict[Span, list[Breaker]] = {}
    for each in sorted(every, key=_rank, reverse=True):
        alike.setdefault(each.cause.source, []).append(each)
    by_line: dict[tuple[str, int], list[Breaker]] = {}
    for group in alike.values():
        by_line.setdefault((group[0].place.path, group[0].place.line), []).extend(group)
    return (best._replace(others=tuple(others)) for best, *others in by_line.values())


def by_prompt(
    found: Iterable[Breaker], label: str, describe: Callable[[Breaker], Problem]
) -> Iterator[Problem]:
    """Yield one problem for each prompt, where several causes in it have one cure."""
    groups: dict[tuple[Span, Level], list[Breaker]] = {}
    for each in found:
        groups.setdefault((_prompt_of(each.request), each.level), []).append(each)
    for (prompt, level), group in groups.items():
        first, *others = sorted(group, key=lambda each: -CHANGES.index(each.cause.changes))
        if level == "info" and (prompt, "warning") in groups:
            continue
        problem = describe(first)
        places = (
            span
            for each in others
            for span in (*each.cause.joins[-1:], each.place, each.cause.source)
        )
        lines = {(span.path, span.line): span._replace(label=label) for span in places}
        targets = tuple(filter(None, (each.cause.target for each in (first, *others))))
        fix = Fix(targets=targets) if targets else None
        yield problem._replace(related=(*problem.related, *lines.values()), fix=fix)


def _prompt_of(request: Request) -> Span:
    """Requests that share their longest system text have one prompt."""
    system = (each for each in request.segments if each.part == "system" and each.text)
    longest = max(system, key=lambda each: len(each.text or ""), default=None)
    return longest.span if longest else request.caller or request.span


def _capped(found: Breaker, level: Level) -> Level:
    """A guess is never an error. A weak one, an example and dead code are advice."""
    request = found.request
    is_shown_only = is_example((request.caller or request.span).path) or request.is_unused
    # What a script passes to the program's own code is not what the program's users pass.
    is_trial = is_aside(found.cause.source.path) and not is_aside(request.span.path)
    if found.cause.is_weak or is_shown_only or is_trial:
        return "info"
    is_unproven = found.cause.reason or found.cause.is_conditional
    return "warning" if level == "error" and is_unproven else level


@per_project
def _in_prefixes(project: Project) -> list[Breaker]:
    found: list[Breaker] = []
    # Where a fuller request shows a cause to come after the marker, a guess at one gives way.
    harmless: set[tuple[Span, Span | None]] = set()
    for request in requests(project):
        end = prefix_end(request)
        for at, segment in enumerate(request.segments):
            if at < end:
                found += (Breaker(cause, request, at) for cause in segment.causes)
            elif request.caching == "explicit" and segment.part == "system":
                harmless.update((cause.source, cause.entry) for cause in segment.causes)
    return [
        each
        for each in found
        if each.request.caching == "explicit"
        or (each.cause.source, each.cause.entry) not in harmless
    ]


def _rank(found: Breaker) -> tuple[object, ...]:
    return (
        LEVELS.index(found.level),
        not is_aside(found.cause.source.path),
        found.cause.confidence,
        CHANGES.index(found.cause.changes),
        found.segment.part == "system",
        length(found.lost),
        _EVIDENCE.index(found.request.evidence),
    )


def _end(request: Request) -> Span:
    markers = [segment.marker for segment in request.segments if segment.marker]
    if markers and request.caching == "explicit":
        return markers[-1]._replace(label="cached up to here")
    is_sent = request.evidence == "sdk"
    label = "the request is sent here" if is_sent else "this makes it part of a prompt"
    return request.span._replace(label=label)


def is_served(found: Breaker) -> bool:
    """Tell whether a request shares its prefix with others: it is no one-off task of its own."""
    request = found.request
    if found.has_history or request.caching == "explicit" or length(found.lost) >= SUBSTANTIAL:
        return True
    # A message that is only a question comes from a person, who will ask another.
    turns = [each for each in request.segments if each.part == "messages"]
    if not turns:
        return request.evidence != "name"
    return not any(_WORDS.search(each.text or "") for each in turns)
