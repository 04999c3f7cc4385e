"""Keeps parsed rule data and compiled regular expressions between runs.

Making them anew is a quarter of a hook's time. The store that is given must forget its entries
when the interpreter, the code or `rules/` changes.
"""

import marshal
import re
import sys
from collections.abc import Callable, Hashable
from contextlib import suppress
from importlib import import_module
from typing import Any, Protocol, TypeVar, cast

T = TypeVar("T")
MAX_ENTRIES = 5000  # Projects' own globs come here too.
_NAME = "precompiled"
# `re` has no public way to keep compiled code. The tests hold this to the interpreter that runs.
_KNOWN_INTERNALS = sys.implementation.name == "cpython" and sys.version_info < (3, 15)


class Store(Protocol):
    def load(self, name: str) -> Any: ...
    def store(self, name: str, value: Any) -> None: ...


_store: Store | None = None
_known: dict[Hashable, bytes] = {}
_added: dict[Hashable, bytes] = {}


def start(store: Store) -> None:
    """Use the store for the rest of this process, which must be ctxlint's own."""
    global _store
    _store = store
    _known.update(store.load(_NAME) or {})
    if _KNOWN_INTERNALS:
        vars(re)["_compiler"].compile = _cached_compiler(vars(re)["_compiler"].compile)


def save() -> None:
    """Add what this process has made to what others may have saved meanwhile."""
    if _store and _added:
        entries = (_store.load(_NAME) or {}) | _added
        _store.store(_NAME, entries if len(entries) <= MAX_ENTRIES else {})
        _added.clear()


def precompiled(key: Hashable, build: Callable[[], T]) -> T:
    """Return what `build` does. It is kept if it is plain data."""
    if key in _known:
        value: T = marshal.loads(_known[key])
        return value
    value = build()
    if _store:
        with suppress(ValueError):
            _added[key] = marshal.dumps(cast(Any, value))
    return value


def _cached_compiler(original: Callable[..., re.Pattern[Any]]) -> Callable[..., re.Pattern[Any]]:
    assemble = import_module("_sre").compile

    def compile_pattern(pattern: Any, flags: int = 0) -> re.Pattern[Any]:
        if type(pattern) not in (str, bytes):
            return original(pattern, flags)
        key = (type(pattern) is str, pattern, int(flags))
        compiled: re.Pattern[Any] = assemble(
            pattern, *precompiled(key, lambda: _code(pattern, flags))
        )
        return compiled

    return compile_pattern


def _code(pattern: str | bytes, flags: int) -> tuple[object, ...]:
    """Return what `re` hands to its C engine, after the pattern."""
    parsed = vars(re)["_parser"].parse(pattern, flags)
    code = list(map(int, vars(re)["_compiler"]._code(parsed, flags)))
    numbers, count = parsed.state.groupdict, parsed.state.groups
    names = {number: name for name, number in numbers.items()}
    return (
        int(flags | parsed.state.flags),
        code,
        count - 1,
        numbers,
        tuple(map(names.get, range(count))),
    )
