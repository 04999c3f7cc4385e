"""The limits and lists of each client, from `rules/clients/`."""

import os
from functools import cache
from typing import Any

from ctxlint.data import load_yaml

# The client names files by absolute path. A usual one stands in, so that every checkout agrees.
_USUAL_ROOT = "/home/user/code/project/"


@cache
def facts(client: str = "claude") -> dict[str, Any]:
    loaded: dict[str, Any] = load_yaml(f"clients/{client}.yaml")
    return loaded


def wrapper(kind: str, path: str = "", client: str = "claude", **values: object) -> str:
    """Return what a client puts around a text of this kind."""
    template: str = facts(client).get("wrappers", {}).get(kind, "")
    return template.format(path=sent_path(path), **values)


def sent_path(path: str) -> str:
    """Return a path as the client writes it for the model."""
    return path if os.path.isabs(path) else _USUAL_ROOT + path


def utf16_length(text: str) -> int:
    """Return the length as JavaScript counts it, in UTF-16 units."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2


def utf16_prefix(text: str, count: int) -> str:
    return text[:count].encode("utf-16-le", "replace")[: 2 * count].decode("utf-16-le", "ignore")


def shortened(text: str, limit: int, mark: str = "…") -> str:
    return text if utf16_length(text) <= limit else utf16_prefix(text, limit - len(mark)) + mark
