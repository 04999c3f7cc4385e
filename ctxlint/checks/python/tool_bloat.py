from collections.abc import Iterator

from ctxlint.caching.sizes import plain_tool
from ctxlint.findings import Problem, Waste, plural, quote
from ctxlint.project.files import Project
from ctxlint.prompt import Request
from ctxlint.python.analysis import requests

_A_CHOICE = 5  # Among fewer tools, a name is enough to choose by.
_BARE = 25  # Bytes of description.


def check_project(project: Project) -> Iterator[Problem]:
    found = (problem for request in requests(project) for problem in _of_request(request, project))
    return iter({problem.span: problem for problem in found}.values())


def _of_request(request: Request, project: Project) -> Iterator[Problem]:
    defined = (each for each in request.segments if each.part == "tools" and each.text)
    loaded = [each for each in defined if "defer_loading" not in request.tools[each.number]]
    if len(loaded) > project.settings.threshold("tools"):
        yield Problem(
            request.caller or request.span,
            f"This request loads {len(loaded)} tools at once, "
            "which makes the model worse at choosing one.",
            "Mark the rare ones `defer_loading` and add tool search, or split the agent.",
            waste=Waste(
                ("".join(each.text or "" for each in loaded),), "request", model=request.model
            ),
        )
    tools = [(each.span, plain_tool(request.tools[each.number])) for each in loaded]
    bare = [
        (span, tool)
        for span, tool in tools
        if 0 < len((tool["description"] or "").encode()) < _BARE
    ]
    if len(loaded) >= _A_CHOICE and bare:
        yield Problem(
            bare[0][0],
            f"The description is too short to say when to call it for {plural(len(bare), 'tool')}, "
            f"starting with {quote(bare[0][1]['name'] or 'this one')}.",
            "Say what each does, when to use it and when not to.",
        )
