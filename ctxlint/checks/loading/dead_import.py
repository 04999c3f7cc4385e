import os
import posixpath
import re
from collections.abc import Iterator
from itertools import groupby

from ctxlint.agents.agent_choice import recorded_others
from ctxlint.agents.catalog import claude_placement
from ctxlint.agents.client_facts import facts
from ctxlint.agents.imports import extension, is_importable, mentions_in, named_path, target_of
from ctxlint.agents.instructions import DENIED, LoadedFile
from ctxlint.agents.launch import checked_launch, claude_files
from ctxlint.agents.paths import resolve
from ctxlint.agents.specimens import is_example
from ctxlint.agents.visible_files import checked_files
from ctxlint.checks._moved_paths import likely_place
from ctxlint.checks._path_index import names_a_file, path_index
from ctxlint.checks.loading._body_imports import body_import_problems
from ctxlint.checks.loading._respelling import Respelling, respelled
from ctxlint.findings import Edit, Fix, Level, Problem, quote
from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown import stance
from ctxlint.markdown.mentions import Mention
from ctxlint.markdown.prompt_text import INSTRUCTION_KINDS, PromptText
from ctxlint.project.files import Project

KINDS = INSTRUCTION_KINDS | {"skill", "command", "subagent", "output-style"}
_DOCUMENTS = ("md", "mdx", "mdc", "txt")
_MOST = 500
_PLACEHOLDER = lazy_regex(r"path/to|[<>{}$]|\.\.\.|\b(?:file(?:name)?|foo|example|xxx)\.")


def check_file(text: PromptText, project: Project) -> Iterator[Problem]:
    if "@" not in text.source.text:
        return
    if text.kind not in INSTRUCTION_KINDS:
        if placed := claude_placement(project, text.path):
            yield from body_import_problems(text, placed, project)
        return
    problems = list(_for_claude(text, project))
    if recorded_others(project):
        from ctxlint.checks.loading._inline_imports import failed_imports

        reported = {problem.span.start for problem in problems}
        problems += (p for p in failed_imports(text, project) if p.span.start not in reported)
    yield from problems


def _for_claude(text: PromptText, project: Project) -> Iterator[Problem]:
    if (loaded := claude_files(project).get(text.path)) is None:
        return
    visible = checked_files(project)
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
    loaded: LoadedFile, mention: Mention, cause: str, advice: str, level: Level | None = None
) -> Problem:
    span = loaded.document.source.span(mention.start, mention.end)
    return Problem(
        span, f"{quote('@' + mention.word)} loads nothing because {cause}.", advice, level=level
    )


def _refused(
    loaded: LoadedFile, mention: Mention, target: str, project: Project
) -> Iterator[Problem]:
    hops = facts()["import-hops"]
    if not is_importable(target):
        cause = f"Claude Code does not import `.{extension(target)}` files"
        advice = "Import a `.md` or `.txt` file instead, or drop the `@` and say when to read it."
        yield _problem(loaded, mention, cause, advice)
    elif (refusal := checked_launch(project).instructions.refusal(target)) == DENIED:
        advice = "Narrow that rule, or move the file."
        problem = _problem(loaded, mention, refusal, advice)
        yield problem._replace(involves=(target, ".claude/settings.json"))
    elif loaded.hops == hops and project.real(target) not in claude_files(project):
        cause = (
            f"it is {hops + 1} imports away from {quote(loaded.origin)}, and {hops} is the limit"
        )
        yield _problem(loaded, mention, cause, f"Import it from {quote(loaded.origin)} itself.")


def _misspelt(
    loaded: LoadedFile, mention: Mention, meant: Respelling, project: Project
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


def _absent(loaded: LoadedFile, mention: Mention, project: Project) -> Iterator[Problem]:
    path, importer = named_path(mention.word), loaded.entry.path
    path = re.sub(r"(?<=\.md)[^\x00-\x7f].*", "", path)
    if mention.place != "text" or _PLACEHOLDER.search(path) or is_example(importer):
        return
    if project.outside and (path.startswith(("~/", "/")) or os.path.isabs(importer)):
        # The disk is in view, so there is no need to guess what each person has.
        if extension(path) in _DOCUMENTS or (path.startswith(("~/", "./")) and names_a_file(path)):
            yield _problem(
                loaded, mention, "there is no such file", "Correct the path, or delete it."
            )
        return
    if path.startswith("~/"):
        summary = f"{quote('@' + path)} was not checked: it is in each person's home folder."
        span = loaded.document.source.span(mention.start, mention.end)
        yield Problem(span, summary, "That is fine for a personal file.", level="info")
        return
    target = resolve(posixpath.dirname(importer), path)
    is_document = extension(path) in _DOCUMENTS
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
        known = path_index(project)
        if (
            known.is_output(target)
            or known.is_out_of_sight(target)
            or ".local." in path
            or stance.is_example(loaded.document, mention.block)
        ):
            return
        cause = "imports take no wildcards" if "*" in path else "there is no such file"
        likely = likely_place(project, target)
        moved = likely and posixpath.relpath(likely, posixpath.dirname(importer) or ".")
        advice = (
            f"It is probably {quote('@' + moved)} now."
            if moved
            else "Correct the path, or delete it."
        )
        yield _problem(loaded, mention, cause, advice)._replace(involves=(target,))


def _is_anchored(path: str, target: str, project: Project) -> bool:
    """Tell a path of the project from one inside a package, such as `@scope/name/index.js`."""
    return path.startswith(("./", "../")) or (
        "/" in path and posixpath.dirname(target) in project.folders
    )
