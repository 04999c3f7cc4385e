"""What `replay` says of each kind of miss."""

from typing import NamedTuple

from ctxlint.logs.breaks import Break
from ctxlint.logs.differences import Kind

_PARTS = {"tools": "the tools", "system": "the system prompt", "messages": "the messages"}
_MOVE = "Move it to the newest user message, or to a block after the last breakpoint."


class Words(NamedTuple):
    summary: str
    advice: str


_WORDS = {
    Kind.CLOCK: Words("A date or time changes in {part}", _MOVE),
    Kind.ID: Words("An id changes in {part}", _MOVE),
    Kind.NUMBER: Words("A number changes in {part}", _MOVE),
    Kind.TEXT: Words("Text changes in {part}", _MOVE),
    Kind.ORDER: Words(
        "The order changes in {part}", "Sort the items, so that they are the same every time."
    ),
    Kind.TOOLS: Words(
        "Tools are added or removed",
        "Send the same tools with every request, or mark the rare ones `defer_loading`.",
    ),
    Kind.SETTING: Words(
        "The setting `{label}` changes", "Keep it the same for requests that share a prefix."
    ),
    Kind.WINDOW: Words(
        "The oldest messages are dropped",
        "Drop many at once and seldom, so that the history starts the same between cuts.",
    ),
    Kind.EDIT: Words(
        "An earlier message is rewritten",
        "Send each message as it was first sent, and only add to the history.",
    ),
    Kind.CALL_ID: Words(
        "An earlier tool call is given a new id", "Keep the id that the model gave each call."
    ),
    Kind.EXPIRY: Words(
        "The entry expires between requests, here after {idle}",
        "Ask for the longer lifetime; the saving allows for its dearer writes.",
    ),
    Kind.NO_MARKER: Words(
        "The same text is sent again with no cache marker",
        "Put a marker at the end of what the requests share, in {part}.",
    ),
    Kind.EARLY_MARKER: Words(
        "The same text is sent again after the last cache marker",
        "Add a marker at the end of what the requests share, in {part}.",
    ),
    Kind.LATE_MARKER: Words(
        "The entry ends in a one-off question, so it is written and never read",
        "Put a marker at the end of what the requests share, in {part}.",
    ),
    Kind.LOOK_BACK: Words(
        "The earlier entry is too many blocks behind the marker to be found",
        "Keep a marker where the last request ended, as well as one at the new end.",
    ),
    Kind.PROVIDER: Words(
        "Nothing changed, yet the provider did not read the entry",
        "It may have been evicted, held by another server, or not written yet: "
        "requests that start together all miss.",
    ),
}


def words_for(found: Break) -> Words:
    miss = found.example
    summary, advice = _WORDS[miss.kind]
    if miss.kind is Kind.EXPIRY and not found.tokens_saved:
        advice = "A longer lifetime would not pay for itself at these gaps."
    part = f"the tool `{miss.label}`" if miss.part == "tools" and miss.label else _PARTS[miss.part]
    values = {"part": part, "label": miss.label, "idle": _duration(miss.idle or 0)}
    return Words(f"{summary.format_map(values)}.", advice.format_map(values))


def _duration(seconds: float) -> str:
    for unit, length in (("days", 86400), ("hours", 3600)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds / 60:.0f} minutes"
