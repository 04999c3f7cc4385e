"""`ctxlint baseline`."""

from collections.abc import Iterator

from ctxlint.cli._options import (
    add_folder,
    add_no_cache,
)
from ctxlint.cli._parsing import Parser
from ctxlint.cli._progress import showing_progress
from ctxlint.engine.accepting import accept
from ctxlint.engine.review import Options, Verdict, review_project
from ctxlint.errors import CtxlintError
from ctxlint.findings import plural
from ctxlint.project.baseline import NAME, write_baseline
from ctxlint.project.files import Project
from ctxlint.project.opening import open_project
from ctxlint.project.subprojects import subprojects
from ctxlint.report.display import plain, shown_path

USAGE = "[DIR]"


def add_arguments(parser: Parser) -> None:
    add_folder(parser)
    add_no_cache(parser)


def command(folder: str, no_cache: bool) -> int:
    """Accept today's findings, so that `check` reports only new ones."""
    project = open_project([folder], use_cache=not no_cache, by_name=False)
    with showing_progress():
        outcome = review_project(project, Options())
    if outcome.failures:
        raise CtxlintError(f"nothing was written, because {outcome.failures[0]}")
    for prefix, owner in _projects(project, ""):
        own = [verdict for verdict in outcome.verdicts if verdict.owner == prefix]
        if own or not prefix or owner.is_file(NAME):
            _write(project, prefix, owner, own)
    if errors := sum(finding.level == "error" for finding in outcome.findings):
        print(f"That includes {plural(errors, 'error')}: see `ctxlint check --no-baseline`.")
    return 0


def _projects(project: Project, prefix: str) -> Iterator[tuple[str, Project]]:
    yield prefix, project
    for folder, inner in subprojects(project).items():
        yield from _projects(inner, f"{prefix}{folder}/")


def _write(project: Project, prefix: str, owner: Project, verdicts: list[Verdict]) -> None:
    new = sum(not verdict.accepted for verdict in verdicts)
    change = f", {new:,} of them new" if owner.is_file(NAME) else ""
    entries = accept(project, (verdict.finding for verdict in verdicts))
    write_baseline(owner, (e._replace(path=f"{e.path}/"[len(prefix) : -1] or ".") for e in entries))
    path = plain(shown_path(owner, NAME))
    print(f"Accepted {plural(len(verdicts), 'finding')}{change}, in {path}. Commit that file.")
