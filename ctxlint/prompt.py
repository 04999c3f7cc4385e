"""A request to a model, rebuilt as an ordered list of segments."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple, get_args

from ctxlint.source import Span

# `sometimes` is within a conversation, at a rate that the code does not tell.
Change = Literal[
    "never", "deploy", "day", "hour", "process", "conversation", "user", "sometimes", "request"
]
CHANGES: tuple[Change, ...] = get_args(Change)
Part = Literal["tools", "system", "messages"]
Kind = Literal[
    "volatile",  # A clock, uuid, random value, pid or hash.
    "order",  # The order of a set, a directory, completions or a server's answer.
    "json",  # Keys dumped in an order that is not known to be fixed.
    "request",  # A user, record, retrieved text, counter or live state.
    "gate",  # A condition, itself changing, that decides what a list holds.
    "window",  # A cut of the history whose start moves each turn.
    "edit",  # A change to an earlier message.
]
# `explicit`: only up to the marked segments. `automatic`: the whole conversation, by the provider's
# default or by a switch. `off`: the provider needs a marker and has none. `unknown`: not seen.
Caching = Literal["explicit", "automatic", "off", "unknown"]
# How surely this is sent: an SDK call, something shaped like a request or message, or only a name.
Evidence = Literal["sdk", "shape", "name"]


class Cause(NamedTuple):
    """Why a segment differs between requests."""

    kind: Kind
    changes: Change
    what: str  # A phrase for a message, such as "the clock `datetime.now()`".
    source: Span
    entry: Span | None = None  # Where it is first put among words.
    path: tuple[Span, ...] = ()  # The labelled steps on its way.
    doubt: int = 0  # 0 is proven, 1 a guess, 2 a weak guess.
    by_name: bool = False  # Only its name, or a loop around it, says that it changes.
    target: Span | None = None  # The expression that a fix would put in order.

    @property
    def is_weak(self) -> bool:
        """Tell whether this is too unsure to warn of, or to put on a bill."""
        return self.doubt > 1


class Segment(NamedTuple):
    part: Part
    text: str | None  # None is a hole: text that cannot be known without running the code.
    span: Span
    causes: tuple[Cause, ...] = ()
    name: str = ""  # The code behind a hole, such as `user.id`.
    number: int = 0  # That of its tool, system block or message within the part.
    role: str = ""  # Of its message, where known.
    repeats: bool = False  # It stands for any number of items, as a history does.
    marker: Span | None = None  # The marker of a cache entry that ends after this segment.
    ttl: str = ""  # The marker's lifetime, where it states one.

    @property
    def breakpoint(self) -> bool:
        return self.marker is not None

    @property
    def changes(self) -> Change:
        return max((cause.changes for cause in self.causes), key=CHANGES.index, default="never")


class Request(NamedTuple):
    span: Span  # The call, or else the message or name that shows this to be a prompt.
    model: str | None
    segments: tuple[Segment, ...]
    caching: Caching = "unknown"
    evidence: Evidence = "sdk"
    sdk: str = ""  # Its name in `rules/python/sinks.yaml`.
    api: Literal["", "chat", "responses"] = ""  # OpenAI's two lay out tools differently.
    function: str = ""  # The function that builds it, such as `Agent.step`.
    caller: Span | None = None  # Where that function hands it to a wrapper of the call.
    marker: Span | None = None  # A marker on the request as a whole.
    ttl: str = ""  # The lifetime that the request as a whole asks for.
    # Each known tool as plain data, with None for what is not known, by `Segment.number`.
    tools: tuple[dict[str, Any], ...] = ()

    def prefix_end(self) -> int:
        """Return how many leading segments a later request could read from the cache."""
        marked = [at + 1 for at, segment in enumerate(self.segments) if segment.breakpoint]
        if self.caching == "explicit":
            return max(marked, default=0)
        shared = [
            at + 1
            for at, segment in enumerate(self.segments)
            if segment.part != "messages" or segment.repeats
        ]
        return max(marked + shared, default=0)

    def lost(self, at: int) -> tuple[Segment, ...]:
        """Return the segments that cannot be read from the cache once segment `at` changes."""
        start = at
        # A marked entry is read whole or not at all. Other caches match any leading part.
        if self.writes_entries():
            while start and not self.segments[start - 1].breakpoint:
                start -= 1
        return self.segments[start : self.prefix_end()]

    def writes_entries(self) -> bool:
        """Tell whether the cache holds entries that end at breakpoints, and bills their writes."""
        model = (self.model or "").lower()
        return self.caching in ("explicit", "off") or self.sdk == "anthropic" or "claude" in model

    def rate(self) -> Literal["input", "write", "write-1h"]:
        """Return the price of the prefix's tokens that are not read from the cache."""
        if self.caching not in ("explicit", "automatic") or not self.writes_entries():
            return "input"
        return "write-1h" if any(segment.ttl == "1h" for segment in self.segments) else "write"


class NotFollowed(NamedTuple):
    """Code that may bear on a request and was not analysed."""

    path: str
    line: int  # 0 stands for the whole file.
    reason: str
