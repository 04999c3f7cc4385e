"""The audit as one HTML file that makes no requests."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from ctxlint.audit.bill import Bill
from ctxlint.audit.launch_bill import Part, total
from ctxlint.audit.request_bills import Piece
from ctxlint.findings import LEVELS, plural
from ctxlint.report import audit_words, request_words
from ctxlint.report.display import describe_cost, dollars, plain, shown_path, tokens
from ctxlint.report.treemap import LABEL, Box, label_lines, tiles

_WIDTH, _HEIGHT = 100, 40  # The shape of the map, in hundredths of its width.
_SMALLEST_TILE = 0.012  # A share of the launch. Smaller parts are drawn as one.


class Card(NamedTuple):
    title: str
    figure: str
    meaning: str
    assumption: str
    is_saving: bool = False


class Tile(NamedTuple):
    box: Box
    layer: int
    title: str
    lines: list[str]  # Its label, or nothing if that would not fit whole.
    tokens: int


def audit_html(bill: Bill) -> str:
    # Every text passes through `plain`, which masks credentials, and is then escaped. A macro's
    # result is a subclass of `str`, and has been through both.
    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        finalize=lambda value: plain(value) if type(value) is str else value,
    )
    template = Path(__file__).with_name("audit.html").read_text(encoding="utf-8")
    page = environment.from_string(template).render(
        bill=bill,
        words=audit_words,
        request_words=request_words,
        tiles=list(_tiles(bill)),
        cards=list(_cards(bill)),
        height=_HEIGHT,
        label=LABEL,
        path=partial(shown_path, bill.project),
        piece_label=_piece_label,
        dollars=dollars,
        plural=plural,
        findings=sorted(bill.findings, key=lambda finding: -LEVELS.index(finding.level)),
        plain=plain,
        tokens=tokens,
        describe_cost=describe_cost,
    )
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _cards(bill: Bill) -> Iterator[Card]:
    saving, pricing = bill.saving, bill.pricing
    model = f"{pricing.model.id} prices"
    sessions = f"{audit_words.usage(bill)}, cached after the first"
    calls = f"{plural(pricing.requests_per_day, 'request')} a day from each call"
    if words := audit_words.total_saving(bill):
        size = f"{tokens(saving.launch_tokens, bill.exact)} tokens a launch"
        rests_on = [f"{sessions}, at {model}"] if saving.launch_usd else []
        rests_on += [calls] if saving.request_usd else []
        yield Card(
            "Possible saving",
            f"{dollars(saving.usd)} a month" if saving.usd else size,
            f"{words} {audit_words.trim_offer(bill)}",
            f"Assumes {'; '.join(rests_on)}." if rests_on else "",
            is_saving=True,
        )
    else:
        yield Card("Possible saving", "None found", "No cut was found that saves each time.", "")
    yield Card(
        "Loaded at every launch",
        f"{tokens(bill.tokens, bill.exact)} tokens",
        f"What {bill.agent_title} is sent from this project before any work starts.",
        f"{bill.tokens / bill.window:.1%} of a {bill.window:,}-token window.",
    )
    if month := pricing.month_of_launches(bill.tokens):
        yield Card(
            "Cost of that text alone",
            f"{dollars(month)} a month",
            "The conversation, the files read and the replies cost more, and are not in it.",
            f"Assumes {sessions}, at {model}.",
        )


def _piece_label(piece: Piece, exact: bool) -> tuple[str, str]:
    """Return the style of a piece of a request, and what to write on it."""
    if piece.changes:
        return "changes", "changes"
    if not piece.tokens:
        return "unknown", "unknown"
    size = tokens(piece.tokens, exact)
    return ("partly", f"{size} + unknown") if piece.has_holes else ("known", size)


def _tiles(bill: Bill) -> Iterator[Tile]:
    least = bill.tokens * _SMALLEST_TILE
    areas = _laid_out(bill.layers, Box(0, 0, _WIDTH, _HEIGHT))
    for number, (layer, area) in enumerate(areas):
        named = tuple(f._replace(name=shown_path(bill.project, f.name)) for f in layer.parts)
        for file, box in _laid_out(_merged(named, least, "other file") or (layer,), area):
            short = file.name.removesuffix("/SKILL.md").rpartition("/")[2]
            sections = _merged(file.parts, least * 1.5, "other section")
            for leaf, inner in _laid_out(sections if len(sections) > 1 else (file,), box):
                size = tokens(leaf.tokens, bill.exact)
                labels = [short] if leaf is file else [f"{short}: {leaf.name}", leaf.name]
                fitting = (label_lines(plain(label), size, inner) for label in labels)
                title = file.name if leaf is file else f"{file.name}, {leaf.name}"
                yield Tile(inner, number, title, next(filter(None, fitting), []), leaf.tokens)


def _laid_out(parts: tuple[Part, ...], box: Box) -> Iterator[tuple[Part, Box]]:
    return zip(parts, tiles([max(part.tokens, 1) for part in parts], box), strict=True)


def _merged(parts: tuple[Part, ...], least: float, noun: str) -> tuple[Part, ...]:
    """Return the parts, which are largest first, with the small ones as one."""
    small = [part for part in parts if part.tokens < least]
    if len(small) < 2:
        return parts
    large = parts[: -len(small)]
    name = plural(len(small), noun if large else noun.removeprefix("other "))
    return (*large, Part(name, total(small)))
