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
from ctxlint.progress import report_progress
from ctxlint.project.files import Project
from ctxlint.project.parallel import parallel_map
from ctxlint.project.python_files import SkipReason, python_files

T = TypeVar("T")
WORTH_A_CORE = 100  # Files in the project.


def check_configuration(project: Project, rules: Collection[str], focus: Focus | None) -> Results:
    """With a focus, findings that cannot involve it may be left out."""
    from ctxlint.agents.texts import prompt_texts

    rules = [rule for rule in rules if pages()[rule].group != "python"]
    report_progress("Reading instructions")
    texts = list(_guarded(project, "finding instructions", ".", prompt_texts, project))
    findings = _run(project, rules, texts, focus, rules, len(project.paths) > WORTH_A_CORE)
    paths = {text.path for text in texts}
    # Other files that were read are only evidence, and their comments are not ours to judge.
    commented = paths | {span.path for finding in findings for span in finding.spans}
    sparse = (path for path in project.listing.sparse if path.endswith(".md"))
    skipped = {path: str(SkipReason.SPARSE) for path in sparse if _is_for_agents(path)}
    return _results(project, findings, commented, paths, skipped)


def check_python(project: Project, rules: Collection[str]) -> Results:
    def find_texts() -> Sequence[PromptText]:
        from ctxlint.python import analysis

        return analysis.prompt_texts(project)

    texts = list(_guarded(project, "the analysis of Python", ".", find_texts))
    if project.failures:  # Every rule would start the analysis again, and fail again.
        rules = {UNCHECKED}.intersection(rules)
    of_project = [rule for rule in rules if pages()[rule].group == "python" or rule == UNCHECKED]
    findings = _run(project, rules, texts, None, of_project)
    analysed, left_out = python_files(project)
    paths = {*analysed, *(text.path for text in texts)}
    commented = paths | {span.path for finding in findings for span in finding.spans}
    skipped = {path: str(why) for path, why in left_out.items() if why != SkipReason.EXCLUDED}
    return _results(project, findings, commented, paths - left_out.keys(), skipped)


def check_named_files(project: Project, rules: Collection[str], paths: Iterable[str]) -> Results:
    """Check files that no agent loads as the prompts that the user says they are."""
    from ctxlint.markdown.document import Document

    sources = (project.read(path) for path in paths if not project.is_excluded(path))
    # Like a template that Python reads, such a file is sent as it is: it has no imports or header.
    texts = [PromptText("python", Document(source)) for source in sources if source]
    findings = _run(project, rules, texts, None, [UNCHECKED])
    read = {text.path for text in texts}
    return _results(project, findings, read, read, {})


def _is_for_agents(path: str) -> bool:
    names = ("CLAUDE.md", "AGENTS.md", "GEMINI.md", "SKILL.md")
    return path.rpartition("/")[2] in names or "/.claude/" in f"/{path}"


def _results(
    project: Project,
    findings: list[Finding],
    commented: set[str],
    read: set[str],
    skipped: dict[str, str],
) -> Results:
    marked = (path for path in sorted(commented) if project.is_file(path))
    ignores = read_ignores(project, (path for path in marked if project.holds(path, MARK)))
    checked = sorted(read - project.unchecked.keys())
    return Results(*apply_ignores(findings, ignores), checked, skipped, project.failures)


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
        return pack(run([rule])), project.unchecked, project.failures, project.disk.record()

    findings = []
    for found, unchecked, failures, seen in parallel_map(report, rules, step="Checking rules"):
        findings += unpack(found)
        project.unchecked |= unchecked
        project.failures = list({*project.failures, *failures})
        project.disk.adopt(seen)
    return findings


def _on_project(project: Project, rule: str) -> Iterator[Finding]:
    check = getattr(check_module(rule), "check_project", None)
    for problem in _guarded(project, f"the `{rule}` check", ".", check, project) if check else ():
        yield Finding(rule, problem.level or pages()[rule].level, problem)


def _on_texts(
    project: Project, rule: str, name: str, texts: Sequence[PromptText], context: object
) -> Iterator[Finding]:
    module = check_module(rule) if texts else None
    check, kinds = getattr(module, name, None), getattr(module, "KINDS", None)
    for text in texts if check else ():
        if check and (kinds is None or text.kind in kinds):
            for problem in _guarded(
                project, f"the `{rule}` check", text.path, check, text, context
            ):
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
    project: Project, step: str, path: str, check: Callable[..., Iterable[T]], *given: object
) -> Iterator[T]:
    """Keep a check's own failure from hiding any other finding."""
    try:
        yield from check(*given)
    except Exception as error:
        if os.environ.get("CTXLINT_DEBUG"):
            raise
        cause = f"{step} failed with {type(error).__name__}"
        project.note_unchecked(path, cause)
        project.failures.append(cause)
