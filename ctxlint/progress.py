"""Lets slow work say how far it is, without knowing whether anyone is watching."""

from collections.abc import Callable

Listener = Callable[[str, int, int], None]
_listener: Listener | None = None


def report_progress(step: str, done: int = 0, total: int = 0) -> None:
    """Name the step under way, as in "Reading Python". It is cheap enough to call for each item."""
    if _listener:
        _listener(step, done, total)


def set_listener(listener: Listener | None) -> None:
    global _listener
    _listener = listener
