from collections.abc import Iterator

from ctxlint.agents.agent_choice import recorded_others
from ctxlint.agents.catalog import claude_placement
from ctxlint.agents.coloading import paid_per
from ctxlint.agents.imports import extension, mentions_in, named_path, target_of
from ctxlint.agents.launch import claude_files
from ctxlint.agents.visible_files import checked_files
from ctxlint.checks.loading._shell_examples import shell_examples
from ctxlint.findings import Problem, Waste, quote
from ctxlint.markdown.mentions import Mention
from ctxlint.markdown.prompt_text import INSTRUCTION_KINDS, PromptText
from ctxlint.project.files import Project

KINDS = INSTRUCTION_KINDS | {"skill", "command"}


def check_file(text: PromptText, project: Project) -> Iterator[Problem]:
    if text.kind not in INSTRUCTION_KINDS:
        yield from shell_examples(text) if claude_placement(project, text.path) else ()
    elif "@" in text.source.text:
        yield from _for_claude(text, project)
        if recorded_others(project):
            from ctxlint.checks.loading._inline_imports import mistaken_words

            yield from mistaken_words(text, project)


def _for_claude(text: PromptText, project: Project) -> Iterator[Problem]:
    files, visible = claude_files(project), checked_files(project)
    by_target: dict[str, list[Mention]] = {}
    for mention in mentions_in(project, text.document) if text.path in files else ():
        target = target_of(visible, text.path, mention)
        if target and visible.has(target):
            by_target.setdefault(project.real(target), []).append(mention)
    for target, mentions in by_target.items():
        loaded, first = files.get(target), mentions[0]
        if loaded and loaded.entry.importer == text.path and not any(map(_is_meant, mentions)):
            cause = (
                "in a list item, even code and comments are scanned"
                if first.place == "list-code"
                else "a file has that name"
            )
            yield Problem(
                text.source.span(first.start, first.end),
                f"{quote('@' + first.word)} imports all of {quote(target)}, because {cause}.",
                "Move the text to a fenced code block, or put the `@` straight after a backtick.",
                waste=Waste((loaded.entry.text,), paid_per(project, text)),
                involves=(target,),
            )


def _is_meant(mention: Mention) -> bool:
    word = named_path(mention.word)
    return mention.place == "text" and bool(
        extension(word) or "/" in word or not word.islower() or word[0] == "."
    )
