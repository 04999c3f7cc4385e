from collections import Counter
from collections.abc import Iterator

from ctxlint.agents.agent_choice import launch_for
from ctxlint.agents.agent_launch import AgentLaunch
from ctxlint.agents.launch_size import WRAPPERS, heaviest_read, tokens_by_path
from ctxlint.findings import Problem, Waste, plural, quote
from ctxlint.project.files import Project
from ctxlint.source import Span
from ctxlint.tokens.meter import Meter

_SETTINGS_FILES = ("ctxlint.toml", "pyproject.toml")
_MOST_NAMED = 4


def check_project(project: Project) -> Iterator[Problem]:
    budget = project.settings.budget
    if budget.launch is None and budget.read is None:
        return
    meter = Meter(project.settings.model, False, project.cache)
    started = launch_for(project, model=meter.model, shared=True)
    if budget.launch is not None:
        yield from _over_at_launch(project, started, meter, budget.launch)
    if budget.read is not None:
        yield from _over_on_a_read(project, started, meter, budget.read)


def _over_at_launch(
    project: Project, started: AgentLaunch, meter: Meter, limit: int
) -> Iterator[Problem]:
    sizes = tokens_by_path(started, meter)
    if (total := sizes.total()) <= limit:
        return
    listed = sum(meter.count(entry.text for entry in started.listed).values())
    share = f", of which {plural(len(started.listed), 'description')} take {listed:,}"
    yield Problem(
        _place(project, "launch", sizes),
        f"A launch loads about {total:,} tokens{share if listed * 10 > total else ''}. "
        f"That is {total - limit:,} over the budget of {limit:,}.",
        "Run `ctxlint trim` to move text to where it loads on demand, shorten what "
        "`ctxlint audit` shows to be largest, or raise `budget.launch`.",
        detail=_largest(sizes),
        waste=Waste((), "launch", unread_tokens=total - limit),
        involves=_involved(sizes),
        size=(total, "tokens"),
    )


def _over_on_a_read(
    project: Project, started: AgentLaunch, meter: Meter, limit: int
) -> Iterator[Problem]:
    path, sizes = heaviest_read(started, meter)
    if (total := sizes.total()) > limit:
        yield Problem(
            _place(project, "read", sizes),
            f"Reading {quote(path)} adds about {total:,} tokens of instructions. "
            f"That is {total - limit:,} over the budget of {limit:,}.",
            "Narrow the rules' `paths:`, shorten the largest of them, or raise `budget.read`.",
            detail=_largest(sizes),
            waste=Waste((), "read", unread_tokens=total - limit),
            involves=(path, *_involved(sizes)),
            size=(total, "tokens"),
        )


def _place(project: Project, key: str, sizes: Counter[str]) -> Span:
    """Return the line that sets the budget, which stays put while the files change."""
    for source in filter(None, map(project.read, _SETTINGS_FILES)):
        table = source.text.find("budget")
        if table >= 0 and (at := source.text.find(key, table)) >= 0:
            return source.span(at, at + len(key))
        if source.path == _SETTINGS_FILES[0] or "tool.ctxlint" in source.text:
            return Span(source.path)  # The budget is in a file that this one extends.
    return Span(_involved(sizes)[0])


def _involved(sizes: Counter[str]) -> tuple[str, ...]:
    return tuple(path for path, _ in sizes.most_common() if path != WRAPPERS)


def _largest(sizes: Counter[str]) -> str:
    return "".join(f"{sizes[path]:7,}  {path}\n" for path in _involved(sizes)[:_MOST_NAMED])
