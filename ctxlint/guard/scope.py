"""A quick guess at whether a file is an agent's configuration or memory.

The load model takes many times longer to import than this takes to run. A wrong yes costs only
that time, since the model has the last word, so every test here errs that way.
"""

import os
import re

_INSTRUCTION_NAMES = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "GEMINI.md")
_INDEX = "MEMORY.md"
_MOST_BYTES = 4 * 1024 * 1024  # The client loads nothing larger.
_PROSE = (".md", ".mdc", ".txt", ".text", ".rst", ".adoc", ".asciidoc", ".org")
_SETTINGS = (".json", ".jsonc", ".toml")
# These are held against the lower-case path, since a name in the wrong case is a finding too.
_AGENT_STEMS = ("claude", "agent", "agents", "gemini", "skill", "memory", "copilot-instructions")
_AGENT_NAMES = (
    ".cursorrules",
    ".claudeignore",
    ".mcp.json",
    "mcp.json",
    "opencode.json",
    "opencode.jsonc",
)
_AGENT_FOLDERS = (
    *("/.claude/", "/.claude-plugin/", "/.agents/", "/.codex/", "/.cursor/", "/.gemini/"),
    *("/.opencode/", "/.config/opencode/", "/.github/instructions/"),
)
_PLUGIN_PARTS = ("commands", "agents", "output-styles", "skills", "hooks")
# Settings in which any file or folder can be named as instructions, commands or subagents.
_NAMING_FILES = (
    ".claude-plugin/plugin.json",
    ".claude-plugin/marketplace.json",
    ".codex/config.toml",
    ".gemini/settings.json",
    "opencode.json",
    "opencode.jsonc",
)


def may_reach_the_model(path: str, new_content: str, launch_folder: str) -> bool:
    """`new_content` is the whole text that a Write gives, and is empty for an Edit."""
    # A worktree lies under `.claude/`, but what it holds is a project like any other.
    spelling = path.replace(os.sep, "/").lower().replace("/.claude/worktrees/", "/")
    name = spelling.rpartition("/")[2]
    if name in _AGENT_NAMES or (name.endswith(".md") and name.partition(".")[0] in _AGENT_STEMS):
        return True
    if not spelling.endswith(_PROSE + _SETTINGS) or "/.claude/plans/" in spelling:
        return False
    folders = _folders_above(path)
    if any(folder in spelling for folder in _AGENT_FOLDERS):
        return True
    if user_folder() in folders or _is_in_plugin(folders):
        return True
    if spelling.endswith(".md") and _may_be_a_note(folders, new_content, launch_folder):
        return True
    around = [launch_folder, *folders]
    return spelling.endswith(_PROSE) and (
        _may_be_named(path, around) or _may_be_imported(path, around)
    )


def user_folder() -> str:
    """Return the folder of Claude Code's personal files."""
    return os.path.abspath(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude"))


def _folders_above(path: str) -> list[str]:
    """Return the folders that hold a path, innermost first."""
    folders = [os.path.dirname(path)]
    while (parent := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(parent)
    return folders


def _is_in_plugin(folders: list[str]) -> bool:
    return any(
        os.path.basename(folder) in _PLUGIN_PARTS
        and os.path.isdir(os.path.join(os.path.dirname(folder), ".claude-plugin"))
        for folder in folders
    )


def _may_be_a_note(folders: list[str], new_content: str, launch_folder: str) -> bool:
    has_type = new_content.lstrip("\ufeff").startswith("---") and "type:" in new_content
    return (
        has_type
        or "memor" in os.path.basename(folders[0]).lower()
        or any(os.path.exists(os.path.join(folder, _INDEX)) for folder in folders)
        or not set(folders).isdisjoint(chosen_memory_folders(launch_folder))
    )


def chosen_memory_folders(launch_folder: str) -> list[str]:
    """Return each `autoMemoryDirectory` in the settings. The client ignores a relative one."""
    settings = (
        _text(os.path.join(user_folder(), "settings.json"))
        + _text(os.path.join(launch_folder, ".claude", "settings.json"))
        + _text(os.path.join(launch_folder, ".claude", "settings.local.json"))
    )
    chosen = re.findall(r'"autoMemoryDirectory"\s*:\s*"([^"]+)"', settings)
    folders = map(os.path.expanduser, chosen)
    return [os.path.normpath(folder) for folder in folders if os.path.isabs(folder)]


def _may_be_named(path: str, folders: list[str]) -> bool:
    """Tell whether some settings give the file's name, a glob for it or a folder above it."""
    from fnmatch import fnmatchcase

    *folder_names, name = path.split(os.sep)
    files = (os.path.join(folder, file) for folder in set(folders) for file in _NAMING_FILES)
    for word in re.findall(r"""["']([^"'\s]+)["']""", "".join(map(_text, files))):
        last = word.rstrip("/").rpartition("/")[2]
        if word.startswith("./") and last in folder_names:
            return True
        if last.endswith(_PROSE) and fnmatchcase(name, last):
            return True
    return False


def _may_be_imported(path: str, folders: list[str]) -> bool:
    """Tell whether a link or a chain of `@` words leads from some instructions to the file."""
    pending: list[str] = []
    for folder in {*folders, user_folder(), *(os.path.join(f, ".claude") for f in folders)}:
        pending += (os.path.join(folder, name) for name in _INSTRUCTION_NAMES)
        if folder == user_folder() or folder.endswith(".claude"):
            for inner, _, names in os.walk(os.path.join(folder, "rules")):
                pending += (os.path.join(inner, name) for name in names)
    wanted, seen = os.path.realpath(path), set()
    while pending:
        candidate = pending.pop()
        is_file = os.path.isfile(candidate)
        # Following links is the slow part, and a file that is absent matters only if it is ours.
        if not is_file and os.path.basename(candidate) != os.path.basename(path):
            continue
        if (real := os.path.realpath(candidate)) == wanted:
            return True
        if is_file and real not in seen:
            seen.add(real)
            pending += (os.path.join(os.path.dirname(real), word) for word in _imports(real))
    return False


def _imports(path: str) -> set[str]:
    words = re.findall(r"@((?:\\ |[^\s#])+)", _text(path).replace("](", " "))
    return {os.path.expanduser(word.replace("\\ ", " ").rstrip(".,;:!?)]}*_`|/")) for word in words}


def _text(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return file.read(_MOST_BYTES).decode(errors="replace")
    except OSError:
        return ""
