"""Counts and prices text for one run."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from ctxlint.findings import Cost, Waste
from ctxlint.project.cache import Cache
from ctxlint.tokens.estimate import estimate
from ctxlint.tokens.models import find_model

if TYPE_CHECKING:
    from ctxlint.prompt import Part
    from ctxlint.tokens.api import TokenCounter


class Meter:
    """Counts with the offline estimate or, if `exact`, with `count_tokens`.

    Where a method takes a model, None stands for the model of the run. A model that the linted
    code names and the API cannot count, such as another provider's, is estimated even if `exact`.
    """

    def __init__(self, model: str | None, exact: bool, cache: Cache) -> None:
        self.model = model  # None stands for the default model.
        self.exact = exact
        self._cache = cache
        self._unserved: set[str] = set()

    def is_exact(self, model: str | None = None) -> bool:
        """Tell whether the counts given so far for this model came from the API."""
        if not self.exact or model in (None, self.model):
            return self.exact
        return find_model(model).is_claude and model not in self._unserved

    def count(
        self, texts: Iterable[str], model: str | None = None, part: Part = "messages"
    ) -> dict[str, int]:
        """Return the tokens of each text. Give them together, so that API calls run at once."""
        distinct = dict.fromkeys(texts)
        counts = self._ask(distinct, model, part) if self.is_exact(model) else {}
        model = model or self.model
        return {
            text: counts[text] if text in counts else estimate(text, model) for text in distinct
        }

    def price(self, wastes: Sequence[Waste]) -> list[Cost]:
        """Return the cost of each waste."""
        counts = {
            model: self.count((text for w in wastes if w.model == model for text in w.texts), model)
            for model in dict.fromkeys(waste.model for waste in wastes)
        }
        return [self._cost(waste, counts[waste.model]) for waste in wastes]

    def _cost(self, waste: Waste, counts: dict[str, int]) -> Cost:
        tokens = sum(counts[text] for text in waste.texts) + waste.unread_tokens
        usd = find_model(waste.model or self.model).usd(tokens, waste.rate)
        exact = self.is_exact(waste.model) and not waste.unread_tokens
        return Cost(tokens, waste.per, usd and round(usd, 10), exact, waste.at_least)

    def _ask(self, texts: Iterable[str], model: str | None, part: Part) -> dict[str, int]:
        from ctxlint.tokens.api import UnservedModel

        # The API refuses blank text, which the estimate sizes well enough.
        if not (sendable := [text for text in texts if text.strip()]):
            return {}
        try:
            counts = self._counter.count(sendable, part, _api_name(model or self.model))
        except UnservedModel:
            if model is None or model == self.model:
                raise
            self._unserved.add(model)
            return {}
        return dict(zip(sendable, counts, strict=True))

    @cached_property
    def _counter(self) -> TokenCounter:
        from ctxlint.tokens.api import TokenCounter

        return TokenCounter(self._cache)


def _api_name(model: str | None) -> str:
    """An id of the API's own goes as it is given, date and all. An alias or cloud id cannot."""
    given = (model or "").removesuffix("[1m]")
    return given if re.fullmatch(r"claude-[a-z0-9-]+", given) else find_model(model).id
