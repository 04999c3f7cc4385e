"""Glob patterns as Claude Code matches them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, Generic, TypeVar

from ctxlint.agents.client_facts import facts

T = TypeVar("T")
_PIECE = r"\\.|\[[!^]?+\]?+[^\]/]{0,200}+\]|\*+|."


class ScopeIndex(Generic[T]):
    """Finds the few scoped items that a path could match, without trying every pattern."""

    def __init__(self, items: Sequence[tuple[tuple[str, ...], T]]) -> None:
        self._items = [item for _, item in items]
        needs = [
            [_needed_words(p) for p in patterns or ("*",) if p[0] != "!"] for patterns, _ in items
        ]
        uses = Counter(word for patterns in needs for words in patterns for word in words)
        self._by_word: dict[str, list[int]] = {}
        for index, patterns in enumerate(needs):
            for words in patterns:
                rarest = min(words, key=uses.__getitem__, default="")
                self._by_word.setdefault(rarest, []).append(index)

    def candidates(self, path: str) -> list[T]:
        """Return, in their order, the items that are unscoped or might match."""
        words = ("", *re.split("[/.]", path.lower()))
        found = {index for word in words for index in self._by_word.get(word, ())}
        return [self._items[index] for index in sorted(found)]


def _needed_words(pattern: str) -> list[str]:
    """Return the pieces between dots and slashes that every matching path has too."""
    pieces = re.split("[/.]", re.split(r"[\[\\]", pattern.lower() + ".")[0])[:-1]
    return [piece for piece in pieces if piece.isascii() and piece and not {"*", "?"} & set(piece)]


def matches_any(pattern: str, listing: str) -> bool:
    """Tell whether a pattern matches one of some paths, given a line each in lower case."""
    needle, at = max(_needed_words(pattern), key=len, default=""), 0
    if not needle:
        return bool(line_pattern(pattern).search(listing))
    while (at := listing.find(needle, at)) >= 0:
        start, end = listing.rfind("\n", 0, at) + 1, listing.find("\n", at)
        at = len(listing) if end < 0 else end
        if line_pattern(pattern).search(listing[start:at]):
            return True
    return False


def may_match_under(pattern: str, folder: str) -> bool:
    """Tell whether a pattern could match something in a folder whose files are not known."""
    if "/" not in pattern.rstrip("/"):  # It matches at any depth.
        return True
    for wanted, name in zip(pattern.strip("/").split("/"), folder.split("/"), strict=False):
        if wanted == "**":
            break
        if not line_pattern(wanted).fullmatch(name):
            return False
    return True


def scope_of(paths: Any) -> tuple[str, ...]:
    """Return the patterns of a `paths:` value. With none, the file is not scoped."""
    patterns = [
        p.removesuffix("/**") for item in written_patterns(paths) for p in expand_braces(item)
    ]
    patterns = [pattern for pattern in patterns if pattern]
    return () if set(patterns) <= {"**"} else tuple(patterns[: facts()["brace-expansions"]])


def written_patterns(paths: Any) -> list[str]:
    """Split a value at the commas that are outside braces."""
    items = [item for item in (paths if isinstance(paths, list) else [paths]) if type(item) is str]
    parts = (part.strip() for item in items for part in re.findall(r"(?:\{[^{}]*+\}|[^,])+", item))
    return [part for part in parts if part]


def expand_braces(pattern: str) -> list[str]:
    """Expand braces, up to the client's limit."""
    found = [""]
    for index, piece in enumerate(re.split(r"\{([^{}]++)\}", pattern)):
        options = [option.strip() for option in piece.split(",")] if index % 2 else [piece]
        if len(found) * len(options) > facts()["brace-expansions"]:
            return [pattern]
        found = [start + option for start in found for option in options]
    return found


def in_scope(path: str, patterns: Sequence[str]) -> bool:
    """Match as `.gitignore` does, but ignoring case: a folder that matches takes all it holds."""
    for prefix in _prefixes(path):
        for pattern in reversed(patterns):
            if line_pattern(pattern.removeprefix("!")).fullmatch(prefix):
                if not pattern.startswith("!"):
                    return True
                break
    return False


@cache
def line_pattern(pattern: str) -> re.Pattern[str]:
    """Compile one `.gitignore` line. It matches a path up to a name's end, or a folder's `/`."""
    anchor = "" if "/" in pattern.rstrip("/") else "(?:.*/)?"
    ending = "/" if pattern.endswith("/") else "(?:/|$)"
    return _compile(f"(?im)^{anchor}{_translate(pattern.strip('/'))}{ending}")


def matches_whole(path: str, pattern: str) -> bool:
    """Match a whole absolute path, as `claudeMdExcludes` does."""
    return any(_compile(_translate(option)).fullmatch(path) for option in expand_braces(pattern))


def _prefixes(path: str) -> Iterator[str]:
    yield from (path[: slash.end()] for slash in re.finditer("/", path))
    yield path


def _translate(pattern: str) -> str:
    *folders, name = re.sub(r"(?<![^/])(?:\*\*/)+", "**/", pattern).split("/")
    above = "".join("(?:.*/)?" if part == "**" else f"{_translate_name(part)}/" for part in folders)
    return above + (".+" if name == "**" else _translate_name(name))


def _translate_name(name: str) -> str:
    stretches = [""]
    for piece in re.findall(_PIECE, name):
        if piece[0] == "*":
            stretches.append("")
        elif piece[0] == "[" and len(piece) > 2:
            members = re.sub(r"[\[&~|]", r"\\\g<0>", piece[1:-1]).replace("--", r"\--")
            stretches[-1] += "[" + re.sub("^[!^]", r"^/\\n", members) + "]"
        else:
            stretches[-1] += "[^/\n]" if piece == "?" else re.escape(piece[-1])
    first, *rest = stretches
    # Only the last star may give back what it took, so many stars cannot multiply the work.
    middle = "".join(f"(?>[^/\n]*?{stretch})" for stretch in rest[:-1])
    return first + middle + (f"[^/\n]*{rest[-1]}" if rest else "")


def _compile(expression: str) -> re.Pattern[str]:
    try:
        return re.compile(expression)
    except re.error:  # Such as the range `[z-a]`, which matches nothing.
        return re.compile("(?!)")
