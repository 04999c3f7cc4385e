"""What one front end's checks found, and its form in the cache."""

from dataclasses import dataclass, fields, is_dataclass
from typing import Any

from ctxlint.engine.ignoring import Ignore
from ctxlint.findings import Edit, Finding, Fix, Problem, Waste
from ctxlint.source import Span


@dataclass(frozen=True)
class Results:
    """`checked` and `skipped` are about files, and `failures` are ctxlint's own."""

    findings: list[Finding]
    ignores: list[Ignore]
    checked: list[str]
    skipped: dict[str, str]
    failures: list[str]


_SHAPES: list[Any] = [Results, Finding, Problem, Span, Waste, Fix, Edit, Ignore, tuple, list]
_FIELDS = {shape: [f.name for f in fields(shape)] for shape in _SHAPES if is_dataclass(shape)}


def pack(value: Any) -> Any:
    """Return plain data, in which a dataclass, tuple or list is a list led by its kind."""
    shape = type(value)
    if shape not in _SHAPES:
        return value
    parts = [getattr(value, name) for name in _FIELDS[shape]] if shape in _FIELDS else value
    return [_SHAPES.index(shape), *map(pack, parts)]


def unpack(packed: list[Any]) -> Any:
    shape = _SHAPES[packed[0]]
    parts = [unpack(part) if type(part) is list else part for part in packed[1:]]
    return shape(*parts) if shape in _FIELDS else shape(parts)
