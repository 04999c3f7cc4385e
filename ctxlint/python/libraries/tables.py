"""The data in `rules/python/`, with the project's own settings added."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import Any, Literal, NamedTuple

from ctxlint.data import load_yaml
from ctxlint.project.python_settings import PythonSettings
from ctxlint.prompt import Change, Kind


class Sink(NamedTuple):
    """A call that sends a prompt. `sinks.yaml` describes each field."""

    sdk: str
    calls: tuple[str, ...]
    packages: tuple[str, ...] = ()
    signs: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    system: tuple[str, ...] = ()
    messages: tuple[str, ...] = ()
    model: tuple[str, ...] = ("model",)
    caching: Literal["opt-in", "automatic", "by-model"] = "by-model"
    switches: tuple[str, ...] = ()
    api: Literal["", "chat", "responses"] = ""
    agent: bool = False
    clocks: Mapping[str, Change] = {}
    clock_format: str = ""
    displaced: Mapping[str, str] = {}


class Source(NamedTuple):
    """A call whose result changes by itself."""

    what: str
    kind: Kind
    changes: Change
    calls: tuple[str, ...] = ()
    is_clock: bool = False
    most_arguments: int = 255  # With more, it is no source.
    sortable: bool = False  # `sorted` can be put around it.


@cache
def roles() -> dict[str, str]:
    """Return what each library call does, by the call's name."""
    return {
        name: role for role, names in load_yaml("python/library.yaml").items() for name in names
    }


@cache
def sources() -> dict[str, Source]:
    entries = (Source(**_fields(entry)) for entry in load_yaml("python/sources.yaml"))
    return {name: source for source in entries for name in source.calls}


def sinks(settings: PythonSettings) -> list[Sink]:
    own = (
        Sink("", (e.call,), tools=_one(e.tools), system=_one(e.system), messages=_one(e.messages))
        for e in settings.sinks
    )
    return [*own, *(Sink(**_fields(entry)) for entry in load_yaml("python/sinks.yaml"))]


def _fields(entry: dict[str, Any]) -> dict[str, Any]:
    return {k.replace("-", "_"): tuple(v) if isinstance(v, list) else v for k, v in entry.items()}


def _one(place: str) -> tuple[str, ...]:
    return (place,) if place else ()
