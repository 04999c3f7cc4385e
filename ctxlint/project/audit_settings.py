"""The `audit` table of the settings: the assumptions behind dollars."""

from dataclasses import dataclass, fields

from ctxlint.errors import CtxlintError


@dataclass(frozen=True)
class AuditSettings:
    """How much the project is used."""

    launches_per_day: int = 20
    turns: int = 30  # Requests in one session.
    requests_per_day: int = 1000  # Of each call site.

    def __post_init__(self) -> None:
        for field in fields(self):
            if getattr(self, field.name) < 1:
                raise CtxlintError(f"`audit.{field.name.replace('_', '-')}` must be at least 1")
