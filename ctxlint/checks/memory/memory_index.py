import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from ctxlint.agents.auto_memory import kept_part
from ctxlint.agents.memory import MemoryFolder, memory_folders
from ctxlint.agents.paths import resolve
from ctxlint.checks._path_index import path_index
from ctxlint.findings import Problem, Waste, plural, quote
from ctxlint.markdown.prompt_text import PromptText
from ctxlint.markdown.references import path_references
from ctxlint.markdown.stripping import sent_text
from ctxlint.project.files import Project
from ctxlint.source import Span

_LONG_ENTRY = 400  # Characters; the client asks for 150 to 200.
_CONTENT = 2000  # Characters of it, from which it is worth moving.
_MOST = 50


def check_project(project: Project) -> Iterator[Problem]:
    for memory in memory_folders(project):
        if index := memory.index:
            found = (
                *_cut(index),
                *_dead_links(index, project),
                *_orphans(memory, index),
                *_content(index),
            )
            yield from (
                problem._replace(level="info") if index.specimen else problem for problem in found
            )


def _cut(index: PromptText) -> Iterator[Problem]:
    whole = sent_text(index.document)
    if lost := whole[len(kept_part(whole)) :].strip("\n"):
        count = lost.count("\n") + 1
        last = index.source.text.rstrip().count("\n") + 1
        yield Problem(
            index.source.line_span(max(last - count + 1, 1)),
            "Claude Code cuts the index here, at 200 lines or 25,000 characters, "
            f"so it never sees the last {plural(count, 'line')}.",
            "Keep each entry to one short line, and merge or delete old notes.",
            size=(count, "lines past the cut"),
        )


def _dead_links(index: PromptText, project: Project) -> Iterator[Problem]:
    known, folder = path_index(project), posixpath.dirname(index.path)
    links = (
        each
        for each in path_references(index.source.text)
        if each.form == "link" and each.path.endswith(".md")
    )
    dead = [
        each
        for each in links
        if not any(known.has(resolve(base, unquote(each.path))) for base in (folder, ""))
    ]
    for link in dead[:_MOST]:
        target, block = resolve(folder, unquote(link.path)), index.document.block_at(link.start)
        is_real = block and any(
            i.kind == "Link" and i.start <= link.start < i.end for i in block.inlines[:500]
        )
        if is_real and not known.is_out_of_sight(target) and not known.is_output(target):
            yield Problem(
                index.source.span(link.start, link.end),
                f"The index points to {quote(link.path)}, which does not exist.",
                "Restore the note, or delete its entry.",
                involves=(target,),
            )


def _orphans(memory: MemoryFolder, index: PromptText) -> Iterator[Problem]:
    texts = (
        index,
        *(note for note in memory.notes if posixpath.basename(note.path) in index.source.text),
    )
    named = {
        word
        for text in texts
        for word in re.split(r"[\s/\[\]()`*,|<>#]+", unquote(text.source.text))
    }

    def is_listed(note: PromptText) -> bool:
        *folders, name = note.path[len(memory.path) :].strip("/").split("/")
        return " " in name or not named.isdisjoint((name, name.removesuffix(".md"), *folders))

    if orphans := [
        note for note in memory.notes if not is_listed(note) and "archive" not in note.path
    ]:
        first, *others = orphans
        more = f" or {plural(len(others), 'other')}" if others else ""
        yield Problem(
            Span(first.path),
            f"The index has no entry for this note{more}, so an agent does not know to read it.",
            f"Add a line for each to {quote(index.path, 200)}, or delete the note.",
            tuple(Span(note.path, label="not in the index") for note in others[:_MOST]),
            level="warning",
            involves=(index.path,),
            size=(len(orphans), "notes"),
        )


def _content(index: PromptText) -> Iterator[Problem]:
    lines = [
        (number, line)
        for number, line in enumerate(index.source.lines, 1)
        if len(line) > _LONG_ENTRY
        or (".md" not in line and "[[" not in line and not line.startswith("#") and line.strip())
    ]
    if sum(len(line) for _, line in lines) >= _CONTENT:
        yield Problem(
            index.source.line_span(lines[0][0]),
            f"The index holds {plural(len(lines), 'line')} of content, "
            "which every session loads whatever its task.",
            "Move each fact to a note, and leave a link with a short cue.",
            level="warning",
            waste=Waste(("\n".join(line for _, line in lines),), "launch"),
            size=(len(lines), "lines of content"),
        )
