"""Writing a file so that nobody ever sees half of it, and it stays the same file to its owner."""

import errno
import os
import stat
from pathlib import Path


def is_read_only(path: Path) -> bool:
    """The mode counts even for a user who could override it."""
    return not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK))


def write_atomically(path: Path, data: bytes) -> None:
    """Replace or create the file, keeping its mode, owner and hard links."""
    old = path.stat() if path.exists() else None
    if old and is_read_only(path):
        raise PermissionError(errno.EACCES, "The file is read-only", str(path))
    if old is None or old.st_nlink == 1:
        try:
            return _replace(path, data, old)
        except PermissionError:
            # The file is another user's, its folder is closed, or Windows has it open elsewhere.
            if old is None:
                raise
    with path.open("r+b") as file:
        file.write(data)
        file.truncate()
    return None


def _replace(path: Path, data: bytes, old: os.stat_result | None) -> None:
    draft = path.with_name(f".ctxlint-{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if old:
                new = draft.stat()
                if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
                    os.chown(draft, old.st_uid, old.st_gid)
                draft.chmod(old.st_mode)
            file.write(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
