"""What is worked out from one file alone, kept under that file's content."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from ctxlint.project.cache import Cache
from ctxlint.project.parallel import parallel_map

Item = TypeVar("Item")
Result = TypeVar("Result")


def cached_map(
    cache: Cache,
    name: str,
    function: Callable[[Item], Result],
    items: Sequence[Item],
    content: Callable[[Item], bytes],
    *,
    per_core: int = 1,
    step: str = "",
) -> list[Result]:
    """Return what `parallel_map` would, running the function only for content that is new.

    `content(item)` must hold all that the result rests on. Only its hash is stored.
    """
    if cache.folder is None:
        return parallel_map(function, items, per_core=per_core, step=step)
    from hashlib import sha256

    keys = [sha256(content(item)).digest()[:16] for item in items]
    known: dict[bytes, Any] = cache.load(name) or {}
    missing = {key: item for key, item in zip(keys, items, strict=True) if key not in known}
    if missing:
        results = parallel_map(function, [*missing.values()], per_core=per_core, step=step)
        known |= zip(missing, results, strict=True)
        current = {key: known[key] for key in keys}
        # Some older versions stay, for a run on the last commit or after a change of branch.
        older = [key for key in known if key not in current][-(len(current) // 4 + 50) :]
        cache.store(name, {key: known[key] for key in older} | current)
    return [known[key] for key in keys]
