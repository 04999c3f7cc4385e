"""The YAML header of a Markdown file, read as Claude Code reads it."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown.header_yaml import BadYaml, is_typed, parse_header, repaired
from ctxlint.source import Source, Span

FENCE = "---"
_OPENING = lazy_regex(r"---\s*\n")
_BLANK = lazy_regex(r"\s*")
_FIELD = lazy_regex(r"""(?m)^["']?(\w[\w .-]*+)["']?:[ \t]*+(.*(?:\n++(?:[ \t]|- ).*)*+)""")


class Field(NamedTuple):
    """A top-level key as it is written, whether or not the header parses."""

    key: str
    written: str  # The value, with the lines that continue it.
    start: int
    value_start: int

    @property
    def end(self) -> int:
        return self.value_start + len(self.written)


class Header:
    """Where a text's header lies. Its YAML is parsed on first use."""

    def __init__(self, source: Source, start: int = 0, stop: int = 0, end: int = 0) -> None:
        self.source = source
        self.start = start  # Where the YAML starts.
        self.stop = stop  # Where it stops: at the next `---`, even in the middle of a line.
        self.end = end  # Where the body starts; 0 if there is no header.

    @property
    def fields(self) -> dict[str, Any]:
        """The values: text, lists, tables or None. A header that does not parse has none."""
        return self._parsed if isinstance(self._parsed, dict) else {}

    @property
    def fault(self) -> BadYaml | None:
        return self._parsed if isinstance(self._parsed, BadYaml) else None

    @cached_property
    def written(self) -> dict[str, Field]:
        return {field.key: field for field in _written_fields(self.source, self.start, self.stop)}

    def text(self, key: str) -> str:
        """Return a field if it is text, else ""."""
        value = self.fields.get(key)
        return value if isinstance(value, str) else ""

    def flag(self, key: str) -> bool:
        return self.text(key).strip().lower() in ("true", "yes", "on", "1")

    def is_typed(self, key: str) -> bool:
        """Tell whether a field is a bare number or truth value, which `fields` gives as text."""
        return key in self.written and is_typed(self.written[key].written.strip())

    def span(self, key: str) -> Span:
        """Return the lines of a field, or the first line if it is absent."""
        field = self.written.get(key)
        return self.source.span(field.start, field.end) if field else self.source.line_span(1)

    @cached_property
    def _parsed(self) -> dict[str, Any] | BadYaml:
        text = self.source.text[self.start : self.stop]
        parsed = parse_header(text) if text else {}
        return parse_header(repaired(text)) if isinstance(parsed, BadYaml) else parsed


def read_header(source: Source) -> Header:
    opening = _OPENING.match(source.text)
    stop = source.text.find(FENCE, opening.end()) if opening else -1
    if not opening or stop < 0:
        return Header(source)
    blank = _BLANK.match(source.text, stop + len(FENCE))
    assert blank
    return Header(source, opening.end(), stop, blank.end())


def _written_fields(source: Source, start: int, stop: int) -> Iterator[Field]:
    for match in _FIELD.finditer(source.text, start, stop):
        yield Field(match[1].rstrip(), match[2].rstrip(), match.start(), match.start(2))
