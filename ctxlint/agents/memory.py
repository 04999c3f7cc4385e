"""The folders of a project that hold an agent's memory."""

from collections.abc import Iterator
from posixpath import basename, dirname, join

from ctxlint.agents.auto_memory import INDEX, memory_folder, subagent_memory_folder
from ctxlint.agents.catalog import catalog, paths_under
from ctxlint.agents.client_facts import facts
from ctxlint.agents.json_files import dig
from ctxlint.agents.launch import checked_launch
from ctxlint.agents.paths import folders_between
from ctxlint.agents.specimens import is_specimen
from ctxlint.agents.visible_files import document_at
from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown.prompt_text import Kind, PromptText
from ctxlint.project.files import Project, per_project

_SUBAGENT_MEMORY = lazy_regex(r"(?:^|/)agent-memory(?:-local)?/[^/]+")
_MEMORY_NAME = lazy_regex(r"(?i)memor(?:y|ies)")
_DOCUMENTATION = lazy_regex(r"(?i)(?:^|/)(?:docs?|documentation|wiki|references?|specs?)(?:/|$)")


class MemoryFolder:
    """An index, which loads at launch, and the notes that are read on demand."""

    def __init__(self, path: str, index: PromptText | None, notes: tuple[PromptText, ...]) -> None:
        self.path = path
        self.index = index
        self.notes = notes


@per_project
def memory_folders(project: Project) -> tuple[MemoryFolder, ...]:
    taken = {placed.path for placed in catalog(project)}
    found = []
    for folder in sorted(set(_candidates(project)), reverse=True):  # Inner ones first.
        if join(folder, INDEX) not in taken and (memory := _memory(project, folder, taken)):
            found.append(memory)
    known = {memory.path for memory in found}
    personal = (m for m in _personal(project) if m.path not in known) if project.outside else ()
    return (*reversed(found), *personal)


def _personal(project: Project) -> Iterator[MemoryFolder]:
    """Yield the auto memory and the subagents' memory, which git usually does not have."""
    started = checked_launch(project)
    visible, folders = started.visible, [memory_folder(started.settings, "")]
    for offer in started.offerings.subagents:
        kind = offer.document.header.text("memory")
        folders.append(subagent_memory_folder(visible, "", offer.name, kind))
    for folder in dict.fromkeys(map(project.real, filter(None, folders))):
        documents = {path: visible.document(path) for path in visible.markdown_under(folder)}
        index = documents.pop(join(folder, INDEX), None)
        notes = tuple(PromptText("memory-note", note) for note in documents.values() if note)
        if index or notes:
            yield MemoryFolder(folder, PromptText("memory-index", index) if index else None, notes)


def _candidates(project: Project) -> Iterator[str]:
    indexed = {dirname(path) for path in project.by_name.get(INDEX, ())}
    yield from indexed
    if not any(map(_is_other_file, project.paths)):
        yield ""
    typed_names = tuple(f"{kind}{mark}" for kind in facts()["memory"]["types"] for mark in "_-")
    for path in project.paths:
        if path.endswith(".md"):
            folder, _, name = path.rpartition("/")
            if "agent-memory" in folder and (subagent := _SUBAGENT_MEMORY.search(folder)):
                yield folder[: subagent.end()]
            elif name.startswith(typed_names) or _MEMORY_NAME.search(folder):
                # Under a folder with an index, the notes are that folder's.
                yield next((f for f in folders_between("", folder) if f in indexed), folder)


def _memory(project: Project, folder: str, taken: set[str]) -> MemoryFolder | None:
    index = join(folder, INDEX)
    inside = [path for path in paths_under(project, folder) if path not in taken]
    markdown = [p for p in inside if p.endswith(".md") and basename(p) not in (INDEX, "README.md")]
    beside = [path for path in markdown if dirname(path) == folder]
    typed = [path for path in beside if _is_typed(project, path)]
    is_subagents = "agent-memory" in folder or "agent-memory" in project.root.as_posix()[-99:]
    if not (index in project.files or typed or _SUBAGENT_MEMORY.search(folder)):
        return None
    is_documentation = _DOCUMENTATION.search(folder) and not typed
    # In a folder that is there for something else, such as the root, only typed notes are notes.
    is_own = not is_documentation and (
        is_subagents
        or (bool(folder) and bool(_MEMORY_NAME.search(basename(folder))) and index in project.files)
        or (not any(map(_is_other_file, inside)) and join(folder, "SKILL.md") not in taken)
    )
    notes = markdown if is_own else typed
    taken.update(notes)
    specimen = is_specimen(project, index) or not (is_own or typed)

    def texts(kind: Kind, paths: list[str]) -> Iterator[PromptText]:
        wanted = (p for p in paths if p in project.files and not project.is_excluded(p))
        documents = filter(None, (document_at(project, path) for path in wanted))
        return (PromptText(kind, document, specimen) for document in documents)

    return MemoryFolder(
        folder, next(texts("memory-index", [index]), None), tuple(texts("memory-note", notes))
    )


def _is_other_file(path: str) -> bool:
    return not path.endswith(".md") and not basename(path).startswith((".", "ctxlint"))


def _is_typed(project: Project, path: str) -> bool:
    start = project.head(path, 2000)
    document = document_at(project, path) if b"---" in start[:6] and b"type:" in start else None
    fields = document.header.fields if document else {}
    kind = dig(fields, "metadata", "type") or fields.get("type")
    return "name" in fields and kind in facts()["memory"]["types"]
