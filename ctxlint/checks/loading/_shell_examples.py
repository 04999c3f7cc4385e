"""Examples of `` !`command` `` in a skill, which the client runs wherever they stand."""

import re
from collections.abc import Iterator

from ctxlint.findings import Problem, quote
from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown import stance
from ctxlint.markdown.document import Block
from ctxlint.markdown.prompt_text import PromptText

_COMMAND = lazy_regex(r"(?<!\S)!`([^`]+)`|(?<=\n)[ \t]*```![ \t]*\n([^`]+)```")
_PLACEHOLDER = lazy_regex(r"<[^<>]*>|\.\.\.|…|(?:(?:your|some|shell|bash)[-_ ])?(?:command|cmd)s?")
_SAMPLE_LANGUAGES = ("markdown", "md", "mdx", "yaml", "yml")
_MOST_RELATED = 20


def shell_examples(text: PromptText) -> Iterator[Problem]:
    source, document = text.source, text.document
    if not re.search(r"!(?:(?<!\S!)`|(?<=```!))", source.text):
        return
    # The client passes over a plain code span, but not one that follows a `!` or a backtick.
    scanned = re.sub(r"`[^`\n]+`", _blanked, source.text)
    examples = [
        found
        for found in _COMMAND.finditer(scanned, document.header.end)
        if (block := document.block_at(found.end() - 2)) and _is_example(text, block, found)
    ]
    failing = [found for found in examples if _PLACEHOLDER.fullmatch(_command(found))]
    for first in (failing or examples)[:1]:
        effect = "It cannot succeed, so" if failing else "If it fails,"
        others = [found for found in examples if found is not first][:_MOST_RELATED]
        yield Problem(
            source.span(*first.span()),
            f"This example runs {quote(_command(first))} whenever the {text.kind} is called, "
            f"even from inside code. {effect} the {text.kind} does not load.",
            "Put a backslash before the `!`, or move the example to a file of its own.",
            tuple(source.span(*found.span(), "this runs too") for found in others),
            level="error" if failing else None,
        )


def _blanked(span: re.Match[str]) -> str:
    is_kept = span.string[span.start() - 1 : span.start()] in ("!", "`")
    return span[0] if is_kept else f"`{' ' * (len(span[0]) - 2)}`"


def _command(found: re.Match[str]) -> str:
    return (found[1] or found[2]).strip()


def _is_example(text: PromptText, block: Block, found: re.Match[str]) -> bool:
    """People also fence a command on purpose, to frame its output."""
    if _PLACEHOLDER.fullmatch(_command(found)):
        return True
    if block.kind != "code":
        return found.string.endswith("`` ", 0, found.start())  # It is quoted in double backticks.
    has_header = "\n---\n" in found.string[max(block.start, found.start() - 2000) : found.start()]
    if block.language in _SAMPLE_LANGUAGES or has_header:
        return True
    return block.language != "!" and stance.is_example(text.document, block)
