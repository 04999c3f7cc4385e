from collections.abc import Iterator

from ctxlint.findings import Problem, quote
from ctxlint.markdown.note_facts import separate_facts
from ctxlint.markdown.prompt_text import PromptText
from ctxlint.markdown.sentences import sentences
from ctxlint.project.settings import Settings

KINDS = frozenset({"memory-note"})
_SHOWN = 12
_QUOTED = 40


def check_text(text: PromptText, settings: Settings) -> Iterator[Problem]:
    document = text.document
    facts = [
        found[0] for block in separate_facts(document) if (found := sentences(document, block))
    ]
    if len(facts) < 2:
        return
    first, second = (quote(fact.plain_text, _QUOTED) for fact in facts[:2])
    yield Problem(
        facts[0].span("fact 1"),
        f"This note holds {len(facts)} facts that can go stale apart, "
        f"such as {first} and {second}.",
        "Give each that is worth keeping its own note and description, "
        "so that it is recalled, corrected and deleted alone.",
        related=tuple(fact.span(f"fact {n}") for n, fact in enumerate(facts[1:_SHOWN], 2)),
        size=(len(facts), "facts"),
    )
