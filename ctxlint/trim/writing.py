"""Writes all of a plan's files, or none."""

import os
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from ctxlint.errors import CtxlintError
from ctxlint.project.files import Project
from ctxlint.project.writing import write_atomically


def write_all(project: Project, contents: Mapping[str, bytes]) -> None:
    """New files come first, so that not even a power cut leaves moved text in neither place."""
    originals = {path: project.data(path) for path in contents}
    with ExitStack() as undo:
        for path in sorted(contents, key=lambda path: originals[path] is not None):
            file, original = project.root / path, originals[path]
            try:
                if original is None:
                    _create(file, contents[path], undo)
                else:
                    _replace(file, original, contents[path], undo)
            except OSError as error:
                cause = error.strerror or error
                raise CtxlintError(
                    f"cannot write `{path}` ({cause}); nothing was changed"
                ) from error
        undo.pop_all()


def _create(file: Path, data: bytes, undo: ExitStack) -> None:
    for folder in reversed(file.parents):
        if not folder.is_dir():
            folder.mkdir()
            undo.callback(folder.rmdir)
    with file.open("xb") as opened:
        undo.callback(file.unlink)
        opened.write(data)
        opened.flush()
        os.fsync(opened.fileno())


def _replace(file: Path, original: bytes, data: bytes, undo: ExitStack) -> None:
    if file.read_bytes() != original:
        raise OSError("it has changed since it was read")
    write_atomically(file, data)
    undo.callback(write_atomically, file, original)
