"""The commit that a pre-commit hook is asked about."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from ctxlint.errors import CtxlintError
from ctxlint.project.files import Project, per_project
from ctxlint.project.git import git
from ctxlint.project.revisions import as_staged, at_commit
from ctxlint.project.settings import load_settings


class PendingCommit(NamedTuple):
    project: Project  # As the commit will have it.
    paths: frozenset[str]  # The names that pre-commit gave, and the deleted files.
    deletes: bool


def pending_commit(project: Project, given: Iterable[str]) -> PendingCommit:
    named = {os.path.relpath(path, project.root).replace(os.sep, "/") for path in given}
    commits = ["--end-of-options", "...".join(ends)] if (ends := _range()) else ["--cached"]
    names_only = ("--no-ext-diff", "--name-status", "--no-renames", "--relative", "-z")
    fields = (git(project.root, "diff", *names_only, *commits) or "").split("\0")
    changed = dict(zip(fields[1::2], fields[:-1:2], strict=True))
    deleted = {path for path, status in changed.items() if status == "D"}
    # `pre-commit run --files` also names files that are not staged, and means them as they are.
    staged = as_staged(project, but=named - changed.keys())
    return PendingCommit(_with_own_settings(staged), frozenset(named | deleted), bool(deleted))


@per_project
def parent_commit(project: Project) -> Project | None:
    """Return the project before the commit. None if there was none, or its settings were broken."""
    ends = _range()
    base = git(project.root, "merge-base", "--end-of-options", *ends) if ends else "HEAD"
    try:
        return _with_own_settings(at_commit(project, base.strip())) if base else None
    except CtxlintError:
        return None


def _range() -> tuple[str, str] | None:
    """Return the ends of `pre-commit run --from-ref`, or of a push."""
    since, until = (os.environ.get(f"PRE_COMMIT_{end}_REF") for end in ("FROM", "TO"))
    return (since, until) if since and until else None


def _with_own_settings(project: Project) -> Project:
    if any(path.endswith(".toml") for path in project.overlay):
        project.settings = load_settings(project.root, project.read_settings)
    return project
