import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from ctxlint.agents.client import facts
from ctxlint.agents.imports import extension, is_importable, mentions_in, named_path, target_of
from ctxlint.agents.instructions import Loaded
from ctxlint.agents.launch import claude_files
from ctxlint.agents.specimens import is_example
from ctxlint.agents.visible_files import VisibleFiles
from ctxlint.checks._places import join, names_a_file, places
from ctxlint.checks.loading._respelling import Respelling, respelled
from ctxlint.findings import Edit, Fix, Level, Problem, quote
from ctxlint.markdown import stance
from ctxlint.markdown.mentions import Mention
from ctxlint.markdown.prompt_text import INSTRUCTION_KINDS, PromptText
from ctxlint.project.files import Project

KINDS = INSTRUCTION_KINDS
_MOST = 500
_PLACEHOLDER = re.compile(r"path/to|[<>{}$]|\.\.\.|\b(?:file(?:name)?|foo|example|xxx)\.")


def check_file(text: PromptText, project: Project) -> Iterator[Problem]:
    loaded = claude_files(project).get(text.path) if "@" in text.source.text else None
    if loaded is None:
        return
    visible = VisibleFiles(project, shared=True)
    for _, group in groupby(mentions_in(project, text.document)[:_MOST], lambda each: each.start):
        readings = [each for each in group if each.place != "list-code"]
        targets = (target_of(visible, text.path, each) for each in readings)
        if found := next((target for target in targets if target and visible.has(target)), None):
            yield from _refused(loaded, readings[0], found, project)
        elif readings and (meant := respelled(visible, text.source, readings[0])):
            yield from _misspelt(loaded, readings[0], meant, project)
        elif readings:
            yield from _absent(loaded, readings[0], project)


def _problem(
    loaded: Loaded, mention: Mention, cause: str, advice: str, level: Level | None = None
) -> Problem:
    span = loaded.document.source.span(mention.start, mention.end)
    return Problem(
        span, f"{quote('@' + mention.word)} loads nothing because {cause}.", advice, level=level
    )


def _refused(loaded: Loaded, mention: Mention, target: str, project: Project) -> Iterator[Problem]:
    hops = facts()["import-hops"]
    if not is_importable(target):
        cause = f"Claude Code does not import `.{extension(target)}` files"
        advice = "Import a `.md` or `.txt` file instead, or drop the `@` and say when to read it."
        yield _problem(loaded, mention, cause, advice)
    elif loaded.hops == hops and project.real(target) not in claude_files(project):
        cause = (
            f"it is {hops + 1} imports away from {quote(loaded.origin)}, and {hops} is the limit"
        )
        yield _problem(loaded, mention, cause, f"Import it from {quote(loaded.origin)} itself.")


def _misspelt(
    loaded: Loaded, mention: Mention, meant: Respelling, project: Project
) -> Iterator[Problem]:
    source = loaded.document.source
    span = source.span(mention.start, meant.end)
    if not is_importable(meant.target):
        yield from _refused(loaded, mention, meant.target, project)
    elif project.real(meant.target) not in claude_files(project):  # Or this only refers to it.
        yield Problem(
            span,
            f"{quote(source.text[mention.start : meant.end])} loads nothing because {meant.cause}.",
            meant.advice or f"Write {quote(meant.spelling)}.",
            fix=None if meant.advice else Fix((Edit(span, meant.spelling),), safe=True),
            involves=(meant.target,),
        )


def _absent(loaded: Loaded, mention: Mention, project: Project) -> Iterator[Problem]:
    path, importer = named_path(mention.word), loaded.entry.path
    path = re.sub(r"(?<=\.md)[^\x00-\x7f].*", "", path)
    if mention.place != "text" or _PLACEHOLDER.search(path) or is_example(importer):
        return
    if path.startswith("~/"):
        summary = f"{quote('@' + path)} was not checked: it is in each person's home folder."
        span = loaded.document.source.span(mention.start, mention.end)
        yield Problem(span, summary, "That is fine for a personal file.", level="info")
        return
    target = join(posixpath.dirname(importer), path)
    is_document = extension(path) in ("md", "mdx", "mdc", "txt")
    if target.startswith(("../", "/Users/", "/home/")) or (
        not path.startswith("/") and project.is_outside(target)
    ):
        cause = "it is outside the project, unless each person has the file and approves it"
        yield _problem(loaded, mention, cause, "Move the text into the project.", "warning")
    elif target in project.folders and "/" in path:
        advice = "Import each file, or drop the `@` if this only points the way."
        yield _problem(loaded, mention, "it is a folder", advice, "warning")
    elif (
        not path.startswith("/")
        and names_a_file(path)
        and (is_document or _is_anchored(path, target, project))
    ):
        known = places(project)
        if (
            known.is_output(target)
            or known.is_out_of_sight(target)
            or ".local." in path
            or stance.is_example(loaded.document, mention.block)
        ):
            return
        cause = "imports take no wildcards" if "*" in path else "there is no such file"
        likely = known.likely_place(target)
        moved = likely and posixpath.relpath(likely, posixpath.dirname(importer) or ".")
        advice = (
            f"It is probably {quote('@' + moved)} now."
            if moved
            else "Correct the path, or delete it."
        )
        yield replace(_problem(loaded, mention, cause, advice), involves=(target,))


def _is_anchored(path: str, target: str, project: Project) -> bool:
    """Tell a path of the project from one inside a package, such as `@scope/name/index.js`."""
    return path.startswith(("./", "../")) or (
        "/" in path and posixpath.dirname(target) in project.folders
    )
