"""What Codex, Gemini CLI, Cursor and Copilot load, as their documentation tells it."""

from posixpath import join

from ctxlint.agents.client import facts
from ctxlint.agents.visible_files import folders_between
from ctxlint.project.files import Project


def codex_chain(project: Project, folder: str) -> list[str]:
    """Return the files that Codex joins, in order, when it is started in the folder."""
    chain = []
    for above in ("", *folders_between("", folder)):
        paths = (join(above, name) for name in facts("codex")["instructions"]["names"])
        chain += [path for path in paths if path in project.files and project.is_file(path)][:1]
    return chain
