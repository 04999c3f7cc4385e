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


def gate_rules(settings: Settings, fail_on: Level) -> set[str]:
    """Return the rules that must run on every file to tell whether `check` fails."""
    able = {
        page.id
        for page in pages().values()
        if at_least(settings.levels.get(page.id) or page.highest or page.level, fail_on)
    }
    # Whether a comment is unused shows only once every rule has run. Python is always read whole.
    return set(pages()) if UNUSED in able else able | rules_named(["python"])
