"""Which rules a run uses."""

from collections.abc import Sequence

from ctxlint.findings import Level, at_least
from ctxlint.pages import pages, rules_named
from ctxlint.project.settings import Settings

UNCHECKED = "unchecked-file"
UNUSED = "unused-ignore"


def selected_rules(
    settings: Settings, select: Sequence[str] = (), ignore: Sequence[str] = ()
) -> frozenset[str]:
    """Return the rules to run. A rule selected by its id beats the settings' `ignore`."""
    chosen = rules_named(select or settings.select or pages()) | {UNCHECKED}
    return frozenset(chosen - (rules_named(settings.ignore) - set(select)) - rules_named(ignore))


def able_to_fail(settings: Settings, fail_on: Level) -> set[str]:
    """Return the rules that can give a finding of that level."""
    return {
        page.id
        for page in pages().values()
        if at_least(settings.levels.get(page.id) or page.highest or page.level, fail_on)
    }
