"""JSON configuration as a client reads it, and the values that make it drop a whole file."""

import codecs
import json
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ctxlint.credentials import mask
from ctxlint.project.files import Project

# A type is its description, so that a client's data reads as the message does.
_IS: dict[str, Callable[[Any], bool]] = {
    "a list": lambda value: type(value) is list,
    "a list of strings": lambda value: type(value) is list and all(type(v) is str for v in value),
    "a string": lambda value: type(value) is str,
    "a name without spaces": lambda value: type(value) is str and bool(value) and " " not in value,
    "true or false": lambda value: type(value) is bool,
    "true, false or a list": lambda value: type(value) in (bool, list),
    "a fraction from 0 to 1": lambda value: type(value) in (int, float) and 0 < value <= 1,
    "a whole number above 0": lambda value: is_positive(value) and value % 1 == 0,
    "an object": lambda value: type(value) is dict,
    "an object, or true or false": lambda value: type(value) in (dict, bool),
}
_STRING = r'"(?:[^"\\]|\\.)*+"?'


class Fault(NamedTuple):
    cause: str  # As in "`model` must be a string".
    words: tuple[str, ...] = ()  # The keys and values that lead to the place, in order.
    line: int = 1  # The place, if the JSON itself is at fault.


class JsonFile(NamedTuple):
    values: dict[str, Any]
    fault: Fault | None = None  # Why the client drops the whole file.


def read_json(project: Project, path: str, *, comments: bool = False) -> JsonFile:
    """Return a file's object. `comments` allows comments and trailing commas."""
    data = project.data(path) or b""
    text = data.decode("utf-16" if data.startswith(codecs.BOM_UTF16_LE) else "utf-8-sig", "replace")
    text = mask(text)[0]
    if comments:
        for extra in (r"//[^\n]*|/\*.*?(?:\*/|\Z)", r",(?=\s*[}\]])"):
            text = re.sub(f"(?s)({_STRING})|{extra}", lambda found: found[1] or " ", text)
    try:
        values = json.loads((text.strip() and text) or "{}")
    except json.JSONDecodeError as error:
        return JsonFile({}, _syntax_fault(text, error.pos))
    except (RecursionError, ValueError):
        return JsonFile({}, Fault("it is not valid JSON"))
    if type(values) is not dict:
        return JsonFile({}, Fault("it is not a JSON object"))
    return JsonFile(values)


def _syntax_fault(text: str, offset: int) -> Fault:
    """Name the usual slips; Python's own words and places for them differ between versions."""
    before = text[: offset + text.startswith(",", offset)].rstrip()
    after = text[len(before) :].lstrip()
    if before.endswith(",") and after.startswith(("}", "]")):
        return Fault("JSON allows no comma after the last item", line=before.count("\n") + 1)
    comment = after.startswith(("//", "/*", "#"))
    cause = "JSON allows no comments" if comment else "it is not valid JSON"
    return Fault(cause, line=text.count("\n", 0, offset) + 1)


def type_fault(values: dict[str, Any], types: Mapping[str, str | list[str]]) -> Fault | None:
    """Return the first value of a wrong type.

    A key of `types` is a dotted path, in which `*` stands for every key. One that ends in `!` is
    required of the object that holds it. A type that is a list gives the values allowed.
    """
    for path, kind in types.items():
        *outer, last = path.removesuffix("!").split(".")
        holders: list[tuple[tuple[str, ...], Any]] = [((), values)]
        for step in outer:
            holders = [((*keys, k), v[k]) for keys, v in holders for k in _keys(v, step)]
        for keys, holder in holders:
            if path.endswith("!") and type(holder) is dict and last not in holder:
                return Fault(f"`{'.'.join((*keys, last))}` is missing", keys)
            for key in _keys(holder, last):
                if not (holder[key] in kind if isinstance(kind, list) else _IS[kind](holder[key])):
                    wanted = f"one of {', '.join(kind)}" if isinstance(kind, list) else kind
                    return Fault(f"`{'.'.join((*keys, key))}` must be {wanted}", (*keys, key))
    return None


def _keys(holder: Any, step: str) -> list[str]:
    if type(holder) is not dict:
        return []
    return list(holder) if step == "*" else [step] if step in holder else []


def dig(values: Any, *keys: str) -> Any:
    """Return a nested value, or None if any step is not there."""
    for key in keys:
        values = values.get(key) if isinstance(values, dict) else None
    return values


def table(values: Any, *keys: str) -> dict[str, Any]:
    """Return a nested object, or an empty one if something else is there."""
    found = dig(values, *keys)
    return found if isinstance(found, dict) else {}


def items_of(value: Any) -> list[Any]:
    """Return a value that may be one item or a list of them as a list."""
    return value if isinstance(value, list) else [] if value is None else [value]


def strings_of(value: Any) -> list[str]:
    return [item for item in items_of(value) if isinstance(item, str)]


def is_positive(value: Any) -> bool:
    return type(value) in (int, float) and value > 0
