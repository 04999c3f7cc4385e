"""What `requests` and the audit say of a request's bill."""

from collections.abc import Iterator
from typing import Any, Literal

from ctxlint.audit.request_bills import RequestBill
from ctxlint.credentials import redact
from ctxlint.project.files import Project
from ctxlint.prompt import HOW_OFTEN
from ctxlint.report.display import dollars, shown_path, tokens
from ctxlint.report.json_report import span_json
from ctxlint.source import Span

_CACHING = {
    "explicit": "cached to its markers",
    "automatic": "cached automatically",
    "off": "not cached",
}
Role = Literal["part", "known", "changes", "breakpoint"]


def line_of(project: Project, span: Span) -> str:
    return f"{shown_path(project, span.path)}:{span.line}"


def name(project: Project, bill: RequestBill) -> str:
    place = line_of(project, bill.span)
    return f"{bill.request.function} at {place}" if bill.request.function else place


def title(project: Project, bill: RequestBill) -> str:
    return ", ".join(filter(None, (name(project, bill), bill.model, _CACHING.get(bill.caching))))


def diagram(bill: RequestBill) -> Iterator[tuple[str, Role]]:
    """Yield the words of a line such as `system [~900] [changes] |breakpoint > messages [?]`."""
    part = ""
    for piece in bill.pieces:
        if piece.part != part:
            yield f"{' > ' if part else ''}{piece.part}", "part"
            part = piece.part
        if piece.changes:
            yield " [changes]", "changes"
        elif piece.tokens or piece.has_holes:
            known = [tokens(piece.tokens, bill.exact)] if piece.tokens else []
            yield f" [{'+'.join(known + ['?'] * piece.has_holes)}]", "known"
        if piece.breakpoint:
            yield " |breakpoint", "breakpoint"


def first_change(project: Project, bill: RequestBill) -> str:
    """Return what first keeps the request from being read from the cache, or ""."""
    if (cause := bill.first_change) is None:
        never_read = (
            "Its entry ends in a one-off question, so it is written each time and never read."
        )
        return never_read if bill.is_never_read else ""
    place = line_of(project, cause.entry or cause.source)
    words = f"First change: {cause.what} at {place}, {HOW_OFTEN[cause.changes]}."
    if bill.usd_per_miss:
        month = bill.usd_of_misses_per_month
        words += f" Each miss costs {dollars(bill.usd_per_miss)}"
        words += f", or {dollars(month)} a month." if month else "."
    return words


def cost(bill: RequestBill) -> str:
    if not bill.tokens:
        return "None of its text is known."
    size = f"{tokens(bill.tokens, bill.exact)} known tokens"
    if bill.usd_now is None or bill.usd_fixed is None:
        return f"{size}; no known price."
    words = f"{size}; 1,000 requests cost {dollars(bill.usd_now)}"
    if bill.usd_fixed < bill.usd_now:
        words += f" now, {dollars(bill.usd_fixed)} once fixed"
    conditions = []
    if bill.model is None:
        conditions.append(f"the model is {bill.priced_as}")
    if bill.caching == "unknown":
        conditions.append("caching is on")
    return f"{words}, if {' and '.join(conditions)}." if conditions else f"{words}."


def bill_json(project: Project, bill: RequestBill) -> dict[str, Any]:
    """Return the fields that every JSON report gives a request, which are all but `segments`."""
    cause = bill.first_change
    return {
        **span_json(project, bill.span),
        "function": bill.request.function,
        "sent_at": span_json(project, bill.request.span),
        "model": bill.model,
        "priced_as": bill.priced_as,
        "caching": bill.caching,
        "tokens": bill.tokens,
        "exact": bill.exact,
        "first_change": cause
        and {
            "what": redact(cause.what),
            "changes": cause.changes,
            **span_json(project, cause.entry or cause.source),
        },
        "never_read": bill.is_never_read,
        "usd_per_1000_now": bill.usd_now,
        "usd_per_1000_fixed": bill.usd_fixed,
        "usd_per_miss": bill.usd_per_miss,
    }
