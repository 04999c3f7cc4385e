"""The `python` table of the settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ctxlint.prompt import Change


@dataclass(frozen=True)
class OwnSink:
    """A call that sends a prompt, and the keyword or position of each part."""

    call: str
    system: str = ""
    messages: str = ""
    tools: str = ""


@dataclass(frozen=True)
class PythonSettings:
    """What a team tells the analysis that it cannot see for itself."""

    stable: tuple[str, ...] = ()
    sources: Mapping[str, Change] = field(default_factory=dict)
    sinks: tuple[OwnSink, ...] = ()
