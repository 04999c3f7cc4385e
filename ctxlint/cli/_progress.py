"""One line on a terminal that says how far a slow run is."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ctxlint.progress import set_listener

QUIET_SECONDS = 1.0
REDRAW_SECONDS = 0.1


@contextmanager
def showing_progress() -> Iterator[None]:
    """Print nothing inside the block: the line is wiped when it ends."""
    due, width = time.monotonic() + QUIET_SECONDS, 0

    def draw(step: str, done: int, total: int) -> None:
        nonlocal due, width
        if (now := time.monotonic()) >= due:
            line = f"{step}: {done:,} of {total:,}" if total else f"{step}…"
            due, width = now + REDRAW_SECONDS, max(width, len(line))
            print(f"\r{line:<{width}}", end="", file=sys.stderr, flush=True)

    # The work calls in, since a thread that drew by itself would rule out `fork`.
    set_listener(draw if sys.stderr.isatty() else None)
    try:
        yield
    finally:
        set_listener(None)
        if width:
            print(f"\r{'':<{width}}\r", end="", file=sys.stderr, flush=True)
