import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from ctxlint.agents import specimens
from ctxlint.checks._authorship import is_the_owners, left_to_its_source
from ctxlint.findings import Edit, Fix, Problem, quote
from ctxlint.markdown import phrases
from ctxlint.markdown.document import Document
from ctxlint.markdown.prompt_text import MEMORY_KINDS, PromptText
from ctxlint.markdown.sentences import Sentence, sentences_with
from ctxlint.markdown.shouting import CUES, Tone, calm, tone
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
_CROWD = 3  # Emphatic lines in one text.
# `**CRITICAL:** `, `**CRITICAL**: ` or `CRITICAL: `, then what can open a paragraph in its place.
_PREFIX = re.compile(
    r"(\*\*)?(?P<label>[^*:\n`]{1,30})(?(1)(?::\*\*|\*\*:)|:) +(?=(?:\*\*)?[^\W\d_a-z]|`)"
)


def check_text(text: PromptText, settings: Settings) -> Iterator[Problem]:
    found = list(_passages(text.document))
    own = [loudness for passage, loudness in found if is_the_owners(text, passage[0].start)]
    # One IMPORTANT does single a line out. Among several, none stands out.
    is_crowded = sum(loudness != "capitals" for loudness in own) >= _CROWD
    # An agent writes its own notes, and nobody tunes a demonstration.
    is_advice = text.kind in MEMORY_KINDS or specimens.is_example(text.path)
    for passage, loudness in found:
        problem = _problem(text, passage, loudness)
        is_mild = loudness == "capitals" or (
            loudness == "label" and not (is_crowded and _opens_with_label(passage[0]))
        )
        if not is_the_owners(text, passage[0].start):
            yield left_to_its_source(problem)
        else:
            yield replace(problem, level="info") if is_mild or is_advice else problem


def _passages(document: Document) -> Iterator[tuple[list[Sentence], Tone]]:
    def line(sentence: Sentence) -> tuple[int, int]:
        return sentence.block.index, document.source.position(sentence.start)[0]

    for _, together in groupby(sentences_with(document, *CUES), line):
        passage = list(together)
        if (found := tone(passage)) and not is_example(document, passage[0].block):
            yield passage, found


def _opens_with_label(sentence: Sentence) -> bool:
    return phrases.has("shout-label-cased", sentence.own_words)


def _problem(text: PromptText, passage: Sequence[Sentence], found: Tone) -> Problem:
    said = " ".join(sentence.plain_text for sentence in passage)
    rewrite = "" if found in _ADVICE else calm(said[: _REWRITE_LIMIT * 2])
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
