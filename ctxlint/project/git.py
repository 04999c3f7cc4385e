"""The few questions that ctxlint asks git. It is imported first, so it imports little."""

import os
import subprocess
from collections.abc import Callable

Folder = str | os.PathLike[str]
_LIST_FILES = ("ls-files", "-zt", "--stage", "--others", "--deleted", "--exclude-standard")
_started_early: dict[str, Callable[[], bytes | None]] = {}


def git(folder: Folder, *arguments: str) -> str | None:
    """Return what git prints, or None if it fails or is not installed."""
    output = git_bytes(folder, *arguments)
    return None if output is None else os.fsdecode(output)


def git_bytes(folder: Folder, *arguments: str, given: bytes = b"") -> bytes | None:
    return start_git(folder, *arguments, given=given)()


def anticipate_listing() -> None:
    """Have git list the working folder, which is usually the project, during the imports."""
    if os.path.exists(".git"):
        root = os.path.realpath(".")
        _started_early[root] = start_git(root, *_LIST_FILES)


def start_listing_files(root: Folder) -> Callable[[], bytes | None]:
    return _started_early.pop(os.fspath(root), None) or start_git(root, *_LIST_FILES)


def start_git(folder: Folder, *arguments: str, given: bytes = b"") -> Callable[[], bytes | None]:
    """Start git, and return a function that waits for its answer."""
    # A repository's own configuration may name a file monitor, which git would run.
    command = ["git", "-c", "core.fsmonitor=false", *arguments]
    try:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=_environment(),
            stdin=subprocess.PIPE if given else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            pipesize=2**20,
        )
    except OSError:
        return lambda: None

    def answer() -> bytes | None:
        output, complaint = process.communicate(given)
        # Where SIGCHLD is ignored, every exit status reads as 0.
        has_failed = process.returncode or (not output and b"fatal:" in complaint)
        return None if has_failed else output

    return answer


def _environment() -> dict[str, str]:
    """A hook's variables hold for the folder that git starts it in, and ours may be another."""
    places = {
        name: os.path.abspath(os.environ[name])
        for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
        if os.environ.get(name)
    }
    if "GIT_DIR" in places:
        places.setdefault("GIT_WORK_TREE", os.getcwd())
    return {**os.environ, **places, "LC_ALL": "C"}
