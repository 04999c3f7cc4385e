"""Values that the prompt's own words show to be a time or live state, where flow cannot tell."""

from __future__ import annotations

import re
from functools import cache

from ctxlint.data import load_yaml
from ctxlint.findings import quote
from ctxlint.prompt import Basis, Cause, Confidence, Segment
from ctxlint.python.flow.nodes import Ref, anchor
from ctxlint.python.libraries.names import suggests
from ctxlint.python.requests.context import BY_NAME, Context, entry_of
from ctxlint.python.text.pieces import Hole

_LONGEST = 140  # Characters. A longer line is a sentence about something else.
_ENDS_OF_A_LABEL = (":", "：", ">", "]", "*", "=", "-")
_REASON = "the words before it"


def causes_of(before: str, hole: Hole, segment: Segment, context: Context) -> list[Cause]:
    """Return what the text before a hole says of it."""
    is_now = suggests("now", segment.name) and "(" not in segment.name
    kind, entry = "clock" if is_now else _kind(before), entry_of(hole)
    if not kind or not entry or suggests("setting", segment.name) or not segment.name:
        return []
    if hole.is_stored or context.path.how_often(entry) != "request":
        return []
    start, what = anchor(hole.node), quote(segment.name)
    source = start.span if isinstance(start, Ref) and not start.span.is_whole_file else segment.span
    cause = Cause(
        "request",
        "sometimes",
        what,
        source,
        segment.span,
        (),
        Confidence.GUESS,
        BY_NAME if is_now else _REASON,
    )
    if kind == "clock":
        what = f"the time {what}"
        cause = cause._replace(kind="volatile", changes="request", what=what, is_clock=True)
    return [cause._replace(basis=Basis.NAMED_STATE)]


def _kind(before: str) -> str:
    line = before[-2 * _LONGEST :].rstrip().rpartition("\n")[2].strip()
    is_beside = not before.rstrip(" ").endswith("\n")
    if len(line) > _LONGEST or not (
        is_beside or line[:1] == "#" or line.endswith(_ENDS_OF_A_LABEL)
    ):
        return ""
    label = re.sub(r"[\W_]+", " ", line).strip().lower()
    kind = next((kind for kind, pattern in _patterns().items() if pattern.search(label)), "")
    # Within a sentence, only a time is told by the words just before it.
    return kind if kind == "clock" or not is_beside or line.endswith(_ENDS_OF_A_LABEL) else ""


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    listed = load_yaml("python/labels.yaml")
    return {kind: re.compile("|".join(found)) for kind, found in listed.items()}
