"""How much a rule loses by having no reason.

A convention is followed just as well without one. A ban on an operation is not: an agent told
never to restart the server cannot guess whether reloading it is meant too.
"""

from ctxlint.markdown import phrases
from ctxlint.markdown.sentences import Sentence, sentences, words
from ctxlint.markdown.stance import clauses, force, without_ornaments
from ctxlint.markdown.surroundings import headings

_READ = 400  # Characters of a block.
_TERSE = 100  # Bytes. A longer rule usually spells out its own limits.
_WORDY = 200


def rule_weight(rule: Sentence, label: Sentence | None = None) -> int:
    """Return 0 for a rule that needs no reason, and more the less an agent can guess its limits.

    `label` is the "Never:" or "Always:" from which an item of a list takes its force.
    """
    document, block = rule.document, rule.block
    written = document.source.text[block.start : block.end][:_READ]
    size = len(words(document, block)[:_READ].encode(errors="replace"))
    if size > _WORDY or rule.own_words.endswith((":", "：")):  # The rule itself is in what follows.
        return 0
    if rule is not sentences(document, block)[-1]:  # What follows it says more.
        return 0
    if phrases.has("reason-self-evident", written) or phrases.has("weight-limited", written):
        return 0
    if phrases.has("weight-convention", rule.plain_text) or _is_under_conventions(rule):
        return 0
    if label:
        is_ban = phrases.has("directive-ban-label", label.words)
        orders = [f"{'never' if is_ban else 'always'} {clause}" for clause in clauses(rule)[:1]]
    else:
        is_ban, orders = force(rule) == "prohibition", clauses(rule)
    is_operation = any(phrases.has("weight-ban" if is_ban else "weight-duty", o) for o in orders)
    is_risky = phrases.has("weight-risky", rule.own_words)
    if not is_operation and not (is_ban and is_risky and size <= _TERSE):
        return 0
    names_its_object = "`" in rule.own_words
    return is_operation + is_ban + 2 * is_risky + names_its_object + (size <= _TERSE)


def _is_under_conventions(rule: Sentence) -> bool:
    sections = (heading for heading in headings(rule.block)[:2] if heading.level > 1)
    titles = (without_ornaments(words(rule.document, heading)[:100]) for heading in sections)
    return any(phrases.has("weight-convention-heading", title) for title in titles)
