"""What is left of an instruction file, rule or import when Claude Code sends it."""

import re
from collections.abc import Iterator

from ctxlint.markdown.document import Block, Document, per_document

OPEN, CLOSE = "<!--", "-->"


@per_document
def sent_text(document: Document) -> str:
    text = document.source.text
    return "".join(text[start:end] for start, end in _sent_ranges(document)).strip()


def _sent_ranges(document: Document) -> Iterator[tuple[int, int]]:
    """Yield the stretches of the text that are outside its header and its top-level comments."""
    text, start = document.source.text, document.header.end
    for block in document.blocks if OPEN in text else ():
        if block.parent or not (comments := comments_of(document, block)):
            continue
        edges = [block.start, *(edge for comment in comments for edge in comment), block.end]
        if not any(text[a:b].strip() for a, b in zip(edges[::2], edges[1::2], strict=True)):
            blank = re.compile(r"\n*").match(text, block.end)
            assert blank
            comments = [(max(start, text.rfind("\n", 0, block.start) + 1), blank.end())]
        for comment_start, comment_end in comments:
            yield start, comment_start
            start = comment_end
    yield start, len(text)


def comments_of(document: Document, block: Block) -> list[tuple[int, int]]:
    """Return where the closed comments are, in a block that opens with one."""
    text = document.source.text
    opens = block.kind == "html" and text[block.start : block.start + 8].lstrip().startswith(OPEN)
    # After a byte order mark the client sees a paragraph, not a comment.
    if not opens or (document.source.bom and block.start == 0):
        return []
    comments, end = [], block.start
    while (start := text.find(OPEN, end, block.end)) >= 0:
        if (close := text.find(CLOSE, start + len(OPEN), block.end)) < 0:
            break
        end = close + len(CLOSE)
        comments.append((start, end))
    return comments
