from collections.abc import Iterator

from ctxlint.findings import Problem, quote
from ctxlint.markdown import phrases
from ctxlint.markdown.prompt_text import INSTRUCTION_KINDS, PromptText
from ctxlint.markdown.sentences import sentences, sentences_with
from ctxlint.markdown.stance import is_example, without_ornaments
from ctxlint.markdown.surroundings import sub_blocks
from ctxlint.project.settings import Settings

KINDS = INSTRUCTION_KINDS
_CHAIN = 8


def check_text(text: PromptText, settings: Settings) -> Iterator[Problem]:
    document = text.document
    for sentence in sentences_with(document, "vague-cue"):
        block = sentence.block
        # With more beside it or under it, such a sentence is only a title.
        if (
            block.kind == "paragraph"
            and phrases.has("vague", without_ornaments(sentence.words[:200]))
            and len(sentences(document, block)) == 1
            and not sub_blocks(document, block)
            and not is_example(document, block)
        ):
            yield Problem(
                sentence.span(),
                f"{quote(sentence.plain_text)} asks for nothing that a model would not try anyway.",
                "Say what this project does differently, or delete it.",
            )
    if len(phrases.find("vague-speaker", text.source.text)) < _CHAIN:
        return
    lines = (
        without_ornaments(line[:300]) for line in text.source.lines if line[:1] in "-*0123456789"
    )
    branches = [line for line in lines if phrases.has("vague-branch", line)]
    if len(branches) >= _CHAIN:
        at = text.source.text.index(branches[0])
        yield Problem(
            text.source.span(at, at + len(branches[0])),
            f"This starts a chain of {len(branches)} scripted answers, "
            "and the next case will not be on it.",
            "State the goal behind them, and keep one or two as examples.",
        )
