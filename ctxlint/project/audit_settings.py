"""The `audit` table of the settings: the assumptions behind dollars."""

from typing import NamedTuple


class AuditSettings(NamedTuple):
    """How much the project is used."""

    launches_per_day: int = 20
    turns: int = 30  # Requests in one session.
    requests_per_day: int = 1000  # Of each call site.
