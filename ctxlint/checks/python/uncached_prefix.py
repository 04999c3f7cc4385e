from collections.abc import Iterator
from itertools import takewhile

from ctxlint.caching.prefix import is_long_enough, is_too_short, known_tokens, prefix_end
from ctxlint.caching.providers import minimum_tokens
from ctxlint.findings import Problem, Waste
from ctxlint.project.files import Project
from ctxlint.prompt import Request
from ctxlint.python.analysis import requests


def check_project(project: Project) -> Iterator[Problem]:
    found = (problem for request in reversed(requests(project)) for problem in _of_request(request))
    return iter({problem.span: problem for problem in found}.values())


def _of_request(request: Request) -> Iterator[Problem]:
    if request.evidence != "sdk":
        return
    prefix = request.segments[: prefix_end(request)]
    stable = list(takewhile(lambda each: not each.causes, prefix))
    if request.caching == "off" and is_long_enough(request, stable):
        text = "".join(each.text or "" for each in stable)
        yield Problem(
            request.span,
            "This request starts with a long stable text and has no cache marker, "
            "so all of it is paid for in full each time.",
            "If it is sent more than once in five minutes, put a marker on the last stable block.",
            waste=Waste((text,), "request", "missed-input", request.model),
        )
    marker = prefix[-1].marker if prefix and request.caching == "explicit" else None
    if marker and request.model and is_too_short(request):
        yield Problem(
            marker,
            f"This marker covers about {known_tokens(request, prefix):,} tokens, "
            f"and {request.model} caches nothing under {minimum_tokens(request.model):,}.",
            "Move it later, past more stable text, or remove it.",
        )
