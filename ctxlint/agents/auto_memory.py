"""The memory indexes that Claude Code loads, and where it cuts one."""

import os
import re
from posixpath import basename, join

from ctxlint.agents.client_facts import facts, shortened, utf16_length, utf16_prefix, wrapper
from ctxlint.agents.entries import Entry, Scope
from ctxlint.agents.settings import ClientSettings
from ctxlint.agents.visible_files import VisibleFiles
from ctxlint.markdown.stripping import sent_text

INDEX = "MEMORY.md"


def kept_part(index: str) -> str:
    """Return the start of an index's sent text, as far as the client loads it."""
    limits = facts()["memory"]
    kept = "\n".join(index.split("\n", limits["lines"])[: limits["lines"]])
    if utf16_length(kept) <= limits["units"]:
        return kept
    whole_lines = utf16_prefix(kept, limits["units"] + 1).rpartition("\n")[0]
    return whole_lines or utf16_prefix(kept, limits["units"])


def memory_entry(settings: ClientSettings, cwd: str) -> Entry | None:
    visible, folder = settings.visible, memory_folder(settings, cwd)
    if folder is None:
        return None
    path = f"{folder}/{INDEX}"
    document = visible.document(path)
    whole = sent_text(document) if document else _generated_index(visible, folder)
    kept = kept_part(whole)
    note = "" if document else "made from the notes' descriptions"
    if kept != whole:
        kept, note = kept + _cut_warning(whole, kept), "cut short"
    added = wrapper("memory", path) + "> " * (kept.count("\n") + 1)
    return (
        Entry("memory", visible.project.real(path), kept, added, "user", note=note)
        if kept
        else None
    )


def subagent_memory(settings: ClientSettings, cwd: str, name: str, kind: str) -> Entry | None:
    """Return the index that a subagent with this `memory:` is sent."""
    visible = settings.visible
    folder = subagent_memory_folder(visible, cwd, name, kind)
    document = visible.document(f"{folder}/{INDEX}") if folder and not _is_off(settings) else None
    kept = document and kept_part(document.source.text.strip())
    if not document or not kept:
        return None
    scope: Scope = "user" if kind == "user" else "project"
    return Entry("memory", document.source.path, kept, "", scope, note=f"the memory of {name}")


def subagent_memory_folder(visible: VisibleFiles, cwd: str, name: str, kind: str) -> str | None:
    parents = {
        "project": join(cwd, ".claude/agent-memory"),
        "local": join(cwd, ".claude/agent-memory-local"),
        "user": visible.user_folder and f"{visible.user_folder}/agent-memory",
    }
    return parents.get(kind) and f"{parents[kind]}/{name.replace(':', '-')}"


def _is_off(settings: ClientSettings) -> bool:
    is_disabled = settings.is_set("CLAUDE_CODE_DISABLE_AUTO_MEMORY")
    return is_disabled or settings.get("autoMemoryEnabled") is False


def memory_folder(settings: ClientSettings, cwd: str) -> str | None:
    """Return where this person's auto memory of the project is kept, if it loads."""
    visible = settings.visible
    is_off = _is_off(settings) or settings.is_set("CLAUDE_CODE_DISABLE_CLAUDE_MDS")
    if is_off or not visible.user_folder:
        return None
    chosen = re.sub(
        "^~(?=/)", lambda _: visible.home or "", settings.get("autoMemoryDirectory") or ""
    )
    if os.path.isabs(chosen):
        return visible.absolute(chosen)
    projects = f"{visible.user_folder}/projects"
    key = re.sub(
        "[^A-Za-z0-9]", lambda other: "-" * utf16_length(other[0]), visible.project_key(cwd)
    )
    if len(key) > (limit := facts()["memory"]["folder-name-characters"]):  # A hash follows.
        known = visible.project.entries(projects)
        key = next((name for name in known if name.startswith(f"{key[:limit]}-")), key)
    return f"{projects}/{key}/memory"


def _generated_index(visible: VisibleFiles, folder: str) -> str:
    limits, lines = facts()["memory"], []
    for path in list(visible.markdown_under(folder))[: limits["generated-lines"]]:
        if document := visible.document(path):
            title = document.header.text("name") or basename(path).removesuffix(".md")
            cue = " ".join(document.header.text("description").split())
            line = f"- [{title}]({path[len(folder) + 1 :]}){cue and f' — {cue}'}"
            lines.append(shortened(line, limits["generated-line-units"]))
    return utf16_prefix("".join(f"{line}\n" for line in lines), limits["generated-units"]).strip()


def _cut_warning(whole: str, kept: str) -> str:
    limits = facts()["memory"]
    lines, kept_lines = whole.count("\n") + 1, kept.count("\n") + 1
    size, limit = f"{lines} lines", limits["lines"]
    if lines <= limit:
        size, limit = (f"{count / 1024:.1f}KB" for count in (utf16_length(whole), limits["units"]))
    first_lost = whole[len(kept) :].partition("\n")[2].lstrip().partition("\n")[0]
    return wrapper(
        "memory-cut",
        size=size,
        limit=limit,
        lost=lines - kept_lines,
        lines=lines,
        line=kept_lines + 1,
        quote=shortened(first_lost, 80),
    )
