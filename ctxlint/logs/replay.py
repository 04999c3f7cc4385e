"""Runs logged requests through their providers' caches, and adds up the bill."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ctxlint.caching.blocks import Marker, Prompt
from ctxlint.caching.providers import Refusal, caching_rules, minimum_tokens
from ctxlint.caching.simulation import Prediction, SimulatedCache
from ctxlint.caching.usage import Usage
from ctxlint.logs import savings
from ctxlint.logs.bodies import Layout
from ctxlint.logs.breaks import Break, Breaks
from ctxlint.logs.counting import PromptBuilder
from ctxlint.logs.differences import Kind
from ctxlint.logs.misses import explain_miss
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


def replay(
    paths: Sequence[str], usual_model: str | None, each: Callable[[Replayed], object]
) -> Summary:
    """Replay the logs. Each request's outcome goes to `each`, and is not kept."""
    run = _Run()
    for logged in logged_requests(paths, usual_model, run.summary.skipped):
        each(run.send(logged))
        report_progress(f"Replayed {run.summary.requests:,} requests")
    return run.finish()


class _Run:
    def __init__(self) -> None:
        self.summary = Summary()
        self._builder, self._cache = PromptBuilder(), SimulatedCache()
        self._relatives, self._breaks = Relatives(), Breaks()
        self._usd_for_longer_lifetime = 0.0

    def send(self, logged: LoggedRequest) -> Replayed:
        place, exchange, layout = logged
        prompt, hashes, new_bytes = self._builder.build(_as_sent(layout, exchange.usage))
        prediction = self._cache.send(prompt, exchange.time)
        recorded = exchange.usage and _with_lifetimes(exchange.usage, prediction.usage)
        self._count(logged, prompt)
        for remark in _remarks(logged, prompt, prediction):
            self.summary.remarks.add(remark, place)
        kind = None
        if recorded or not prediction.refusal:
            sent = Sent(place, self.summary.requests, exchange.time, prompt, array("q", hashes))
            discount = caching_rules()["batch-price"] if exchange.is_batch else 1
            kind = self._bill(sent, prediction, recorded, discount)
            self._relatives.add(sent, new_bytes)
        return Replayed(place, prompt.model, prediction.usage, recorded, kind)

    def finish(self) -> Summary:
        breaks = self._breaks.merged()
        savings.charge_longer_lifetime(breaks, self._usd_for_longer_lifetime)
        self.summary.breaks = sorted(breaks, key=lambda each: (-each.usd, -each.tokens))
        self.summary.is_sampled = self._builder.has_sampled
        return self.summary

    def _count(self, logged: LoggedRequest, prompt: Prompt) -> None:
        summary, is_recorded = self.summary, logged.exchange.usage is not None
        summary.requests += 1
        summary.recorded += is_recorded
        summary.timed += logged.exchange.time is not None
        summary.unsure += not is_recorded and not prompt.provider.certain
        summary.models.add(find_model(prompt.model).id)

    def _bill(
        self, sent: Sent, prediction: Prediction, recorded: Usage | None, discount: float
    ) -> Kind | None:
        """Add the request to the totals and its miss, if any, to the breaks."""
        summary, model = self.summary, find_model(sent.prompt.model)
        fixed = usage = recorded or prediction.usage
        summary.tokens += usage.tokens
        summary.read += usage.read
        summary.write += usage.write
        if (usd := usage.usd(model)) is not None:
            summary.usd = (summary.usd or 0) + usd * discount

        is_cacheable = usage.tokens >= minimum_tokens(sent.prompt.model)
        likeness = self._relatives.closest(sent) if is_cacheable else None
        miss = likeness and explain_miss(sent, likeness, prediction, recorded)
        if likeness and miss:
            earlier = likeness.earlier
            fixed = savings.usage_once_fixed(sent, earlier, usage, miss)
            saved = (
                fixed.read - usage.read,
                savings.usd_saved(usage, fixed, earlier, model) * discount,
            )
            self._breaks.add(Break(miss, sent.place, earlier.place, miss.tokens, *saved))
            sent.moved_window = miss.kind is Kind.WINDOW
        sent.cached = max(usage.read + usage.write, fixed.read + fixed.write)
        if fixed.write:
            self._usd_for_longer_lifetime += (
                savings.usd_for_longer_lifetime(fixed, model) * discount
            )
        return miss.kind if miss else None


def _as_sent(layout: Layout, recorded: Usage | None) -> Layout:
    """A request with no marker that was cached all the same had markers added by a proxy."""
    is_unmarked = layout.provider.needs_marker and not layout.markers
    if is_unmarked and layout.blocks and recorded and recorded.read + recorded.write:
        return layout._replace(markers=[Marker(len(layout.blocks) - 1, "")])
    return layout


def _with_lifetimes(recorded: Usage, predicted: Usage) -> Usage:
    """Only Anthropic's own replies say which writes are for the longer lifetime."""
    if recorded.long_write or not predicted.long_write:
        return recorded
    return recorded._replace(long_write=recorded.write * predicted.long_write // predicted.write)


def _remarks(logged: LoggedRequest, prompt: Prompt, prediction: Prediction) -> Iterator[str]:
    marked = prompt.sizes[prompt.markers[-1].at + 1] if prompt.markers else 0
    minimum, recorded = minimum_tokens(prompt.model), logged.exchange.usage
    if find_model(prompt.model).prices is None:
        yield "its model has no known price, so it adds no dollars; see --model"
    if prompt.provider.needs_marker and not prompt.markers and prompt.tokens >= minimum:
        yield "it has no cache marker, so none of it is cached"
    is_cached = recorded and recorded.read + recorded.write
    if prompt.provider.needs_marker and 0 < marked < minimum and not is_cached:
        yield f"its marked prefix is under the minimum of {minimum:,} tokens"
    if recorded:
        return
    if prediction.refusal:
        yield _REFUSED[prediction.refusal]
    if logged.layout.is_partial:
        yield "the server adds a history or a tool that is not counted"
    if logged.layout.has_media:
        yield "the size of its images or documents is a guess"
