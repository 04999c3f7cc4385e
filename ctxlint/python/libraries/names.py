"""What a name suggests, by whole words."""

import re
from functools import cache

from ctxlint.data import load_yaml

_BOUNDARY = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|[\W_]+")


@cache
def suggests(kind: str, name: str) -> bool:
    """Tell whether a name holds one of the phrases that `names.yaml` lists for a kind."""
    spaced = _spaced(name)
    return any(phrase in spaced for phrase in _phrases()[kind])


def words(name: str) -> list[str]:
    return _BOUNDARY.sub(" ", name).lower().split()


@cache
def phrases(kind: str) -> list[list[str]]:
    return [phrase.replace("$", "").split() for phrase in _phrases()[kind]]


@cache
def _spaced(name: str) -> str:
    return f" {' '.join(words(name))} $ "


@cache
def _phrases() -> dict[str, list[str]]:
    listed = load_yaml("python/names.yaml")
    return {
        kind: [f" {each.replace('$', ' $')} " for each in found] for kind, found in listed.items()
    }
