"""The files that a client finds when it looks."""

import os
import posixpath
import re
import stat
import sys
from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import normalize

from ctxlint.agents.client_facts import facts
from ctxlint.agents.paths import folders_between
from ctxlint.markdown.document import Document
from ctxlint.project.files import Project, per_project


class VisibleFiles(NamedTuple):
    project: Project
    shared: bool  # Leave out ignored files, so that every checkout gives the same answer.

    def has(self, path: str) -> bool:
        project = self.project
        if not self.shared:
            return project.is_file(path)
        if path not in project.files:  # It may still be reached through a linked folder.
            folder, _, name = path.rpartition("/")
            if posixpath.join(project.real(folder), name) not in project.files:
                return False
        return project.real(path) in project.files and project.is_file(path)

    def spelled(self, path: str) -> str:
        """Return the project's own spelling of a name that Unicode can write in two ways.

        Hangul and accents are often stored decomposed and typed composed. macOS takes both for
        one file, so what is judged for every checkout does too; otherwise the disk decides.
        """
        if path.isascii() or not (self.shared or self.project.is_file(path)):
            return path
        is_listed = path in self.project.files
        return path if is_listed else _by_composed(self.project).get(normalize("NFC", path), path)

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
                names = reversed(self.project.entries(path))
                pending += (posixpath.join(path, name) for name in names)

    def down_to(self, folder: str) -> list[str]:
        """Return the folders from the outermost that may be read down to this one."""
        above = reversed(self.project.root.parents) if self.is_personal else ()
        return [*(parent.as_posix() for parent in above), "", *folders_between("", folder)]

    def repository_root(self, folder: str) -> str | None:
        upwards = reversed(self.down_to(folder))
        return next((f for f in upwards if self.project.status(posixpath.join(f, ".git"))), None)

    def main_checkout(self, folder: str) -> str | None:
        """Return the absolute path of the main checkout, if the folder is in a linked worktree."""
        top = None if self.shared else self.repository_root(folder)
        if top is None:
            return None
        pointer = os.fsdecode(self.project.head(posixpath.join(top, ".git"), 4096))
        main = re.match(r"gitdir: (.*)[/\\]\.git[/\\]worktrees[/\\]", pointer)
        return self.absolute(posixpath.join(top, main[1])) if main else None

    def project_key(self, folder: str) -> str:
        """Return the folder that memory and approvals are kept for. Worktrees share one."""
        top = self.repository_root(folder)
        return self.main_checkout(folder) or self.absolute(folder if top is None else top)

    def absolute(self, path: str) -> str:
        return os.path.normpath(self.project.locate(path)).replace(os.sep, "/")

    @property
    def is_personal(self) -> bool:
        """Whether what lies outside the project, such as the home folder, is in view."""
        return self.project.outside and not self.shared

    def variable(self, name: str) -> str | None:
        return os.environ.get(name) if self.is_personal else None

    def folder_variable(self, name: str) -> str | None:
        """Return the absolute path that an environment variable names."""
        value = self.variable(name)
        return os.path.abspath(value).replace(os.sep, "/") if value else None

    @property
    def home(self) -> str | None:
        return os.path.expanduser("~").replace(os.sep, "/") if self.is_personal else None

    @property
    def user_folder(self) -> str | None:
        return self.home and (self.folder_variable("CLAUDE_CONFIG_DIR") or f"{self.home}/.claude")

    @property
    def managed_folder(self) -> str | None:
        return facts()["managed-folders"].get(sys.platform) if self.is_personal else None


def checked_files(project: Project) -> VisibleFiles:
    """Return the files that checks judge: every checkout's, or with `--user` this person's."""
    return VisibleFiles(project, shared=not project.outside)


@per_project
def _by_composed(project: Project) -> dict[str, str]:
    return {normalize("NFC", path): path for path in project.paths if not path.isascii()}


def document_at(project: Project, path: str) -> Document | None:
    """Return a file's one `Document`, so that it is parsed once whoever asks."""
    source, documents = project.read(path), _documents(project)
    if source and source.path not in documents:
        documents[source.path] = Document(source)
    return documents[source.path] if source else None


@per_project
def _documents(project: Project) -> dict[str, Document]:
    return {}
