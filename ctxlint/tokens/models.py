"""The model table: what `rules/models.yaml` knows of a model, under any of its names."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from ctxlint.data import load_yaml

USUAL_MINIMUM = 1024  # The shortest cached prefix of a model that the table lacks.


class Model(NamedTuple):
    """A model. One that the table lacks has a name and a likely tokenizer, and nothing else."""

    id: str
    tokenizer: str
    cache_minimum: int | None = None  # The shortest prefix, in tokens, that is cached.
    window: int | None = None
    # Dollars for a million tokens: `input`, `read`, `write` and `write-1h`.
    prices: Mapping[str, float] | None = None
    long: tuple[int, float] | None = None  # A prompt over this size costs this many times as much.

    @property
    def is_claude(self) -> bool:
        return self.id.startswith("claude")

    def usd(self, tokens: float, rate: str, prompt_tokens: int = 0) -> float | None:
        """Price tokens of a prompt. A rate of `missed-X` is the excess of X over a cache read."""
        if self.prices is None:
            return None
        paid = rate.removeprefix("missed-")
        price = self.prices[paid] - (self.prices["read"] if paid != rate else 0)
        if self.long and max(tokens, prompt_tokens) > self.long[0]:
            price *= self.long[1]
        return tokens * price / 1_000_000


@cache
def find_model(name: str | None = None) -> Model:
    """Look up an id, alias or cloud id. None stands for the default model."""
    table = _table()
    given = (name or table["default"]).strip().lower()
    bare = _bare_name(given)
    bare = table["aliases"].get(bare, bare)
    for group in table["groups"]:
        if bare in group["models"]:
            regional = re.search(r"\b(?!global\.)[a-z]+\.anthropic\.", given)
            return _listed_model(bare, group, group.get("regional", 1) if regional else 1)
    others = table["other-tokenizers"]
    return Model(name or bare, next(others[start] for start in others if bare.startswith(start)))


def known_models() -> list[str]:
    return [name for group in _table()["groups"] for name in group["models"]]


def prices_date() -> str:
    return str(_table()["date"])


@cache
def _table() -> Any:
    return load_yaml("models.yaml")


def _bare_name(name: str) -> str:
    """Reduce `bedrock/us.anthropic.claude-opus-4-5-20251101-v1:0` to `claude-opus-4-5`."""
    name = name.rpartition("/")[2]
    name = re.sub(r"^([a-z_-]+:)?(([a-z-]+\.)?(anthropic|amazon)\.)?", "", name)
    name = re.sub(r"(-latest|[-@]20\d\d-?\d\d-?\d\d|-v\d(:\d)?|@default|\[1m\])+$", "", name)
    return name.replace(".", "-") if name.startswith("claude") else name


def _listed_model(name: str, group: dict[str, Any], markup: float) -> Model:
    price, read, minimum, window = group["models"][name]
    prices = {rate: price * markup * group.get(rate, 1) for rate in ("input", "write", "write-1h")}
    long = group.get("long", {}).get(name)
    prices["read"] = read * markup
    return Model(name, group["tokenizer"], minimum, window, prices, long and tuple(long))
