"""The memory index that Claude Code loads at launch, and where it cuts one."""

import os
import re
from posixpath import basename

from ctxlint.agents.client import facts, first_units, shortened, units, wrapper
from ctxlint.agents.entries import Entry
from ctxlint.agents.settings import ClientSettings
from ctxlint.agents.visible_files import VisibleFiles
from ctxlint.markdown.stripping import sent_text

INDEX = "MEMORY.md"


def kept_part(index: str) -> str:
    """Return the start of an index's sent text, as far as the client loads it."""
    limits = facts()["memory"]
    kept = "\n".join(index.split("\n", limits["lines"])[: limits["lines"]])
    if units(kept) <= limits["units"]:
        return kept
    whole_lines = first_units(kept, limits["units"] + 1).rpartition("\n")[0]
    return whole_lines or first_units(kept, limits["units"])


def memory_entry(settings: ClientSettings, cwd: str) -> Entry | None:
    visible, folder = settings.visible, _folder(settings, cwd)
    if folder is None:
        return None
    path = f"{folder}/{INDEX}"
    document = visible.document(path)
    whole = sent_text(document.source) if document else _generated_index(visible, folder)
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


def _folder(settings: ClientSettings, cwd: str) -> str | None:
    visible = settings.visible
    off = settings.is_set("CLAUDE_CODE_DISABLE_AUTO_MEMORY")
    if off or settings.get("autoMemoryEnabled") is False or not visible.user_folder:
        return None
    chosen = re.sub(
        "^~(?=/)", lambda _: visible.home or "", settings.get("autoMemoryDirectory") or ""
    )
    if os.path.isabs(chosen):
        return chosen.rstrip("/")
    projects = f"{visible.user_folder}/projects"
    key = re.sub("[^A-Za-z0-9]", lambda other: "-" * units(other[0]), _owner(visible, cwd))
    if len(key) > (limit := facts()["memory"]["folder-name-characters"]):  # A hash follows.
        known = visible.project.entries(projects)
        key = next((name for name in known if name.startswith(f"{key[:limit]}-")), key)
    return f"{projects}/{key}/memory"


def _owner(visible: VisibleFiles, cwd: str) -> str:
    """Return the folder that memory is kept for. A repository's worktrees share one."""
    top = visible.repository_root(cwd)
    folder = visible.absolute(cwd if top is None else top)
    pointer = os.fsdecode(visible.project.head(f"{folder}/.git", 4096))
    main = re.match(r"gitdir: (.*)/\.git/worktrees/", pointer)
    return visible.absolute(os.path.join(folder, main[1])) if main else folder


def _generated_index(visible: VisibleFiles, folder: str) -> str:
    limits, lines = facts()["memory"], []
    for path in list(visible.markdown_under(folder))[: limits["generated-lines"]]:
        if document := visible.document(path):
            title = document.header.text("name") or basename(path).removesuffix(".md")
            cue = " ".join(document.header.text("description").split())
            line = f"- [{title}]({path[len(folder) + 1 :]}){cue and f' — {cue}'}"
            lines.append(shortened(line, limits["generated-line-units"]))
    return first_units("".join(f"{line}\n" for line in lines), limits["generated-units"]).strip()


def _cut_warning(whole: str, kept: str) -> str:
    limits = facts()["memory"]
    lines, kept_lines = whole.count("\n") + 1, kept.count("\n") + 1
    size, limit = f"{lines} lines", limits["lines"]
    if lines <= limit:
        size, limit = (f"{count / 1024:.1f}KB" for count in (units(whole), limits["units"]))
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
