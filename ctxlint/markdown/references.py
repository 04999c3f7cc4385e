"""The paths, links and task names in a text, found without parsing it.

Most of them exist, so where one stands (prose, code or a sample) is left for the caller to ask
about the few that do not.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ctxlint.lazy_regex import lazy_regex

# How a path is written: as a link's target, as a whole code span, as the script that a command
# runs, among other words, or as a file's name alone in a code span.
Form = Literal["link", "code", "run", "word", "name"]

_LONGEST = 300
_LINK = lazy_regex(r"\]\((?:<([^<>\n]{1,300})>|((?:[^\s()]|\([^\s()]*+\)){1,300}+))(?=\)| [\"'])")
_FROM_SLASH = lazy_regex(r"/[^\s`]*+")
_TO_SPACE = lazy_regex(r"[^\s`]*+")
_CODE_PATH = lazy_regex(r"([\w.][\w.+@/\[\]()-]*?)(?:[:#][\w:#,.()~–-]*)?")
_WORD_PATH = lazy_regex(
    r"""[("'*]*+([\w.][\w./-]*\.[a-z]{1,6})(?::[\d-]+)?(?:[)"'*.,:;!?]*+|[^\x00-\x7f][^/]*)""",
    re.ASCII,
)
_NAME = lazy_regex(
    r"`(\w[\w.-]{0,80}\.(?:mdx?|py|[cm]?[jt]sx?|go|rs|rb|java|kt|swift|cs|php|sh|vue|dart|cpp))`(?!\]\()"
)
_ROOTED = lazy_regex(
    r"\$\{?(?P<variable>CLAUDE_(?:SKILL_DIR|PLUGIN_ROOT))\}?\"?"
    r"/(?P<path>[\w./-]{1,300}+)(?![*{<$\[])",
    re.ASCII,
)
_HOME = lazy_regex(
    r"(?<![\w/.~}-])(?:[A-Z]:[\\/]+Users|(?:/mnt)?(?:/c)?/Users|/home)[\\/]+(?P<user>[\w.-]++)"
    r"[\\/][\w.\\/-]{1,300}"
)
# Stand-ins for a name, and the accounts of containers and build machines.
_ANYONE = lazy_regex(
    r"(?i)(?:your?|my)[\w-]*|\w*(?:user|name)\w*|me|foo|x+|\.+|alice|bob|j(?:ohn|ane)\w*|example|test"
    r"|shared|public|runner|ubuntu|node|app|dev|admin|agent|claude|vscode|linuxbrew|deploy|pi|sandbox"
)
_RUNNER = lazy_regex(
    r"\b(?:python3?|node|bash|sh|tsx|ts-node|ruby|php|pwsh|uv run|bun(?: run)?) \Z"
)
_COMMAND_START = lazy_regex(r"(?:^[ \t]*(?:\$ )?|`|&& )\Z", re.MULTILINE)
_TASK_NAME = r"([A-Za-z][\w:.-]*+)(?![^\s`;)&|])"
_TASKS = {
    "npm": rf" (?:run(?:-script)? |(?=test\b)){_TASK_NAME}",
    "pnpm": rf" (?:run )?+{_TASK_NAME}",
    "yarn": rf" (?:run )?+{_TASK_NAME}",
    "bun": rf" run {_TASK_NAME}",
    "make": rf" {_TASK_NAME}",
    "just": rf" {_TASK_NAME}",
}


class PathReference(NamedTuple):
    path: str  # Without a line number, anchor or symbol after it.
    start: int
    end: int
    form: Form


class RootedReference(NamedTuple):
    """A path that starts with a variable which the client fills in."""

    variable: str
    path: str  # From the folder that the variable names.
    start: int
    end: int


class TaskReference(NamedTuple):
    tool: str
    name: str
    start: int
    end: int


def path_references(text: str) -> Iterator[PathReference]:
    """Yield relative paths and links, and the names of source files and documents."""
    yield from links(text)
    yield from (PathReference(m[1], *m.span(1), "name") for m in _NAME.finditer(text))
    backwards = text[::-1]
    for tail in _FROM_SLASH.finditer(text):
        slash, end = tail.span()
        head = _TO_SPACE.match(backwards, len(text) - slash)
        start = len(text) - head.end() if head else slash
        if start < slash and end - start < _LONGEST and (found := _path(text, start, end)):
            yield found


def rooted_references(text: str) -> Iterator[RootedReference]:
    for match in _ROOTED.finditer(text) if "CLAUDE_" in text else ():
        path = match["path"].rstrip(".")
        yield RootedReference(
            match["variable"], path, match.start(), match.start("path") + len(path)
        )


def home_references(text: str) -> Iterator[PathReference]:
    """Yield the absolute paths inside one person's home folder."""
    may_have = "/Users" in text or "\\Users" in text or "/home/" in text
    for match in _HOME.finditer(text) if may_have else ():
        if not _ANYONE.fullmatch(match["user"]):
            path = match[0].rstrip(".")
            yield PathReference(path, match.start(), match.start() + len(path), "word")


def task_references(text: str) -> Iterator[TaskReference]:
    """Yield what is written as a command that runs a package script or a make or just target."""
    for tool, rest in _TASKS.items():
        if f"{tool} " in text:
            for match in re.finditer(tool + rest, text, re.ASCII):
                if _starts_command(text, match.start()) and match[1][-1] not in ":.-":
                    yield TaskReference(tool, match[1], *match.span())


def links(text: str) -> Iterator[PathReference]:
    """Yield the relative links."""
    for match in _LINK.finditer(text):
        group = 1 if match[1] else 2
        path = re.split(r"[#?]|:\d", match[group])[0]
        if path and not re.search(r"[:<>{}$*\\]|\A[/~@]|\Awww\.", path):
            yield PathReference(path, match.start(group), match.start(group) + len(path), "link")


def _path(text: str, start: int, end: int) -> PathReference | None:
    if text[start - 1 : start] == text[end : end + 1] == "`" and not text.startswith(
        "``", max(start - 2, 0)
    ):
        match = _CODE_PATH.fullmatch(text, start, end)
        if match and "/" in match[1] and not text.startswith("`](", end):
            return PathReference(match[1], *match.span(1), "code")
    elif (match := _WORD_PATH.fullmatch(text, start, end)) and "/" in match[1]:
        is_run = _RUNNER.search(text, max(start - 10, 0), start) or (
            text.startswith("./", start) and _starts_command(text, start)
        )
        return PathReference(match[1], *match.span(1), "run" if is_run else "word")
    return None


def _starts_command(text: str, offset: int) -> bool:
    return bool(_COMMAND_START.search(text, max(offset - 20, 0), offset))
