from collections.abc import Iterator

from ctxlint.caching.prefix import Refused, refusals
from ctxlint.caching.providers import Refusal, find_provider
from ctxlint.findings import Problem, quote
from ctxlint.project.files import Project
from ctxlint.prompt import Fault
from ctxlint.python.analysis import observations, requests


def check_project(project: Project) -> Iterator[Problem]:
    limit = f"the API refuses a request with more than {find_provider('claude').markers}"
    found = [_of_refusal(each, limit) for r in requests(project) for each in refusals(r)]
    for each in observations(project, Fault.MARKS_EVERY_ITEM):
        summary = f"This puts a cache marker on every item of {quote(each.code)}, and {limit}."
        advice = "Mark only the last item: a marker covers all that is before it."
        found.append(Problem(each.span, summary, advice, each.related))
    for each in observations(project, Fault.MARKERS_PILE_UP):
        summary = (
            "This marks a message that stays in the history, and nothing removes earlier markers. "
            f"They pile up, and {limit}."
        )
        advice = "Remove the old markers first, or mark a copy of the message."
        found.append(Problem(each.span, summary, advice, each.related))
    # A helper may set its marker in several branches, for one loop or caller.
    alike = {problem.related[:1] or problem.span: problem for problem in reversed(found)}
    return iter({(each.span.path, each.span.line): each for each in alike.values()}.values())


def _of_refusal(refused: Refused, limit: str) -> Problem:
    if refused.reason is Refusal.TOO_MANY:
        summary = f"This is one cache marker too many: {limit}."
        advice = (
            "Keep one at the end of each part that changes at its own rate: "
            "a marker covers all that is before it."
        )
    elif refused.reason is Refusal.LONG_AFTER_SHORT:
        summary = "This one-hour marker comes after a five-minute one, which the API refuses."
        advice = "Put the longer lifetimes first; the order is tools, system, messages."
    else:
        summary = "This gives the last block a second lifetime, which the API refuses."
        advice = "Give the request and its last block the same `ttl`."
    earlier = tuple(span._replace(label="an earlier marker") for span in refused.earlier)
    return Problem(refused.marker, summary, advice, earlier)
