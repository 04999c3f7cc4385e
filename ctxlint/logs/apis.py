"""Tells which API and model a logged request is for, from its URL or else from its body."""

import re
from typing import Any, Literal
from urllib.parse import unquote

Api = Literal["anthropic", "chat", "responses", "converse", "gemini"]
Json = dict[str, Any]

_API_BY_PATH: dict[str, Api] = {
    r"/chat/completions$": "chat",
    r"/responses$": "responses",
    r"/converse(-stream)?$": "converse",
    r":(streamG|g)enerateContent$": "gemini",
    r"/messages$|/invoke(-with-response-stream)?$|:(streamR|r)awPredict$": "anthropic",
}
_NOT_A_COMPLETION = re.compile(r"count[_-]?tokens|input_tokens|embed|moderations|/threads", re.I)
_MODEL_IN_PATH = re.compile(r"/(?:models?|deployments)/(.+?)(?:/[a-z/-]+|:[a-zA-Z]+)$")


def api_of(body: Json, url: str) -> Api | None:
    """Return whose format a body is in, or None if it does not ask a model for a reply."""
    path = _path(url)
    if _NOT_A_COMPLETION.search(path):
        return None
    if "contents" in body:
        return "gemini"
    if not isinstance(body.get("messages"), list):
        is_embedding = "embed" in str(body.get("model"))
        has_input = "input" in body and "model" in body and not is_embedding
        return "responses" if has_input and (not path or path.endswith("/responses")) else None
    if not all(isinstance(first, dict) and "role" in first for first in body["messages"][:1]):
        return None
    for pattern, api in _API_BY_PATH.items():
        if re.search(pattern, path):
            return api
    if body.keys() & {"modelId", "toolConfig", "inferenceConfig"}:
        return "converse"
    return "anthropic" if body.keys() & {"system", "anthropic_version"} else "chat"


def model_of(body: Json, url: str) -> str:
    in_path = _MODEL_IN_PATH.search(_path(url))
    return str(first_of(body, "model", "modelId") or (in_path[1] if in_path else "unknown"))


def first_of(table: Json, *keys: str) -> Any:
    """Return the value of the first of these keys that has one."""
    for key in keys:
        if table.get(key):
            return table[key]
    return None


def _path(url: str) -> str:
    return unquote(url.partition("?")[0]).rstrip("/")
