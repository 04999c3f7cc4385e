"""Calls the checks' functions, on several cores if there is enough to do."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

from ctxlint.engine.focus import Focus
from ctxlint.engine.results import pack, unpack
from ctxlint.engine.selection import UNCHECKED
from ctxlint.errors import CtxlintError, failure, unknown
from ctxlint.findings import Finding, Problem
from ctxlint.markdown.prompt_text import PromptText
from ctxlint.pages import pages
from ctxlint.precompiled import precompiled
from ctxlint.project.files import Project
from ctxlint.project.parallel import parallel_map

T = TypeVar("T")
# The characters of text in one task. A process then parses only the texts that it checks.
BATCH_SIZE = 200_000
_FUNCTIONS = ("check_text", "check_file", "check_project", "check_sources", "check_ignores")


class _Task(NamedTuple):
    rules: Sequence[str]
    texts: Sequence[PromptText]
    of_project: bool


def run_checks(
    project: Project,
    rules: Collection[str],
    texts: Sequence[PromptText],
    project_rules: Collection[str],
    focus: Focus | None = None,
    *,
    in_parallel: bool = False,
) -> list[Finding]:
    """Run the rules on the texts, and the `project_rules` among them on the project too."""
    reached = {*(texts if focus is None else focus.reaching(texts))}
    ordered = sorted(set(rules) - {UNCHECKED}, key=lambda rule: (pages()[rule].group, rule))

    def run_rule(rule: str, task: _Task) -> Iterator[Finding]:
        own = near = task.texts
        if focus and rule not in focus.everywhere:
            near = [text for text in task.texts if text in reached]
            own = [text for text in near if focus.holds(text.path)]
        yield from _on_texts(project, rule, "check_text", own, project.settings)
        yield from _on_texts(project, rule, "check_file", near, project)
        if task.of_project and rule in project_rules:
            yield from _on_project(project, rule, "check_project")

    def run(task: _Task) -> Iterator[Finding]:
        for rule in task.rules:
            yield from guarded(project, f"the `{rule}` check", ".", run_rule, rule, task)

    relevant = [text for text in texts if text in reached or (focus and focus.everywhere)]
    if in_parallel:
        findings = _on_several_cores(project, run, _tasks(ordered, relevant))
    else:
        findings = list(run(_Task(ordered, relevant, True)))
    # This one goes last, when every other check has had its turn to fail.
    if UNCHECKED in rules and project.unchecked:
        findings += _on_project(project, UNCHECKED, "check_project")
    return findings


def run_source_checks(project: Project, rules: Collection[str]) -> Iterator[Finding]:
    for rule in sorted(rules):
        step = f"the `{rule}` check"
        yield from guarded(project, step, ".", _on_project, project, rule, "check_sources")


@cache
def check_module(rule: str) -> ModuleType:
    """Import a rule's check. One that could never find anything is an error."""
    name = f"ctxlint.checks.{pages()[rule].group}.{rule.replace('-', '_')}"
    try:
        module = import_module(name)
    except ModuleNotFoundError as error:
        if not name.startswith(error.name or "?"):
            raise
        raise CtxlintError(
            f"rules/{rule}.md has no check at {name.replace('.', '/')}.py"
        ) from error
    for function in vars(module).keys() - _FUNCTIONS:
        if (
            function.startswith("check_")
            and getattr(vars(module)[function], "__module__", "") == name
        ):
            raise unknown(f"function in {name}:", function, _FUNCTIONS)
    if vars(module).keys().isdisjoint(_FUNCTIONS):
        raise CtxlintError(f"{name} needs one of the functions {', '.join(_FUNCTIONS[:-1])}")
    return module


def guarded(
    project: Project, step: str, path: str, work: Callable[..., Iterable[T]], *given: object
) -> Iterator[T]:
    """Keep a failure of ctxlint's own from hiding any other finding."""
    try:
        yield from work(*given)
    except Exception as error:
        project.failures.append(failure(step, error))
        project.note_unchecked(path, project.failures[-1])


def _tasks(rules: Sequence[str], texts: Sequence[PromptText]) -> list[_Task]:
    count = sum(len(text.source.text) for text in texts) // BATCH_SIZE
    if count < 2:
        return [_Task([rule], texts, True) for rule in rules]
    batches = (texts[len(texts) * n // count : len(texts) * (n + 1) // count] for n in range(count))
    return [
        *(_Task([rule], (), True) for rule in rules),
        *(_Task(rules, b, False) for b in batches),
    ]


def _on_several_cores(
    project: Project, run: Callable[[_Task], Iterable[Finding]], tasks: list[_Task]
) -> list[Finding]:
    def report(task: _Task) -> tuple[Any, ...]:
        mark = project.disk.mark()
        found = pack(list(run(task)))
        return found, project.unchecked, project.failures, project.disk.record(since=mark)

    findings = []
    for found, unchecked, failures, seen in parallel_map(report, tasks, step="Checking"):
        findings += unpack(found)
        project.unchecked |= unchecked
        project.failures = list({*project.failures, *failures})
        project.disk.adopt(seen)
    return findings


def _signature(rule: str) -> tuple[set[str], set[str] | None]:
    """Return a check's functions and `KINDS`. Kept between runs, they spare needless imports."""

    def read() -> tuple[set[str], set[str] | None]:
        names = vars(check_module(rule))
        return names.keys() & _FUNCTIONS, set(names["KINDS"]) if "KINDS" in names else None

    return precompiled(("signature", rule), read)


def _on_project(project: Project, rule: str, function: str) -> Iterator[Finding]:
    if function in _signature(rule)[0]:
        for problem in getattr(check_module(rule), function)(project):
            yield Finding(rule, problem.level or pages()[rule].level, problem)


def _on_texts(
    project: Project, rule: str, function: str, texts: Sequence[PromptText], context: object
) -> Iterator[Finding]:
    if not texts:
        return
    functions, kinds = _signature(rule)
    for text in texts if function in functions else ():
        if kinds is None or text.kind in kinds:
            module = check_module(rule)
            check, step = getattr(module, function), f"the `{rule}` check"
            is_lowered = text.specimen and not hasattr(module, "FULL_LEVEL_IN_SPECIMENS")
            for problem in guarded(project, step, text.path, check, text, context):
                level = "info" if is_lowered else problem.level or pages()[rule].level
                yield Finding(rule, level, _with_opening(problem, text))


def _with_opening(problem: Problem, text: PromptText) -> Problem:
    """A comment cannot go inside a Python string, so the string's first line can take it."""
    if not text.path.endswith(".py") or problem.span.line == text.source.line:
        return problem
    opening = text.source.span(0, 0, "the prompt text starts here")
    return problem._replace(related=(*problem.related, opening))
