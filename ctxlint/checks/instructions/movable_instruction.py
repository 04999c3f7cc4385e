import re
from collections.abc import Iterator

from ctxlint.agents.coloading import per
from ctxlint.findings import Problem, Waste, quote
from ctxlint.markdown import phrases
from ctxlint.markdown.document import Block, Document
from ctxlint.markdown.prompt_text import INSTRUCTION_KINDS, PromptText
from ctxlint.markdown.sentences import sentences_with
from ctxlint.markdown.surroundings import section
from ctxlint.project.files import Project

KINDS = INSTRUCTION_KINDS
_STEPS = 5
_WORTH_MOVING = 800  # Characters.
_STEP = re.compile(r"^(?:#+ (?:Step )?)?\d+[.):] ", re.MULTILINE)
_FOLDER = re.compile(r"[\w.-]++(?:/[\w.-]*+)++")


def check_file(text: PromptText, project: Project) -> Iterator[Problem]:
    if per(project, text) != "launch":
        return
    document, done = text.document, 0
    for heading in document.headings:
        if (
            heading.level > 1
            and heading.start >= done
            and (found := _of_section(document, heading, project))
        ):
            done, problem = found
            yield problem
    for sentence in sentences_with(document, "movable-hook-cue"):
        if phrases.has("movable-hook", sentence.words) and not _has_hooks(project):
            yield Problem(
                sentence.span(),
                f"{quote(sentence.plain_text)} must happen every time, "
                "and an instruction only makes that likely.",
                "Run it from a git hook or a Claude Code hook, and delete the line.",
            )


def _of_section(document: Document, heading: Block, project: Project) -> tuple[int, Problem] | None:
    source = document.source
    title = source.text[heading.start : heading.end][:200].strip("#\n ")
    folders = [name for name in _FOLDER.findall(title) if name.rstrip("/") in project.folders]
    if not folders and not phrases.has("movable-procedure", title):
        return None
    end = max((block.end for block in section(document, heading)), default=heading.end)
    body = source.text[heading.start : end]
    if len(body) < _WORTH_MOVING or not (folders or len(_STEP.findall(body)) >= _STEPS):
        return None
    what, advice = (
        "a procedure for one kind of task",
        "Make it a skill, which loads when that task comes up.",
    )
    if folders:
        what = f"about {quote(folders[0])} alone"
        advice = (
            f"Move it to a rule with `paths: {folders[0].rstrip('/')}/**`, "
            "which loads when a file there is read."
        )
    summary = f"The section {quote(title)} is {what}, and loads at every launch."
    return end, Problem(
        source.span(heading.start, heading.start + len(body.rstrip())),
        summary,
        advice,
        waste=Waste((body,), "launch"),
    )


def _has_hooks(project: Project) -> bool:
    is_set_up = not project.files.isdisjoint(
        (".pre-commit-config.yaml", "lefthook.yml", ".husky/pre-commit")
    )
    return is_set_up or b'"hooks"' in project.head(".claude/settings.json", 100_000)
