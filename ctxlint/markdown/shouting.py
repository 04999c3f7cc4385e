"""Emphasis that is meant to force a model, and the same words said calmly."""

import re
from collections.abc import Sequence
from typing import Literal

from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown import phrases
from ctxlint.markdown.document import Document, per_document
from ctxlint.markdown.sentences import Sentence
from ctxlint.markdown.stance import force

# From the loudest down. A `label` is a mild banner, and `capitals` a stressed word or two.
Tone = Literal["threat", "push", "shout", "banner", "label", "capitals"]
CUES = (
    "shout-word-cased",
    "shout-banner-cased",
    "shout-marks",
    "shout-exclaimed",
    "shout-threat",
    "shout-push",
)
_SCALE_REACH = 700  # How far apart, in characters, the labels of one severity scale stand.
_RUN_OF_CAPITALS = lazy_regex(r"\b[A-Z][A-Z']*(?:,? [A-Z][A-Z']*){2,}\b")
_ORDERS = {False: ("prohibition", "obligation"), True: ("prohibition", "obligation", "request")}
_SHOUTED_RUN = 5  # Words.
_STACKED_WORDS = 3
_REQUIREMENT_WORDS = ("MUST", "MUST NOT")
_KEPT_AS_WRITTEN = lazy_regex(r'(`[^`]*`|"[^"]*")')
_CAPITALS = lazy_regex(r"\b[A-Z][A-Z']*(?:,? [A-Z][A-Z']*)*\b")
_SENTENCE_START = lazy_regex(r"(?<=[.?] )[a-z]")
_EMPTY_BRACKETS = lazy_regex(r" ?(?<!\w)[(（\[][ ,:/—–-]*[)）\]]")
_LOOSE_ENDS = lazy_regex(r"[ ,:—–-]+(?=[.。]?$)|^[\s.:：—–-]+")


def tone_of(passage: Sequence[Sentence]) -> Tone | None:
    """Judge sentences that stand together on a line."""
    said = " ".join(sentence.own_words for sentence in passage)
    if phrases.has("shout-threat", said):
        return "threat"
    if phrases.has("shout-push", said):
        return "push"
    stressed = _stressed_words(said)
    has_banner = any(map(_has_banner, passage))
    has_marks = phrases.has("shout-marks", said) and bool(
        has_banner or stressed or _insists(said, passage)
    )
    is_exclaimed = phrases.has("shout-exclaimed", said) and any(map(force, passage))
    if not (has_banner or has_marks or is_exclaimed or stressed):
        return None
    is_loud = has_banner and any(
        phrases.has("shout-loud-label-cased", each.own_words) for each in passage
    )
    if has_marks or _is_stacked(said, stressed, is_loud):
        return "shout"
    if has_banner:
        return "banner" if is_loud else "label"
    return "capitals" if is_exclaimed or not _is_specification(said, passage[0]) else None


def _stressed_words(said: str) -> list[str]:
    if not phrases.has("shout-word-cased", said):
        return []
    said = phrases.replace("shout-term-cased", said, "_")
    found = phrases.find("shout-word-cased", said)
    found += phrases.find("shout-companion-cased", said) if found else ()
    return [said[start:end] for start, end in found]


def _is_stacked(said: str, stressed: list[str], has_loud_banner: bool) -> bool:
    """Tell whether several means of stress pile up, or one is kept up for many words."""
    if not stressed:
        return False
    if has_loud_banner or phrases.has("shout-absolute", said):
        return True
    runs = (run for run in _RUN_OF_CAPITALS.findall(said) if _stressed_words(run))
    if any(run.count(" ") + 1 >= _SHOUTED_RUN for run in runs):
        return True
    # A specification may well have three requirements in a line.
    emphatic = [word for word in stressed if word not in _REQUIREMENT_WORDS]
    return len(emphatic) >= _STACKED_WORDS or phrases.has("shout-order-cased", said)


def _is_specification(said: str, sentence: Sentence) -> bool:
    """Tell whether the capitals are the keywords of RFC 2119, in a text that uses the others."""
    is_normative = set(_stressed_words(said)) <= set(_REQUIREMENT_WORDS)
    if not is_normative or phrases.has("shout-addressed", said):
        return False
    return _has_weaker_keywords(sentence.document)


@per_document
def _has_weaker_keywords(document: Document) -> bool:
    return phrases.has("shout-specification-cased", document.source.text)


def _insists(said: str, passage: Sequence[Sentence]) -> bool:
    return phrases.has("shout-absolute", said) or any(
        force(sentence) in ("prohibition", "obligation") for sentence in passage
    )


def _has_banner(sentence: Sentence) -> bool:
    said = phrases.replace("shout-term-cased", sentence.own_words, "_")
    if not phrases.has("shout-banner-cased", said):
        return False
    block = sentence.block
    is_title = block.kind == "heading" or said.isupper() or _is_bold_label(sentence)
    placed = any(phrases.has(f"shout-{how}-cased", said) for how in ("label", "aside", "claim"))
    if not placed and not (is_title and phrases.has("shout-title-cased", said)):
        return False
    if block.kind == "cell":
        return force(sentence) in ("prohibition", "obligation")
    # On a scale, a heading or an item names a level. A paragraph that gives an order does not.
    is_order = block.kind == "paragraph" and force(sentence) in _ORDERS[block.parent is None]
    return is_order or not _is_on_a_scale(sentence)


def _is_bold_label(sentence: Sentence) -> bool:
    text = sentence.text.rstrip(":：")
    return text.endswith("**") and text.count("**") == 2 and text.index("**") < 4


def _is_on_a_scale(sentence: Sentence) -> bool:
    """Tell whether labels such as HIGH and LOW stand near, which makes CRITICAL a severity."""
    if not phrases.has("shout-severity-cased", sentence.own_words):
        return False
    document, block = sentence.document, sentence.block
    text = document.source.text
    if block.kind == "heading":
        others = (each for each in document.headings if each.heading is block.heading)
        near = "\n".join(text[each.start : each.end] for each in others)
    else:
        near = text[max(block.start - _SCALE_REACH, 0) : sentence.end + _SCALE_REACH]
    return phrases.has("shout-scale-cased", near)


def calm_wording(text: str) -> str:
    """Return the words without their emphasis. Code and quotations stay as they are."""
    pieces = _KEPT_AS_WRITTEN.split(text)
    pieces[0] = phrases.replace("shout-label-cased", pieces[0], "")
    pieces[0] = phrases.replace("shout-opening-cased", pieces[0].lstrip(), "")
    is_all_capitals = "".join(pieces[::2]).isupper()
    pieces[::2] = (_lowered(piece, is_all_capitals) for piece in pieces[::2])
    words = _LOOSE_ENDS.sub("", " ".join("".join(pieces).split()))
    starts_loud = not words.startswith(text[:2])
    return words[:1].upper() + words[1:] if starts_loud else words


def _lowered(text: str, is_all_capitals: bool) -> str:
    def quietly(run: re.Match[str]) -> str:
        is_speech = is_all_capitals or _is_speech(run[0])
        return re.sub(r"[A-Z']+", _lowered_word, run[0]) if is_speech else run[0]

    for key in ("shout-aside-cased", "shout-absolute"):
        text = phrases.replace(key, text, "")
    text = re.sub("[!！]+(?!=)", ".", text)
    text = phrases.replace("shout-marks", text, "")
    calmed = _CAPITALS.sub(quietly, text)
    for key in ("shout-word-cased", "shout-companion-cased", "shout-banner-cased"):
        calmed = phrases.replace(key, calmed, str.lower)
    # Lowering keeps each letter's place, so a sentence gets back the capital that it had.
    calmed = _SENTENCE_START.sub(lambda start: text[start.start()], calmed)
    return _EMPTY_BRACKETS.sub("", calmed)


def _lowered_word(word: re.Match[str]) -> str:
    return word[0] if phrases.has("shout-acronym-cased", word[0]) else word[0].lower()


def _is_speech(run: str) -> bool:
    """A lone word in capitals may be a keyword that the model is to answer with."""
    if " " not in run:
        return run.endswith("LY")
    keys = ("shout-word-cased", "shout-companion-cased", "shout-banner-cased", "common-words")
    return any(phrases.has(key, run) for key in keys)
