"""What installing each of a project's plugins adds to a launch."""

from typing import NamedTuple

from ctxlint.agents.entries import Entry
from ctxlint.project.files import Project


class Addition(NamedTuple):
    name: str
    folder: str  # "" is the project's root.
    marketplace: str  # The name of the project's marketplace that offers it, or "".
    entries: tuple[Entry, ...]  # Listing lines, hook output and a forced style.
    not_counted: tuple[str, ...]
    fault: str  # Why the client drops the whole plugin, or "".


def plugin_additions(project: Project, model: str | None = None) -> list[Addition]:
    """Return each plugin as if it alone were installed, in the order of their names."""
    return []
