"""Every file of a project that an agent is sent."""

from collections.abc import Iterator

from ctxlint.agents.catalog import catalog
from ctxlint.agents.imports import extension
from ctxlint.agents.launch import claude_files
from ctxlint.agents.memory import memory_folders
from ctxlint.agents.others import gemini_imports
from ctxlint.agents.specimens import is_specimen
from ctxlint.agents.visible_files import document_at
from ctxlint.markdown.prompt_text import PromptText
from ctxlint.project.files import Project, per_project

# Code and data can be imported too, but their words are not instructions.
_PROSE = ("md", "txt", "text", "rst", "adoc", "asciidoc", "org")
_ABOUT_A_FOLDER = ("/readme.md", "/index.md")


def prompt_texts(project: Project) -> tuple[PromptText, ...]:
    """Return each file once, under its real path."""
    return tuple(_by_path(project).values())


def text_at(project: Project, path: str) -> PromptText | None:
    return _by_path(project).get(project.real(path))


@per_project
def _by_path(project: Project) -> dict[str, PromptText]:
    texts: dict[str, PromptText] = {}
    for text in _found(project):
        known = texts.get(text.path)
        if not project.is_excluded(text.path) and (not known or known.specimen > text.specimen):
            texts[text.path] = text
    return dict(sorted(texts.items()))


def _found(project: Project) -> Iterator[PromptText]:
    """Yield a file once for each part that it plays, the most telling part first."""
    imports: list[PromptText] = []
    for placed in catalog(project):
        document = None if project.is_excluded(placed.path) else document_at(project, placed.path)
        is_readme = placed.kind == "subagent" and placed.path.lower().endswith(_ABOUT_A_FOLDER)
        if not document or (is_readme and not document.header.end):
            continue
        specimen = is_specimen(project, placed.path)
        yield PromptText(placed.kind, document, specimen)
        if placed.client == "gemini":
            imports += (
                PromptText("import", d, specimen) for d in gemini_imports(project, document)
            )
    for memory in memory_folders(project):
        yield from filter(None, (memory.index, *memory.notes))
    for path, loaded in claude_files(project).items():
        if loaded.hops and extension(path) in _PROSE:
            yield PromptText("import", loaded.document, is_specimen(project, loaded.origin))
    yield from imports
