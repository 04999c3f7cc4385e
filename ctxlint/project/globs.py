"""Git-style globs."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from ctxlint.lazy_regex import lazy_regex

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# The folder that holds a `.gitignore` ("" or ending in "/") and the file's lines.
IgnoreFile = tuple[str, tuple[str, ...]]
_PLAIN = lazy_regex(r"/?(?:\.?\w[\w.-]*+/?)++")
_NOT_PLAIN = lazy_regex(r"\[.*\]|[*?!\\\s]")


def matches(path: str, patterns: tuple[str, ...]) -> bool:
    """Test a relative path, ending in `/` if it is a folder, against `.gitignore` lines."""
    return bool(patterns) and bool(_verdict(path, patterns))


def is_ignored(path: str, ignore_files: Iterable[IgnoreFile]) -> bool:
    """Apply the `.gitignore` files above a path, given innermost first."""
    for folder, lines in ignore_files:
        verdict = _verdict(path.removeprefix(folder), lines)
        if verdict is not None:
            return verdict
    return False


def _verdict(path: str, lines: tuple[str, ...]) -> bool | None:
    """Importing pathspec and compiling are slow, so they are left to the lines that may match."""
    rooted = f"/{path}/"
    likely = tuple(
        line
        for line, longest, texts in _plain_texts(lines)
        if longest in rooted and all(text in rooted for text in texts)
    )
    is_named = any(_PLAIN.fullmatch(line) and _is_named(path, line) for line in likely)
    if is_named and not any(line.startswith("!") for line in likely):
        return True
    return _compiled(likely).check_file(path).include if likely else None


def _is_named(path: str, line: str) -> bool:
    """Tell whether a line with no wildcard is the path from its start, or one of its segments."""
    name, rooted = line.strip("/"), f"/{path}" if line.endswith("/") else f"/{path}/"
    return rooted.startswith(f"/{name}/") if "/" in line[:-1] else f"/{name}/" in rooted


@cache
def _plain_texts(lines: tuple[str, ...]) -> list[tuple[str, str, list[str]]]:
    """Return each pattern with the texts in every path that it matches, once that has a `/` at both
    ends. The longest text also comes by itself.
    """
    found = []
    for line in lines:
        if line.strip() and not line.startswith("#"):
            texts = _NOT_PLAIN.split(f"/{line.removeprefix('!').strip('/')}/")
            found.append((line, max(texts, key=len), texts))
    return found


@cache
def _compiled(patterns: tuple[str, ...]) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    valid = []
    for pattern in patterns:
        with suppress(ValueError, re.error):  # As in git, a malformed line matches nothing.
            valid.append(GitIgnoreSpecPattern(pattern))
    return GitIgnoreSpec(valid)
