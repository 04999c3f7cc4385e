"""Every file of a project that an agent is sent."""

from collections.abc import Iterator
from functools import partial

from ctxlint.agents.agent_choice import recorded_others
from ctxlint.agents.catalog import KIND_OF_LAYER, catalog, placements
from ctxlint.agents.imports import extension
from ctxlint.agents.launch import checked_launch, claude_files
from ctxlint.agents.memory import memory_folders
from ctxlint.agents.specimens import is_specimen
from ctxlint.agents.third_party import is_third_party
from ctxlint.agents.visible_files import document_at
from ctxlint.markdown.prompt_text import Kind, PromptText
from ctxlint.project.files import Project, per_project

# Code and data can be imported too, but their words are not instructions.
_PROSE = ("md", "txt", "text", "rst", "adoc", "asciidoc", "org")
_ABOUT_A_FOLDER = ("/readme.md", "/index.md")


def prompt_texts(project: Project) -> tuple[PromptText, ...]:
    """Return each file once, under its real path."""
    return tuple(_by_path(project).values())


def text_at(project: Project, path: str) -> PromptText | None:
    return _by_path(project).get(project.real(path))


def kinds_at(project: Project, path: str) -> set[Kind]:
    """Return each part that a file plays, also through links and if it is excluded."""
    kinds = {placed.kind for placed in placements(project).get(project.real(path), ())}
    return kinds | {text.kind} if (text := text_at(project, path)) else kinds


@per_project
def _by_path(project: Project) -> dict[str, PromptText]:
    texts: dict[str, PromptText] = {}
    for text in _found(project):
        known = texts.get(text.path)
        is_news = not known or (known.specimen and not text.specimen)
        if is_news and not project.is_excluded(text.path):
            texts[text.path] = text
    return dict(sorted(texts.items()))


def _found(project: Project) -> Iterator[PromptText]:
    """Yield a file once for each part that it plays, the most telling part first."""
    for placed in catalog(project):
        document = None if project.is_excluded(placed.path) else document_at(project, placed.path)
        is_readme = placed.kind == "subagent" and placed.path.lower().endswith(_ABOUT_A_FOLDER)
        # In a plugin even these become subagents.
        if document and not (is_readme and not document.header.end and placed.client != "plugin"):
            specimen = is_specimen(project, placed.path)
            is_installed = partial(is_third_party, project, placed.path)
            yield PromptText(placed.kind, document, specimen, is_installed)
    for memory in memory_folders(project):
        yield from filter(None, (memory.index, *memory.notes))
    for path, loaded in claude_files(project).items():
        if extension(path) in _PROSE:
            specimen = is_specimen(project, loaded.origin)
            yield PromptText(KIND_OF_LAYER[loaded.entry.layer], loaded.document, specimen)
    for started in recorded_others(project):
        # The project's own skills are in the catalog, so only personal ones are news.
        called = started.on_call if project.outside else ()
        for entry in (*started.startup, *started.on_read, *called):
            document = document_at(project, entry.path) if extension(entry.path) in _PROSE else None
            if document:
                specimen = is_specimen(project, entry.importer or entry.path)
                yield PromptText(KIND_OF_LAYER[entry.layer], document, specimen)
    if project.outside:
        yield from _offered_from_outside(project)


def _offered_from_outside(project: Project) -> Iterator[PromptText]:
    """Yield the skills and subagents of installed plugins, ignored folders and those above."""
    started = checked_launch(project)
    cache = f"{started.visible.user_folder}/plugins/"
    for offer in (*started.offerings.skills, *started.offerings.subagents):
        is_installed = partial(offer.place.startswith, cache)
        yield PromptText(KIND_OF_LAYER[offer.layer], offer.document, is_third_party=is_installed)
