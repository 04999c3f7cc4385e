"""Turns a record of any log into the request that it holds, with its time and usage."""

import json
import zlib
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

from ctxlint.caching.usage import Usage
from ctxlint.logs.apis import Json, first_of
from ctxlint.logs.json_logs import LIST_KEYS
from ctxlint.logs.replies import recorded_usage
from ctxlint.logs.skips import Unreadable
from ctxlint.logs.streams import GZIP_MAGIC, MAX_RECORD

_TIME_KEYS = ("time", "timestamp", "startedDateTime", "startTime", "recorded_at")
_PROMPT_KEYS = frozenset(("messages", "contents", "input"))
_YEAR_5000 = 1e11  # In seconds. A larger time is in milliseconds.
_FAILED = "answered with an error, so not billed"


class Exchange(NamedTuple):
    body: Any
    url: str = ""
    time: float | None = None
    usage: Usage | None = None
    is_batch: bool = False


def members(record: Any) -> Iterator[Any]:
    """Yield the records within one that is a list, a HAR file or a batch, or else itself."""
    if isinstance(record, dict):
        holder = first_of(record, "log", "body")
        holder = holder if isinstance(holder, dict) else record
        if isinstance(inner := first_of(holder, *LIST_KEYS), list):
            record = inner
    yield from record if isinstance(record, list) else [record]


def exchange_in(record: Any) -> Exchange | None:
    """Return the HTTP request in a record, or None if the record is of no known kind."""
    if not isinstance(record, dict):
        return None
    if "call_type" in record and "messages" in record:
        return _from_litellm(record)
    if record.get("schemaType") == "ModelInvocationLog":
        return _from_bedrock(record)
    if "ModelInvocationLog" in str(record.get("message"))[:200]:  # As CloudWatch wraps it.
        return exchange_in(_json(record["message"]))
    if "custom_id" in record and (body := first_of(record, "params", "body")):
        return Exchange(body, str(record.get("url") or "/v1/messages"), is_batch=True)

    request = first_of(record, "request", "when") or record
    if not isinstance(request, dict):
        return None
    url = str(first_of(request, "uri", "url", "path") or record.get("url") or "")
    body = first_of(request, "parsed_body", "postData", "body")
    if body is None and not _PROMPT_KEYS.isdisjoint(request):
        body = request
    if body is None and not url:
        return None
    response = first_of(record, "response", "then")
    if _has_failed(response):
        raise Unreadable(_FAILED)
    usage = recorded_usage([record, _reply(response)]) if response or "usage" in record else None
    return Exchange(_json(_unwrapped(body)), url, _time(record, response), usage)


def _from_litellm(record: Json) -> Exchange:
    if record.get("status") == "failure":
        raise Unreadable(_FAILED)
    if record.get("cache_hit"):
        raise Unreadable("answered from LiteLLM's own cache, so not billed")
    if "embedding" in str(record["call_type"]):
        return Exchange(None)
    messages = record["messages"]
    if not isinstance(messages, list) or "redacted-by-litellm" in str(messages[:1])[:200]:
        raise Unreadable("LiteLLM has redacted or cut the messages")
    body = {**(record.get("model_parameters") or {}), "model": record.get("model")}
    reported = (record.get("metadata") or {}).get("usage_object")
    usage = recorded_usage([{"usage": reported}, record.get("response")])
    return Exchange(body | {"messages": messages}, "", _time(record), usage)


def _from_bedrock(record: Json) -> Exchange:
    if record.get("errorCode"):
        raise Unreadable(_FAILED)
    body = record["input"].get("inputBodyJson")
    if not isinstance(body, dict):
        raise Unreadable("Bedrock has put the body in S3, as it does with any over 100 KB")
    route = "/converse" if str(record.get("operation")).startswith("Converse") else "/invoke"
    usage = recorded_usage((record.get("output") or {}).get("outputBodyJson"))
    return Exchange({**body, "model": record.get("modelId")}, route, _time(record), usage)


def _has_failed(response: Any) -> bool:
    if not isinstance(response, dict):
        return False
    status = first_of(response, "status", "status_code", "code")
    code = status.get("code") if isinstance(status, dict) else status
    return isinstance(code, int) and code >= 400


def _reply(response: Any) -> Any:
    if isinstance(response, dict) and "usage" not in response:
        response = first_of(response, "parsed_body", "body", "content") or response
    try:
        return _unwrapped(response)
    except Unreadable:
        return None


def _unwrapped(body: Any) -> Any:
    """Return a body as data or text, out of the wrappers and encodings of the recorders."""
    try:
        if isinstance(body, dict) and _PROMPT_KEYS.isdisjoint(body):
            if "base64_string" in body or body.get("encoding") == "base64":
                body = b64decode(first_of(body, "base64_string", "text") or "")
            elif "string" in body or "mimeType" in body or body.keys() == {"text"}:
                body = first_of(body, "string", "text")
            elif isinstance(body.get("state"), list):  # A `BytesIO`, as vcrpy dumps it.
                body = body["state"][0]
        if isinstance(body, bytes) and body.startswith(GZIP_MAGIC):
            body = zlib.decompressobj(wbits=31).decompress(body, MAX_RECORD)
    except (ValueError, zlib.error) as error:
        raise Unreadable("the body's encoding is broken") from error
    return body.decode(errors="replace") if isinstance(body, bytes) else body


def _json(body: Any) -> Any:
    if not isinstance(body, str) or not body.lstrip().startswith("{"):
        return body
    try:
        return json.loads(body)
    except ValueError as error:
        raise Unreadable("the body is not valid JSON") from error


def _time(record: Json, response: Any = None) -> float | None:
    """Return when the request was made, in seconds. A cassette has only the reply's date."""
    value = first_of(record, *_TIME_KEYS)
    headers = response.get("headers") if isinstance(response, dict) else None
    if value is None and isinstance(headers, dict):
        value = first_of(headers, "date", "Date")
        value = value[0] if isinstance(value, list) else value
    if value is None:
        return 0.0 if record.get("time") == 0 else None
    with suppress(ValueError, TypeError, OverflowError):
        seconds = float(value)
        return seconds / 1000 if seconds > _YEAR_5000 else seconds
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError):
            moment = parse(str(value))
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return None
