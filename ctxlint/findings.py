"""What checks yield and reports show."""

from typing import Literal, NamedTuple

from ctxlint.credentials import redact
from ctxlint.source import Span

Level = Literal["info", "warning", "error"]
LEVELS: tuple[Level, ...] = ("info", "warning", "error")
# When the tokens are paid: each launch of an agent, request, read of a file, call of a skill,
# or cache miss, for a value that changes less often than every request.
Per = Literal["launch", "request", "read", "call", "miss"]
# What a token costs: the input price; a cache write; or, where a cache read should have served,
# the excess of a write (`missed-write`) or of plain input (`missed-input`) over that read.
Rate = Literal["input", "write", "write-1h", "missed-write", "missed-write-1h", "missed-input"]
# How often a part of a prompt changes. It is here so that the settings need not import `prompt`.
# `sometimes` is within a conversation, at a rate that the code does not tell.
Change = Literal[
    "never", "deploy", "day", "hour", "process", "conversation", "user", "sometimes", "request"
]
QUOTE_LIMIT = 80


class Waste(NamedTuple):
    """The text that a problem makes someone pay for. The engine counts and prices it."""

    texts: tuple[str, ...]
    per: Per
    rate: Rate = "input"
    model: str | None = None  # None stands for the model of the run.
    at_least: bool = False  # There is more, of unknown size.
    unread_tokens: int = 0  # A guess at text that was sized without being read.


class Cost(NamedTuple):
    tokens: int
    per: Per
    usd: float | None  # None for a model with no known price.
    exact: bool
    at_least: bool = False


class Edit(NamedTuple):
    """Replaces a span, which may be empty. `\\n` in the text becomes the file's own line end."""

    span: Span
    text: str


class Fix(NamedTuple):
    """Edits that mend a problem. Only a safe one is made without `--unsafe-fixes`."""

    edits: tuple[Edit, ...] = ()
    safe: bool = False
    # Places whose edits are costly to work out, so the check's `edits_for` is asked only to fix.
    targets: tuple[Span, ...] = ()


class Problem(NamedTuple):
    """What a check found."""

    span: Span
    summary: str  # What is wrong here, as a sentence.
    advice: str  # What to do, as a sentence.
    related: tuple[Span, ...] = ()
    level: Level | None = None  # None stands for the level on the rule's page.
    waste: Waste | None = None
    fix: Fix | None = None
    detail: str = ""  # Lines to show as they are, such as a section to paste.
    # Further paths, present or not, whose change or deletion can cause the problem.
    involves: tuple[str, ...] = ()
    # For a problem of size: the figure and its unit, which a baseline lets shrink but not grow.
    size: tuple[int, str] | None = None
    # Each request that loses by this cause. A baseline accepts only as many as there were.
    requests: tuple[Span, ...] = ()


class Finding(NamedTuple):
    """A problem under its rule, at its final level."""

    rule: str
    level: Level
    problem: Problem
    cost: Cost | None = None

    @property
    def span(self) -> Span:
        return self.problem.span

    @property
    def spans(self) -> tuple[Span, ...]:
        return (self.problem.span, *self.problem.related)

    @property
    def order(self) -> tuple[str, int, int, str, str]:
        """The key by which findings are sorted."""
        return self.span.path, *self.span.start, self.rule, self.message

    @property
    def message(self) -> str:
        return f"{self.problem.summary} {self.problem.advice}"


def at_least(level: Level, floor: Level) -> bool:
    return LEVELS.index(level) >= LEVELS.index(floor)


def quote(text: str, limit: int = QUOTE_LIMIT) -> str:
    """Return users' words for a message: on one line, shortened, with credentials masked."""
    # Masking comes before the cut, which could leave half a key that no longer looks like one.
    words = " ".join(redact(text[: limit + 2000]).split())
    words = words if len(words) <= limit else f"{words[: limit - 1]}…"
    # Backticks do not nest, so words that hold code go in quotation marks.
    return f'"{words}{"`" * (words.count("`") % 2)}"' if "`" in words else f"`{words}`"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
