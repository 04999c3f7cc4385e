"""Faults and edits that the headers of rules, skills and subagents share."""

import re
from collections.abc import Iterable

from ctxlint.findings import Edit, Fix, Problem
from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown.frontmatter import Header, read_header
from ctxlint.source import Source

_LATE_OPENING = lazy_regex(
    r"(\s*+(?:<!--.{0,1000}?-->\s*+|#[^\n]*+\s*+)?)---[ \t]*\n(?=\w[\w-]*:)", re.DOTALL
)


def displaced_header(source: Source, keys: Iterable[str]) -> Problem | None:
    """Report a header with one of these keys that is not first in the file, or never ends."""
    opening = _LATE_OPENING.match(source.text)
    if not opening or read_header(source).end:
        return None
    fields = source.text[opening.end() : opening.end() + 5000].partition("\n---")[0]
    if not any(f"\n{key}:" in f"\n{fields}" for key in keys):
        return None
    span, before = source.span(opening.end(1), opening.end(1) + len("---")), opening[1]
    if not before:
        return Problem(span, "This header has no closing `---` and is read as text.", "Close it.")
    fix = None if before.strip() else Fix((Edit(source.span(0, len(before)), ""),), safe=True)
    summary = "This header is not on the first line and is read as text."
    return Problem(span, summary, "Move it to the very top of the file.", fix=fix)


def fix_by_renaming(header: Header, key: str, proper: str) -> Fix | None:
    if key not in header.written:
        return None
    start = header.source.text.index(key, header.written[key].start)
    return Fix((Edit(header.source.span(start, start + len(key)), proper),), safe=True)


def without_comment(written: str) -> tuple[str, str]:
    """Split one line of an unquoted value from the ` # comment` that may end it."""
    comment = re.search(r"[ \t]+#(?:[ \t].*)?$", written)
    return (written[: comment.start()], comment[0]) if comment else (written, "")
