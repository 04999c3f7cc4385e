"""Keeps parsed rule data and compiled regular expressions. Making them is a quarter of a run.

They come from two places. A file in the package has what `tools/precompile.py` made at install
time. It is never renewed, so a key that it holds must name all that the value rests on. The user's
cache gets whatever else a run makes, and forgets it when the code or `rules/` changes.
"""

import marshal
import os
import re
import sys
import zlib
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, Protocol, TypeVar, cast

T = TypeVar("T")
MAX_ENTRIES = 5000  # Projects' own globs come here too.
_NAME = "precompiled"
_PACKAGE = os.path.dirname(__file__)
INSTALLED = os.path.join(_PACKAGE, f"{_NAME}.{sys.implementation.cache_tag}.bin")
# The code that works out what is installed. In a checkout, it may have been edited since.
_MAKERS = (
    "precompiled.py",
    "data.py",
    "engine/running.py",
    "markdown/phrase_pattern.py",
    "markdown/prompt_text.py",
)
# `re` has no public way to keep compiled code. The tests hold this to the interpreter that runs.
_KNOWN_INTERNALS = sys.implementation.name == "cpython" and sys.version_info < (3, 15)


class Store(Protocol):
    def load(self, name: str) -> Any: ...
    def store(self, name: str, value: Any) -> None: ...


_store: Store | None = None
_known: dict[Hashable, bytes] = {}
_added: dict[Hashable, bytes] = {}


def start() -> None:
    """Use what was installed for the rest of this process, which must be ctxlint's own."""
    with suppress(OSError, EOFError, ValueError), open(INSTALLED, "rb") as file:
        if file.readline() == _seal():
            _known.update(marshal.loads(file.read()))
    _keep_patterns()


def use_store(store: Store) -> None:
    """Also use what earlier runs have saved."""
    global _store
    _store = store
    _known.update(store.load(_NAME) or {})


def save() -> None:
    """Add what this process has made to what others may have saved meanwhile."""
    if _store and _added:
        entries = (_store.load(_NAME) or {}) | _added
        _store.store(_NAME, entries if len(entries) <= MAX_ENTRIES else {})
        _added.clear()


@contextmanager
def building() -> Iterator[None]:
    """Install what is made inside the block."""
    _keep_patterns()
    yield
    with open(INSTALLED, "wb") as file:
        file.write(_seal() + marshal.dumps(_added))


def precompiled(key: Hashable, build: Callable[[], T]) -> T:
    """Return what `build` does. It is kept if it is plain data."""
    if key in _known:
        value: T = marshal.loads(_known[key])
        return value
    value = build()
    with suppress(ValueError):
        _added[key] = marshal.dumps(cast(Any, value))
    return value


def checksum_of(path: str) -> int | None:
    """Return a checksum of a file of this package, for a key whose value rests on its code."""
    with suppress(OSError), open(os.path.join(_PACKAGE, path), "rb", buffering=0) as file:
        return zlib.crc32(file.read())
    return None


def _seal() -> bytes:
    return f"{sys.hexversion} {[*map(checksum_of, _MAKERS)]}\n".encode()


def _keep_patterns() -> None:
    if _KNOWN_INTERNALS:
        vars(re)["_compiler"].compile = _cached_compiler(vars(re)["_compiler"].compile)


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
