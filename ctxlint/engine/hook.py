"""Judges a commit: the findings that involve its files, and whatever it makes fail elsewhere."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ctxlint.engine.focus import focus_on
from ctxlint.engine.review import Options, Review, review_project
from ctxlint.errors import CtxlintError, failure
from ctxlint.findings import Finding
from ctxlint.project.changes import PendingCommit, parent_commit
from ctxlint.project.files import Project
from ctxlint.project.parallel import parallel_map
from ctxlint.project.reuse import reused

# A change in the launch is told if it is this many tokens, or a fifth of that and this share.
NOTABLE_TOKENS = 1000
NOTABLE_SHARE = 0.1


def review_commit(project: Project, options: Options, commit: PendingCommit) -> Review:
    """`project` is the commit's, or that after fixes."""
    options = options._replace(gate=True)
    whole = review_project(project, options, commit.paths)
    focus = focus_on(project, commit.paths)
    elsewhere = [finding for finding in whole.failing if not focus.involves(finding)]
    caused = set(map(id, _newly_failing(project, options, elsewhere, commit)))
    return whole._replace(
        verdicts=[
            v for v in whole.verdicts if id(v.finding) in caused or focus.involves(v.finding)
        ],
    )


def review_with_launch(
    project: Project, options: Options, commit: PendingCommit
) -> tuple[Review, tuple[int, int] | None]:
    """Return the commit's review and any notable change in the launch, worked out side by side."""

    def measure() -> tuple[tuple[int, int] | None, list[str]]:
        try:
            return _launch_change(commit), []
        except Exception as error:
            return None, [failure("measuring the launch", error)]

    jobs: list[Callable[[], Any]] = [lambda: review_commit(project, options, commit), measure]
    review, (change, failures) = parallel_map(lambda job: job(), jobs)
    return review._replace(failures=review.failures + failures), change


def _launch_change(commit: PendingCommit) -> tuple[int, int] | None:
    """Return the launch's tokens before and after the commit, if they differ by much."""
    after, read = _launch(commit.project)
    if not commit.deletes and commit.paths.isdisjoint(read):
        return None
    if (parent := parent_commit(commit.project.on_disk())) is None:
        return None
    before, _ = _launch(parent)
    least = max(NOTABLE_TOKENS / 5, min(NOTABLE_TOKENS, NOTABLE_SHARE * before))
    return (before, after) if abs(after - before) >= least else None


def _newly_failing(
    project: Project, options: Options, findings: list[Finding], commit: PendingCommit
) -> list[Finding]:
    """The last commit is analysed only if something fails, which is rare with a baseline."""
    if findings and (parent := parent_commit(commit.project.on_disk())):
        from ctxlint.engine.accepting import accept, accepted_by

        with suppress(CtxlintError):  # The commit may be the one that mends a baseline.
            old = accept(parent, review_project(parent, options, ()).failing)
            answers = zip(findings, accepted_by(project, findings, old), strict=True)
            return [finding for finding, (_, is_old) in answers if not is_old]
    return findings


def _launch(project: Project) -> tuple[int, list[str]]:
    """Return the launch's tokens, and the paths that were looked at for them."""

    def measure(own: Project) -> tuple[int, list[str]]:
        from ctxlint.agents.launch_size import launch_tokens

        return launch_tokens(own), own.disk.paths_seen()

    return reused(project.afresh(), "launch", measure)
