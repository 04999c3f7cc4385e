"""Whether a text claims that what it names is here today.

It does not when it speaks of what was, what is to be made, what may be, an example or another
repository.
"""

from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown import phrases
from ctxlint.markdown.document import Block, Document, per_block
from ctxlint.markdown.sentences import quotation_at, sentence_at, words
from ctxlint.markdown.stance import is_example
from ctxlint.markdown.surroundings import column_head, headings, lead_ins, row

_REACH = 160  # How far from a reference, in characters, words still bear on it.
_AFTER_AN_ENTRY = lazy_regex(r"[`*\s]*+(?:$|[-—–:：→(（])")
_QUOTED_SENTENCE = 4  # Words.
_SHELLS = ("", "bash", "sh", "shell", "zsh", "console", "powershell", "text", "cmd", "fish")


def in_prose(document: Document, offset: int) -> bool:
    block = document.block_at(offset)
    return bool(block and block.kind != "html" and sentence_at(document, offset))


def in_shell_block(document: Document, offset: int) -> bool:
    block = document.block_at(offset)
    return bool(block and block.kind == "code" and block.language.lower() in _SHELLS)


def code_span_start(document: Document, offset: int) -> int | None:
    """Return where the code span that holds an offset starts, if one does."""
    block = document.block_at(offset)
    spans = block.inlines[:500] if block else ()
    return next((s.start for s in spans if s.kind == "Code" and s.start <= offset < s.end), None)


def is_pointed_at(document: Document, start: int, end: int) -> bool:
    """Tell whether the reader is sent to a reference, as in "see" or "read"."""
    return phrases.has("reference-pointer", _around(document, start, end))


def is_said_absent(document: Document, start: int, end: int) -> bool:
    """Tell whether the text knows that the thing may not be here, which holds for all of it."""
    block = document.block_at(start)
    if block is None:
        return False
    around = _around(document, start, end)
    # After an entry comes what the file does, where "creates" or "deletes" is not about the file.
    key = "reference-status" if is_entry(document, start, end) else "reference-absent"
    return (
        phrases.has(key, around)
        or any(phrases.has("reference-status", cell) for cell in _beside(document, block))
        or any(_introduces_absent(document, label) for label in _labels(document, block))
    )


def is_entry(document: Document, start: int, end: int) -> bool:
    """Tell whether a reference is a cell, or opens a list item as the thing that it describes."""
    block = document.block_at(start)
    if not block or not block.parent or start - block.start > len("**[`"):
        return False
    return bool(_AFTER_AN_ENTRY.match(document.source.text, end, block.end))


def is_illustration(document: Document, start: int, end: int) -> bool:
    block = document.block_at(start)
    if block is None:
        return False
    struck = (s for s in block.inlines[:500] if s.kind == "Strikethrough")
    return (
        phrases.has("reference-example", _around(document, start, end))
        or len(quotation_at(document, start).split()) >= _QUOTED_SENTENCE
        or any(span.start <= start < span.end for span in struck)
        or is_example(document, block)
        or any(_introduces_samples(document, label) for label in _labels(document, block))
    )


def _around(document: Document, start: int, end: int) -> str:
    """Return the sentence, or a code block's line and its comment, with `§` for the reference."""
    text = document.source.text
    if sentence := sentence_at(document, start):
        first, last = max(sentence.start, start - _REACH), min(sentence.end, end + _REACH)
        before = words(document, sentence.block, first, start).removesuffix("`").rstrip()
        return f"{before} § {words(document, sentence.block, end, last)}".strip()
    *_, above, _ = f"\n{text[max(start - _REACH, 0) : start]}".split("\n")
    comment = text[end : end + _REACH].partition("\n")[0].partition("#")[2]
    # A command's comment says what the command does, so only a remark in parentheses is on it.
    remarks = (each.partition("(")[2] for each in (above.partition("#")[2], comment))
    return " ".join(("§", *remarks))


def _beside(document: Document, block: Block) -> list[str]:
    """Return the short cells of a table row, which hold a status such as "removed"."""
    cells = (words(document, cell) for cell in row(document, block)[:12] if cell is not block)
    return [f"§ ({cell})" for cell in cells if len(cell) < 40]


def _labels(document: Document, block: Block) -> list[Block]:
    head = column_head(document, block)
    above = [each for each in headings(block)[:2] if each.level > 1 or each is block.heading]
    return [*lead_ins(document, block)[:3], *above, *([head] if head else [])]


@per_block
def _introduces_absent(document: Document, label: Block) -> bool:
    return phrases.has("reference-absent-label", words(document, label)[-_REACH:])


@per_block
def _introduces_samples(document: Document, label: Block) -> bool:
    return phrases.has("reference-example-label", words(document, label)[-_REACH:])
