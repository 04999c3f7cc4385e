"""Sizes the blocks of each request, counting each distinct one once."""

import json
import sys
from array import array
from collections.abc import Callable, Collection
from itertools import accumulate

from ctxlint.caching.blocks import Block, Prompt
from ctxlint.caching.recent import Recent
from ctxlint.caching.sizes import find_overheads, tool_tokens
from ctxlint.logs.bodies import Layout
from ctxlint.tokens.estimate import estimate
from ctxlint.tokens.models import find_model

# The estimate reads a few million characters a second. Past this many, texts are sampled.
FULL_COUNT_CHARACTERS = 8_000_000
_SAMPLE_RUNS, _SAMPLE_RUN = 16, 48  # So many runs of so many characters, from each request.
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
        known = self._known.get_all(hashes)
        new = {at: layout.blocks[at] for at, found in enumerate(known) if found is None}
        count, new_bytes = self._counter(new.values(), layout.model), 0
        for at, block in new.items():
            known[at] = sized = block, block.overhead + _text_tokens(block, layout, count)
            size = sys.getsizeof(block.text) + _BLOCK_BYTES
            self._known.put((hashes[at],), sized, size)
            new_bytes += size
        # The first copy stands for every later one, so that a conversation is held once.
        blocks = [each[0] for each in known if each]
        sizes = [each[1] for each in known if each]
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

    def _counter(self, new: Collection[Block], model: str) -> Callable[[str], float]:
        """Return the estimate or, late in a long log, the rate that it gives for a sample."""
        self._counted += sum(len(block.text) for block in new)
        if not self.has_sampled:
            return lambda text: estimate(text, model)
        whole = "".join([block.text for block in new])
        stride = max(len(whole) // _SAMPLE_RUNS, _SAMPLE_RUN)
        sample = "".join([whole[at : at + _SAMPLE_RUN] for at in range(0, len(whole), stride)])
        rate = estimate(sample, model) / max(len(sample), 1)
        return lambda text: rate * len(text)


def _text_tokens(block: Block, layout: Layout, count: Callable[[str], float]) -> int:
    if block.kind in ("setting", "media"):
        return 0
    if block.kind == "tool":
        return tool_tokens(json.loads(block.text), layout.model, layout.api)
    share = find_overheads(layout.model, layout.api).schema[1] if block.kind == "schema" else 1
    return round(count(block.text) * share)


def _chained(before: int, block: int) -> int:
    return hash((before, block))
