"""Where text may go, so that every agent that read it at launch can still reach it."""

import json
import re
import sys
import unicodedata
from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from itertools import count
from posixpath import basename, dirname, join
from typing import NamedTuple

from ctxlint.agents.agent_launch import AgentLaunch
from ctxlint.agents.catalog import INSTRUCTION_NAMES
from ctxlint.agents.coloading import load_contexts
from ctxlint.agents.launch import ClaudeLaunch
from ctxlint.agents.listing import bundled_width
from ctxlint.agents.paths import folders_above
from ctxlint.lazy_regex import lazy_regex
from ctxlint.project.globs import is_ignored

_LONGEST_NAME = 40
_LISTING_LINE = 300  # The most columns that a new skill's line takes.
_RESERVED_ON_WINDOWS = lazy_regex(r"con|prn|aux|nul|(?:com|lpt)\d")
# In a skill, these run a command or are replaced by the skill's arguments.
_ACTIVE_IN_A_SKILL = lazy_regex(r"!`|```!|\$(?:ARGUMENTS|\d|\{CLAUDE_)|(?<!\S)@[\w./]")
# A file in such a folder is published, or is taken for a page or a migration.
_SERVED = lazy_regex(r"(?:^|/)(?:\.|public|static|assets|docs?|content|pages|resources|migrations)")


class Form(Enum):
    DOC = "doc"  # Read when the pointer's occasion comes up.
    SKILL = "skill"
    RULE = "rule"  # With `paths:`.
    NESTED = "nested"  # A folder's own instruction file.


class Destination(NamedTuple):
    form: Form
    path: str
    header: str = ""
    patterns: tuple[str, ...] = ()  # Of a rule.
    listed: str = ""  # The line that a skill adds to the launch.
    # A CLAUDE.md to put beside a nested AGENTS.md, which Claude Code would otherwise not load.
    importer: str | None = None


class Origin(NamedTuple):
    path: str
    base: str  # The folder that it configures. Its paths, and its pointers', start there.
    is_claude_only: bool
    copies: tuple[str, ...]  # Other agents' files with the same text, which are kept in step.


class Destinations:
    """Hands out paths that are free, each once."""

    def __init__(self, started: AgentLaunch) -> None:
        self._started, self._project = started, started.visible.project
        self._taken: set[str] = set()
        self._entries: dict[str, set[str]] = {}
        self._names: dict[tuple[str, str], Iterator[str]] = {}

    def origin(self, path: str) -> Origin:
        project = self._project
        contexts = load_contexts(project).get(path, [])
        base = min((context.folder for context in contexts), key=len, default="")
        is_shared = any(context.client != "claude" for context in contexts)
        copies = []
        for other in (join(base, name) for name in INSTRUCTION_NAMES):
            if other in project.files and project.real(other) == other != path:
                data = project.data(other) or b""
                if data == project.data(path):
                    copies.append(other)
                # A few lines in AGENTS.md often send the other agents on to CLAUDE.md.
                is_stub = len(data) < 1500 and basename(other) != "CLAUDE.md"
                is_shared |= is_stub and basename(path).encode() in data
        is_claude_only = self._started.agent == "claude" and not is_shared and not copies
        return Origin(path, base, is_claude_only, tuple(copies))

    def doc(self, origin: Origin, title: str) -> Destination | None:
        # `docs/` comes late, because a site may be built from it.
        shared = (".agents/docs", "docs/agents")
        folders = (".claude/docs", *shared) if origin.is_claude_only else shared
        paths = (self._free(join(origin.base, folder), title, ".md") for folder in folders)
        return next((Destination(Form.DOC, path) for path in paths if path), None)

    def skill(self, origin: Origin, title: str, description: str, body: str) -> Destination | None:
        if _ACTIVE_IN_A_SKILL.search(body) or self._listing_room < _LISTING_LINE:
            return None
        if self._started.agent == "claude" and not origin.is_claude_only:
            return None
        folder = ".claude/skills" if origin.is_claude_only else ".agents/skills"
        if not (path := self._free(join(origin.base, folder), title, "/SKILL.md")):
            return None
        self._listing_room -= _LISTING_LINE
        quoted = json.dumps(re.sub("-{3,}", "-", description), ensure_ascii=False)
        header = f"---\nname: {basename(dirname(path))}\ndescription: {quoted}\n---\n\n"
        return Destination(
            Form.SKILL, path, header, listed=f"- {basename(dirname(path))}: {description}"
        )

    def rule(self, origin: Origin, title: str, patterns: tuple[str, ...]) -> Destination | None:
        if not origin.is_claude_only or not patterns:
            return None
        path = self._free(join(origin.base, ".claude/rules"), title, ".md")
        return scoped_rule(path, patterns) if path else None

    def nested(self, origin: Origin, folder: str) -> Destination | None:
        name = basename(origin.path)
        if name not in ("AGENTS.md", "GEMINI.md") or origin.copies or _SERVED.search(folder):
            return None
        path, importer = (join(origin.base, folder, each) for each in (name, "CLAUDE.md"))
        is_hidden = name == "AGENTS.md" and any(
            join(origin.base, each) in self._project.files
            for each in ("CLAUDE.md", ".claude/CLAUDE.md")
        )
        if not all(self._is_usable(each) and not self._exists(each) for each in (path, importer)):
            return None
        self._taken.add(path.casefold())
        return Destination(Form.NESTED, path, importer=importer if is_hidden else None)

    def _free(self, folder: str, title: str, ending: str) -> str | None:
        """Return an unused path in the folder, or None if the folder will not do."""
        # Each title takes up its numbers where it left off.
        for name in self._names.setdefault((folder, next(_names(title))), _names(title)):
            path = f"{folder}/{name}{ending}"
            is_skill = ending.startswith("/")
            if not self._exists(dirname(path) if is_skill else path) and not (
                is_skill and name in self._called
            ):
                break
        if not self._is_usable(path):
            return None
        self._taken |= {path.casefold(), dirname(path).casefold()}
        return path

    def _exists(self, path: str) -> bool:
        """Ignore case and the spelling of accents, as most people's file systems do."""
        folder, _, name = path.rpartition("/")
        if folder not in self._entries:
            names = (unicodedata.normalize("NFC", each) for each in self._project.entries(folder))
            self._entries[folder] = set(map(str.casefold, names))
        return path.casefold() in self._taken or name.casefold() in self._entries[folder]

    def _is_usable(self, path: str) -> bool:
        """Tell whether a new file there would be committed, under that very path."""
        project, above = self._project, folders_above(path)
        if project.real(path) != path or any(map(project.is_file, above)):
            return False
        ignore_files = [
            (join(folder, ""), tuple(source.text.split("\n")))
            for folder in above
            if (source := project.read(join(folder, ".gitignore")))
        ]
        return not is_ignored(path, ignore_files) and project.listing.submodules.isdisjoint(above)

    @cached_property
    def _called(self) -> set[str]:
        """The names of the skills and commands that there are."""
        paths = (entry.path.removesuffix("/SKILL.md") for entry in self._started.on_call)
        return {basename(path).removesuffix(".md") for path in paths}

    @cached_property
    def _listing_room(self) -> int:
        """The columns that are left. Past them a skill has no description, and is never chosen."""
        started = self._started
        if not isinstance(started, ClaudeLaunch):
            return sys.maxsize
        used = sum(len(e.text.encode()) for e in started.listed if e.layer != "subagent")
        return started.offerings.listing_budget - bundled_width(started.settings) - used


def scoped_rule(path: str, patterns: tuple[str, ...]) -> Destination:
    items = "".join(f'  - "{pattern}"\n' for pattern in patterns)
    return Destination(Form.RULE, path, f"---\npaths:\n{items}---\n\n", patterns)


def _names(title: str) -> Iterator[str]:
    plain = re.sub(r"[(（].*?[)）]", " ", title).partition(" — ")[0]
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", plain).lower()) or ["notes"]
    while len(words) > 1 and len("-".join(words)) > _LONGEST_NAME:
        words.pop()
    name = "-".join(words)[:_LONGEST_NAME]
    if not _RESERVED_ON_WINDOWS.fullmatch(name) and f"{name.upper()}.md" not in INSTRUCTION_NAMES:
        yield name
    yield from (f"{name}-{number}" for number in count(2))
