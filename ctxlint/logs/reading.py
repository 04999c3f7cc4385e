"""Reads logs of any kind as one stream of requests."""

import gzip
import heapq
import os
import zlib
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from ctxlint.errors import CtxlintError
from ctxlint.logs.apis import api_of
from ctxlint.logs.bodies import Layout, lay_out
from ctxlint.logs.cassettes import cassette_records, is_cassette
from ctxlint.logs.json_logs import Records, is_one_list, line_records, list_records
from ctxlint.logs.records import Exchange, exchange_in, members
from ctxlint.logs.skips import Place, Tally, Unreadable
from ctxlint.logs.streams import LogStream, open_log

_KINDS = "JSON lines, HAR, a VCR cassette, a batch, LiteLLM payloads or ANTHROPIC_LOG=debug output"
# What a field of an unexpected type raises. No format is checked against a schema first.
_WRONG_SHAPE = (AttributeError, TypeError, KeyError, IndexError, ValueError, RecursionError)


class LoggedRequest(NamedTuple):
    place: Place
    exchange: Exchange
    layout: Layout


def logged_requests(
    paths: Sequence[str], usual_model: str | None, skipped: Tally
) -> Iterator[LoggedRequest]:
    """Yield the requests of each log in turn or, if all have times, merged by time."""
    for path in paths:
        if path != "-" and not os.path.exists(path):
            raise CtxlintError(f"`{path}` does not exist")
        if os.path.isdir(path):
            raise CtxlintError(f"`{path}` is a folder; name the logs in it")
    logs = [_requests_in(path, usual_model, skipped) for path in paths]
    can_reread = len(paths) > 1 and all(map(os.path.isfile, paths))
    starts = [_start_time(path) for path in paths] if can_reread else []
    if not starts or None in starts:
        for log in logs:
            yield from log
        return
    # A log is opened only when its first request is due, so there may be any number of them.
    due: list[tuple[float, int, LoggedRequest | None]] = [
        (start or 0.0, number, None) for number, start in enumerate(starts)
    ]
    heapq.heapify(due)
    while due:
        time, number, request = heapq.heappop(due)
        if request:
            yield request
        if following := next(logs[number], None):
            heapq.heappush(due, (following.exchange.time or time, number, following))


def _start_time(path: str) -> float | None:
    with closing(_requests_in(path, None, Tally())) as requests:
        first = next(requests, None)
    return first.exchange.time if first else 0.0


def _requests_in(
    path: str, usual_model: str | None, skipped: Tally
) -> Generator[LoggedRequest, None, None]:
    place, is_log = Place(path, 1), False
    try:
        with open_log(path) as stream:
            is_log = stream.head.isspace() or not stream.head or is_cassette(stream.head)
            for place, record in _records(stream, skipped):
                for member in members(record):
                    try:
                        if (exchange := exchange_in(member)) is None:
                            skipped.add("not a request", place)
                            continue
                        layout = _layout(exchange, usual_model)
                    except Unreadable as error:
                        skipped.add(str(error), place)
                    except _WRONG_SHAPE:
                        skipped.add("not shaped as any known API's request", place)
                    else:
                        yield LoggedRequest(place, exchange._replace(body=None), layout)
                    is_log = True
    except (EOFError, zlib.error, gzip.BadGzipFile):
        if not is_log:
            raise CtxlintError(f"`{path}` is a broken gzip file") from None
        skipped.add("the gzip data is broken after this, so the rest of the file is lost", place)
    if not is_log:
        raise CtxlintError(f"`{path}` is not a log of requests; `replay` reads {_KINDS}")


def _records(stream: LogStream, skipped: Tally) -> Records:
    if "\0" in stream.head[:100]:
        raise CtxlintError(f"`{stream.path}` is binary or UTF-16; a log must be UTF-8 text")
    if is_one_list(stream.head):
        return list_records(stream, skipped)
    return (cassette_records if is_cassette(stream.head) else line_records)(stream, skipped)


def _layout(exchange: Exchange, usual_model: str | None) -> Layout:
    body = exchange.body
    if not isinstance(body, dict) or not (api := api_of(body, exchange.url)):
        raise Unreadable("not a request for a model's reply")
    if "cache_control" in body and "/invoke" in exchange.url and not exchange.usage:
        raise Unreadable("Bedrock's `invoke` refuses a top-level `cache_control`")
    return lay_out(body, exchange.url, api, usual_model)
