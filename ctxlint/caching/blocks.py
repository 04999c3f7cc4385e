"""A real request as the cache sees it: a row of blocks, some of them marked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ctxlint.caching.providers import Provider
from ctxlint.prompt import Part

# A `setting` is an option, such as `tool_choice`, whose change invalidates all that follows it.
BlockKind = Literal["text", "tool", "schema", "call", "result", "thinking", "media", "setting"]


class Block(NamedTuple):
    part: Part
    kind: BlockKind
    label: str  # The role of its message, or the name of its tool or setting.
    text: str  # For a tool, its JSON; for media, a digest.
    overhead: int  # Tokens that it takes beside those of its text.
    call_id: str = ""  # Claude reads the id of a call, so a new one is a change.


class Marker(NamedTuple):
    at: int  # The index of the block that it follows.
    ttl: str


@dataclass(frozen=True, slots=True, eq=False)
class Prompt:
    model: str
    provider: Provider
    blocks: Sequence[Block]
    markers: Sequence[Marker]
    ttl: str  # The lifetime stated for the whole request, or "".
    tokens: int
    # Item N of each describes the first N blocks: a hash of them, and their size.
    keys: Sequence[int]
    sizes: Sequence[int]


def shared_length(first: str, second: str) -> int:
    """Return how many leading characters are the same. Halving keeps the comparing in C."""
    low, high = 0, min(len(first), len(second))
    while low < high:
        middle = (low + high + 1) // 2
        if second.startswith(first[low:middle], low):
            low = middle
        else:
            high = middle - 1
    return low
