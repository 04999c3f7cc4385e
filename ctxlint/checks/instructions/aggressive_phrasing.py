from collections.abc import Iterator, Sequence
from itertools import groupby

from ctxlint.agents import specimens
from ctxlint.checks._authorship import is_the_owners, left_to_its_source
from ctxlint.findings import Edit, Fix, Problem, quote
from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown import phrases
from ctxlint.markdown.document import Document
from ctxlint.markdown.prompt_text import MEMORY_KINDS, PromptText
from ctxlint.markdown.sentences import Sentence, sentences_with
from ctxlint.markdown.shouting import CUES, Tone, calm_wording, tone_of
from ctxlint.markdown.stance import is_example
from ctxlint.project.settings import Settings

_SUMMARIES: dict[Tone, str] = {
    "threat": "threatens the model, which makes it overcautious and explains nothing",
    "push": "tells the model to act whenever it is unsure, so it acts where it should not",
    "banner": "is marked as outranking everything else, so current models apply it too widely",
    "label": "is marked as outranking the rest, which works only while few lines are",
    "shout": "shouts, so current models apply it too widely",
    "capitals": "stresses its words, which current models do not need",
}
_ADVICE: dict[Tone, str] = {
    "threat": "Say what really goes wrong, or drop the threat.",
    "push": "Name the cases in which it helps: `Use … when …`.",
}
_REWRITE_LIMIT = 160
_FOR_ONE_TASK = ("skill", "command", "subagent")
# `**CRITICAL:** `, `**CRITICAL**: ` or `CRITICAL: `, then what can open a paragraph in its place.
_PREFIX = lazy_regex(
    r"(\*\*)?(?P<label>[^*:\n`]{1,30})(?(1)(?::\*\*|\*\*:)|:) +(?=(?:\*\*)?[^\W\d_a-z]|`)"
)


def check_text(text: PromptText, settings: Settings) -> Iterator[Problem]:
    for passage, tone in _passages(text.document):
        problem = _problem(text, passage, tone)
        if not is_the_owners(text, passage[0].start):
            yield left_to_its_source(problem)
        else:
            yield problem if _is_worth_calming(text, tone) else problem._replace(level="info")


def _is_worth_calming(text: PromptText, tone: Tone) -> bool:
    # An agent writes its own notes, and nobody tunes a demonstration.
    if text.kind in MEMORY_KINDS or specimens.is_example(text.path):
        return False
    # A text for one task has little else that its stress could be applied to.
    return tone in _ADVICE or (tone == "shout" and text.kind not in _FOR_ONE_TASK)


def _passages(document: Document) -> Iterator[tuple[list[Sentence], Tone]]:
    def line(sentence: Sentence) -> tuple[int, int]:
        return sentence.block.index, document.source.position(sentence.start)[0]

    for _, together in groupby(sentences_with(document, *CUES), line):
        passage = list(together)
        if (found := tone_of(passage)) and not is_example(document, passage[0].block):
            yield passage, found


def _problem(text: PromptText, passage: Sequence[Sentence], found: Tone) -> Problem:
    said = " ".join(sentence.plain_text for sentence in passage)
    rewrite = "" if found in _ADVICE else calm_wording(said[: _REWRITE_LIMIT * 2])
    advice = f"Say it calmly: {quote(rewrite, _REWRITE_LIMIT)}" if rewrite else "Drop the label."
    # A Python string's offsets do not allow for its escapes.
    can_fix = found in ("shout", "banner", "label") and text.kind != "python"
    return Problem(
        text.source.span(passage[0].start, passage[-1].end),
        f"{quote(said)} {_SUMMARIES[found]}.",
        _ADVICE.get(found, advice),
        fix=_drop_prefix(passage[0]) if can_fix else None,
    )


def _drop_prefix(sentence: Sentence) -> Fix | None:
    """Headings keep theirs, since links may point at them."""
    if sentence.block.kind != "paragraph":
        return None
    text = sentence.text
    start = 0 if _PREFIX.match(text) or not text.startswith("**") else len("**")
    end = start
    while (prefix := _PREFIX.match(text, end)) and _is_only_a_banner(prefix["label"]):
        end = prefix.end()
    if end == start:
        return None
    span = sentence.document.source.span(sentence.start + start, sentence.start + end)
    return Fix((Edit(span, ""),))


def _is_only_a_banner(label: str) -> bool:
    return not phrases.replace("shout-label-cased", f"{label}:", "").strip()
