"""The audit for a pull request or a job summary."""

import re
from collections.abc import Iterable, Iterator

from ctxlint.audit.bill import Bill
from ctxlint.report import audit_words as words
from ctxlint.report import request_words
from ctxlint.report.display import plain, shown_path, tokens

_ROWS = 15


def audit_markdown(bill: Bill) -> Iterator[str]:
    def path(name: str) -> str:
        return _code(shown_path(bill.project, name))

    yield "## Context bill\n"
    if change := bill.change:
        yield f"**{_text(words.change_headline(bill, change))}**\n"
        rows = (
            (path(f.path), f"{f.before:,}", f"{f.after:,}", f"{f.after - f.before:+,}")
            for f in change.files[:_ROWS]
        )
        yield from _table(("File", "Before", "After", "Change"), rows)
    yield f"{_text(words.headline(bill))}\n"
    layers = (
        (
            layer.name,
            tokens(layer.tokens, bill.exact),
            ", ".join(path(f.name) for f in layer.parts[:3]) + (", …" if layer.parts[3:] else ""),
        )
        for layer in bill.layers
    )
    yield from _table(("Layer", "Tokens", "Largest files"), layers)
    yield from (f"{_text(line)}\n" for line in words.on_demand(bill))
    plugins = (
        (
            _code(each.name),
            tokens(each.tokens, bill.exact),
            _text(words.plugin_contents(bill, each)),
        )
        for each in bill.plugins
    )
    yield from _table(("Plugin", "Adds to a launch", "Through"), plugins)
    requests = (
        (
            _code(request_words.title(bill.project, r)),
            _text(f"{request_words.cost(r)} {request_words.first_change(bill.project, r)}"),
        )
        for r in bill.requests[: words.TOP]
    )
    yield from _table(("Request", "Cost"), requests)
    yield from (f"{_text(line)}\n" for line in words.not_followed(bill))
    cuts = (
        (
            _text(words.saving(cut)),
            _code(words.lines(bill, cut.span)),
            _text(f"{cut.summary} {cut.edit}"),
        )
        for cut in words.first_cuts(bill)
    )
    if saving := words.total_saving(bill):
        yield f"**{_text(saving)}** {_text(words.trim_offer(bill))}\n"
    yield from _table(("Cut first", "Where", "Edit"), cuts)
    yield from (f"{_text(line)}\n" for line in (words.findings_count(bill), *words.notes(bill)))


def _table(heads: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> Iterator[str]:
    if lines := [f"| {' | '.join(row)} |" for row in rows]:
        yield from (f"| {' | '.join(heads)} |", "|---" * len(heads) + "|", *lines, "")


def _escaped(text: str) -> str:
    """Character references keep markup, mentions, links and maths from taking effect."""
    return re.sub(r"[&<>\[\]\\*_`|~$!#@]|:(?=//)|(?<=www)\.", lambda m: f"&#{ord(m[0])};", text)


def _code(text: str) -> str:
    return f"<code>{_escaped(plain(text))}</code>"


def _text(text: str) -> str:
    pieces = text.split("`")
    return "".join(
        _code(piece) if n % 2 else _escaped(plain(piece)) for n, piece in enumerate(pieces)
    )
