"""The one error that users see, and how ctxlint's own failures are told."""

import os
from collections.abc import Iterable

DEBUG_HINT = "CTXLINT_DEBUG=1 shows where."


class CtxlintError(Exception):
    """ctxlint cannot run. The message is shown as one line, and the exit status is 2."""


def unknown(what: str, name: str, valid: Iterable[str]) -> CtxlintError:
    """Return the error for a misspelt name, with the nearest valid one."""
    from difflib import get_close_matches

    nearest = get_close_matches(name, sorted(valid), n=1, cutoff=0)
    hint = f"; the nearest is `{nearest[0]}`" if nearest else ""
    return CtxlintError(f"unknown {what} `{name}`{hint}")


def failure(step: str, error: Exception) -> str:
    """Describe a failure of ctxlint's own, or raise it if the user is debugging."""
    if os.environ.get("CTXLINT_DEBUG"):
        raise error
    # Another error's message could quote a user's text.
    why = f"({error})" if isinstance(error, CtxlintError) else f"with {type(error).__name__}"
    return f"{step} failed {why}"
