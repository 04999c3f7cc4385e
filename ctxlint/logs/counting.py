"""Sizes the blocks of each request, counting each distinct one once."""

import json
import sys
from array import array
from itertools import accumulate

from ctxlint.caching.blocks import Block, Prompt
from ctxlint.caching.recent import Recent
from ctxlint.caching.sizes import find_overheads, tool_tokens
from ctxlint.logs.bodies import Layout
from ctxlint.tokens.estimate import estimate
from ctxlint.tokens.models import find_model

# The estimate reads a few million characters a second. Past this many, texts are sampled.
FULL_COUNT_CHARACTERS = 8_000_000
_SAMPLE_RUN = 64  # Characters in a row, taken once in each stride.
_SAMPLE_STRIDE = 2048
_MEMORY_BYTES = 40_000_000
_BLOCK_BYTES = 200


class PromptBuilder:
    def __init__(self) -> None:
        self._known: Recent[int, tuple[Block, int]] = Recent(_MEMORY_BYTES)
        self._counted = 0

    @property
    def has_sampled(self) -> bool:
        return self._counted > FULL_COUNT_CHARACTERS

    def build(self, layout: Layout) -> tuple[Prompt, list[int], int]:
        """Return the prompt, a hash of each of its blocks, and the bytes of those that are new."""
        root = hash(find_model(layout.model).id)
        hashes = [hash((root, block)) for block in layout.blocks]
        blocks, sizes, new_bytes = [], [], 0
        for key, block in zip(hashes, layout.blocks, strict=True):
            if (known := self._known.get(key)) is None:
                known = block, block.overhead + self._text_tokens(block, layout)
                size = sys.getsizeof(block.text) + _BLOCK_BYTES
                self._known.put((key,), known, size)
                new_bytes += size
            # The first copy stands for every later one, so that a conversation is held once.
            blocks.append(known[0])
            sizes.append(known[1])
        prompt = Prompt(
            layout.model,
            layout.provider,
            blocks,
            layout.markers,
            layout.ttl,
            sum(sizes) + find_overheads(layout.model, layout.api).request,
            array("q", accumulate(hashes, _chained, initial=root)),
            array("q", accumulate(sizes, initial=0)),
        )
        return prompt, hashes, new_bytes

    def _text_tokens(self, block: Block, layout: Layout) -> int:
        if block.kind in ("setting", "media"):
            return 0
        if block.kind == "tool":
            return tool_tokens(json.loads(block.text), layout.model, layout.api)
        sample = _sample(block.text) if self.has_sampled else block.text
        self._counted += len(sample)
        tokens = estimate(sample, layout.model) * len(block.text) / max(len(sample), 1)
        if block.kind == "schema":
            tokens *= find_overheads(layout.model, layout.api).schema[1]
        return round(tokens)


def _chained(before: int, block: int) -> int:
    return hash((before, block))


def _sample(text: str) -> str:
    if len(text) < 2 * _SAMPLE_STRIDE:
        middle = len(text) // 2
        return text[max(middle - _SAMPLE_RUN, 0) : middle + _SAMPLE_RUN]
    return "".join([text[at : at + _SAMPLE_RUN] for at in range(0, len(text), _SAMPLE_STRIDE)])
