"""The files that a run is asked about. The whole project is analysed all the same."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ctxlint.findings import Finding
from ctxlint.project.files import Project

_TASK_FILE = r"(?i)package\.json|make|just|\.ma?k$"


class Focus(NamedTuple):
    paths: frozenset[str]
    # What else a finding may have called these paths: a folder above one or, for a deleted file
    # that a text named only in part, any run of its segments.
    aliases: frozenset[str]
    names: frozenset[bytes]  # The last segment of each, in UTF-8.
    # One of them is gone or defines tasks, so a text may rest on it without naming it.
    is_wide: bool
    everywhere: frozenset[str]  # Rules whose findings are wanted wherever they lie.

    def reaches(self, project: Project, path: str) -> bool:
        """Tell whether the findings of a text could involve these paths."""
        if self.is_wide or self.holds(path):
            return True
        return any(project.contains(path, name) for name in self.names)

    def holds(self, path: str) -> bool:
        return not self.paths.isdisjoint(_upwards(path))

    def involves(self, finding: Finding) -> bool:
        """A finding on the root is a check that failed, which could have concerned any file."""
        if finding.rule in self.everywhere:
            return True
        return any(span.path == "." or self.holds(span.path) for span in finding.spans) or any(
            self.holds(path) or path.rstrip("/") in self.aliases
            for path in finding.problem.involves
        )


def focus_on(project: Project, paths: Iterable[str], everywhere: Iterable[str] = ()) -> Focus:
    both = frozenset(name for path in paths for name in (path, project.real(path)))
    aliases: set[str] = set()
    for path in both:
        segments = path.split("/")
        for start in range(1 if project.status(path) else len(segments)):
            aliases.update(_upwards("/".join(segments[start:])))
    is_wide = any(not project.is_file(path) or re.search(_TASK_FILE, path) for path in both)
    names = frozenset(path.rpartition("/")[2].encode(errors="replace") for path in both)
    return Focus(both, frozenset(aliases), names, is_wide, frozenset(everywhere))


def _upwards(path: str) -> Iterator[str]:
    while path:
        yield path
        path = path.rpartition("/")[0]
