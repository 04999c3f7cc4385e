from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxlint.checks._authorship import is_the_owners, left_to_its_source
from ctxlint.findings import Problem, plural, quote
from ctxlint.markdown import phrases
from ctxlint.markdown.document import Block, Document
from ctxlint.markdown.prompt_text import INSTRUCTION_KINDS, PromptText
from ctxlint.markdown.reasons import has_reason
from ctxlint.markdown.rule_weight import rule_weight
from ctxlint.markdown.sentences import Sentence, sentences, sentences_with, words
from ctxlint.markdown.stance import force, is_example, without_ornaments
from ctxlint.markdown.surroundings import items_under
from ctxlint.project.settings import Settings

KINDS = INSTRUCTION_KINDS
_GAIN = "so that the agent can judge the cases that it does not name"
_CHECKLIST = 10  # Bare rules in one file. So many are terse by choice, and will stay so.
_MOST_WEIGHED = 40  # Items of one list.


class _BareRule(NamedTuple):
    problem: Problem
    sentence: Sentence
    items: Sequence[Sentence] = ()  # The rules under it, if it is a label such as "Never:".

    def weight(self) -> int:
        weights = (rule_weight(item, self.sentence) for item in self.items)
        return max(weights) if self.items else rule_weight(self.sentence)


def check_text(text: PromptText, settings: Settings) -> Iterator[Problem]:
    own = []
    for rule in _bare_rules(text.document):
        if is_the_owners(text, rule.sentence.start):
            own.append(rule)
        else:
            yield left_to_its_source(rule.problem)
    weights = [rule.weight() if len(own) < _CHECKLIST else 0 for rule in own]
    ranked = sorted(zip(weights, own, strict=True), key=lambda pair: -pair[0])
    for rank, (weight, rule) in enumerate(ranked):
        is_weighty = weight and rank < settings.threshold("reasons-per-file")
        yield rule.problem if is_weighty else rule.problem._replace(level="info")


def _bare_rules(document: Document) -> Iterator[_BareRule]:
    judged: set[Block] = set()
    for sentence in sentences_with(document, "directive-cue", "directive-cue-cased"):
        block = sentence.block
        if block in judged:
            continue
        if phrases.has("directive-label", without_ornaments(words(document, block)[:100])):
            items = items_under(document, block)
            judged.update((block, *items))
            yield from _list_of_rules(sentence, items)
        elif _is_hard_rule(sentence):
            judged.add(block)
            if not is_example(document, block) and not has_reason(document, block, sentence):
                yield _single_rule(sentence)


def _is_hard_rule(sentence: Sentence) -> bool:
    # A heading only names a rule, and a cell is often half of a sentence.
    if sentence.block.kind in ("heading", "cell"):
        return False
    return force(sentence) in ("prohibition", "obligation")


def _single_rule(rule: Sentence) -> _BareRule:
    problem = Problem(
        rule.span(),
        f"{quote(rule.plain_text)} is a hard rule with no reason in or beside it.",
        f"Add what goes wrong otherwise, {_GAIN}.",
    )
    return _BareRule(problem, rule)


def _list_of_rules(label: Sentence, items: list[Block]) -> Iterator[_BareRule]:
    """Report once a list whose items take their force from a label such as "Never:"."""
    document = label.document
    unexplained = [
        item
        for item in items
        if not has_reason(document, item) and not _goes_without_saying(document, item)
    ]
    rules = [found[0] for item in unexplained if (found := sentences(document, item))]
    if not rules:
        return
    weightiest = max(rules[:_MOST_WEIGHED], key=lambda rule: rule_weight(rule, label))
    problem = Problem(
        label.span(),
        f"{quote(label.words)} lists {plural(len(rules), 'hard rule')} with no reason, "
        f"such as {quote(weightiest.plain_text)}.",
        f"Add to each what goes wrong otherwise, {_GAIN}.",
        related=tuple(rule.span("no reason") for rule in rules),
    )
    yield _BareRule(problem, label, rules)


def _goes_without_saying(document: Document, block: Block) -> bool:
    return phrases.has("reason-self-evident", document.source.text[block.start : block.end][:400])
