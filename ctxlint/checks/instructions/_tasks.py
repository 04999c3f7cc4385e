"""The package scripts, make targets and just recipes that a project defines."""

import json
import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from ctxlint.checks._evidence import evidence
from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown.references import TaskReference
from ctxlint.project.files import Project, per_project

# pnpm, Yarn and Bun also run installed programs and their own commands by name.
_SCRIPT_NAME = lazy_regex(
    r".+:.+|build|dev|start|test|lint|format|check|type-?check|clean|e2e|preview|watch|coverage"
)
_MAKE_RULE = lazy_regex(r"^([^\s#:=][^#:=\n]*+)::?(?![:=])", re.MULTILINE)
# Unlike a catch-all that only swallows arguments, this one hands the name on, as Sphinx's does.
_FORWARDS_ANY_TARGET = lazy_regex(r"^%:.*\n\t(?!@?echo).*\$@", re.MULTILINE)
_MAKE_INCLUDE = lazy_regex(r"^[-s]?include[ \t]+(.+)", re.MULTILINE)
_JUST_RECIPE = lazy_regex(r"^(?:alias +|mod\?? +|@)?([\w-]+)", re.MULTILINE)
_JUST_INCLUDE = lazy_regex(r"""^import\?? +["'](.+)["']""", re.MULTILINE)
_WRITES_MAKEFILES = ("CMakeLists.txt", "configure.ac", "Makefile.am", "Makefile.in")


class Tasks(NamedTuple):
    """What one kind of task runner knows anywhere in the project."""

    noun: str
    files: tuple[str, ...]
    names: frozenset[str]
    patterns: tuple[str, ...] = ()  # Globs for names that cannot be listed.

    def has(self, name: str) -> bool:
        return name in self.names or any(fnmatchcase(name, glob) for glob in self.patterns)


def tasks_lacking(project: Project, task: TaskReference, command: str) -> Tasks | None:
    """Return the tasks that should hold this one, if there are some and they do not."""
    if task.tool == "make":
        tasks = _make_targets(project)
    elif task.tool == "just":
        tasks = _just_recipes(project)
    elif command.startswith(("npm ", "pnpm run ")) or _SCRIPT_NAME.fullmatch(task.name):
        tasks = _package_scripts(project)
    else:
        return None
    return tasks if tasks.files and not tasks.has(task.name.split("::")[0]) else None


@per_project
def _package_scripts(project: Project) -> Tasks:
    files = tuple(project.by_name.get("package.json", ()))
    names: set[str] = set()
    for path, text in _texts(project, files):
        try:
            names.update(json.loads(text).get("scripts", ()))
        except (ValueError, AttributeError, TypeError, RecursionError):
            if "/" not in path:
                return Tasks("script", (), frozenset())
    return Tasks("script", files, frozenset(names))


@per_project
def _make_targets(project: Project) -> Tasks:
    files = _files(project, r"(?:GNU)?[Mm]akefile(?:\..+)?|.+\.(?:mk|make|mak)")
    names: set[str] = set()
    patterns = ["*"] if any(name in project.by_name for name in _WRITES_MAKEFILES) else []
    for _, text in _texts(project, files):
        text = text.replace("\\\n", " ")
        patterns += ["*"] if _includes_unknown(project, _MAKE_INCLUDE, text) else []
        patterns += ["*"] if _FORWARDS_ANY_TARGET.search(text) else []
        for target in " ".join(_MAKE_RULE.findall(text)).split():
            glob = re.sub(r"\$[({].*[)}]|\$.*|%", "*", target)
            if "*" not in glob:
                names.add(target)
            elif glob.strip("*"):
                patterns.append(glob)
            elif target != "%":  # A variable, whose words are somewhere in the file.
                names.update(re.findall(r"[\w.-]+", " ".join(re.findall(r"=.*", text))))
    return Tasks("target", files, frozenset(names), tuple(patterns))


@per_project
def _just_recipes(project: Project) -> Tasks:
    files = _files(project, r"\.?[Jj]ustfile|.+\.just")
    texts = [text for _, text in _texts(project, files)]
    names = frozenset(name for text in texts for name in _JUST_RECIPE.findall(text))
    unknown = any(_includes_unknown(project, _JUST_INCLUDE, text) for text in texts)
    return Tasks("recipe", files, names, ("*",) if unknown else ())


def _includes_unknown(project: Project, include: re.Pattern[str], text: str) -> bool:
    names = (posixpath.basename(path) for path in " ".join(include.findall(text)).split())
    return any(name not in project.by_name and "env" not in name.lower() for name in names)


def _files(project: Project, name: str) -> tuple[str, ...]:
    named = filter(re.compile(name).fullmatch, project.by_name)
    return tuple(path for each in named for path in project.by_name[each])


def _texts(project: Project, paths: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    return ((path, evidence(project, path)) for path in paths)
