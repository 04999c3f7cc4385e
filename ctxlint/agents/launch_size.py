"""The one figure for a launch, which the audit, the budget, the hook and `trim` all give."""

from collections import Counter

from ctxlint.agents.agent_choice import launch_for
from ctxlint.agents.agent_launch import AgentLaunch
from ctxlint.agents.catalog import paths_under
from ctxlint.agents.entries import Entry, wrappers_of
from ctxlint.project.files import Project
from ctxlint.tokens.meter import Meter

WRAPPERS = "client's wrappers"


def launch_tokens(project: Project, cwd: str = "") -> int:
    """Return the estimated tokens of a launch, without ignored files, which no commit holds."""
    meter = Meter(project.settings.model, False, project.cache)
    return tokens_by_path(launch_for(project, cwd, meter.model, shared=True), meter).total()


def tokens_by_path(started: AgentLaunch, meter: Meter) -> Counter[str]:
    """Return what each file adds to a launch. What the client adds is under `WRAPPERS`."""
    entries = (*started.startup, *started.listed)
    wrappers = [wrappers_of(started.startup), wrappers_of(started.listed)]
    counts = meter.count([*wrappers, *(entry.text for entry in entries)])
    sizes = Counter({WRAPPERS: sum(counts[text] for text in wrappers)})
    for entry in entries:
        sizes[entry.path] += counts[entry.text]
    return sizes


def heaviest_read(started: AgentLaunch, meter: Meter) -> tuple[str, Counter[str]]:
    """Return the file whose reading adds most, with what each rule or nested file then adds."""
    if not started.on_read:
        return "", Counter()
    first_reads: dict[tuple[Entry, ...], str] = {}
    for path in paths_under(started.visible.project, started.cwd):
        first_reads.setdefault(started.reading([path]), path)
    entries = {entry for added in first_reads for entry in added}
    counts = meter.count(entry.text for entry in entries)
    added = max(first_reads, key=lambda each: sum(counts[entry.text] for entry in each))
    return first_reads[added], Counter({entry.path: counts[entry.text] for entry in added})
