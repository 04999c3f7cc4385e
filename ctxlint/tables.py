"""Turns a TOML or YAML table into a named tuple, refusing unknown keys and wrong types."""

from collections.abc import Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from ctxlint.errors import CtxlintError, unknown

T = TypeVar("T")
_NOUNS = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}


def read_table(shape: type[T], table: object, where: str = "") -> T:
    """Build `shape` from a table whose keys are its fields, with `-` for `_`."""
    names, hints, required = _description(cast(Any, shape))
    values = {}
    for key, value in _expect(dict, "a table", table, where).items():
        place = f"{where}.{key}".lstrip(".")
        if key not in names:
            raise unknown("key", place, (f"{where}.{name}".lstrip(".") for name in names))
        values[names[key]] = _convert(hints[names[key]], value, place)
    for key in required:
        if names[key] not in values:
            raise CtxlintError(f"`{where}` needs the key `{key}`")
    return shape(**values)


@cache
def _description(shape: Any) -> tuple[dict[str, str], dict[str, Any], list[str]]:
    """Return a shape's fields by their keys, their types, and the keys that have no default."""
    names = {name.replace("_", "-"): name for name in shape._fields}
    required = [key for key, name in names.items() if name not in shape._field_defaults]
    return names, get_type_hints(shape), required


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
    if hasattr(hint, "_fields"):
        return read_table(hint, value, where)
    if hint is float and type(value) is int:
        return float(value)
    return _expect(hint, _NOUNS[hint], value, where)


def _expect(kind: type, noun: str, value: Any, where: str) -> Any:
    if type(value) is not kind:
        raise CtxlintError(f"`{where}` must be {noun}")
    return value
