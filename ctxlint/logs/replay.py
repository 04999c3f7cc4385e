"""Runs logged requests through their providers' caches, and adds up the bill."""

from array import array
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ctxlint.caching.blocks import Marker, Prompt
from ctxlint.caching.providers import Refusal, caching_rules, minimum_tokens
from ctxlint.caching.simulation import Prediction, SimulatedCache
from ctxlint.caching.usage import Usage
from ctxlint.logs.breaks import Breaks
from ctxlint.logs.counting import PromptBuilder
from ctxlint.logs.differences import Kind
from ctxlint.logs.misses import Miss, explain_miss
from ctxlint.logs.reading import LoggedRequest, logged_requests
from ctxlint.logs.relatives import Relatives, Sent
from ctxlint.logs.skips import Place
from ctxlint.logs.summary import Summary
from ctxlint.progress import report_progress
from ctxlint.tokens.models import find_model

_REFUSED = {
    Refusal.TOO_MANY: "the API refuses it: it has too many cache markers",
    Refusal.LONG_AFTER_SHORT: "the API refuses it: a one-hour marker follows a five-minute one",
    Refusal.TWO_LIFETIMES: "the API refuses it: its last block is given two lifetimes",
}


class Replayed(NamedTuple):
    place: Place
    model: str
    predicted: Usage
    recorded: Usage | None
    miss: Kind | None


class Replay:
    def __init__(self) -> None:
        self._summary = Summary()
        self._builder, self._cache = PromptBuilder(), SimulatedCache()
        self._relatives, self._breaks = Relatives(), Breaks()
        # What the longer lifetime would add to the price of every write, if it were chosen.
        self._longer_writes_usd = 0.0

    def run(
        self, paths: Sequence[str], usual_model: str | None, each: Callable[[Replayed], object]
    ) -> Summary:
        """Replay the logs. Each request's outcome goes to `each`, and is not kept."""
        summary = self._summary
        for logged in logged_requests(paths, usual_model, summary.skipped):
            each(self._replay(logged))
            report_progress(f"Replayed {summary.requests:,} requests")
        expiries = [found for found in self._breaks.ranked() if found.example.kind is Kind.EXPIRY]
        saved = sum(found.usd for found in expiries)
        for found in expiries:
            found.usd *= max(1 - self._longer_writes_usd / saved, 0) if saved else 0
            found.tokens_saved *= bool(found.usd)
        summary.breaks, summary.is_sampled = self._breaks.ranked(), self._builder.has_sampled
        return summary

    def _replay(self, logged: LoggedRequest) -> Replayed:
        place, exchange, layout = logged
        recorded = exchange.usage
        is_unmarked = layout.provider.needs_marker and not layout.markers
        if is_unmarked and recorded and recorded.read + recorded.write:
            # A proxy added markers after the request was logged.
            layout.markers.append(Marker(len(layout.blocks) - 1, ""))
        prompt, hashes, new_bytes = self._builder.build(layout)
        prediction = self._cache.send(prompt, exchange.time)
        if recorded and not recorded.long_write and prediction.usage.long_write:
            # Only Anthropic's own replies say which writes are for the longer lifetime.
            share = prediction.usage.long_write / prediction.usage.write
            recorded = recorded._replace(long_write=round(recorded.write * share))
        usage = recorded or prediction.usage
        self._remark_on(logged, prompt, prediction)
        if prediction.refusal and not recorded:
            self._summary.requests += 1
            return Replayed(place, prompt.model, prediction.usage, None, None)

        price = caching_rules()["batch-price"] if exchange.is_batch else 1
        sent = Sent(place, self._summary.requests, exchange.time, prompt, array("q", hashes))
        sent.cached = usage.read + usage.write
        is_cacheable = usage.tokens >= minimum_tokens(prompt.model)
        likeness = self._relatives.closest(sent) if is_cacheable else None
        miss = likeness and explain_miss(sent, likeness, prediction, recorded)
        fixed = usage
        if likeness and miss:
            fixed, extra_usd = once_fixed(sent, likeness.earlier, usage, miss)
            model = find_model(prompt.model)
            saved = (usage.usd(model) or 0) - (fixed.usd(model) or 0) - extra_usd
            gained = fixed.read - usage.read
            self._breaks.add(miss, place, likeness.earlier.place, max(saved, 0) * price, gained)
            sent.cached = max(sent.cached, fixed.read + fixed.write)
            sent.moved_window = miss.kind is Kind.WINDOW
        self._relatives.add(sent, new_bytes)
        self._count(logged, prompt, usage, fixed, price)
        return Replayed(
            place, prompt.model, prediction.usage, recorded, miss.kind if miss else None
        )

    def _count(
        self, logged: LoggedRequest, prompt: Prompt, usage: Usage, fixed: Usage, price: float
    ) -> None:
        totals, model = self._summary, find_model(prompt.model)
        totals.requests += 1
        totals.recorded += logged.exchange.usage is not None
        totals.timed += logged.exchange.time is not None
        totals.unsure += logged.exchange.usage is None and not prompt.provider.certain
        totals.tokens += usage.tokens
        totals.read += usage.read
        totals.write += usage.write
        totals.models.add(model.id)
        if (usd := usage.usd(model)) is None:
            self._summary.remarks.add(
                "its model has no known price, so no dollars; see --model", logged.place
            )
            return
        totals.usd = (totals.usd or 0) + usd * price
        longer = fixed._replace(long_write=fixed.write)
        self._longer_writes_usd += ((longer.usd(model) or 0) - (fixed.usd(model) or 0)) * price

    def _remark_on(self, logged: LoggedRequest, prompt: Prompt, prediction: Prediction) -> None:
        place, is_predicted = logged.place, logged.exchange.usage is None
        marked = prompt.sizes[prompt.markers[-1].at + 1] if prompt.markers else 0
        minimum = minimum_tokens(prompt.model)
        if prediction.refusal and is_predicted:
            self._summary.remarks.add(_REFUSED[prediction.refusal], place)
        elif prompt.provider.needs_marker and not prompt.markers and prompt.tokens >= minimum:
            self._summary.remarks.add("it has no cache marker, so none of it is cached", place)
        elif prompt.provider.needs_marker and 0 < marked < minimum:
            self._summary.remarks.add(
                f"its marked prefix is under the minimum of {minimum:,} tokens", place
            )
        if is_predicted and logged.layout.is_partial:
            self._summary.remarks.add(
                "the server adds a history or a tool that is not counted", place
            )
        if is_predicted and logged.layout.has_media:
            self._summary.remarks.add("the size of its images or documents is a guess", place)


def once_fixed(sent: Sent, earlier: Sent, usage: Usage, miss: Miss) -> tuple[Usage, float]:
    """Return the usage without this miss, and what the earlier request would pay for that."""
    provider, model = sent.prompt.provider, find_model(sent.prompt.model)
    can_last = (miss.idle or 0) <= provider.seconds(provider.longest_ttl)
    # A history has to be cut at some time. Only cutting it again on the next turn is waste.
    is_first_cut = miss.kind is Kind.WINDOW and not earlier.moved_window
    if miss.kind is Kind.PROVIDER or is_first_cut or not can_last:
        return usage, 0
    read = usage.read + miss.tokens
    write = 0 if miss.kind is Kind.LATE_MARKER else max(usage.write - miss.tokens, 0)
    fixed = Usage(usage.tokens, read, write, min(usage.long_write, write))
    unwritten = max(read - earlier.cached, 0) if provider.has_breakpoints else 0
    return fixed, (model.usd(unwritten, "write") or 0) - (model.usd(unwritten, "input") or 0)
