"""What a command says beside its report."""

import sys
from contextlib import suppress


def note(line: str) -> None:
    """Print a line on standard error, after what has been printed on standard output."""
    with suppress(OSError):  # The line may be about just that.
        print(end="", flush=True)
    if sys.stderr:  # `print` would take None for standard output.
        print(line, file=sys.stderr, flush=True)
