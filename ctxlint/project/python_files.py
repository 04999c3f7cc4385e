"""Which Python files are analysed. Only what is plainly tests or vendored code is left out."""

import re
from collections.abc import Collection, Mapping
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from ctxlint.lazy_regex import lazy_regex
from ctxlint.project import listing
from ctxlint.project.files import Project, per_project


class SkipReason(StrEnum):
    TESTS = "tests"
    VENDORED = "vendored code"
    EXCLUDED = "excluded by the settings"
    SPARSE = listing.SPARSE


class PythonFiles(NamedTuple):
    analysed: tuple[str, ...]  # Sorted. A file and the links to it count once.
    skipped: Mapping[str, SkipReason]


_TEST_FOLDER = lazy_regex(
    r"tests|__tests__|(?:unit|integration|functional|e2e|smoke|acceptance|regression)[-_]?tests?"
    r"|tests?[-_](?:unit|integration|functional|e2e)"
)
_TEST_FILE = lazy_regex(r"(?:^|/)(?:test_[^/]*|[^/]*_tests?|tests?|conftest)\.py$")
_TEST_CODE = lazy_regex(
    rb"^[ \t]*(?:(?:async )?def test|class Test|(?:import|from) (?:pytest|unittest|django\.test))",
    re.MULTILINE,
)
_VENDORED_FOLDER = lazy_regex(r"\.?venv|site-packages|node_modules|_vendor|_?vendored|third_?party")


@per_project
def python_files(project: Project) -> PythonFiles:
    """A file or folder that the user names is analysed even if it is a test or vendored."""
    paths = project.paths_ending(".py")
    test_files = {path for path in paths if _TEST_FILE.search(path)}

    @cache
    def folder_reason(folder: str) -> SkipReason | None:
        if not folder:
            return None
        above = folder_reason(folder.rpartition("/")[0])
        return above or _own_reason(folder, paths, test_files)

    asked = tuple(f"{path}/" for path in project.named if folder_reason(path))
    analysed: dict[str, str] = {}
    skipped = {}
    for path in paths:
        reason = folder_reason(path.rpartition("/")[0])
        if project.is_excluded(path):
            reason = SkipReason.EXCLUDED
        elif path in project.listing.sparse:
            reason = SkipReason.SPARSE
        elif path in project.named or path.startswith(asked):
            reason = None
        elif not reason and path in test_files and _holds_tests(project, path):
            reason = SkipReason.TESTS
        if reason:
            skipped[path] = reason
        elif (real := project.real(path)) == path or real not in analysed:
            analysed[real] = path
    return PythonFiles(tuple(sorted(analysed.values())), skipped)


def may_be_skipped(path: str) -> bool:
    """Tell whether naming this file or folder could change what is analysed."""
    parts = path.split("/")
    return "test" in path or "vendor" in parts or any(map(_VENDORED_FOLDER.fullmatch, parts))


def _own_reason(
    folder: str, paths: Collection[str], test_files: Collection[str]
) -> SkipReason | None:
    name, prefix = folder.rpartition("/")[2], f"{folder}/"
    if _TEST_FOLDER.fullmatch(name) or folder == "test":
        return SkipReason.TESTS
    if name in ("test", "testing") and any(path.startswith(prefix) for path in test_files):
        return SkipReason.TESTS
    if _VENDORED_FOLDER.fullmatch(name):
        return SkipReason.VENDORED
    # `vendor` is also a shop's word. Others' code lies at the top, in a folder for each package.
    if folder == "vendor":
        modules = {path for path in paths if path.rpartition("/")[0] == folder}
        return None if modules - {"vendor/__init__.py"} else SkipReason.VENDORED
    return None


def _holds_tests(project: Project, path: str) -> bool:
    return path.endswith("conftest.py") or bool(_TEST_CODE.search(project.head(path, 200_000)))
