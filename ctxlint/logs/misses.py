"""Says why a request did not read from the cache what an earlier one had already sent."""

from collections.abc import Sequence
from typing import NamedTuple

from ctxlint.caching.blocks import Block, Prompt
from ctxlint.caching.providers import minimum_tokens
from ctxlint.caching.simulation import Prediction
from ctxlint.caching.usage import Usage
from ctxlint.logs.differences import CONTEXT, Difference, Kind, first_difference
from ctxlint.logs.relatives import Likeness, Sent, newest_turn
from ctxlint.prompt import Part

# Less lost than this is rounding, or a greeting that two conversations happen to share.
LEAST_LOST = 200
_USUAL_SCALES = (0.6, 1.6)  # Beyond these, recorded usage counts text that the body lacks.


class Miss(NamedTuple):
    kind: Kind
    part: Part
    label: str  # The name of the tool or setting that changed, or "".
    difference: Difference | None
    tokens: int  # What could have been read, beyond what was.
    idle: float | None = None  # For an expiry, the seconds since the entry was last used.


def explain_miss(
    sent: Sent, likeness: Likeness, predicted: Prediction, recorded: Usage | None
) -> Miss | None:
    prompt, provider = sent.prompt, sent.prompt.provider
    usage = recorded or predicted.usage
    scale = usage.tokens / max(prompt.tokens, 1)
    scale = scale if _USUAL_SCALES[0] < scale < _USUAL_SCALES[1] else 1
    possible = provider.readable(int(likeness.shared * scale), minimum_tokens(prompt.model))
    lost = min(possible, usage.tokens) - usage.read
    # Beside recorded usage, a small gap is only the error of the estimate.
    if lost < max(LEAST_LOST, possible // 10 if recorded else 0) or _lost_thinking(likeness):
        return None
    last = prompt.blocks[max(likeness.at - 1, 0)]
    times = (sent.time, likeness.earlier.time)
    gap = times[0] - times[1] if times[0] is not None and times[1] is not None else 0
    lifetimes = [marker.ttl for marker in prompt.markers] or [prompt.ttl]
    is_stale = gap > max(map(provider.seconds, lifetimes))
    is_unmarked = provider.has_breakpoints and not prompt.markers

    if (is_stale and not is_unmarked) or (predicted.idle and not _has_changed(sent, likeness)):
        end = min(likeness.at - 1, prompt.markers[-1].at) if prompt.markers else likeness.at - 1
        return Miss(Kind.EXPIRY, prompt.blocks[end].part, "", None, lost, predicted.idle or gap)
    if is_stale:
        return None
    if _has_changed(sent, likeness):
        return _change(sent, likeness, lost)
    if recorded and predicted.usage.read * scale >= possible - LEAST_LOST:
        kind = Kind.PROVIDER
    elif predicted.out_of_reach:
        kind = Kind.LOOK_BACK
    elif not provider.has_breakpoints:
        return None
    elif is_unmarked:
        kind = Kind.NO_MARKER
    else:
        kind = Kind.LATE_MARKER if _is_marked_from(likeness) else Kind.EARLY_MARKER
    if kind in (Kind.PROVIDER, Kind.LOOK_BACK):
        return Miss(kind, "messages", "", None, lost)
    return Miss(kind, last.part, "", _end_of_shared(sent, likeness), lost)


def _lost_thinking(likeness: Likeness) -> bool:
    """Some models drop the thinking of a turn once it ends, which no caller can prevent."""
    blocks = likeness.earlier.prompt.blocks
    return likeness.at < len(blocks) and blocks[likeness.at].kind == "thinking"


def _is_marked_from(likeness: Likeness) -> bool:
    """Tell whether the earlier request wrote an entry that ran past what the two share."""
    return any(marker.at >= likeness.at for marker in likeness.earlier.prompt.markers)


def _has_changed(sent: Sent, likeness: Likeness) -> bool:
    """Tell a change in text that should have been stable from a new question."""
    blocks, at = sent.prompt.blocks, likeness.at
    if likeness.is_continuation or at == len(blocks):
        return False
    if likeness.after >= LEAST_LOST:
        return True
    if not _is_marked_from(likeness):
        return False
    old = likeness.earlier.prompt.blocks[at]
    if any(block.part != "messages" or block.kind == "setting" for block in (old, blocks[at])):
        return True
    # The last message was sent one way when it was new, and another way in the history.
    last = blocks[at - 1]
    shares_a_turn = at > 0 and last.part == "messages" and last.kind != "setting"
    is_alike = likeness.after > 0 or old.text in blocks[at].text or blocks[at].text in old.text
    return at <= newest_turn(blocks) < len(blocks) and (shares_a_turn or is_alike)


def _change(sent: Sent, likeness: Likeness, lost: int) -> Miss:
    earlier, at = likeness.earlier, likeness.at
    old, new = earlier.prompt.blocks[at], sent.prompt.blocks[at]
    if setting := next((b for b in (new, old) if b.kind == "setting" and b.text), None):
        values = (_setting_text(each.prompt, setting) for each in (earlier, sent))
        return Miss(Kind.SETTING, setting.part, setting.label, Difference("", *values), lost)
    if "tools" in (old.part, new.part) and (old.label, old.part) != (new.label, new.part):
        names = [_tool_names(each.prompt.blocks[at:]) for each in (earlier, sent)]
        kind = Kind.ORDER if sorted(names[0]) == sorted(names[1]) else Kind.TOOLS
        lists = (", ".join(each) or "(no more tools)" for each in names)
        return Miss(kind, "tools", "", Difference("", *lists), lost)

    whole = Difference("", old.text[:CONTEXT], new.text[:CONTEXT])
    dropped = _dropped_blocks(sent, earlier, at)
    newest = newest_turn(sent.prompt.blocks)
    if dropped and earlier.hashes[at] in sent.hashes[at + 1 : newest]:
        return Miss(Kind.ORDER, new.part, "", whole, lost)
    if any(block.label == "assistant" for block in dropped):
        return Miss(Kind.WINDOW, "messages", "", whole, lost)
    if old.text == new.text and old.call_id != new.call_id:
        return Miss(Kind.CALL_ID, "messages", "", Difference("", old.call_id, new.call_id), lost)
    kind, difference = first_difference(old.text, new.text)
    has_history = newest < len(sent.hashes)
    if kind is Kind.TEXT and has_history and old.part == new.part == "messages":
        kind = Kind.EDIT
    part = old.part if old.part != "messages" else new.part
    return Miss(kind, part, new.label if new.kind == "tool" else "", difference, lost)


def _dropped_blocks(sent: Sent, earlier: Sent, at: int) -> Sequence[Block]:
    """Return what the earlier request had before the block that now stands at this place."""
    later = earlier.hashes[at:]
    count = later.index(sent.hashes[at]) if sent.hashes[at] in later else 0
    return earlier.prompt.blocks[at : at + count]


def _setting_text(prompt: Prompt, setting: Block) -> str:
    same = (b.text for b in prompt.blocks if b.kind == "setting" and b.label == setting.label)
    return next(same, "(not set)")


def _tool_names(blocks: Sequence[Block]) -> list[str]:
    return [block.label for block in blocks if block.kind == "tool"]


def _end_of_shared(sent: Sent, likeness: Likeness) -> Difference | None:
    """Return the text after which a marker belongs, unless that is the end of a history."""
    blocks, at = sent.prompt.blocks, likeness.at
    if likeness.before - sent.prompt.sizes[at] >= LEAST_LOST:
        _, difference = first_difference(likeness.earlier.prompt.blocks[at].text, blocks[at].text)
        return Difference(difference.lead, "", "")
    last = next((block for block in reversed(blocks[:at]) if block.kind != "setting"), None)
    return Difference(last.text[-CONTEXT:], "", "") if last and last.part == "system" else None
