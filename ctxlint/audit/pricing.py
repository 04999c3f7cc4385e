"""Turns tokens into dollars, on stated assumptions."""

from typing import NamedTuple

from ctxlint.prompt import Change
from ctxlint.tokens.models import Model

DAYS = 30
_MISSES_A_DAY: dict[Change, int] = {"hour": 24, "day": 1}


class Pricing(NamedTuple):
    model: Model
    launches_per_day: int
    turns: int
    requests_per_day: int

    def launch(self, tokens: int) -> float | None:
        """The first request of a session writes its tokens to the cache."""
        return self.model.usd(tokens, "write")

    def session(self, tokens: int) -> float | None:
        """Every later turn reads them from it."""
        first, later = self.launch(tokens), self.model.usd(tokens, "read")
        return None if first is None or later is None else first + later * (self.turns - 1)

    def month_of_launches(self, tokens: int) -> float | None:
        session = self.session(tokens)
        return session and session * self.launches_per_day * DAYS

    def month_of_requests(self, usd_each: float | None) -> float | None:
        return usd_each and usd_each * self.requests_per_day * DAYS


def month_of_misses(changes: Change, usd_each: float | None) -> float | None:
    """Only a clock says how often it misses. For any other change there is no monthly figure."""
    a_day = _MISSES_A_DAY.get(changes)
    return usd_each * a_day * DAYS if usd_each and a_day else None
