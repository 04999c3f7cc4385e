"""Calls the checks' functions, on several cores if there is enough to do."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from importlib import import_module
from itertools import pairwise
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

from ctxlint.engine.focus import Focus
from ctxlint.engine.results import pack, unpack
from ctxlint.engine.selection import UNCHECKED
from ctxlint.errors import CtxlintError, failure, unknown
from ctxlint.findings import Finding, Problem
from ctxlint.markdown.prompt_text import INSTRUCTION_KINDS, PromptText
from ctxlint.pages import pages
from ctxlint.precompiled import checksum_of, precompiled
from ctxlint.project.files import Project
from ctxlint.project.parallel import parallel_map

T = TypeVar("T")
# The bytes of text in one task. A process then parses only the texts that it checks.
BATCH_SIZE = 50_000
_FUNCTIONS = ("check_text", "check_file", "check_project", "check_sources", "check_ignores")
_NAMES_EXISTING = "names_existing_files"


class _Task(NamedTuple):
    rules: Sequence[str]
    texts: Sequence[PromptText]
    of_project: bool


class Signature(NamedTuple):
    """What a check's module declares. `ctxlint.checks` describes it."""

    functions: set[str]
    kinds: set[str] | None
    concerns: set[str] | None
    stays_in_file: bool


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
    ordered = sorted(set(rules) - {UNCHECKED}, key=lambda rule: (pages()[rule].group, rule))
    reached = {text for text in texts if not focus or focus.reaches(project, text.path)}

    def run_rule(rule: str, task: _Task) -> Iterator[Finding]:
        own = near = task.texts
        if focus and rule not in focus.everywhere:
            declared = signature(rule)
            if declared.concerns and not _may_hold(project, focus, declared.concerns):
                return
            near = [text for text in task.texts if text in reached]
            own = [text for text in near if focus.holds(text.path)]
            near = [t for t in near if focus.holds(t.path) or _may_name(project, focus, rule, t)]
        yield from _on_texts(project, rule, "check_text", own, project.settings)
        yield from _on_texts(project, rule, "check_file", near, project)
        if task.of_project and rule in project_rules:
            yield from _on_project(project, rule, "check_project")

    def run(task: _Task) -> Iterator[Finding]:
        for rule in task.rules:
            yield from guarded(project, f"the `{rule}` check", ".", run_rule, rule, task)

    relevant = [text for text in texts if text in reached or (focus and focus.everywhere)]
    if in_parallel:
        findings = _on_several_cores(project, run, _tasks(project, ordered, relevant))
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


def _may_hold(project: Project, focus: Focus, kinds: set[str]) -> bool:
    from ctxlint.agents.texts import kinds_at

    return focus.is_wide or any(kinds & kinds_at(project, path) for path in focus.paths)


def _may_name(project: Project, focus: Focus, rule: str, text: PromptText) -> bool:
    """Tell whether what a check finds in another text could involve the files asked about."""
    declared = signature(rule)
    if declared.stays_in_file:
        return False
    if focus.is_wide or _NAMES_EXISTING not in declared.functions:
        return True
    return bool(getattr(check_module(rule), _NAMES_EXISTING)(text, project))


def _tasks(project: Project, rules: Sequence[str], texts: Sequence[PromptText]) -> list[_Task]:
    """Put instructions at one end and skills at the other: few checks or phrases serve both."""
    standing = [text for text in texts if text.kind in INSTRUCTION_KINDS]
    others = [text for text in texts if text.kind not in INSTRUCTION_KINDS]
    count = min(len(others), sum(project.size(text.path) for text in others) // BATCH_SIZE + 1)
    ends = [len(others) * number // count for number in range(1, count + 1)]
    by_text = [_Task(rules, others[start:end], False) for start, end in pairwise([0, *ends])]
    # The checks of the whole project read the instructions too, so those are not split by text.
    by_rule = [_Task([rule], standing, True) for rule in rules]
    first = sum(pages()[rule].group == "instructions" for rule in rules)
    return [*by_rule[:first], *by_text, *by_rule[first:]]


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


@cache
def signature(rule: str) -> Signature:
    """Return what a check declares. Precompiled, it spares importing one with nothing to do."""

    def read() -> tuple[Any, ...]:
        names = vars(check_module(rule))
        kinds, concerns = (set(names[n]) if n in names else None for n in ("KINDS", "CONCERNS"))
        return (
            names.keys() & {*_FUNCTIONS, _NAMES_EXISTING},
            kinds,
            concerns,
            "STAYS_IN_FILE" in names,
        )

    path = f"checks/{pages()[rule].group}/{rule.replace('-', '_')}.py"
    return Signature(*precompiled(("signature", rule, checksum_of(path)), read))


def _on_project(project: Project, rule: str, function: str) -> Iterator[Finding]:
    if function in signature(rule).functions:
        for problem in getattr(check_module(rule), function)(project):
            yield Finding(rule, problem.level or pages()[rule].level, problem)


def _on_texts(
    project: Project, rule: str, function: str, texts: Sequence[PromptText], context: object
) -> Iterator[Finding]:
    if not texts or function not in signature(rule).functions:
        return
    kinds = signature(rule).kinds
    if not (texts := [text for text in texts if kinds is None or text.kind in kinds]):
        return
    module = check_module(rule)
    check, step = getattr(module, function), f"the `{rule}` check"
    for text in texts:
        for problem in guarded(project, step, text.path, check, text, context):
            is_lowered = text.specimen and not hasattr(module, "FULL_LEVEL_IN_SPECIMENS")
            level = "info" if is_lowered else problem.level or pages()[rule].level
            yield Finding(rule, level, _with_opening(problem, text))


def _with_opening(problem: Problem, text: PromptText) -> Problem:
    """A comment cannot go inside a Python string, so the string's first line can take it."""
    if not text.path.endswith(".py") or problem.span.line == text.source.line:
        return problem
    opening = text.source.span(0, 0, "the prompt text starts here")
    return problem._replace(related=(*problem.related, opening))
