"""The `python` table of the settings."""

from collections.abc import Mapping
from typing import NamedTuple

from ctxlint.findings import Change


class OwnSink(NamedTuple):
    """A call that sends a prompt, and the keyword or position of each part."""

    call: str
    system: str = ""
    messages: str = ""
    tools: str = ""


class PythonSettings(NamedTuple):
    """What a team tells the analysis that it cannot see for itself."""

    stable: tuple[str, ...] = ()
    sources: Mapping[str, Change] = {}
    sinks: tuple[OwnSink, ...] = ()
