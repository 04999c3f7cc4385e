"""What Codex, Gemini CLI, Cursor and Copilot load, as their documentation tells it."""

from collections.abc import Iterator
from posixpath import join

from ctxlint.agents.catalog import Placed
from ctxlint.agents.client import facts
from ctxlint.agents.imports import mentions_in, target_of
from ctxlint.agents.visible_files import VisibleFiles, folders_between
from ctxlint.markdown.document import Document
from ctxlint.markdown.frontmatter import Header
from ctxlint.project.files import Project


def codex_chain(project: Project, folder: str) -> list[str]:
    """Return the files that Codex joins, in order, when it is started in the folder."""
    chain = []
    for above in ("", *folders_between("", folder)):
        paths = (join(above, name) for name in facts("codex")["names"])
        chain += [path for path in paths if path in project.files and project.is_file(path)][:1]
    return chain


def gemini_imports(project: Project, document: Document) -> Iterator[Document]:
    """Yield the Markdown files that a GEMINI.md imports, directly or not."""
    visible, pending, seen = VisibleFiles(project, shared=True), [document], {document}
    while pending:
        importer = pending.pop()
        for mention in mentions_in(project, importer):
            target = target_of(visible, importer.source.path, mention)
            found = visible.document(target) if target and target.endswith(".md") else None
            if found and found not in seen:
                seen.add(found)
                pending.append(found)
                yield found


def is_unconditional(placed: Placed, header: Header) -> bool:
    """Tell whether Cursor or Copilot sends a rule whatever file is being worked on."""
    key, always = (
        ("alwaysApply", ["true"]) if placed.client == "cursor" else ("applyTo", ["**", "**/*"])
    )
    return key in header.written and header.written[key].written.strip("\"'") in always
