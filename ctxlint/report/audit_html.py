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


class SavingLine(NamedTuple):
    words: str
    assumption: str = ""


class Tile(NamedTuple):
    box: Box
    layer: int
    title: str
    lines: list[str] | None  # Its title, if that fits whole. None if not even its size fits.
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
        total=_total(bill),
        savings=list(_savings(bill)),
        month=bill.pricing.month_of_launches(bill.tokens),
        sessions=_sessions(bill),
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


def _total(bill: Bill) -> str:
    saving = bill.saving
    if saving.usd:
        return f"{dollars(saving.usd)} a month"
    size = tokens(saving.launch_tokens, bill.exact)
    return f"{size} tokens a launch" if saving.launch_tokens else "None found"


def _savings(bill: Bill) -> Iterator[SavingLine]:
    saving = bill.saving
    if saving.launch_tokens:
        size, share = tokens(saving.launch_tokens, bill.exact), saving.launch_tokens / bill.tokens
        cut = f"cutting each launch by {size} tokens ({share:.0%}). {audit_words.trim_offer(bill)}"
        if saving.launch_usd:
            yield SavingLine(f"{dollars(saving.launch_usd)} by {cut}", _sessions(bill))
        else:
            yield SavingLine(f"By {cut}")
    if saving.request_usd:
        daily = plural(bill.pricing.requests_per_day, "request")
        words = f"{dollars(saving.request_usd)} by mending the requests that the code makes."
        yield SavingLine(words, f"Assumes {daily} a day from each call.")


def _sessions(bill: Bill) -> str:
    usage = f"{audit_words.usage(bill)}, cached after the first turn"
    return f"Assumes {usage}, at the prices of {bill.pricing.model.id}."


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
        files = _merged(named, least, "other file")
        for file, box in _laid_out(files or (layer,), area):
            short = file.name.removesuffix("/SKILL.md").rpartition("/")[2]
            sections = _merged(file.parts, least * 1.5, "other section")
            for leaf, inner in _laid_out(sections if len(sections) > 1 else (file,), box):
                size = tokens(leaf.tokens, bill.exact)
                labels = [short] if leaf is file else [f"{short}: {leaf.name}", leaf.name]
                fits = (label_lines(plain(label), size, inner) for label in (*labels, ""))
                lines = next((each for each in fits if each is not None), None)
                title = file.name if leaf is file else f"{file.name}, {leaf.name}"
                yield Tile(inner, number, title, lines, leaf.tokens)


def _laid_out(parts: tuple[Part, ...], box: Box) -> Iterator[tuple[Part, Box]]:
    return zip(parts, tiles([max(part.tokens, 1) for part in parts], box), strict=True)


def _merged(parts: tuple[Part, ...], least: float, noun: str) -> tuple[Part, ...]:
    """Return the parts, which are largest first, with the small ones as one; none if all are."""
    small = [part for part in parts if part.tokens < least]
    if len(small) < 2:
        return parts
    large = parts[: -len(small)]
    return (*large, Part(plural(len(small), noun), total(small))) if large else ()
