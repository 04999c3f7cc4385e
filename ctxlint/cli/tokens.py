"""`ctxlint tokens`."""

import os
import sys
from argparse import SUPPRESS

from ctxlint.cli._options import (
    add_counting,
    add_format,
    add_no_cache,
    open_meter,
)
from ctxlint.cli._parsing import Parser
from ctxlint.errors import CtxlintError
from ctxlint.project.opening import open_project
from ctxlint.report import display
from ctxlint.report.json_report import dump
from ctxlint.tokens.models import find_model

USAGE = "FILE..."
MAX_BYTES = 32_000_000  # The most that the API takes in one request.


def add_arguments(parser: Parser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+", help=SUPPRESS)
    add_format(parser, "text", "json")
    add_counting(parser)
    add_no_cache(parser)


def command(files: list[str], output: str, model: str | None, tokens: str, no_cache: bool) -> int:
    """Count the tokens of the FILEs, as they are. `-` is standard input."""
    meter = open_meter(open_project(use_cache=not no_cache), model, tokens)
    texts = {path: _read(path) for path in dict.fromkeys(files)}
    counts = meter.count(texts.values())
    sizes = {path: counts[text] for path, text in texts.items()}
    total, priced_as = sum(sizes.values()), find_model(meter.model)
    usd = priced_as.usd(total, "input")
    if output == "json":
        listed = [{"path": path, "tokens": size} for path, size in sizes.items()]
        summary = {"tokens": total, "usd": usd, "model": priced_as.id, "exact": meter.exact}
        print(dump({"files": listed, **summary}))
        return 0
    price = "no known price" if usd is None else f"{display.dollars(usd)} as uncached input"
    rows = [(size, path) for path, size in sizes.items()]
    rows.append((total, f"in all on {priced_as.id}: {price}"))
    width = len(display.tokens(total, meter.exact))
    for size, label in rows:
        print(f"{display.tokens(size, meter.exact):>{width}}  {display.plain(label)}")
    return 0


def _read(path: str) -> str:
    if path == "-":
        data = sys.stdin.buffer.read(MAX_BYTES + 1)
    elif os.path.isfile(path):
        with open(path, "rb") as file:
            data = file.read(MAX_BYTES + 1)
    else:
        cause = "is not a regular file" if os.path.lexists(path) else "does not exist"
        raise CtxlintError(f"`{path}` {cause}")
    if len(data) > MAX_BYTES:
        raise CtxlintError(f"`{path}` is over the limit of {MAX_BYTES // 1_000_000} MB")
    if b"\0" in data:
        raise CtxlintError(f"`{path}` is binary or UTF-16; only UTF-8 text can be counted")
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise CtxlintError(f"`{path}` is not UTF-8 on line {line}; save it as UTF-8") from error
