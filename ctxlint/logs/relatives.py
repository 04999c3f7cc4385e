"""Finds, among interleaved conversations, the earlier request that a request most resembles."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from ctxlint.caching.blocks import Block, Prompt
from ctxlint.caching.recent import Recent
from ctxlint.logs.differences import shared_ends
from ctxlint.logs.skips import Place

_MEMORY_BYTES = 50_000_000
_BYTES_PER_BLOCK = 40
_ANCHOR = 48  # Characters.
_MOST_COMPARED = 4  # Changed blocks that are compared with the ones that they replace.
_MANY_TOKENS = 200
_OPENING_TOKENS = 4


@dataclass(slots=True, eq=False)
class Sent:
    place: Place
    number: int
    time: float | None
    prompt: Prompt
    hashes: Sequence[int]  # Of each block alone.
    # What it leaves in the cache, or would leave once the misses found so far were fixed.
    cached: int = 0
    moved_window: bool = False


class Likeness(NamedTuple):
    """How a request stands to an earlier one."""

    earlier: Sent
    at: int  # The index of the first block that differs.
    before: int  # Tokens that are the same before the first change.
    after: int  # Tokens that are the same after it.

    @property
    def shared(self) -> int:
        return self.before + self.after

    @property
    def is_continuation(self) -> bool:
        return self.at == len(self.earlier.hashes)


class Relatives:
    """An index from each prefix, block and telling piece of text to the last request with it."""

    def __init__(self) -> None:
        self._latest: Recent[int, Sent] = Recent(_MEMORY_BYTES)

    def closest(self, sent: Sent) -> Likeness | None:
        keys = sent.prompt.keys
        depth = self._latest.count_leading(keys) - 1
        if (sibling := self._latest.get(keys[max(depth, 0)])) is None:
            return None
        if depth in (len(sibling.hashes), len(sent.hashes)):
            return Likeness(sibling, depth, sent.prompt.sizes[depth], 0)
        candidates = dict.fromkeys([sibling, *filter(None, self._holders(sent, depth))])
        compared = (_likeness(sent, earlier, depth) for earlier in candidates)
        return max(compared, key=lambda each: (each.shared, each.earlier.number))

    def add(self, sent: Sent, new_bytes: int) -> None:
        keys = [*sent.prompt.keys, *sent.hashes]
        first_new = max(self._latest.count_leading(sent.prompt.keys) - 1, 0)
        for at in _first_with_text(sent.prompt.blocks, first_new):
            keys += _anchors(sent.prompt, at)
        self._latest.put(keys, sent, new_bytes + _BYTES_PER_BLOCK * len(sent.hashes))

    def _holders(self, sent: Sent, depth: int) -> Iterator[Sent | None]:
        """Yield the requests that had this one's later blocks, or text like its first new one."""
        sizes, latest = sent.prompt.sizes, self._latest.get
        holders = self._latest.get_all(sent.hashes[depth:])
        known = [at for at, holder in enumerate(holders, depth) if holder]
        if known:
            largest = max(known, key=lambda at: sizes[at + 1] - sizes[at])
            yield from (latest(sent.hashes[at]) for at in (*known[-3:], largest))
        for at in _first_with_text(sent.prompt.blocks, depth):
            yield from map(latest, _anchors(sent.prompt, at))


def newest_turn(blocks: Sequence[Block]) -> int:
    """Return where the model's last reply starts: no earlier request of the chat had any of it."""
    at = len(blocks)
    while at and blocks[at - 1].label != "assistant":
        at -= 1
    while at and blocks[at - 1].label == "assistant":
        at -= 1
    return at or len(blocks)


def _first_with_text(blocks: Sequence[Block], start: int) -> list[int]:
    following = range(start, min(start + _MOST_COMPARED, len(blocks)))
    return [at for at in following if len(blocks[at].text) > 4 * _ANCHOR][:2]


def _anchors(prompt: Prompt, at: int) -> list[int]:
    """Hash a few pieces of a block, of which one is likely to outlast a small change."""
    text = prompt.blocks[at].text
    longest_line = max(text[:8000].split("\n")[1:-1], key=len, default="")
    pieces = (text[:_ANCHOR], text[-_ANCHOR:], longest_line)
    return [hash((prompt.keys[0], piece)) for piece in pieces if len(piece) >= _ANCHOR]


def _is_setting(block: Block) -> bool:
    return block.kind == "setting"


def _likeness(sent: Sent, earlier: Sent, depth: int) -> Likeness:
    """`depth` is how many of the request's leading blocks any earlier request had."""
    blocks, sizes = sent.prompt.blocks, sent.prompt.sizes
    pairs = enumerate(zip(sent.hashes, earlier.hashes, strict=False))
    first = next((at for at, (new, old) in pairs if new != old), None)
    if first is None:
        first = min(len(sent.hashes), len(earlier.hashes))
        return Likeness(earlier, first, sizes[first], 0)

    before, after, has_opening = sizes[first], 0, False
    system_tokens = new_system_tokens = 0
    for at, head, rest in _shared_tokens(sent, earlier, first):
        before += head if at == first else 0
        after += rest if at == first else head + rest
        if blocks[at].part == "system":
            size = sizes[at + 1] - sizes[at]
            system_tokens += size
            new_system_tokens += size * (head + rest < min(size // 10, _MANY_TOKENS))
            has_opening |= head >= _OPENING_TOKENS
    # Two agents may read one transcript, each with a cache of its own. A template that is nearly
    # all retrieved text differs as much, but it keeps its opening and never comes twice.
    is_template = has_opening and depth <= first
    if new_system_tokens >= max(_MANY_TOKENS, system_tokens * 0.9) and not is_template:
        after = 0
    if before - sizes[first] + after < _MANY_TOKENS:
        # No marker can stand between the options and the first message.
        before -= sum(block.overhead for block in takewhile(_is_setting, reversed(blocks[:first])))
    return Likeness(earlier, first, before, after)


def _shared_tokens(sent: Sent, earlier: Sent, first: int) -> Iterator[tuple[int, int, int]]:
    """Yield each block's index from `first` on, and its old tokens before and after any change."""
    blocks, sizes = sent.prompt.blocks, sent.prompt.sizes
    old, new = set(earlier.hashes[first:]), set(sent.hashes[first:])
    pairs = zip(earlier.prompt.blocks[first:], earlier.hashes[first:], strict=True)
    gone = [block for block, key in pairs if key not in new][:_MOST_COMPARED]
    for at in range(first, newest_turn(blocks)):
        size, block = sizes[at + 1] - sizes[at], blocks[at]
        if sent.hashes[at] in old:
            yield at, 0, 0 if _is_setting(block) else size
        elif alike := [each for each in gone if (each.part, each.kind) == (block.part, block.kind)]:
            gone.remove(alike[0])
            head, rest = shared_ends(alike[0].text, block.text)
            length = max(len(block.text), 1)
            yield at, size * head // length, size * rest // length
        else:
            yield at, 0, 0
