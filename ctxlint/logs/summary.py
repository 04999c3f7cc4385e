"""The outcome of a replay, ready for any report."""

from dataclasses import dataclass, field

from ctxlint.logs.breaks import Break
from ctxlint.logs.skips import Tally


@dataclass
class Summary:
    requests: int = 0
    recorded: int = 0  # Requests whose usage is in the log.
    timed: int = 0
    unsure: int = 0  # Requests whose predicted read is only an upper bound.
    tokens: int = 0
    read: int = 0
    write: int = 0
    usd: float | None = None  # None if no request has a known price.
    models: set[str] = field(default_factory=set)
    is_sampled: bool = False  # The log is so long that its later texts were sized from samples.
    breaks: list[Break] = field(default_factory=list)
    skipped: Tally = field(default_factory=Tally)
    remarks: Tally = field(default_factory=Tally)  # On requests that were replayed.

    @property
    def hit_rate(self) -> float:
        """The share of all input tokens that is read from the cache."""
        return self.read / max(self.tokens, 1)

    @property
    def hit_rate_fixed(self) -> float:
        return (self.read + sum(each.tokens_saved for each in self.breaks)) / max(self.tokens, 1)

    @property
    def usd_fixed(self) -> float | None:
        return self.usd and self.usd - sum(each.usd for each in self.breaks)
