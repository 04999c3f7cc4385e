"""`ctxlint check`."""

import os
import sys
from argparse import SUPPRESS
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from ctxlint.cli._options import (
    add_counting,
    add_format,
    add_no_cache,
    add_user,
    exit_status,
    open_meter,
)
from ctxlint.cli._output import note
from ctxlint.cli._parsing import Parser
from ctxlint.cli._progress import showing_progress
from ctxlint.engine.copies import without_copies
from ctxlint.engine.pipeline import priced
from ctxlint.engine.review import Options, Review, review_project
from ctxlint.errors import CtxlintError
from ctxlint.findings import LEVELS, Finding, Level, plural
from ctxlint.pages import pages
from ctxlint.project.files import Project
from ctxlint.project.opening import open_project
from ctxlint.report.display import plain, shown_path

if TYPE_CHECKING:
    from ctxlint.engine.fixing import Fixed

USAGE = "[PATH...]"


def add_arguments(parser: Parser) -> None:
    parser.add_argument("paths", nargs="*", help=SUPPRESS)
    for name, verb in (("--select", "Run only"), ("--ignore", "Leave out")):
        words = f"{verb} these rules or groups."
        parser.add_argument(name, action="append", default=[], metavar="RULES", help=words)
    parser.add_flag("--all", "Show info findings, and every repeat.", dest="show_all")
    parser.add_argument("--fail-on", choices=LEVELS, help="The lowest level that fails the run.")
    parser.add_flag("--fix", "Apply the safe fixes.")
    parser.add_flag("--unsafe-fixes", "With --fix or --diff, the unsafe ones too.")
    parser.add_flag("--diff", "Show the fixes and write nothing.")
    parser.add_flag("--no-baseline", "Show the findings that the baseline accepts.")
    parser.add_flag("--hook", "Judge what is staged. The PATHs are the commit's files.")
    add_format(parser, "text", "json", "sarif", "github")
    add_user(parser)
    add_counting(parser)
    add_no_cache(parser)


def command(
    paths: list[str],
    select: list[str],
    ignore: list[str],
    show_all: bool,
    fail_on: Level | None,
    fix: bool,
    unsafe_fixes: bool,
    diff: bool,
    no_baseline: bool,
    hook: bool,
    output: str,
    user: bool,
    model: str | None,
    tokens: str,
    no_cache: bool,
) -> int:
    """Analyse the project and report the findings that involve the PATHs, or all of them."""
    if unsafe_fixes and not (fix or diff):
        raise CtxlintError("--unsafe-fixes needs --fix or --diff")
    project = open_project(() if hook else paths, outside=user, use_cache=not no_cache)
    options = Options(_split(select), _split(ignore), fail_on, show_all, not no_baseline)
    examine = partial(review_project, options=options, paths=project.named or None)
    if hook:
        from ctxlint.engine.hook import review_commit, review_with_launch
        from ctxlint.project.changes import pending_commit

        commit = pending_commit(project, paths)
        project, examine = commit.project, partial(review_commit, options=options, commit=commit)
    if diff:
        return _show_fixes(_fixed(project, examine, unsafe_fixes))
    if fixed := fix and _fixed(project, examine, unsafe_fixes):
        project = _apply_fixes(fixed)
    with showing_progress():
        outcome, launches = (
            review_with_launch(project, options, commit) if hook else (examine(project), None)
        )
        meter = open_meter(project, model, tokens)
        findings = priced(without_copies(project, outcome.findings), meter)
    if fixed:
        findings = list(map(fixed.without_dropped_fix, findings))
    if findings or not hook or output != "text":
        _echo(_report(project, outcome, findings, output))
    if launches:
        from ctxlint.report.text_report import launch_change_text

        (print if output == "text" else note)(launch_change_text(*launches))
    return exit_status(outcome.failures, int(bool(outcome.failing)))


def _split(options: list[str]) -> tuple[str, ...]:
    return tuple(name for names in options for name in names.replace(",", " ").split())


def _fixed(project: Project, examine: Callable[[Project], Review], unsafe: bool) -> "Fixed":
    from ctxlint.engine.fixing import fix

    # A fix must do no harm by any rule, whichever ones are shown.
    every_rule = Options(select=tuple(pages()), with_info=True, use_baseline=False)

    def everything(trial: Project) -> list[Finding]:
        outcome = review_project(trial, every_rule)
        if outcome.failures:
            raise CtxlintError(f"nothing was fixed, because {outcome.failures[0]}")
        return outcome.findings

    with showing_progress():
        fixed = fix(project, lambda trial: examine(trial).findings, everything, unsafe)
    notes = {(path, rule, reason) for (path, rule, _), reason in fixed.dropped.items()}
    for path, rule, reason in sorted(notes):
        note(plain(f"Left {rule} in {shown_path(project, path)}: {reason}."))
    return fixed


def _show_fixes(fixed: "Fixed") -> int:
    from ctxlint.report.diff_report import diff_text

    _echo(diff_text(fixed.project, fixed.originals))
    note(f"Would fix {plural(fixed.count, 'finding')}.")
    return int(fixed.count > 0)


def _apply_fixes(fixed: "Fixed") -> Project:
    from ctxlint.engine.fixing import write_fixes

    write_fixes(fixed)
    files = plural(len(fixed.originals), "file")
    note(f"Fixed {plural(fixed.count, 'finding')} in {files}.")
    return fixed.project


def _report(
    project: Project, outcome: Review, findings: list[Finding], output: str
) -> Iterable[str]:
    if output == "json":
        from ctxlint.report.json_report import dump, review_json

        return [dump(review_json(project, outcome, findings))]
    if output == "sarif":
        from ctxlint.report.json_report import dump
        from ctxlint.report.sarif_report import sarif

        return [dump(sarif(project, findings, outcome.failures))]
    from ctxlint.report.text_report import findings_text, summary_text

    if output == "github":
        from ctxlint.report.github_report import annotations

        return [*annotations(project, findings), *summary_text(outcome, findings)]
    color = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    text = findings_text(project, findings, color=color, every_repeat=outcome.with_info)
    return [*text, *summary_text(outcome, findings)]


def _echo(lines: Iterable[str]) -> None:
    print("".join(f"{line}\n" for line in lines), end="")
