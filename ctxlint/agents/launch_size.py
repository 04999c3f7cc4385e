"""The one figure for a launch, which the audit, the budget, the hook and `trim` all give."""

from collections import Counter

from ctxlint.agents.entries import wrappers_of
from ctxlint.agents.launch import Launch, launch
from ctxlint.project.files import Project
from ctxlint.tokens.meter import Meter

WRAPPERS = "client's wrappers"


def launch_tokens(project: Project, cwd: str = "") -> int:
    """Return the estimated tokens of a launch, without ignored files, which no commit holds."""
    meter = Meter(project.settings.model, False, project.cache)
    return tokens_by_path(launch(project, cwd, meter.model, shared=True), meter).total()


def tokens_by_path(started: Launch, meter: Meter) -> Counter[str]:
    """Return what each file adds to a launch. What the client adds is under `WRAPPERS`."""
    entries = (*started.startup, *started.listed)
    wrappers = [wrappers_of(started.startup), wrappers_of(started.listed)]
    counts = meter.count([*wrappers, *(entry.text for entry in entries)])
    sizes = Counter({WRAPPERS: sum(counts[text] for text in wrappers)})
    for entry in entries:
        sizes[entry.path] += counts[entry.text]
    return sizes
