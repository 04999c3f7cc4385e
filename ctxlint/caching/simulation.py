"""A provider's cache, run on real requests to predict what each one reads and writes."""

import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxlint.caching.blocks import Marker, Prompt, shared_length
from ctxlint.caching.providers import Refusal, minimum_tokens, refused_markers
from ctxlint.caching.recent import Recent
from ctxlint.caching.usage import Usage

_MEMORY_BYTES = 30_000_000
# Characters. Part of a shorter block is too little to change a rounded read by much.
_LONG_BLOCK = 1024
_SHORTEST_OPENING = 256


class Entry(NamedTuple):
    used: float | None  # When it was last read or written, if the log has times.
    seconds: int
    text: str = ""  # For the opening of a block, the whole of it.

    def is_alive(self, now: float | None) -> bool:
        return now is None or self.used is None or now - self.used <= self.seconds


class Prediction(NamedTuple):
    usage: Usage
    idle: float | None = None  # Seconds since a longer, expired entry was last used.
    out_of_reach: bool = False  # A longer entry lies beyond the look-back of every breakpoint.
    refusal: Refusal | None = None


class SimulatedCache:
    def __init__(self) -> None:
        self._entries: Recent[int, Entry] = Recent(_MEMORY_BYTES)

    def send(self, prompt: Prompt, now: float | None) -> Prediction:
        """Return what the request would be billed, and keep what it writes."""
        if prompt.provider.has_breakpoints:
            return self._send_marked(prompt, now)
        return self._send_automatic(prompt, now)

    def _send_marked(self, prompt: Prompt, now: float | None) -> Prediction:
        provider, markers, sizes = prompt.provider, prompt.markers, prompt.sizes
        coincide = len(markers) > 1 and markers[-1].at == markers[-2].at
        for refusal, _ in refused_markers(provider, [each.ttl for each in markers], coincide):
            return Prediction(Usage(prompt.tokens), refusal=refusal)
        if not markers:
            return Prediction(Usage(prompt.tokens))
        minimum = minimum_tokens(prompt.model)
        written = [each for each in markers[-provider.markers :] if sizes[each.at + 1] >= minimum]
        hit, idle, out_of_reach = 0, None, False
        for count in range(markers[-1].at + 1, 0, -1):
            if (entry := self._entries.get(prompt.keys[count])) is None:
                continue
            if not entry.is_alive(now):
                idle = idle or _idle(entry, now)
            elif _is_in_reach(prompt, count - 1):
                self._entries.put([prompt.keys[count]], entry._replace(used=now))
                hit = count
                break
            else:
                out_of_reach = True
        for marker in written:
            self._entries.put(
                [prompt.keys[marker.at + 1]], Entry(now, provider.seconds(marker.ttl))
            )
        longer = [each for each in written if provider.write_rate(each.ttl) == "write-1h"]
        read = sizes[hit]
        usage = Usage(prompt.tokens, read, *(_beyond(read, m, sizes) for m in (written, longer)))
        return Prediction(usage, idle, out_of_reach)

    def _send_automatic(self, prompt: Prompt, now: float | None) -> Prediction:
        provider, keys, sizes = prompt.provider, prompt.keys, prompt.sizes
        count, idle = max(self._entries.count_leading(keys) - 1, 0), None
        while count:
            entry = self._entries.get(keys[count])
            if entry and entry.is_alive(now):
                break
            idle = idle or (entry and _idle(entry, now))
            count -= 1
        shared = sizes[count]
        if count < len(prompt.blocks):
            shared += self._shared_opening(prompt, count, now)
        fresh = Entry(now, provider.seconds(prompt.ttl))
        self._entries.put(keys, fresh)
        for at in range(count, len(prompt.blocks)):
            if len(text := prompt.blocks[at].text) >= _LONG_BLOCK:
                openings = _opening_keys(keys[at], text)
                self._entries.put(openings, fresh._replace(text=text), sys.getsizeof(text))
        read = provider.readable(shared, minimum_tokens(prompt.model))
        return Prediction(Usage(prompt.tokens, read), idle or None)

    def _shared_opening(self, prompt: Prompt, at: int, now: float | None) -> int:
        """Return the tokens at the start of a block that an earlier request had in its place."""
        text, longest = prompt.blocks[at].text, ""
        for key in _opening_keys(prompt.keys[at], text):
            if (entry := self._entries.get(key)) is None:
                break
            if entry.is_alive(now):
                longest = entry.text
        size = prompt.sizes[at + 1] - prompt.sizes[at]
        return size * shared_length(text, longest) // max(len(text), 1)


def _opening_keys(before: int, text: str) -> Iterator[int]:
    """Hash ever longer openings, so that few look-ups find the text that shares the most."""
    length = _SHORTEST_OPENING
    while length <= len(text):
        before = hash((before, text[length // 2 if length > _SHORTEST_OPENING else 0 : length]))
        yield before
        length *= 2


def _is_in_reach(prompt: Prompt, at: int) -> bool:
    """Tell whether the next breakpoint looks back as far as an entry that ends at this block."""
    if (limit := prompt.provider.look_back) is None:
        return True
    end = next(marker.at for marker in prompt.markers if marker.at >= at)
    positions, last = 0, ""
    for block in prompt.blocks[at : end + 1]:
        # Calls made together share a position, and so do their results.
        is_joined = block.kind == last and last in ("call", "result")
        positions += block.kind != "setting" and not is_joined
        last = block.kind
    return positions <= limit


def _beyond(read: int, markers: Sequence[Marker], sizes: Sequence[int]) -> int:
    return max(sizes[markers[-1].at + 1] - read, 0) if markers else 0


def _idle(entry: Entry, now: float | None) -> float:
    return (now or 0) - (entry.used or 0)
