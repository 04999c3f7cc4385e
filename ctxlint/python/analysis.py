"""The front end's entry points: every request that a project's Python makes."""

import sys
from collections.abc import Iterator

from ctxlint.markdown.prompt_text import PromptText
from ctxlint.project.files import Project, per_project
from ctxlint.prompt import NotFollowed, Request
from ctxlint.python.frames import Program, Site
from ctxlint.python.fuel import FOR_A_LIST, FULL
from ctxlint.python.nodes import FUNCTIONS
from ctxlint.python.shapes import requests_in
from ctxlint.python.signs import shaped_statements, start_search
from ctxlint.python.sinks import Sent, requests_of, sdk_calls
from ctxlint.python.texts import texts_of

# Each nested expression, of which there is a limit, takes a dozen or so frames.
_STACK_FRAMES = 5000


@per_project
def program_of(project: Project) -> Program:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _STACK_FRAMES))
    return Program(project)


@per_project
def sent_requests(project: Project) -> tuple[Sent, ...]:
    program = program_of(project)
    signed = start_search(program.modules)
    calls = list(sdk_calls(program))
    nodes = {call for _, call, _ in calls}
    found: list[Sent] = []
    for site in shaped_statements(program, signed()):
        found += _guarded(requests_in(site, nodes), site)
    for sink, call, site in calls:
        found += _guarded(requests_of(sink, call, site), site)
    return tuple(found)


def requests(project: Project) -> tuple[Request, ...]:
    return tuple(sent.request for sent in sent_requests(project))


def not_followed(project: Project) -> tuple[NotFollowed, ...]:
    sent_requests(project)
    return tuple(NotFollowed(path, 0, cause) for path, cause in project.unchecked.items())


def prompt_texts(project: Project) -> tuple[PromptText, ...]:
    """Return each string and template file that goes into a prompt, once."""
    return texts_of(lit for sent in sent_requests(project) for lit in sent.literals)


def _guarded(found: Iterator[Sent], site: Site) -> list[Sent]:
    site.program.refuel(FULL if isinstance(site.statement, FUNCTIONS) else FOR_A_LIST)
    try:
        return list(found)
    except RecursionError:
        site.program.project.note_unchecked(
            site.module.source.path, "its code is nested too deeply"
        )
        return []
