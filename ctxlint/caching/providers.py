"""Each provider's rules for caching, from `rules/caching.yaml`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import cache
from typing import Any, Literal, NamedTuple

from ctxlint.data import load_yaml
from ctxlint.tables import read_table
from ctxlint.tokens.models import USUAL_MINIMUM, find_model

WriteRate = Literal["input", "write", "write-1h"]


class Provider(NamedTuple):
    """The header of `rules/caching.yaml` describes each field."""

    name: str
    entries: Literal["breakpoint", "prefix"]
    lifetimes: Mapping[str, int]
    models: str | None = None
    clients: tuple[str, ...] = ()
    implicit: bool = False
    markers: int = 0
    strict: bool = False
    look_back: int | None = None
    step: int = 1
    share: float = 1.0
    certain: bool = False
    system_first: bool = False

    @property
    def has_breakpoints(self) -> bool:
        return self.entries == "breakpoint"

    @property
    def needs_marker(self) -> bool:
        """Tell whether a request with no marker is not cached at all."""
        return self.has_breakpoints and not self.implicit

    @property
    def default_ttl(self) -> str:
        return next(iter(self.lifetimes))

    @property
    def longest_ttl(self) -> str:
        return max(self.lifetimes, key=self.seconds)

    def seconds(self, ttl: str) -> int:
        """Return how long an entry lasts. A lifetime that is not stated is the default one."""
        return self.lifetimes.get(ttl) or self.lifetimes[self.default_ttl]

    def write_rate(self, ttl: str) -> WriteRate:
        """Return the price of tokens that are put in the cache for this long."""
        if not self.has_breakpoints:
            return "input"
        return "write-1h" if self.seconds(ttl) > self.seconds("") else "write"

    def readable(self, shared: int, minimum: int) -> int:
        """Return how many tokens are read of a cached prefix of this size."""
        return int(shared * self.share) // self.step * self.step if shared >= minimum else 0


class Refusal(Enum):
    """Why an API answers a request's markers with a 400."""

    TOO_MANY = auto()
    LONG_AFTER_SHORT = auto()
    TWO_LIFETIMES = auto()  # The top-level marker and that of the last block disagree.


@cache
def find_provider(model: str | None, client: str = "") -> Provider:
    """Return who serves a model or, if its name does not tell, whose SDK or API `client` is."""
    name = find_model(model).id.lower() if model else ""
    providers = _providers()
    by_model = (each for each in providers if each.models and re.search(each.models, name))
    by_client = (each for each in providers if client in each.clients)
    return next(by_model, None) or next(by_client, providers[-1])


def minimum_tokens(model: str | None) -> int:
    """Return the shortest prefix that the model caches."""
    return find_model(model).cache_minimum or USUAL_MINIMUM


def refused_markers(
    provider: Provider, ttls: Sequence[str], last_two_coincide: bool = False
) -> Iterator[tuple[Refusal, int]]:
    """Yield each fault in a request's markers, given their lifetimes, with the marker's index.

    A top-level marker comes last. `last_two_coincide` says that it falls on a marked block.
    """
    if not provider.strict:
        return
    if len(ttls) > provider.markers:
        yield Refusal.TOO_MANY, len(ttls) - 1
    for at in range(1, len(ttls)):
        earlier, later = provider.lifetimes.get(ttls[at - 1]), provider.lifetimes.get(ttls[at])
        if not earlier or not later:
            continue
        if earlier < later:
            yield Refusal.LONG_AFTER_SHORT, at
        elif earlier > later and last_two_coincide and at == len(ttls) - 1:
            yield Refusal.TWO_LIFETIMES, at


@cache
def caching_rules() -> Any:
    return load_yaml("caching.yaml")


@cache
def _providers() -> tuple[Provider, ...]:
    return tuple(read_table(Provider, row, "providers") for row in caching_rules()["providers"])
