"""The findings that an edit adds."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import partial

from ctxlint.agents.auto_memory import INDEX
from ctxlint.engine.accepting import SECRETS
from ctxlint.engine.review import Options, review_project
from ctxlint.engine.selection import UNCHECKED
from ctxlint.errors import CtxlintError
from ctxlint.findings import Finding
from ctxlint.project.files import Project


def added_findings(before: Project, after: Project, path: str) -> list[Finding]:
    """Return the warnings and errors that involve the path and that the edit brings about."""
    # A note is written before its entry in the index, so it is no fault that it has none yet.
    is_index = path.rpartition("/")[2] == INDEX
    options = Options(
        ignore=("python",) if is_index else ("python", "memory-index"), fail_on="error"
    )
    review = review_project(after, options, [path])
    # A check that failed is for the user to hear of, and nothing that the agent can mend.
    found = [f for f in review.findings if not (review.failures and f.rule == UNCHECKED)]
    added = _absent_before(found, before, after, path) if found else []
    if review.failures and not added:
        raise CtxlintError(review.failures[0])
    return added


def _absent_before(new: list[Finding], before: Project, after: Project, path: str) -> list[Finding]:
    options = Options(select=tuple({finding.rule for finding in new}), use_baseline=False)
    old = review_project(before, options, [path]).findings
    # An old problem stays old if its words are untouched, or if it reads the same after a rewrite.
    old, new = _unmatched(old, new, partial(_words, before), partial(_words, after))
    new = _unmatched(old, new, _summary, _summary)[1]
    return [finding for finding in new if not any(_is_no_larger(finding, other) for other in old)]


def _unmatched(
    old: Sequence[Finding],
    new: Sequence[Finding],
    old_key: Callable[[Finding], Hashable],
    new_key: Callable[[Finding], Hashable],
) -> tuple[list[Finding], list[Finding]]:
    """Pair off old and new findings with equal keys, and return what is left of each."""
    old_keys, new_keys = list(map(old_key, old)), list(map(new_key, new))

    def rest(
        findings: Sequence[Finding], keys: list[Hashable], others: list[Hashable]
    ) -> list[Finding]:
        unpaired = Counter(others)
        left = []
        for finding, key in zip(findings, keys, strict=True):
            unpaired[key] -= 1
            if unpaired[key] < 0:
                left.append(finding)
        return left

    return rest(old, old_keys, new_keys), rest(new, new_keys, old_keys)


def _words(project: Project, finding: Finding) -> Hashable:
    """Identify a finding by the text that it points at."""
    span, words = finding.span, ""
    if source := None if span.is_whole_file else project.unmasked(span.path):
        start, end = (
            source.line_starts[line - 1] + column - 1 for line, column in (span.start, span.end)
        )
        words = source.text[start:end]
    return finding.rule, finding.level, span.path, finding.problem.size, words


def _summary(finding: Finding) -> Hashable:
    """Identify a finding by what it says. Every credential of one kind reads the same."""
    if finding.rule == SECRETS:
        return object()
    problem = finding.problem
    return finding.rule, finding.level, problem.span.path, problem.size, problem.summary


def _is_no_larger(new: Finding, old: Finding) -> bool:
    """Tell whether both are one problem of size, which the edit has not made worse."""
    size, old_size = new.problem.size, old.problem.size
    if not size or not old_size or (new.rule, new.level) != (old.rule, old.level):
        return False
    return size[1] == old_size[1] and size[0] <= old_size[0]
