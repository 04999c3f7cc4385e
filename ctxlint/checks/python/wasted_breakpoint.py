from collections.abc import Iterator

from ctxlint.caching.prefix import is_long_enough, is_one_off, missed_rate, unread_writes
from ctxlint.findings import Problem, Waste
from ctxlint.project.files import Project
from ctxlint.prompt import Fault, Request
from ctxlint.python.analysis import observations, requests

_FEW_WORDS = 200  # Characters. A message with more known text may be worth its marker.


def check_project(project: Project) -> Iterator[Problem]:
    for found in observations(project, Fault.MARKER_REMOVED):
        yield Problem(
            found.span,
            "This marker is removed again before any request is sent, "
            "so the history is never cached.",
            "Remove the old markers first, then set the new one.",
            found.related,
        )
    # A wrapper takes any messages, and needs its marker for those that are a conversation.
    sent = (each for each in requests(project) if each.evidence == "sdk" and not each.caller)
    problems = (problem for each in sent if is_one_off(each) for problem in _never_read(each))
    yield from {problem.span: problem for problem in problems}.values()


def _never_read(request: Request) -> Iterator[Problem]:
    written = unread_writes(request)
    if written and is_long_enough(request, written) and not any(each.causes for each in written):
        text = "".join(each.text or "" for each in written)
        yield Problem(
            request.marker or request.span,
            "The only cache entry ends after a question that is new each time, "
            "so it is paid for on every request and never read.",
            "Put a marker at the end of the text that requests share.",
            waste=Waste((text,), "request", missed_rate(request), request.model),
        )
    last = request.segments[-1]
    message = [
        each for each in request.segments if each[:1] == last[:1] and each.number == last.number
    ]
    is_bare = sum(len(each.text or "") for each in message) < _FEW_WORDS
    causes = [cause for each in message for cause in each.causes if cause.kind == "request"]
    if last.marker and last.part == "messages" and is_bare and causes:
        yield Problem(
            last.marker,
            f"This marker comes after {causes[0].what}, which is new each time, "
            "in a request with no history: its entry is paid for and never read.",
            "Move the marker to the end of the text that requests share.",
        )
