from collections.abc import Iterator
from typing import NamedTuple

from ctxlint.agents.coloading import load_together
from ctxlint.agents.texts import prompt_texts
from ctxlint.findings import Problem, quote
from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown import phrases
from ctxlint.markdown.prompt_text import INSTRUCTION_KINDS, PromptText
from ctxlint.markdown.sentences import Sentence, sentence_at
from ctxlint.markdown.stance import is_example, without_ornaments
from ctxlint.project.files import Project

CONCERNS = INSTRUCTION_KINDS
_COMPARED = 8
_LONGEST = 120  # A longer sentence has conditions, which may keep two rules apart.
_AFTERTHOUGHT = lazy_regex(r"[.。:] .*|,? (?:because|since|so that) .*")


class Order(NamedTuple):
    text: PromptText
    offset: int

    @property
    def sentence(self) -> Sentence | None:
        found = sentence_at(self.text.document, self.offset)
        return found if found and not is_example(found.document, found.block) else None


def check_project(project: Project) -> Iterator[Problem]:
    seen: dict[tuple[str, bool], list[Order]] = {}
    texts = (t for t in prompt_texts(project) if t.kind in CONCERNS and not t.specimen)
    for action, is_forbidden, order in (found for text in texts for found in _orders(text)):
        opposites = seen.get((action, not is_forbidden), ())
        other = next((o for o in opposites if load_together(project, o.text, order.text)), None)
        if other and (own := order.sentence) and (opposite := other.sentence):
            yield Problem(
                own.span(),
                f"{quote(own.plain_text)} contradicts {quote(opposite.plain_text)}, "
                "and both load together.",
                "Delete one, or say when each applies.",
                (opposite.span("the opposite rule"),),
            )
        if len(known := seen.setdefault((action, is_forbidden), [])) < _COMPARED:
            known.append(order)


def _orders(text: PromptText) -> Iterator[tuple[str, bool, Order]]:
    """Yield what the first sentence of a line is about, and whether it forbids that."""
    source = text.source
    hits = {
        source.position(hit.start)[0]: hit
        for hit in reversed(phrases.find("polarity-cue", source.text))
    }
    for line, hit in reversed(hits.items()):
        said = without_ornaments(
            _AFTERTHOUGHT.sub("", without_ornaments(source.lines[line - 1][:400].replace("**", "")))
        ).lower()
        if len(said) <= _LONGEST:
            unnegated = phrases.replace("polarity-negative", said, "")
            action = phrases.replace("polarity-positive", unnegated, "").strip()
            if (
                action != said
                and len(action.encode(errors="replace")) > 8
                and not action.endswith(":")
            ):
                yield action, unnegated != said, Order(text, hit.start)
