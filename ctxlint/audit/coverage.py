"""What the list of requests leaves out, and why, so that silence never looks like a clean bill."""

from collections import Counter
from collections.abc import Iterator

from ctxlint.audit.other_languages import other_sdks
from ctxlint.findings import plural
from ctxlint.project.files import Project
from ctxlint.project.python_files import python_files
from ctxlint.prompt import NotFollowed


def left_out(project: Project) -> list[NotFollowed]:
    """Call it after the requests have been rebuilt, which is when unreadable files are noted."""
    found = [NotFollowed(sdk.path, 0, sdk.reason) for sdk in other_sdks(project)]
    if project.paths_ending(".py"):
        from ctxlint.python.analysis import not_followed

        found += not_followed(project)
    found += (NotFollowed(path, 0, cause) for path, cause in project.unchecked.items())
    found += _skipped_files(project)
    if notebooks := project.paths_ending(".ipynb"):
        count = plural(len(notebooks), "notebook")
        found.append(NotFollowed(notebooks[0], 0, f"notebooks are not analysed ({count} in all)"))
    return list(dict.fromkeys(found))


def _skipped_files(project: Project) -> Iterator[NotFollowed]:
    """Name the highest folder that holds nothing but skipped files, and not each file in it."""
    analysed, skipped = python_files(project)
    in_use = {folder for path in analysed for folder in _folders_of(path)}
    counts = Counter(
        (next((folder for folder in _folders_of(path) if folder not in in_use), path), reason)
        for path, reason in skipped.items()
    )
    for (path, reason), _ in counts.most_common():
        yield NotFollowed(path, 0, str(reason))


def _folders_of(path: str) -> Iterator[str]:
    return (path[: at + 1] for at, character in enumerate(path) if character == "/")
