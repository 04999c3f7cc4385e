"""Turns a TOML or YAML table into a frozen dataclass, refusing unknown keys and wrong types."""

from collections.abc import Mapping
from dataclasses import MISSING, Field, fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from ctxlint.errors import CtxlintError, unknown

T = TypeVar("T")
_NOUNS = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}


def read_table(shape: type[T], table: object, where: str = "") -> T:
    """Build `shape` from a table whose keys are its fields, with `-` for `_`."""
    assert is_dataclass(shape)
    known, hints = _description(shape)
    values = {}
    for key, value in _expect(dict, "a table", table, where).items():
        place = f"{where}.{key}".lstrip(".")
        if key not in known:
            raise unknown("key", place, (f"{where}.{name}".lstrip(".") for name in known))
        values[known[key].name] = _convert(hints[known[key].name], value, place)
    for key, field in known.items():
        if field.name not in values and field.default is field.default_factory is MISSING:
            raise CtxlintError(f"`{where}` needs the key `{key}`")
    return shape(**values)


@cache
def _description(shape: Any) -> tuple[dict[str, Field[Any]], dict[str, Any]]:
    """Return a dataclass's fields by their keys, and their types by their names."""
    return {field.name.replace("_", "-"): field for field in fields(shape)}, get_type_hints(shape)


def _convert(hint: Any, value: Any, where: str) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        (only,) = (option for option in arguments if option is not NoneType)
        return None if value is None else _convert(only, value, where)
    if origin is Literal:
        if value not in arguments:
            raise unknown(f"value of `{where}`:", str(value), arguments)
        return value
    if origin in (tuple, frozenset):
        items = _expect(list, "a list", value, where)
        return origin(_convert(arguments[0], item, where) for item in items)
    if origin in (dict, Mapping):
        pairs = _expect(dict, "a table", value, where).items()
        return {key: _convert(arguments[1], item, f"{where}.{key}") for key, item in pairs}
    if isinstance(hint, type) and is_dataclass(hint):
        return read_table(hint, value, where)
    if hint is float and type(value) is int:
        return float(value)
    return _expect(hint, _NOUNS[hint], value, where)


def _expect(kind: type, noun: str, value: Any, where: str) -> Any:
    if type(value) is not kind:
        raise CtxlintError(f"`{where}` must be {noun}")
    return value
