"""A request to a model, rebuilt as an ordered list of segments."""

from __future__ import annotations

from enum import IntEnum, StrEnum, auto
from typing import Any, Literal, NamedTuple, get_args

from ctxlint.findings import Change as Change
from ctxlint.source import Span

CHANGES: tuple[Change, ...] = get_args(Change)
HOW_OFTEN: dict[Change, str] = {
    "request": "on every request",
    "sometimes": "within a conversation",
    "user": "with each user or conversation",
    "conversation": "with each conversation or object",
    "process": "with each process",
    "hour": "every hour",
    "day": "every day",
    "deploy": "between machines",
}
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


class Confidence(IntEnum):
    WEAK = 0  # Too unsure to warn of, or to put on a bill.
    GUESS = 1  # A name, or a call that was linked by its name, stands in for a step of the flow.
    PROVEN = 2


class Basis(StrEnum):
    """What shows a value to be new for a request or user."""

    SOURCE = auto()  # A library call, such as a clock.
    QUESTION = auto()  # The newest user message is made from it too.
    HISTORY = auto()
    COUNTER = auto()  # A loop around the request changes it.
    ITEM = auto()  # A loop sends the request for each of them.
    STATE = auto()  # It is kept in a field, file or store that the conversation changes.
    GROWTH = auto()  # The code that sends the request adds to its tools.
    NAMED_STATE = auto()  # Its name, or the words before it, call it memories or live state.
    ARGUMENT = auto()  # A parameter of a handler, a hook, or a function with no other input.


class Cause(NamedTuple):
    """Why a segment differs between requests."""

    kind: Kind
    changes: Change
    what: str  # A phrase for a message, such as "the clock `datetime.now()`".
    source: Span
    entry: Span | None = None  # Where it is first put among words.
    path: tuple[Span, ...] = ()  # The labelled steps on its way.
    confidence: Confidence = Confidence.PROVEN
    reason: str = ""  # What a guess rests on, as in "its name".
    is_clock: bool = False
    joins: tuple[Span, ...] = ()  # Where its text is added to longer ones, the main text last.
    is_conditional: bool = False  # It is made under a condition that may never hold.
    basis: Basis = Basis.SOURCE
    target: Span | None = None  # The expression that a fix would put in order.

    @property
    def is_weak(self) -> bool:
        return self.confidence is Confidence.WEAK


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
    in_caching_project: bool = False  # Some code of the project asks a provider for caching.
    is_unused: bool = False  # Nothing can call the function that builds it.


class NotFollowed(NamedTuple):
    """Code that may bear on a request and was not analysed."""

    path: str
    line: int  # 0 stands for the whole file.
    reason: str


class Fault(StrEnum):
    """Something in the code around a request that is not in the request's text."""

    MARKS_EVERY_ITEM = auto()
    MARKERS_PILE_UP = auto()
    MARKER_REMOVED = auto()
    COMPACTION_DROPPED = auto()
    CUT_ORPHANS_RESULT = auto()
    ENDLESS_HISTORY = auto()
    WHOLE_TOOL_RESULT = auto()
    SETTING_VARIES = auto()
    OTHER_TOKENIZER = auto()


class Observation(NamedTuple):
    fault: Fault
    span: Span
    code: str = ""  # The expression or keyword that a message names.
    related: tuple[Span, ...] = ()


class Collection(NamedTuple):
    """All that the analysis of a project's Python gives."""

    requests: tuple[Request, ...]
    observations: tuple[Observation, ...]
    texts: tuple[Span, ...]  # Where the prose of the prompts is written.
    limits: tuple[
        Span, ...
    ]  # Where each limit was first reached. The label says what was left out.


_ASIDES = frozenset({
    "examples", "example", "cookbook", "samples", "scripts", "evals", "eval", "benchmarks",
    "benchmark", "docs",
})  # fmt: skip


def is_aside(path: str) -> bool:
    """Tell whether code stands beside a program, to show it, try it or measure it."""
    return not _ASIDES.isdisjoint(path.split("/")[:-1])
