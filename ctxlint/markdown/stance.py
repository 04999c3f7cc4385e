"""Whether words direct the agent or describe something, and whether they are used or only cited."""

import re
from functools import lru_cache
from typing import Literal

from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown import phrases
from ctxlint.markdown.document import Block, Document, per_block
from ctxlint.markdown.sentences import HIDDEN, Sentence, unquoted, words
from ctxlint.markdown.surroundings import column_head, lead_ins

Force = Literal["prohibition", "obligation", "request"]
_ASIDE = lazy_regex(r" ?[(（]([^()（）]*)[)）]")
_CLAUSE_BREAK = lazy_regex(r"[;；：—→⇒]|:(?!\S)|\s(?:--?|–)\s|\s[-=]>\s")
_ORNAMENT = lazy_regex(r'^(?:[^\w`"]|\d[\d.]*[.)]\s|\d+\.\d+\s)+')
_COMMA = lazy_regex(r"[,，、]\s*")
_LABEL_LENGTH = 60
_EXAMPLE_TAG = lazy_regex(r"<(/?)(?:\w+[-_])?(?:examples?|bad|sample)\b[^<>\n]{0,80}>", re.I)


def is_mention(document: Document, offset: int) -> bool:
    """Tell whether the character is in code, a comment, a quotation or struck-out text."""
    block = document.block_at(offset)
    at = offset - block.start if block else 0
    return not block or unquoted(document, block)[at : at + 1] in ("", HIDDEN, "`", '"')


@per_block
def is_example(document: Document, block: Block) -> bool:
    """Tell whether a block is labelled as a sample, by itself or by what it stands under."""
    if phrases.has("example-prefix", without_ornaments(words(document, block)[:_LABEL_LENGTH])):
        return True
    labels = (*lead_ins(document, block), column_head(document, block), block.heading)
    if any(_labels_examples(document, label) for label in labels if label):
        return True
    before = document.source.text[max(block.start - 2000, 0) : block.start + 20]
    return "<" in before and _EXAMPLE_TAG.findall(before)[-1:] == [""]


@per_block
def _labels_examples(document: Document, block: Block) -> bool:
    return phrases.has("example-label", without_ornaments(words(document, block)[-_LABEL_LENGTH:]))


def clauses(sentence: Sentence) -> list[str]:
    """Split at dashes, colons and semicolons. What stands in parentheses comes last."""
    text = sentence.own_words
    has_aside = "(" in text or "（" in text
    parts = (_ASIDE.sub("", text), *_ASIDE.findall(text)) if has_aside else (text,)
    return [
        *filter(
            None, (without_ornaments(each) for part in parts for each in _CLAUSE_BREAK.split(part))
        )
    ]


def force(sentence: Sentence) -> Force | None:
    """Return the strongest force among a sentence's clauses. None means that it describes."""
    found = {clause_force(clause) for clause in clauses(sentence)}
    strongest: tuple[Force, ...] = ("prohibition", "obligation", "request")
    return next((each for each in strongest if each in found), None)


@lru_cache(maxsize=1024)
def clause_force(clause: str) -> Force | None:
    if clause.endswith(("?", "？")):
        return None
    clause = phrases.replace("directive-lookalike", clause, "_")
    parts = _COMMA.split(clause)
    hard: Force | None = None
    if any(
        phrases.has(key, part) for key in ("prohibition", "prohibition-cased") for part in parts
    ):
        hard = "prohibition"
    elif any(phrases.has("obligation", part) for part in parts):
        hard = "obligation"
    if hard:
        return "request" if phrases.has("hedge", clause) else hard
    # After a comma, a bare verb opens an order only if a condition came first.
    orders = parts if phrases.has("directive-condition", clause) else (parts[0], parts[-1])
    return "request" if any(phrases.has("directive-request", part) for part in orders) else None


def without_ornaments(text: str) -> str:
    """Return words without the emoji, bullet or number before them and the stop after them."""
    return _ORNAMENT.sub("", text).rstrip(" .!。！")
