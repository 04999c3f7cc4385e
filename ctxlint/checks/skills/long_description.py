import os
from collections.abc import Iterator

from ctxlint.agents.skills import description, model_may_invoke
from ctxlint.agents.texts import prompt_texts
from ctxlint.checks._authorship import is_the_owners, left_to_its_source
from ctxlint.findings import Problem, Waste, plural
from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown.prompt_text import PromptText
from ctxlint.project.files import Project

CONCERNS = frozenset({"subagent"})
# Claude Code's own generator writes examples into the description, after the useful part.
_EXAMPLES = lazy_regex(r"Examples?[^:\n]{0,40}:(?:\\n|\n| <example>)|<example>")
_WORTH_A_WARNING = 2  # Times the limit, in characters that could go.
_ENOUGH = 400  # Characters, to say what a subagent does and when to use it.


def check_project(project: Project) -> Iterator[Problem]:
    most = project.settings.threshold("description-characters")
    by_folder: dict[str, list[PromptText]] = {}
    for text in prompt_texts(project):
        if text.kind != "subagent" or len(description(text)) <= most or not model_may_invoke(text):
            continue
        if text.specimen:
            yield _problem(text, most)
        elif not is_the_owners(text):
            yield left_to_its_source(_problem(text, most))
        else:
            by_folder.setdefault(text.path.rpartition("agents/")[0], []).append(text)
    # Each saving is small. Those that are listed together make one warning if they add up.
    for texts in by_folder.values():
        texts.sort(key=lambda text: -len(description(text)))
        longest, *others = (_problem(text, most) for text in texts)
        total = sum(len(_excess(text, most)) for text in texts)
        if total >= _WORTH_A_WARNING * most:
            more = f" With {plural(len(others), 'other')} like it, {total:,} characters could go."
            longest = longest._replace(
                level=None, summary=longest.summary + (more if others else "")
            )
        yield from (longest, *others)


def _excess(text: PromptText, most: int) -> str:
    said = description(text)
    examples = _EXAMPLES.search(said)
    return said[examples.start() if examples else min(_ENOUGH, most) :]


def _problem(text: PromptText, most: int) -> Problem:
    said = description(text)
    # A plugin's or a subfolder's subagents are no part of this project's own launch.
    is_listed_here = text.path.startswith(".claude/") or os.path.isabs(text.path)
    return Problem(
        text.document.header.span("description"),
        f"This subagent's description has {len(said):,} characters, "
        "and every launch loads all of it whether or not the subagent runs.",
        "Delete its examples, and keep the sentences that say when to use it."
        if _EXAMPLES.search(said)
        else "Keep a few sentences on when to use it, and move the rest to its body.",
        level="info",
        waste=Waste((_excess(text, most),), "launch") if is_listed_here else None,
        size=(len(said), "characters"),
    )
