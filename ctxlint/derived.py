"""Values that are worked out once from a project or a document, and kept on it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Protocol, TypeVar


class _Subject(Protocol):
    derived: dict[Any, Any]


Subject = TypeVar("Subject", bound=_Subject)
T = TypeVar("T")


def once_per_subject(build: Callable[[Subject], T]) -> Callable[[Subject], T]:
    """Run a function once for each argument, however many checks ask.

    Unlike `functools.cache`, it lets the value go with the argument.
    """

    @wraps(build)
    def shared(subject: Subject) -> T:
        if build not in subject.derived:
            subject.derived[build] = build(subject)
        value: T = subject.derived[build]
        return value

    return shared
