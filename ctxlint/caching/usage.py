"""The input tokens of one request by how they are billed, and their price."""

from typing import NamedTuple

from ctxlint.tokens.models import Model


class Usage(NamedTuple):
    tokens: int  # All of them, with those read and written.
    read: int = 0
    write: int = 0
    long_write: int = 0  # Those of `write` that are kept for the longer lifetime.

    @property
    def uncached(self) -> int:
        return self.tokens - self.read - self.write

    def usd(self, model: Model) -> float | None:
        """Return the cost, or None if the model has no known price."""
        if model.prices is None:
            return None
        amounts = {
            "input": self.uncached,
            "read": self.read,
            "write": self.write - self.long_write,
            "write-1h": self.long_write,
        }
        return sum(model.usd(n, rate, self.tokens) or 0 for rate, n in amounts.items() if n)
