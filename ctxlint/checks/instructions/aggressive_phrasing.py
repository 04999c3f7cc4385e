from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, get_args

from ctxlint.agents import specimens
from ctxlint.checks._authorship import is_the_owners, left_to_its_source
from ctxlint.findings import Edit, Fix, Problem, plural, quote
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
_LOUDEST = ("shout-marks", "shout-order-cased")
_TONES = get_args(Tone)
_MOST_SHOWN = 50
_CROWD = 5  # Emphatic lines in one text.
# `**CRITICAL:** `, `**CRITICAL**: ` or `CRITICAL: `, then what can open a paragraph in its place.
_PREFIX = lazy_regex(
    r"(\*\*)?(?P<label>[^*:\n`]{1,30})(?(1)(?::\*\*|\*\*:)|:) +(?=(?:\*\*)?[^\W\d_a-z]|`)"
)


class _Emphasis(NamedTuple):
    first: Sentence
    loudness: Tone
    problem: Problem


def check_text(text: PromptText, settings: Settings) -> Iterator[Problem]:
    own = []
    for passage, loudness in _passages(text.document):
        problem = _problem(text, passage, loudness)
        if not is_the_owners(text, passage[0].start):
            yield left_to_its_source(problem)
        elif loudness == "capitals":
            yield problem._replace(level="info")
        else:
            own.append(_Emphasis(passage[0], loudness, problem))
    # Banners in headings are one habit, and a skill's whole tone is one decision.
    together = []
    for each in own:
        is_title = each.first.block.kind == "heading" and each.loudness in ("banner", "label")
        if not _is_worth_calming(text, each, len(own)):
            yield each.problem._replace(level="info")
        elif is_title or text.kind in _FOR_ONE_TASK:
            together.append(each)
        else:
            yield each.problem
    yield from _as_one_warning(together) if together else ()


def _as_one_warning(lines: list[_Emphasis]) -> Iterator[Problem]:
    """Warn of the loudest line and show the others, each of which is info."""
    # One that a fix leaves comes first, so that fixing never turns another into a warning.
    ranked = sorted(lines, key=lambda each: (bool(each.problem.fix), _TONES.index(each.loudness)))
    first, *others = (each.problem for each in ranked)
    edits = tuple(edit for each in (first, *others) if each.fix for edit in each.fix.edits)
    more = f" The file has {plural(len(others), 'more line')} like it." if others else ""
    yield first._replace(
        summary=first.summary + more,
        related=tuple(each.span._replace(label="here too") for each in others[:_MOST_SHOWN]),
        fix=Fix(edits) if first.fix else None,
    )
    yield from (each._replace(level="info", fix=None if first.fix else each.fix) for each in others)


def _is_worth_calming(text: PromptText, emphasis: _Emphasis, count: int) -> bool:
    """`count` is how many lines of the text are emphatic. One stands out; several do not."""
    # An agent writes its own notes, and nobody tunes a demonstration.
    if text.kind in MEMORY_KINDS or specimens.is_example(text.path):
        return False
    said = emphasis.first.own_words
    if emphasis.loudness == "label":
        return count >= _CROWD and phrases.has("shout-label-cased", said)
    # A text for one task has little else that its one guard could be applied to.
    is_one_guard = count == 1 and text.kind in _FOR_ONE_TASK and emphasis.loudness not in _ADVICE
    return not is_one_guard or any(phrases.has(key, said) for key in _LOUDEST)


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
