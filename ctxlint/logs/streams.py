"""Opens a log, gzipped or not, as text whose start can be looked at before it is read."""

import gzip
import io
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TextIO

GZIP_MAGIC = b"\x1f\x8b"
MAX_RECORD = 64_000_000  # Characters. The APIs themselves take at most 50 MB.
TOO_LARGE = f"over the limit of {MAX_RECORD // 1_000_000} MB"
_HEAD = 65536


class LogStream:
    """Standard input cannot be rewound, so the `head` that tells the format is read again here."""

    def __init__(self, path: str, rest: TextIO) -> None:
        self.path = path
        self.head = rest.read(_HEAD)
        self._unread, self._rest = io.StringIO(self.head), rest

    def read(self, size: int = -1) -> str:
        return self._unread.read(size) or self._rest.read(size)

    def readline(self, size: int) -> str:
        line = self._unread.readline()
        return line if line.endswith("\n") else line + self._rest.readline(size)


@contextmanager
def open_log(path: str) -> Iterator[LogStream]:
    with ExitStack() as stack:
        file: Any = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
        if file.peek(2).startswith(GZIP_MAGIC):
            file = stack.enter_context(gzip.open(file))
        yield LogStream(path, io.TextIOWrapper(file, "utf-8-sig", "replace"))
