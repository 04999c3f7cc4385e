"""Why a file that looks like configuration is not in a launch."""

from collections.abc import Iterator
from posixpath import basename, dirname

from ctxlint.agents.catalog import PlacedFile, catalog
from ctxlint.agents.git_ignored import is_git_ignored
from ctxlint.agents.instructions import Instructions
from ctxlint.agents.memory import memory_folders
from ctxlint.agents.misplaced import misplaced_files
from ctxlint.agents.paths import is_within
from ctxlint.agents.skills import subagent_fault
from ctxlint.agents.specimens import is_specimen
from ctxlint.agents.strays import stray_files
from ctxlint.agents.visible_files import VisibleFiles
from ctxlint.markdown.stripping import sent_text

_OTHER_CLIENTS = {
    "gemini": "it is for Gemini CLI",
    "cursor": "it is for Cursor",
    "copilot": "it is for Copilot",
    "plugin": "it loads only where its plugin is installed",
    "any": "it is not in `.claude/skills/`, so it loads only where it is installed",
}


def skip_reasons(instructions: Instructions) -> Iterator[tuple[str, str]]:
    """Yield what would explain each file's absence. A later reason for a file is the better one."""
    project, cwd = instructions.visible.project, instructions.cwd
    for placed in catalog(project):
        if is_within(placed.folder, cwd) or is_within(cwd, placed.folder):
            yield project.real(placed.path), _reason(instructions, placed)
    for memory in memory_folders(project):
        if memory.index and not memory.index.specimen and is_within(memory.path, cwd):
            is_subagents = "agent-memory" in memory.path
            reason = (
                "no subagent has it as its `memory`"
                if is_subagents
                else "it is not the memory in use"
            )
            yield memory.index.path, reason
    yield from ((found.path, found.cause) for found in misplaced_files(project))
    yield from ((x.path, x.cause) for x in stray_files(project) if project.real(x.path) == x.path)


def skills_to_be_linked(visible: VisibleFiles) -> Iterator[str]:
    """Yield the skills that an install step may link or copy into an ignored skills folder."""
    project = visible.project
    for placed in catalog(project):
        if placed.kind == "skill" and placed.client == "any":
            link = f".claude/skills/{basename(dirname(placed.path))}"
            is_free = not visible.is_folder(link) and not is_specimen(project, placed.path)
            if is_free and is_git_ignored(visible.project, f"{link}/"):
                yield placed.path


def _reason(instructions: Instructions, placed: PlacedFile) -> str:
    if placed.client in _OTHER_CLIENTS:
        return _OTHER_CLIENTS[placed.client]
    if placed.path.endswith("AGENTS.override.md"):
        return "it is for Codex"
    document = instructions.visible.document(placed.path)
    if document is None:
        return "it cannot be read, or is a link that leaves the project"
    if placed.kind == "subagent" and (key := subagent_fault(document.header)):
        return "its header does not parse" if document.header.fault else f"it has no valid `{key}`"
    if placed.kind == "output-style":
        return "`outputStyle` does not select it"
    if placed.kind in ("subagent", "command") and not is_within(instructions.cwd, placed.folder):
        return f"it loads only when the client is started in `{placed.folder}/`"
    if placed.kind not in ("instructions", "rule"):
        return "`skillOverrides` turns it off"
    if instructions.is_off:
        return "`CLAUDE_CODE_DISABLE_CLAUDE_MDS` is set"
    if not sent_text(document):
        return "it is empty once its header and comments are removed"
    hider = instructions.hider_of(placed.folder) if placed.client == "agents" else None
    return f"`{hider}` hides it" if hider else "the `instructionFiles` setting leaves it out"
