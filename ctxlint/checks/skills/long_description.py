import os
import re
from collections.abc import Iterator

from ctxlint.agents.skills import description, model_may_invoke
from ctxlint.checks._authorship import is_the_owners, left_to_its_source
from ctxlint.checks.skills.oversize_skill import WELL_OVER
from ctxlint.findings import Problem, Waste
from ctxlint.markdown.prompt_text import PromptText
from ctxlint.project.settings import Settings

KINDS = frozenset({"subagent"})
# Claude Code's own generator writes examples into the description, after the useful part.
_EXAMPLES = re.compile(r"Examples?[^:\n]{0,40}:(?:\\n|\n| <example>)|<example>")
_ENOUGH = 400  # Characters, to say what a subagent does and when to use it.


def check_text(text: PromptText, settings: Settings) -> Iterator[Problem]:
    said, most = description(text), settings.threshold("description-characters")
    if len(said) <= most or not model_may_invoke(text):
        return
    examples = _EXAMPLES.search(said)
    kept = examples.start() if examples else min(_ENOUGH, most)
    # A plugin's or a subfolder's subagents are no part of this project's own launch.
    is_listed_here = text.path.startswith(".claude/") or os.path.isabs(text.path)
    problem = Problem(
        text.document.header.span("description"),
        f"This subagent's description has {len(said):,} characters, "
        "and every launch loads all of it whether or not the subagent runs.",
        "Delete its examples, and keep the sentences that say when to use it."
        if examples
        else "Keep a few sentences on when to use it, and move the rest to its body.",
        level="info" if len(said) < most * WELL_OVER and not examples else None,
        waste=Waste((said[kept:],), "launch") if is_listed_here else None,
        size=(len(said), "characters"),
    )
    yield problem if is_the_owners(text) else left_to_its_source(problem)
