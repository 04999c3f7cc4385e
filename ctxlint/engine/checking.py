"""Runs checks over what one front end finds."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from types import ModuleType
from typing import Any, TypeVar

from ctxlint.engine.focus import Focus
from ctxlint.engine.ignoring import MARK, apply_ignores, read_ignores
from ctxlint.engine.results import Results, pack, unpack
from ctxlint.engine.selection import UNCHECKED
from ctxlint.findings import Finding, Problem
from ctxlint.markdown.prompt_text import PromptText
from ctxlint.pages import pages
from ctxlint.project.files import Project
from ctxlint.project.parallel import parallel_map

T = TypeVar("T")
WORTH_A_CORE = 100  # Files in the project.


def check_configuration(project: Project, rules: Collection[str], focus: Focus | None) -> Results:
    """With a focus, findings that cannot involve it may be left out."""
    from ctxlint.agents.texts import prompt_texts

    rules = [rule for rule in rules if pages()[rule].group != "python"]
    texts = prompt_texts(project)
    findings = _run(project, rules, texts, focus, rules, len(project.paths) > WORTH_A_CORE)
    paths = {text.path for text in texts}
    # Other files that were read are only evidence, and their comments are not ours to judge.
    commented = paths | {span.path for finding in findings for span in finding.spans}
    ignores = read_ignores(project, commented.intersection(project.holding(MARK)))
    return Results(*apply_ignores(findings, ignores), checked=sorted(paths))


def check_python(project: Project, rules: Collection[str]) -> Results:
    from ctxlint.python import analysis

    def find_texts() -> Sequence[PromptText]:
        return analysis.prompt_texts(project)

    texts = list(_guarded(project, "Python", ".", find_texts))
    of_project = [rule for rule in rules if pages()[rule].group == "python" or rule == UNCHECKED]
    findings = _run(project, rules, texts, None, of_project)
    ignores = read_ignores(project, project.holding(MARK))
    checked = [path for path in project.paths if path.endswith(".py")]
    checked += sorted({text.path for text in texts}.difference(checked))
    return Results(*apply_ignores(findings, ignores), checked=checked)


def check_module(rule: str) -> ModuleType:
    return import_module(f"ctxlint.checks.{pages()[rule].group}.{rule.replace('-', '_')}")


def _run(
    project: Project,
    rules: Collection[str],
    texts: Sequence[PromptText],
    focus: Focus | None,
    of_project: Collection[str],
    shared: bool = False,
) -> list[Finding]:
    focused = [text for text in texts if focus is None or focus.holds(text.path)]
    reached = texts if focus is None else focus.reaching(texts)

    def run(share: Iterable[str]) -> list[Finding]:
        found: list[Finding] = []
        for rule in share:
            found += _on_texts(project, rule, "check_text", focused, project.settings)
            found += _on_texts(project, rule, "check_file", reached, project)
            found += _on_project(project, rule) if rule in of_project else ()
        return found

    ordered = sorted(set(rules) - {UNCHECKED}, key=lambda rule: (pages()[rule].group, rule))
    findings = _on_several_cores(project, ordered, run) if shared else run(ordered)
    return findings + run({UNCHECKED}.intersection(rules))


def _on_several_cores(
    project: Project, rules: list[str], run: Callable[[Iterable[str]], list[Finding]]
) -> list[Finding]:
    def report(rule: str) -> tuple[Any, ...]:
        return pack(run([rule])), project.unchecked, project.disk.record()

    findings = []
    for found, failures, seen in parallel_map(report, rules):
        findings += unpack(found)
        project.unchecked |= failures
        project.disk.adopt(seen)
    return findings


def _on_project(project: Project, rule: str) -> Iterator[Finding]:
    check = getattr(check_module(rule), "check_project", None)
    for problem in _guarded(project, rule, ".", check, project) if check else ():
        yield Finding(rule, problem.level or pages()[rule].level, problem)


def _on_texts(
    project: Project, rule: str, name: str, texts: Sequence[PromptText], context: object
) -> Iterator[Finding]:
    module = check_module(rule) if texts else None
    check, kinds = getattr(module, name, None), getattr(module, "KINDS", None)
    for text in texts if check else ():
        if check and (kinds is None or text.kind in kinds):
            for problem in _guarded(project, rule, text.path, check, text, context):
                is_lowered = text.specimen and not hasattr(module, "FULL_LEVEL_IN_SPECIMENS")
                level = "info" if is_lowered else problem.level or pages()[rule].level
                yield Finding(rule, level, _with_opening(problem, text))


def _with_opening(problem: Problem, text: PromptText) -> Problem:
    """A comment cannot go inside a Python string, so the string's first line can take it."""
    if not text.path.endswith(".py") or problem.span.line == text.source.line:
        return problem
    opening = text.source.span(0, 0, "the prompt text starts here")
    return replace(problem, related=(*problem.related, opening))


def _guarded(
    project: Project, rule: str, path: str, check: Callable[..., Iterable[T]], *given: object
) -> Iterator[T]:
    """Keep a check's own failure from hiding any other finding."""
    try:
        yield from check(*given)
    except Exception as error:
        if os.environ.get("CTXLINT_DEBUG"):
            raise
        project.note_unchecked(path, f"the `{rule}` check failed with {type(error).__name__}")
