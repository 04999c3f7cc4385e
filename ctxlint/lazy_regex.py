"""Regular expressions that are compiled on first use. A run needs few of those that it imports."""

import re
from typing import Any, AnyStr, cast


class Uncompiled:
    def __init__(self, pattern: Any, flags: int) -> None:
        self._arguments = pattern, flags

    def __getattr__(self, name: str) -> Any:
        # Python comes here only for a name that is not set, so this runs once for each method.
        value = getattr(re.compile(*self._arguments), name)
        setattr(self, name, value)
        return value


def lazy_regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Return a stand-in for `re.compile`'s result. Call its methods; `re`'s functions refuse it."""
    return cast(re.Pattern[AnyStr], Uncompiled(pattern, flags))
