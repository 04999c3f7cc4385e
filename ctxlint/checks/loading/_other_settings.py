"""Settings of the other clients that change nothing about what they load."""

import re
from collections.abc import Iterator
from posixpath import dirname

from ctxlint.agents.catalog import placements
from ctxlint.agents.json_files import strings_of, table
from ctxlint.agents.other_clients.launch import OtherLaunch
from ctxlint.checks._path_index import path_index
from ctxlint.findings import Problem, quote
from ctxlint.project.files import Project
from ctxlint.source import Span


def other_setting_problems(project: Project, started: OtherLaunch) -> Iterator[Problem]:
    about, title = started.facts.get("settings", {}), started.title
    for layer in started.setup.layers:
        for old, new in about.get("former", {}).items():
            if old in layer.values and started.setup.get(*new.split(".")) is None:
                span = _place(project, layer.path, old)
                yield Problem(span, f"{title} no longer reads `{old}`.", f"Set `{new}` instead.")
        for key in about.get("misplaced", ()):
            for name in (name for name, inner in layer.values.items() if key in table(inner)):
                yield Problem(
                    _place(project, layer.path, key),
                    f"{title} ignores `{key}` here, because it falls under {quote(f'[{name}]')}.",
                    "Move it above the first table.",
                )
        if layer.scope == "project":
            yield from _unread_names(project, started, layer.path, layer.values)
    for path, glob in started.instructions.globs:
        is_inside = not re.match(r"[~/{]|\.\./|\w+:", glob) and path in project.files
        is_missing = is_inside and not next(started.instructions.matching(glob), None)
        if is_missing and not path_index(project).is_output(glob):
            summary = f"{quote(glob)} matches no file, so {title} loads nothing for it."
            yield Problem(_place(project, path, glob), summary, "Correct the path, or delete it.")


def _unread_names(
    project: Project, started: OtherLaunch, path: str, values: dict[str, object]
) -> Iterator[Problem]:
    files = started.instructions
    if files.facts["pick"] != "first-in-folder" or "names-setting" not in files.facts:
        return
    for name in strings_of(values.get(files.facts["names-setting"])):
        found = [name] if name in project.files else []
        found = project.by_name.get(name, found)
        # Another agent's file is a usual fallback, for the day that AGENTS.md is gone.
        is_for_others = any(p in placements(project) or name == "README.md" for p in found)
        if not found or (is_for_others and "/" not in name):
            continue
        firsts = [next(iter(files.in_folder(dirname(each))), "") for each in found]
        if "/" in name:
            cause = "a fallback is a file name, not a path"
        elif not set(found) & set(firsts):
            cause = f"it takes one file a folder, and {quote(firsts[0])} comes first"
        else:
            continue
        yield Problem(
            _place(project, path, name),
            f"{started.title} never reads {quote(name)}: {cause}.",
            "Move its text to AGENTS.md.",
            involves=tuple(found),
        )


def _place(project: Project, path: str, word: str) -> Span:
    source = project.read(path)
    found = source and re.search(rf"(?m)^[^#\n]*?({re.escape(word)})", source.text)
    return source.span(*found.span(1)) if source and found else Span(path)
