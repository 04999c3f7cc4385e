"""The front end's entry points: every request that a project's Python makes."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from ctxlint.markdown.prompt_text import PromptText
from ctxlint.project.files import Project, per_project
from ctxlint.prompt import Collection, Fault, NotFollowed, Observation, Request
from ctxlint.python.reuse import reused_collection
from ctxlint.python.text.prose import texts_of

if TYPE_CHECKING:
    from ctxlint.python.facts.store import FactStore

# Each call, branch and addition on a value's way takes a few frames.
_STACK_FRAMES = 10_000
_STACK_SLOTS = 2**16 + 1


def requests(project: Project) -> tuple[Request, ...]:
    """Return the requests, the main ones first."""
    return _analysed(project).requests


def observations(project: Project, fault: Fault) -> list[Observation]:
    return [each for each in _analysed(project).observations if each.fault is fault]


def prompt_texts(project: Project) -> tuple[PromptText, ...]:
    """Return each string and template file that goes into a prompt, once."""
    return texts_of(_analysed(project).texts, project)


def not_followed(project: Project) -> tuple[NotFollowed, ...]:
    """Return where the analysis reached a limit. It also leaves its notes on unchecked files."""
    limits = _analysed(project).limits
    return tuple(
        NotFollowed(at.path, 0 if at.is_whole_file else at.line, at.label) for at in limits
    )


@per_project
def _analysed(project: Project) -> Collection:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _STACK_FRAMES))
    return reused_collection(project, _analyse)


def _analyse(project: Project, store: FactStore) -> Collection:
    from ctxlint.python.flow.program import Program
    from ctxlint.python.libraries.tables import roles
    from ctxlint.python.requests.collection import collect
    from ctxlint.python.text.datafiles import load

    def run() -> Collection:
        return collect(Program(project, store, roles(), load))

    # CPython keeps frames in small blocks, and asks the system for one each time that a call
    # crosses the end of the last. A frame that claims over half of a large block leaves the rest
    # to the calls below it.
    run.__code__ = run.__code__.replace(co_stacksize=_STACK_SLOTS)
    return run()
