"""The sentences and figures that every form of the audit shares."""

from collections import Counter

from ctxlint.audit.bill import Bill
from ctxlint.audit.cuts import Cut
from ctxlint.audit.launch_bill import PluginBill
from ctxlint.audit.launch_change import Change
from ctxlint.audit.pricing import DAYS
from ctxlint.findings import LEVELS, plural
from ctxlint.report.display import dollars, shown_path, tokens
from ctxlint.source import Span
from ctxlint.tokens.models import prices_date

TOP = 5
_NOTABLE = 200  # Tokens, for a cut that has no dollars.
PLUGINS = "Plugins: what installing each adds to a launch"


def place(bill: Bill, span: Span) -> str:
    path = shown_path(bill.project, span.path)
    return path if span.is_whole_file else f"{path}:{span.line}"


def lines(bill: Bill, span: Span) -> str:
    """Return a place with its last line, as in `CLAUDE.md:12-40`."""
    return place(bill, span) + (f"-{span.end_line}" if span.end_line > span.line else "")


def headline(bill: Bill) -> str:
    if not bill.tokens:
        return f"{bill.agent_title} loads nothing from this project at launch."
    size = tokens(bill.tokens, bill.exact)
    words = f"Each launch of {bill.agent_title} loads {size} tokens, {share_of_window(bill)}."
    month = bill.pricing.month_of_launches(bill.tokens)
    if month is None:
        return words
    return f"{words} Sending that text alone costs {dollars(month)} a month, at {usage(bill)}."


def share_of_window(bill: Bill) -> str:
    return f"{bill.tokens / bill.window:.1%} of a {bill.window:,}-token window"


def usage(bill: Bill) -> str:
    pricing = bill.pricing
    return f"{plural(pricing.launches_per_day, 'session')} a day of {plural(pricing.turns, 'turn')}"


def total_saving(bill: Bill) -> str:
    """Return what all the cuts save together, or "" if there are none to add up."""
    saving, parts = bill.saving, []
    if saving.launch_tokens:
        usd = f", {dollars(saving.launch_usd)} a month" if saving.launch_usd else ""
        size, share = tokens(saving.launch_tokens, bill.exact), saving.launch_tokens / bill.tokens
        parts.append(f"{size} tokens a launch ({share:.0%}{usd})")
    if saving.request_usd:
        daily = f"{bill.pricing.requests_per_day:,} a day from each call"
        parts.append(f"{dollars(saving.request_usd)} a month on requests, at {daily}")
    return f"Together the cuts save {' and '.join(parts)}." if parts else ""


def first_cuts(bill: Bill) -> list[Cut]:
    """Return the cuts to show, so that many to the launch do not hide a costly request."""
    of_launch = [cut for cut in bill.cuts if cut.per == "launch"]
    rest = [c for c in bill.cuts[len(of_launch) :] if c.usd_per_month or c.tokens >= _NOTABLE]
    return [*of_launch[:TOP], *rest[: max(TOP - len(of_launch), 3)]] or bill.cuts[:TOP]


def trim_offer(bill: Bill) -> str:
    moved = bill.saving.by_trim
    part = "all" if moved == bill.saving.launch_tokens else tokens(moved, bill.exact)
    return f"`ctxlint trim` moves {part} of those tokens." if moved else ""


def plugin_contents(bill: Bill, plugin: PluginBill) -> str:
    if plugin.fault:
        return f"not loaded: {plugin.fault}"
    layers = ", ".join(f"{each.name} {tokens(each.tokens, bill.exact)}" for each in plugin.layers)
    left_out = f"not counted: {'; '.join(plugin.not_counted)}" if plugin.not_counted else ""
    return "; ".join(filter(None, (layers, left_out))) or "nothing at launch"


def on_demand(bill: Bill) -> list[str]:
    on_read, on_call, folder = bill.on_demand
    said = [
        f"{when}: {plural(len(parts), 'file')}, "
        f"the largest {shown_path(bill.project, parts[0].name)} "
        f"at {tokens(parts[0].tokens, bill.exact)} tokens."
        for when, parts in (("When a file is read", on_read), ("When called", on_call))
        if parts
    ]
    if folder:
        path = shown_path(bill.project, folder.name)
        said.append(
            f"The heaviest folder to work in is {path}/, "
            f"which adds {tokens(folder.tokens, bill.exact)} tokens."
        )
    return said


def saving(cut: Cut) -> str:
    size = f"{tokens(cut.tokens, cut.exact)} tokens per {cut.per}"
    return size if cut.usd_per_month is None else f"{dollars(cut.usd_per_month)} a month, {size}"


def not_followed(bill: Bill) -> list[str]:
    return [f"{shown_path(bill.project, sdk.path)}: {sdk.reason}." for sdk in bill.other_sdks]


def change_headline(bill: Bill, change: Change) -> str:
    difference = change.after - change.before
    if not difference:
        return f"Since {change.ref}, the size of a launch has not changed."
    month = bill.pricing.month_of_launches(abs(difference))
    cost = "" if month is None else f", {dollars(month)} a month"
    sizes = f"from {change.before:,} to {change.after:,}"
    size = tokens(abs(difference), bill.exact)
    return (
        f"Since {change.ref}, "
        f"a launch has {'grown' if difference > 0 else 'shrunk'} by {size} tokens ({sizes}){cost}."
    )


def findings_count(bill: Bill) -> str:
    levels = Counter(finding.level for finding in bill.findings)
    nouns = {"error": "error", "warning": "warning", "info": "info finding"}
    counts = ", ".join(
        plural(levels[level], nouns[level]) for level in LEVELS[::-1] if levels[level]
    )
    return f"{counts}; `ctxlint check --all` lists them." if counts else "No findings."


def notes(bill: Bill) -> list[str]:
    pricing = bill.pricing
    counts = "Counts are from count_tokens." if bill.exact else "Counts marked ~ are estimates."
    dollars_rest_on = (
        f"Dollars assume {pricing.model.id} at the prices of {prices_date()}, "
        "unless the code names a model; "
        f"{pricing.launches_per_day:,} launches a day of {plural(pricing.turns, 'turn')}, "
        "all but the first read from the cache; "
        f"{plural(pricing.requests_per_day, 'request')} a day from each call; "
        f"and {DAYS} days a month."
    )
    if pricing.model.prices is None:
        dollars_rest_on = f"{pricing.model.id} has no known price, so its tokens get no dollars."
    return [f"Not counted: {'; '.join(bill.not_counted)}.", f"{counts} {dollars_rest_on}"]
