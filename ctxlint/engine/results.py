"""What one front end's checks found, and its form in the cache."""

from typing import Any, NamedTuple

from ctxlint.engine.ignoring import Ignore
from ctxlint.findings import Edit, Finding, Fix, Problem, Waste
from ctxlint.source import Span


class Results(NamedTuple):
    """`checked` and `skipped` are about files, and `failures` are ctxlint's own."""

    findings: list[Finding]
    ignores: list[Ignore]
    checked: list[str]
    skipped: dict[str, str]
    failures: list[str]


_SHAPES: list[Any] = [Results, Finding, Problem, Span, Waste, Fix, Edit, Ignore, tuple, list]
_NUMBERS = {shape: number for number, shape in enumerate(_SHAPES)}


def pack(value: Any) -> list[Any]:
    """Return plain data, in which a tuple of any kind or a list is a list led by its kind."""
    parts = [pack(part) if type(part) in _NUMBERS else part for part in value]
    return [_NUMBERS[type(value)], *parts]


def unpack(packed: list[Any]) -> Any:
    number, *parts = [unpack(part) if type(part) is list else part for part in packed]
    shape = _SHAPES[number]
    return shape(parts) if shape in (tuple, list) else shape(*parts)
