"""Exact counts from Anthropic's `count_tokens`. The only module that opens a connection."""

import json
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from ctxlint.credentials import redact
from ctxlint.errors import CtxlintError
from ctxlint.findings import quote
from ctxlint.progress import report_progress
from ctxlint.project.cache import Cache
from ctxlint.prompt import Part

if TYPE_CHECKING:
    from anthropic import Anthropic

CALLS_AT_ONCE = 4
TIMEOUT_SECONDS = 20
RETRIES = 2
COUNTS_KEPT = 20_000
_ENTRY = "token-counts"
# A request needs a message. This one is a single token, so all the rest of its count is the frame.
_FILLER = "a"


class UnservedModel(CtxlintError):
    """The API does not know the model."""


class TokenCounter:
    """Asks about each distinct text once, in this run and, through the cache, in later ones."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._totals: dict[str, int] = cache.load(_ENTRY) or {}

    def count(self, texts: Sequence[str], part: Part, model: str) -> list[int]:
        """Count texts, none of them blank, as that part of a request. Tools are a JSON list."""
        bodies = [_body(model, "messages", _FILLER), *(_body(model, part, text) for text in texts)]
        keys = [sha256(body.encode()).hexdigest()[:32] for body in bodies]
        missing = {k: body for k, body in zip(keys, bodies, strict=True) if k not in self._totals}
        if missing:
            try:
                with _one_line_errors(model):
                    self._totals.update(zip(missing, self._ask([*missing.values()]), strict=True))
            finally:  # What was counted before an outage need not be counted again.
                self._cache.store(_ENTRY, dict([*self._totals.items()][-COUNTS_KEPT:]))
        frame = self._totals[keys[0]] - (1 if part == "messages" else 0)
        return [self._totals[key] - frame for key in keys[1:]]

    @cached_property
    def _client(self) -> "Anthropic":
        from anthropic import Anthropic

        try:
            return Anthropic(timeout=TIMEOUT_SECONDS, max_retries=RETRIES)
        except Exception as error:  # What a bad proxy or address raises is up to the HTTP library.
            # Its message may repeat the address, password and all.
            raise CtxlintError(
                f"the Anthropic SDK cannot start ({type(error).__name__}); check HTTPS_PROXY, "
                "ALL_PROXY, NO_PROXY, SSL_CERT_FILE and ANTHROPIC_BASE_URL"
            ) from error

    def _ask(self, bodies: list[str]) -> Iterator[int]:
        yield self._total(bodies[0])  # Alone, so that a bad key or model costs one call.
        with ThreadPoolExecutor(CALLS_AT_ONCE) as pool:
            for done, total in enumerate(pool.map(self._total, bodies[1:]), 2):
                report_progress("Counting tokens", done, len(bodies))
                yield total

    def _total(self, body: str) -> int:
        reply = self._client.messages.count_tokens(**json.loads(body))
        total = getattr(reply, "input_tokens", None)
        if type(total) is not int:  # Such as the sign-in page of a proxy.
            raise CtxlintError("count_tokens answered with no count; check ANTHROPIC_BASE_URL")
        return total


def _body(model: str, part: Part, text: str) -> str:
    """Return the arguments of one call, as JSON. Credentials in the text stay on this machine."""
    message = {"role": "user", "content": _sendable(text) if part == "messages" else _FILLER}
    body: dict[str, Any] = {"model": model, "messages": [message]}
    if part != "messages":
        body[part] = _sendable(json.loads(text) if part == "tools" else text)
    return json.dumps(body)


def _sendable(value: Any) -> Any:
    """Mask each string as it will be read, and not as JSON escapes it."""
    if isinstance(value, dict):
        return {_sendable(key): _sendable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_sendable(item) for item in value]
    return redact(value).encode(errors="replace").decode() if isinstance(value, str) else value


@contextmanager
def _one_line_errors(model: str) -> Iterator[None]:
    import anthropic

    try:
        yield
    except TypeError as error:  # What the SDK raises when it finds no credentials.
        raise CtxlintError("`--tokens api` needs a key: set ANTHROPIC_API_KEY") from error
    except (anthropic.AuthenticationError, anthropic.PermissionDeniedError) as error:
        raise CtxlintError(f"count_tokens refused the key (HTTP {error.status_code})") from error
    except anthropic.NotFoundError as error:
        raise UnservedModel(f"count_tokens does not know the model {quote(model)}") from error
    except anthropic.APIStatusError as error:
        cause = f"HTTP {error.status_code}: {quote(error.response.text, 200)}"
        raise CtxlintError(f"count_tokens failed with {cause}") from error
    except (anthropic.AnthropicError, ValueError) as error:
        raise CtxlintError(f"count_tokens gave no answer: {quote(str(error), 200)}") from error
