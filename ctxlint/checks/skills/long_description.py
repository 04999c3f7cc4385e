import re
from collections.abc import Iterator

from ctxlint.agents.skills import description, model_may_invoke
from ctxlint.checks._authorship import is_the_owners, left_to_its_source
from ctxlint.findings import Problem, Waste
from ctxlint.markdown.prompt_text import PromptText
from ctxlint.project.settings import Settings

KINDS = frozenset({"subagent"})
# Claude Code's own generator writes dialogues into the description, after the useful part.
_DIALOGUES = re.compile(r"(?:(?:\\n|\s){0,8}Examples?:(?:\\n|\s|-){0,8})?<example>")
_ENOUGH = 400  # Characters, to say what a subagent does and when to use it.


def check_text(text: PromptText, settings: Settings) -> Iterator[Problem]:
    said, most = description(text), settings.threshold("description-characters")
    if len(said) <= most or not model_may_invoke(text):
        return
    dialogues = _DIALOGUES.search(said)
    kept = dialogues.start() if dialogues else min(_ENOUGH, most)
    problem = Problem(
        text.document.header.span("description"),
        f"This subagent's description has {len(said):,} characters, "
        "and every launch loads all of it whether or not the subagent runs.",
        "Delete the `<example>` dialogues, and keep the sentences that say when to use it."
        if dialogues
        else "Keep a few sentences on when to use it, and move the rest to its body.",
        waste=Waste((said[kept:],), "launch"),
        size=(len(said), "characters"),
    )
    yield problem if is_the_owners(text) else left_to_its_source(problem)
