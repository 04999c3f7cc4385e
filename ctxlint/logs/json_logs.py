"""Reads the records of a JSON log one at a time: from lines, or from one long list."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from ctxlint.logs.debug_lines import DEBUG_SIGN, debug_record
from ctxlint.logs.skips import Place, Tally, Unreadable
from ctxlint.logs.streams import MAX_RECORD, TOO_LARGE, LogStream

# The keys under which HAR, cassettes, batches and CloudWatch hold their records.
LIST_KEYS = ("entries", "interactions", "http_interactions", "requests", "events")
_LIST_OPENING = re.compile(rf'"(?:{"|".join(LIST_KEYS)})"\s*:\s*\[')
_DOCUMENT_START = re.compile(
    rf'\s*\{{\s*(?:"log"\s*:\s*\{{|(?:"\w+"\s*:[^{{\[,]+,\s*)*{_LIST_OPENING.pattern})'
)
_ARRAY_START = re.compile(r"\s*\[(?=\s*[{\]])")
_SEPARATOR = re.compile(r"[\s,]*")
_CHUNK = 1 << 20
_NOT_JSON = "not valid JSON"

Records = Iterator[tuple[Place, Any]]


def is_one_list(head: str) -> bool:
    """Tell whether the file is a single JSON document that holds a list of records."""
    has_more_lines = re.match(r"\s*[^\n]*[}\]]\s*\n[{\[]", head)
    return bool(_ARRAY_START.match(head) or _DOCUMENT_START.match(head)) and not has_more_lines


def list_records(stream: LogStream, skipped: Tally) -> Records:
    """Yield the items of the list, holding little more than one of them at a time."""
    text, line = stream.read(_CHUNK), 1
    while not (opening := _ARRAY_START.match(text) or _LIST_OPENING.search(text)):
        if len(text) > MAX_RECORD or not (more := stream.read(len(text))):
            return
        text += more
    decode, counted, at = json.JSONDecoder().raw_decode, 0, opening.end()
    while True:
        at = _skip_separator(text, at)
        line, counted = line + text.count("\n", counted, at), at
        if text.startswith("]", at):
            return
        try:
            record, at = decode(text, at)
        except (ValueError, RecursionError):
            # Most often the item only runs past what has been read so far.
            held = len(text) - at
            if held > MAX_RECORD or not (more := stream.read(max(held, _CHUNK))):
                cause = f"{_NOT_JSON}, or {TOO_LARGE}" if held > MAX_RECORD else _NOT_JSON
                skipped.add(f"{cause}, so the rest of the file is lost", Place(stream.path, line))
                return
            text, counted, at = text[at:] + more, 0, 0
        else:
            yield Place(stream.path, line), record


def line_records(stream: LogStream, skipped: Tally) -> Records:
    """Yield JSON lines, indented objects and the SDK's debug lines, in any mixture."""
    others = Tally()
    is_console_output = False
    for place, text in _entries(stream, skipped):
        try:
            if text.startswith(("{", "[{")):
                is_console_output |= text.startswith("{\n")
                yield place, _parsed(text)
            elif DEBUG_SIGN in text[:300]:
                is_console_output = True
                yield place, debug_record(text)
            elif (start := text.find('{"')) >= 0:  # After a logger's own prefix.
                yield place, _parsed(text[start:])
            else:
                raise Unreadable(_NOT_JSON)
        except Unreadable as error:
            is_record = text.startswith(('{"', "{\n")) or DEBUG_SIGN in text[:300]
            (skipped if is_record else others).add(str(error), place)
    # Among a program's output, lines of other kinds are no fault.
    if not is_console_output:
        skipped.absorb(others)


def _entries(stream: LogStream, skipped: Tally) -> Iterator[tuple[Place, str]]:
    """Yield each line that is not blank, but an indented object as a whole."""
    held: list[str] = []
    start = size = 0
    for number, line in enumerate(_lines(stream), 1):
        if held and line is not None and line[0].isspace() and size <= MAX_RECORD:
            held.append(line)
            size += len(line)
            continue
        if held:
            is_closed = line is not None and line[0] == "}"
            yield Place(stream.path, start), "".join(held) + "}" * is_closed
            held = []
            if is_closed and line is not None:
                line = line[1:].lstrip(",")
        if line is None:
            skipped.add(TOO_LARGE, Place(stream.path, number))
        elif len(line) < 10 and line.strip() == "{":
            held, start, size = ["{\n"], number, 0
        elif line and not line.isspace():
            yield Place(stream.path, number), line.lstrip("\ufeff \t")
    if held:
        yield Place(stream.path, start), "".join(held)


def _lines(stream: LogStream) -> Iterator[str | None]:
    """Yield each line, or None for one that is too long."""
    read = partial(stream.readline, MAX_RECORD)
    for line in iter(read, ""):
        is_too_long = False
        while len(line) >= MAX_RECORD and not line.endswith("\n"):
            is_too_long, line = True, read()
        yield None if is_too_long else line


def _parsed(text: str) -> Any:
    try:
        # Lines that were copied out of an array end in a comma.
        return json.loads(text.rstrip().removesuffix(",") if "," in text[-3:] else text)
    except (ValueError, RecursionError) as error:
        raise Unreadable(_NOT_JSON) from error


def _skip_separator(text: str, at: int) -> int:
    match = _SEPARATOR.match(text, at)
    return match.end() if match else at
