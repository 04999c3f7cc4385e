"""Finds the LLM libraries that a project uses from languages other than Python."""

import fnmatch
import re
from typing import NamedTuple

from ctxlint.data import load_yaml
from ctxlint.project.files import Project


class OtherSdk(NamedTuple):
    language: str
    package: str
    path: str  # The manifest that lists it.

    @property
    def reason(self) -> str:
        return (
            f"it depends on `{self.package}`, and calls in {self.language} are not analysed; "
            "`ctxlint replay` reads a log of them"
        )


def other_sdks(project: Project) -> list[OtherSdk]:
    """Return one for each language, from the manifest nearest to the root."""
    found = []
    for row in load_yaml("other-sdks.yaml"):
        names = filter(_any_of(row["manifests"]).match, project.by_name)
        paths = (path for name in names for path in project.by_name[name])
        is_library = _any_of(row["packages"]).match
        for path in sorted(paths, key=lambda path: (path.count("/"), path)):
            source = None if project.is_excluded(path) else project.read(path)
            packages = re.findall(row["dependency"], source.text if source else "")
            if package := next(filter(is_library, packages), None):
                found.append(OtherSdk(row["language"], package, path))
                break
    return found


def _any_of(globs: list[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, globs)))
