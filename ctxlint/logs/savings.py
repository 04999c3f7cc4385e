"""What a miss would have cost once its cause was fixed."""

from ctxlint.caching.usage import Usage
from ctxlint.logs.breaks import Break
from ctxlint.logs.differences import Kind
from ctxlint.logs.misses import Miss
from ctxlint.logs.relatives import Sent
from ctxlint.tokens.models import Model


def usage_once_fixed(sent: Sent, earlier: Sent, usage: Usage, miss: Miss) -> Usage:
    provider = sent.prompt.provider
    can_last = (miss.idle or 0) <= provider.seconds(provider.longest_ttl)
    # A history has to be cut at some time. Only cutting it again on the next turn is waste.
    is_first_cut = miss.kind is Kind.WINDOW and not earlier.moved_window
    if miss.kind is Kind.PROVIDER or is_first_cut or not can_last:
        return usage
    write = 0 if miss.kind is Kind.LATE_MARKER else max(usage.write - miss.tokens, 0)
    return Usage(usage.tokens, usage.read + miss.tokens, write, min(usage.long_write, write))


def usd_saved(usage: Usage, fixed: Usage, earlier: Sent, model: Model) -> float:
    """Return the difference, less what the earlier request would pay to write what is read."""
    unwritten = max(fixed.read - earlier.cached, 0)
    premium = (model.usd(unwritten, "write") or 0) - (model.usd(unwritten, "input") or 0)
    return max((usage.usd(model) or 0) - (fixed.usd(model) or 0) - premium, 0)


def usd_for_longer_lifetime(usage: Usage, model: Model) -> float:
    return (usage._replace(long_write=usage.write).usd(model) or 0) - (usage.usd(model) or 0)


def charge_longer_lifetime(breaks: list[Break], usd: float) -> None:
    """The cure for expiry makes every write dearer. Take that off what it saves."""
    expiries = [found for found in breaks if found.example.kind is Kind.EXPIRY]
    saved = sum(found.usd for found in expiries)
    for found in expiries:
        found.usd *= 1 - usd / saved if saved > usd else 0
        found.tokens_saved *= saved > usd
