"""A table that forgets what has not been written for a while, so that any log fits in memory."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")
_ENTRY_BYTES = 100  # About what a dict spends on a slot and its integer key.


class Recent(Generic[K, V]):
    """Holds up to twice `limit` bytes, in two generations. The older is dropped whole."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._young: dict[K, V] = {}
        self._old: dict[K, V] = {}
        self._held = 0

    def get(self, key: K) -> V | None:
        value = self._young.get(key)
        return self._old.get(key) if value is None else value

    def get_all(self, keys: Sequence[K]) -> list[V | None]:
        return list(map(self._young.get, keys, map(self._old.get, keys)))

    def count_leading(self, keys: Sequence[K]) -> int:
        """Return how many leading keys are held, of a chain whose keys are always put together."""
        return bisect_left(keys, True, key=lambda key: self.get(key) is None)

    def put(self, keys: Iterable[K], value: V, size: int = 0) -> None:
        """Store one value under each key. `size` is the bytes that this newly keeps alive."""
        if self._held + _ENTRY_BYTES * len(self._young) > self._limit:
            self._old, self._young, self._held = self._young, {}, 0
        self._young.update(dict.fromkeys(keys, value))
        self._held += size
