"""The pieces of an agent's context."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

Layer = Literal[
    "instructions",
    "import",
    "rule",
    "style",
    "memory",
    "skill",
    "command",
    "subagent",
    "hook",
    "main-agent",
]
Scope = Literal["managed", "user", "project", "local"]


class Entry(NamedTuple):
    """What one file adds to the context."""

    layer: Layer
    path: str  # The real path, which is absolute only outside the project.
    text: str  # What the model gets from the file; for a listed one, its line.
    wrapper: str = ""  # What the client puts around the text.
    scope: Scope = "project"
    importer: str | None = None
    note: str = ""


class Skipped(NamedTuple):
    """A file that looks like configuration and never loads."""

    path: str
    reason: str


def wrappers_of(entries: Iterable[Entry]) -> str:
    return "".join(entry.wrapper for entry in entries)


def once_each(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    """Return the first entry of each file."""
    first: dict[str, Entry] = {}
    for entry in entries:
        first.setdefault(entry.path, entry)
    return tuple(first.values())
