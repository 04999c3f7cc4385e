"""Finds the usage that a provider reported, in a reply or in a stream of events."""

import json
import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ctxlint.caching.usage import Usage

_USAGE_OPENING = re.compile(r'"usage(?:Metadata)?"\s*:\s*(?=\{)')
_BEDROCK_CHUNK = re.compile(r'\{"bytes":"([A-Za-z0-9+/=]+)"')
_HOLDERS = ("usage", "usageMetadata", "usage_metadata", "message", "response", "metadata")
_READ = (
    "cache_read_input_tokens",
    "cached_tokens",
    "prompt_cache_hit_tokens",
    "cacheReadInputTokens",
    "cachedContentTokenCount",
    "cached_content_token_count",
)
_WRITE = ("cache_creation_input_tokens", "cache_write_tokens", "cacheWriteInputTokens")
_WHOLE = ("prompt_tokens", "promptTokenCount", "prompt_token_count")


def recorded_usage(reply: Any) -> Usage | None:
    """Return the usage in a reply, given as data or as text. A stream's reports are merged."""
    counts: dict[str, int] = {}
    for report in _reports(reply):
        for name, count in _counts(report):
            counts[name] = max(count, counts.get(name, 0))

    def largest(*names: str) -> int:
        return max(counts.get(name, 0) for name in names)

    read, write = largest(*_READ), largest(*_WRITE)
    tokens = largest(*_WHOLE)
    if not tokens:
        tokens = largest("input_tokens", "inputTokens")
        # OpenAI's count includes the cached tokens. Anthropic's and Bedrock's leave them out.
        if "cached_tokens" not in counts:
            tokens += read + write
    if not tokens:
        return None
    long_write = min(largest("ephemeral_1h_input_tokens"), write)
    return Usage(max(tokens, read + write), read, write, long_write)


def _reports(reply: Any) -> Iterator[Any]:
    if isinstance(reply, list):
        for event in reply:
            yield from _reports(event)
    elif isinstance(reply, dict):
        for key in _HOLDERS:
            if isinstance(inner := reply.get(key), dict):
                yield from [inner] if key.startswith("usage") else _reports(inner)
    elif isinstance(reply, str):
        decode = json.JSONDecoder().raw_decode
        for opening in _USAGE_OPENING.finditer(reply):
            with suppress(ValueError):
                yield decode(reply, opening.end())[0]
        for chunk in _BEDROCK_CHUNK.finditer(reply):
            with suppress(ValueError):
                yield from _reports(b64decode(chunk[1]).decode())


def _counts(report: dict[str, Any]) -> Iterator[tuple[str, int]]:
    for name, value in report.items():
        if isinstance(value, dict):
            yield from _counts(value)
        elif type(value) is int and 0 <= value < 10**12:
            yield name, value
