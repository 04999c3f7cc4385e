"""The files that a client finds when it looks."""

import os
import posixpath
import stat
import sys
from collections.abc import Iterator
from typing import NamedTuple

from ctxlint.agents.client import facts
from ctxlint.markdown.document import Document
from ctxlint.project.files import Project, per_project


class VisibleFiles(NamedTuple):
    project: Project
    shared: bool  # Leave out ignored files, so that every checkout gives the same answer.

    def has(self, path: str) -> bool:
        project = self.project
        if not self.shared:
            return project.is_file(path)
        folder, name = posixpath.split(path)
        listed = posixpath.join(project.real(folder), name) in project.files
        return listed and project.real(path) in project.files and project.is_file(path)

    def document(self, path: str) -> Document | None:
        return document_at(self.project, path) if self.has(path) else None

    def is_folder(self, path: str) -> bool:
        status = self.project.status(path)
        return status is not None and stat.S_ISDIR(status.st_mode)

    def markdown_under(self, folder: str) -> Iterator[str]:
        """Yield the `.md` files at any depth, following each link to a folder once."""
        pending, seen = [folder], set()
        while pending:
            path = pending.pop()
            if not self.is_folder(path):
                if path.endswith(".md") and self.has(path):
                    yield path
            elif (real := self.project.real(path)) not in seen:
                seen.add(real)
                pending += (f"{path}/{name}" for name in reversed(self.project.entries(path)))

    def down_to(self, folder: str) -> list[str]:
        """Return the folders from the outermost that may be read down to this one."""
        above = reversed(self.project.root.parents) if self.project.outside else ()
        return [*(parent.as_posix() for parent in above), "", *folders_between("", folder)]

    def repository_root(self, folder: str) -> str | None:
        upwards = reversed(self.down_to(folder))
        return next((f for f in upwards if self.project.status(posixpath.join(f, ".git"))), None)

    def absolute(self, path: str) -> str:
        return os.path.normpath(self.project.locate(path)).replace(os.sep, "/")

    def variable(self, name: str) -> str | None:
        return os.environ.get(name) if self.project.outside else None

    @property
    def home(self) -> str | None:
        return os.path.expanduser("~").replace(os.sep, "/") if self.project.outside else None

    @property
    def user_folder(self) -> str | None:
        return self.home and (self.variable("CLAUDE_CONFIG_DIR") or f"{self.home}/.claude")

    @property
    def managed_folder(self) -> str | None:
        return facts()["managed-folders"].get(sys.platform) if self.project.outside else None


def document_at(project: Project, path: str) -> Document | None:
    """Return a file's one `Document`, so that it is parsed once whoever asks."""
    source, documents = project.read(path), _documents(project)
    if source and source.path not in documents:
        documents[source.path] = Document(source)
    return documents[source.path] if source else None


@per_project
def _documents(project: Project) -> dict[str, Document]:
    return {}


def folders_between(outer: str, inner: str) -> list[str]:
    """Return the folders below `outer`, down to `inner`; none if `inner` is elsewhere."""
    if inner == outer or not is_within(inner, outer):
        return []
    parts = inner.split("/")
    first = outer.count("/") + 2 if outer else 1
    return ["/".join(parts[:count]) for count in range(first, len(parts) + 1)]


def is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder.rstrip('/')}/") if folder else not os.path.isabs(path)
