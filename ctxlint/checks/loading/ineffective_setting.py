import posixpath
import re
from collections.abc import Iterator

from ctxlint.agents.client import facts
from ctxlint.agents.json_files import dig
from ctxlint.agents.launch import launch
from ctxlint.agents.settings import LOCAL, SHARED, read_settings
from ctxlint.agents.specimens import is_specimen
from ctxlint.findings import Problem, quote
from ctxlint.project.files import Project
from ctxlint.source import Span


def check_project(project: Project) -> Iterator[Problem]:
    for path in project.by_name.get(".claudeignore", ()):
        if not is_specimen(project, path):
            yield Problem(
                Span(path),
                "Claude Code does not read `.claudeignore`, so these files are still open to it.",
                "List them as `Read(...)` entries under `permissions.deny` in "
                "`.claude/settings.json`.",
            )
    for ending in (SHARED, LOCAL):
        for path in project.by_name.get(posixpath.basename(ending), ()):
            if f"/{path}".endswith(f"/{ending}") and not is_specimen(project, path):
                yield from _of_file(project, path, path.removesuffix(ending).rstrip("/"))


def _of_file(project: Project, path: str, folder: str) -> Iterator[Problem]:
    source, file = project.read(path), read_settings(project, path)
    if source is None:
        return

    def place(word: str) -> Span:
        at = source.text.find(f'"{word}"')
        return source.span(at, at + len(word) + 2) if at >= 0 else Span(source.path)

    if file.fault:
        span = (
            place(file.fault.words[-1])
            if file.fault.words
            else source.line_span(min(file.fault.line, len(source.lines)))
        )
        yield Problem(
            span,
            f"Claude Code drops this whole file: {file.fault.cause}.",
            "Correct it; no permission or hook in it applies until then.",
        )
        return
    for pattern in file.values.get("claudeMdExcludes", ()):
        if not re.match(r"\*\*|/|[A-Za-z]:|\{", pattern):
            proper = "**/" + re.sub(r"^(?:\.{1,2}/|~/)+", "", pattern)
            yield Problem(
                place(pattern),
                f"{quote(pattern)} excludes nothing, because it is matched against absolute paths.",
                f"Write {quote(proper)}.",
            )
    memory = file.values.get("autoMemoryDirectory")
    if memory and not re.match(r"/|~/|[A-Za-z]:", memory):
        yield Problem(
            place("autoMemoryDirectory"),
            "A relative `autoMemoryDirectory` is ignored.",
            "Give an absolute path, or one that starts with `~/`.",
        )
    if any(
        dig(file.values, "pluginConfigs", name, "options", "instructionFiles")
        for name in facts()["agents-md-plugins"]
    ):
        yield Problem(
            place("instructionFiles"),
            "`instructionFiles` is ignored in a project's settings.",
            "Import the file with `@AGENTS.md`, which works for everyone.",
        )
    if style := file.values.get("outputStyle"):
        styles = launch(project, folder, shared=True).offerings.styles
        # A name that is like none of the project's may be a personal style or a plugin's.
        for name, offer in styles.items() if style not in styles else ():
            stem = posixpath.basename(offer.place).removesuffix(".md")
            if style.lower().removesuffix(".md") in (name.lower(), stem.lower()):
                yield Problem(
                    place(style),
                    f"No output style is named exactly {quote(style)}, so none loads.",
                    f"Write {quote(name)}.",
                )
