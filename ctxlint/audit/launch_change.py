"""What a change adds to a launch, measured against a commit without touching the work tree."""

import re
from collections import Counter
from typing import NamedTuple

from ctxlint.agents.agent_choice import launch_for
from ctxlint.agents.agent_launch import AgentLaunch
from ctxlint.agents.launch_size import WRAPPERS, tokens_by_path
from ctxlint.project.files import Project
from ctxlint.project.revisions import at_commit
from ctxlint.tokens.meter import Meter


class Difference(NamedTuple):
    path: str
    before: int
    after: int


class Change(NamedTuple):
    ref: str
    before: int
    after: int
    files: tuple[Difference, ...]


def change_since(ref: str, started: AgentLaunch, meter: Meter) -> Change:
    """Ignored and personal files are left out on both sides, since no commit has them."""

    def sizes(version: Project) -> Counter[str]:
        again = launch_for(version, started.cwd, meter.model, agent=started.agent, shared=True)
        return tokens_by_path(again, meter)

    project = Project(started.visible.project.root, started.visible.project.settings)
    before, after = sizes(at_commit(project, ref)), sizes(project)
    paths = {*before, *after} - {WRAPPERS}
    files = (Difference(path, before[path], after[path]) for path in sorted(paths))
    changed = sorted(
        (f for f in files if f.before != f.after), key=lambda f: -abs(f.after - f.before)
    )
    shown = ref[:12] if re.fullmatch("[0-9a-f]{40,}", ref) else ref
    return Change(shown, before.total(), after.total(), tuple(changed))
