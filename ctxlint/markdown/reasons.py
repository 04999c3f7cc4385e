"""Whether a rule comes with its reason. Most reasons have no "because": they stand beside it."""

from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter

from ctxlint.markdown import phrases
from ctxlint.markdown.document import Block, Document, per_block
from ctxlint.markdown.sentences import Sentence, sentences, words
from ctxlint.markdown.stance import clause_force, clauses, force, without_ornaments
from ctxlint.markdown.surroundings import lead_ins, neighbours, row, sub_blocks

_SUB_BLOCKS_READ = 40
_FURTHEST = 8  # Sentences.
_HARD = ("prohibition", "obligation")
_A_SENTENCE = 50  # Bytes. Anything shorter may be a bare pointer or an afterthought.


def has_reason(document: Document, block: Block, rule: Sentence | None = None) -> bool:
    """`rule` is the sentence to explain, if it is not the whole block."""
    near = _near(rule) if rule else sentences(document, block)
    if _any_argues(near) or _any_states_a_fact(near) or _goes_on_to_describe(near):
        return True
    own = (*row(document, block), *sub_blocks(document, block)[:_SUB_BLOCKS_READ])
    if any(_explains(document, each) for each in (*own, *lead_ins(document, block))):
        return True
    # Further off, a plain fact or another rule's reason is as likely to be about something else.
    beside = neighbours(document, block)
    plain = (each for each in beside if not block.parent and not _is_a_rule(document, each))
    around = (block.heading, *_introduction(document, block), *plain)
    if any(_argues(document, each) for each in around if each):
        return True
    after = (each for each in (*beside, *_after_list(document, block)) if each.index > block.index)
    return any(phrases.has("reason-opening", words(document, each)) for each in after)


def _near(rule: Sentence) -> list[Sentence]:
    """Return a rule with the sentences next to it or on its line. A paragraph may list many."""
    every, line = sentences(rule.document, rule.block), rule.span().line
    at = bisect_left(every, rule.start, key=attrgetter("start"))
    reach = range(max(at - _FURTHEST, 0), min(at + _FURTHEST + 1, len(every)))
    return [every[n] for n in reach if -1 <= n - at <= 2 or every[n].span().line == line]


def _is_a_rule(document: Document, block: Block) -> bool:
    return any(force(each) in _HARD for each in sentences(document, block)[:1])


def _goes_on_to_describe(passage: Sequence[Sentence]) -> bool:
    """Tell whether a whole sentence that orders nothing follows the first one."""
    return any(
        force(each) is None
        and each.own_words.endswith((".", "。"))
        and len(each.own_words.encode(errors="replace")) >= _A_SENTENCE
        and not phrases.has("reason-lookalike", without_ornaments(each.own_words))
        for each in passage[1:]
    )


def _any_argues(passage: Sequence[Sentence]) -> bool:
    """Tell whether the words name a cause, a purpose or a harm."""
    return any(phrases.has("reason", each.own_words) for each in passage)


def _any_states_a_fact(passage: Sequence[Sentence]) -> bool:
    """Beside a rule, a fact is there as its reason."""
    return any(_states_a_fact(clause) for each in passage for clause in clauses(each))


@per_block
def _argues(document: Document, block: Block) -> bool:
    return _any_argues(sentences(document, block))


@per_block
def _explains(document: Document, block: Block) -> bool:
    return _argues(document, block) or _any_states_a_fact(sentences(document, block))


def _states_a_fact(clause: str) -> bool:
    if phrases.has("reason-lookalike", clause) or not phrases.has("reason-statement", clause):
        return False
    return clause_force(clause) is None


def _introduction(document: Document, block: Block) -> list[Block]:
    """Return the paragraph that opens the block's section."""
    if not block.heading or block.heading.level == 1:
        return []
    opening = document.blocks[block.heading.index + 1]
    in_a_list = opening.parent and opening.parent.kind != "BlockQuote"
    return [opening] if opening.kind == "paragraph" and not in_a_list else []


def _after_list(document: Document, block: Block) -> list[Block]:
    outermost = block.parent
    while outermost and outermost.parent:
        outermost = outermost.parent
    index = document.index_from(outermost.end) if outermost else block.index + 1
    return document.blocks[index : index + 1]
