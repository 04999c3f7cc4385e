"""The audit for a terminal of 80 columns."""

from collections.abc import Iterator

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ctxlint.audit.bill import Bill
from ctxlint.audit.launch_bill import Part
from ctxlint.audit.request_bills import RequestBill
from ctxlint.report import audit_words as words
from ctxlint.report import request_words
from ctxlint.report.display import plain, shown_path, tokens

WIDTH = 80
_BAR = 16
_STYLES = {"part": "bold", "known": "green", "changes": "bold red", "breakpoint": "yellow"}
_FILES, _SECTIONS = 4, 3


def print_audit(bill: Bill) -> None:
    console = Console(highlight=False)
    console.width = max(min(console.width, WIDTH), 50)
    with console.capture() as captured:
        for renderable in _report(bill, "#" if console.options.ascii_only else "█"):
            console.print(renderable)
    print(*(line.rstrip() for line in captured.get().splitlines()), sep="\n")


def _line(text: str, style: str = "", indent: int = 2) -> RenderableType:
    return Padding(Text(plain(text), style), (0, 0, 0, indent), expand=False)


def _heading(text: str) -> RenderableType:
    return Text(f"\n{text}", "bold")


def _report(bill: Bill, block: str) -> Iterator[RenderableType]:
    yield _line(words.headline(bill), "bold", 0)
    if bill.layers:
        yield from (Text(), _layers(bill, block))
    if bill.change:
        yield from (Text(), _line(words.change_headline(bill, bill.change), "bold", 0))
        for file in bill.change.files:
            yield _line(f"{file.after - file.before:+7,}  {shown_path(bill.project, file.path)}")
    if lines := words.on_demand(bill):
        yield _heading("On demand")
        yield from map(_line, lines)
    if bill.plugins:
        yield from (_heading(words.PLUGINS), _plugins(bill))
    if bill.requests:
        shown = bill.requests[: words.TOP]
        main = f"The {len(shown)} main of {len(bill.requests)} requests"
        is_all = len(shown) == len(bill.requests)
        yield _heading("Requests" if is_all else f"{main}; `ctxlint requests` lists all")
        for request in shown:
            yield from _request(bill, request)
    if lines := words.not_followed(bill):
        yield _heading("Not analysed")
        yield from map(_line, lines)
    if bill.cuts:
        yield _heading("Cut first")
    if saving := words.total_saving(bill):
        yield _line(f"{saving} {words.trim_offer(bill)}")
    for number, cut in enumerate(words.first_cuts(bill), 1):
        yield _line(f"{number}. {words.saving(cut)}", "bold green")
        yield _line(f"{words.lines(bill, cut.span)} [{cut.rule}]", "cyan", 5)
        yield _line(f"{cut.summary} {cut.edit}", "", 5)
    yield from (Text(), _line(words.findings_count(bill), "", 0))
    yield from (_line(note, "dim", 0) for note in words.notes(bill))


def _layers(bill: Bill, block: str) -> RenderableType:
    table = Table.grid(padding=(0, 1), expand=True)
    table.add_column(ratio=1, no_wrap=True, overflow="ellipsis")
    table.add_column(justify="right")
    table.add_column(width=_BAR, style="cyan")

    def row(part: Part, name: str, depth: int, style: str) -> None:
        bar = block * round(_BAR * part.tokens / bill.tokens) * (depth < 3)
        table.add_row(
            Text("  " * depth + plain(name), style),
            Text(tokens(part.tokens, bill.exact), style),
            bar,
        )

    for layer in bill.layers:
        row(layer, layer.name, 1, "bold")
        for file in layer.parts[:_FILES]:
            row(file, shown_path(bill.project, file.name), 2, "")
            for section in file.parts[:_SECTIONS] if file.tokens * 10 > bill.tokens else ():
                row(section, section.name, 3, "dim")
        if rest := layer.parts[_FILES:]:
            row(Part("", sum(file.tokens for file in rest)), f"{len(rest):,} more", 2, "")
    return table


def _plugins(bill: Bill) -> RenderableType:
    table = Table.grid(padding=(0, 2))
    table.add_column(overflow="fold", max_width=32)
    table.add_column(justify="right")
    table.add_column(style="dim")
    for plugin in bill.plugins:
        cells = plugin.name, tokens(plugin.tokens, bill.exact), words.plugin_contents(bill, plugin)
        table.add_row(*(Text(plain(cell)) for cell in cells))
    return Padding(table, (0, 0, 0, 2), expand=False)


def _request(bill: Bill, request: RequestBill) -> Iterator[RenderableType]:
    yield _line(request_words.title(bill.project, request), "cyan")
    diagram = ((text, _STYLES[role]) for text, role in request_words.diagram(request))
    yield Padding(Text.assemble(*diagram), (0, 0, 0, 4), expand=False)
    said = request_words.first_change(bill.project, request), request_words.cost(request)
    yield from (_line(line, "", 4) for line in said if line)
