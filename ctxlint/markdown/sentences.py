"""The sentences of a block, read across wrapped lines and without their markup."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property

from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown import phrases
from ctxlint.markdown.document import Block, Document, per_block
from ctxlint.source import Span

# A longer paragraph is data, not prose, and only its start is read.
BLOCK_LIMIT = 20_000
# Hard-wrapped lines end between these columns. A shorter or longer line ended where its writer did.
_WRAP_COLUMNS = range(56, 126)
# Masking keeps every offset: code becomes one backtick, a quotation one `"`, the rest of it HIDDEN.
HIDDEN = "\0"
_MARKUP = lazy_regex(
    r"(?=[`h~<\][*_]|^)(?:"  # Most characters start no markup, and this tells it at once.
    r"(?P<code>``[^\n]{1,300}?``|`[^`]{1,1000}`|https?://[^\s)>]*[^\s)>.,;])"
    r"|~~[^~]{1,500}~~|<!--[^>]{0,1000}>|</?[A-Za-z][^<>\n]{0,200}>|\]\([^()\s]{0,500}\)"
    r"|\[(?=[^][]{0,200}\]\()|\*\*+|\*(?=\S)|(?<=\S)\*|\b__?(?=[^\W_])|(?<=[^\W_])__?\b"
    r"|^[ \t]*(?:>[ \t]*)+|^#{1,6} |^\[[ xX]\] )",
    re.MULTILINE,
)
_DECORATION = lazy_regex(r"(`[^`]{1,1000}`)|\*\*|^#{1,6} |^[ \t]*>", re.MULTILINE)
_QUOTATION = lazy_regex(
    r'"[^"]{1,400}"|“[^“”]{1,400}”|「[^「」]{1,400}」|『[^『』]{1,400}』'
    r"|'(?<!\w')[^'\n]{1,120}'(?![a-z])|‘[^‘'\n]{1,120}'"
)
_BREAK = lazy_regex(r"(?=[.!?。！？\n])(?:(?<![.!?])[.!?]++[\0)]*+(?=\s)|[。！？]+[\0）]*|\n)")
_ABBREVIATION = lazy_regex(r"(?:\b(?:e\.g|i\.e|vs|cf|etc|incl|approx)|(?:^|[\n:])[\0\s]*\d+)\Z")
_NEW_LINE = lazy_regex(r"[ \t>]*(?:[-*+•·]\s|\d+[.)]\s|\*\*[^*\n]+(?::\*\*|\*\*:)|[<←-⯿🌀-🫿])")
# In these, a prompt is indented to suit the file around it, which does not make it code.
_INDENTED_BY_SYNTAX = (".py", ".yaml", ".yml", ".toml")
_NOT_PROSE = lazy_regex(r"\s*(?:```|~~~|<(?:[!?]|(?:script|style|pre|code|table|svg)\b))")


class Sentence:
    def __init__(self, document: Document, block: Block, start: int, end: int) -> None:
        self.document = document
        self.block = block
        self.start = start
        self.end = end

    @property
    def text(self) -> str:
        return self.document.source.text[self.start : self.end]

    @property
    def plain_text(self) -> str:
        """The text for a message: on one line, with its code, without heading or bold marks."""
        return " ".join(_DECORATION.sub(r"\1", self.text).split())

    @cached_property
    def words(self) -> str:
        return words(self.document, self.block, self.start, self.end)

    @cached_property
    def own_words(self) -> str:
        """The words with each quotation cut down to one `"`: what the writer says, not cites."""
        base = self.block.start
        return _plain(unquoted(self.document, self.block)[self.start - base : self.end - base])

    def span(self, label: str = "") -> Span:
        return self.document.source.span(self.start, self.end, label)


def words(
    document: Document, block: Block, start: int | None = None, end: int | None = None
) -> str:
    """Return a block, or a part of it, on one line with no markup. Code is one backtick."""
    first = max((start or 0) - block.start, 0)
    return _plain(_masked(document, block)[first : None if end is None else end - block.start])


@per_block
def sentences(document: Document, block: Block) -> list[Sentence]:
    text = unquoted(document, block)
    written = document.source.text[block.start : block.start + len(text)]
    found = []
    start = 0
    for end in (*_sentence_ends(text, written), len(text)):
        piece = written[start:end]
        if text[start:end].strip("\0 \t\n"):
            first, last = end - len(piece.lstrip(" \t\n>")), start + len(piece.rstrip())
            found.append(Sentence(document, block, block.start + first, block.start + last))
        start = end
    return found


def sentence_at(document: Document, offset: int) -> Sentence | None:
    block = document.block_at(offset)
    found = sentences(document, block) if block else []
    index = bisect_right(found, offset, key=lambda sentence: sentence.start) - 1
    return found[index] if index >= 0 and offset < found[index].end else None


def sentences_at(document: Document, offsets: Iterable[int]) -> Iterator[Sentence]:
    """Yield once each sentence that holds some of the offsets, which are in rising order."""
    done = document.header.end
    for offset in offsets:
        if offset < done or not (block := document.block_at(offset)):
            continue
        if sentence := sentence_at(document, offset):
            done = sentence.end
            yield sentence
        elif offset >= block.start + len(_masked(document, block)):
            done = block.end


def sentences_with(document: Document, *keys: str) -> Iterator[Sentence]:
    """Yield the sentences that hold a phrase. A text that has none is never parsed."""
    text = document.source.text
    hits = {hit.start for key in keys for hit in phrases.find(key, text)}
    return sentences_at(document, sorted(hits))


def quotation_at(document: Document, offset: int) -> str:
    """Return the quotation that holds an offset, without its markup, or ""."""
    block = document.block_at(offset)
    for match in _QUOTATION.finditer(_masked(document, block)) if block else ():
        if block and match.start() < offset - block.start < match.end():
            return _plain(match[0])
    return ""


@per_block
def unquoted(document: Document, block: Block) -> str:
    """Return the block's text, offsets kept, with markup, code and quotations masked."""
    return _QUOTATION.sub(_hide_quotation, _masked(document, block))


@per_block
def _masked(document: Document, block: Block) -> str:
    text = document.source.text[block.start : min(block.end, block.start + BLOCK_LIMIT)]
    # Prompts put prose between tags of their own, and Python indents it.
    if block.kind == "code" and not document.source.path.endswith(_INDENTED_BY_SYNTAX):
        return ""
    if block.kind in ("code", "html") and _NOT_PROSE.match(text):
        return ""
    return _MARKUP.sub(_hide_markup, text.replace("’", "'"))


def _hide_markup(match: re.Match[str]) -> str:
    return ("`" if match["code"] else "").ljust(len(match[0]), HIDDEN)


def _hide_quotation(match: re.Match[str]) -> str:
    stop = "." if match[0][-2] == "." else ""
    return '"'.ljust(len(match[0]) - len(stop), HIDDEN) + stop


def _plain(masked: str) -> str:
    return " ".join(masked.replace(HIDDEN, "").split())


def _sentence_ends(text: str, written: str) -> Iterator[int]:
    for match in _BREAK.finditer(text):
        at = match.start()
        if match[0] == "\n":
            if not _is_wrap(written, at):
                yield at
        elif match[0][-1] in "!)" and text[match.end() + 1 : match.end() + 2].islower():
            continue  # As in "(a, b, etc.) must".
        elif match[0] != "." or not _ABBREVIATION.search(text[max(at - 12, 0) : at]):
            yield match.end()


def _is_wrap(text: str, at: int) -> bool:
    """Tell whether the sentence goes on after the line break at this offset."""
    line = text[text.rfind("\n", 0, at) + 1 : at]
    following = text[at + 1 : at + 200].lstrip(" \t>")
    if _NEW_LINE.match(following) or line.endswith(("  ", "\\", ">")):
        return False
    if (
        following[:1].islower()
        or line.endswith((",", "、", "，", "—"))
        or line.count("(") > line.count(")")
    ):
        return True
    # Korean, Japanese and Chinese letters take three bytes and two columns.
    columns = (len(line) + len(line.encode(errors="replace"))) // 2
    return columns in _WRAP_COLUMNS and not line.rstrip("*").endswith((":", "："))
