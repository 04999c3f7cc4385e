from collections.abc import Iterator

from ctxlint.agents.client_facts import facts, utf16_length, utf16_prefix
from ctxlint.agents.skills import body_of
from ctxlint.checks._authorship import is_the_owners, left_to_its_source
from ctxlint.findings import Problem, Waste
from ctxlint.markdown.prompt_text import PromptText
from ctxlint.project.settings import Settings

KINDS = frozenset({"skill"})
_WELL_OVER = 1.25  # Times the limit. Below this, a cut is not worth the work.
_ADVICE = (
    "Move detail to files beside it, each named at the step that needs it. "
    "The cost is that of the excess."
)


def check_text(text: PromptText, settings: Settings) -> Iterator[Problem]:
    body, source = body_of(text.document), text.source
    lines, most_lines = body.count("\n") + 1, settings.threshold("skill-lines")
    most_units = facts()["skill-characters-after-compaction"]
    if lines > most_lines:
        kept, size = "\n".join(body.split("\n", most_lines)[:-1]), (lines, "lines")
        most = most_lines
        summary = (
            f"This skill's body has {lines:,} lines, over the {most_lines} that `skill-lines` "
            "allows, and each call loads all of it."
        )
    elif utf16_length(body) > most_units:
        kept, size = utf16_prefix(body, most_units), (utf16_length(body), "characters")
        most = most_units
        summary = (
            f"Compaction keeps only the first {most_units:,} characters of a skill, "
            "so this one loses all from here on."
        )
    else:
        return
    line = source.position(text.document.header.end + len(kept))[0] if size[1] != "lines" else 1
    problem = Problem(
        source.line_span(line),
        summary,
        _ADVICE,
        waste=Waste((body[len(kept) :],), "call"),
        size=size,
        level="info" if max(size[0] / most, utf16_length(body) / most_units) < _WELL_OVER else None,
    )
    yield problem if is_the_owners(text) else left_to_its_source(problem)
