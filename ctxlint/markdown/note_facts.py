"""The facts of a memory note that could go stale apart from each other."""

import re
from collections import Counter

from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown import phrases
from ctxlint.markdown.document import Block, Document
from ctxlint.markdown.sentences import words
from ctxlint.markdown.stance import without_ornaments

_LABEL = lazy_regex(r"\W{0,4}?\*\*([^*\n]{1,200})\*\*|([^\n:：`]{1,30})[:：]")
_WHY_BELOW = lazy_regex(r"\n\*\*Why\b")  # On the line under its claim, in the same paragraph.
_BOLD_LABEL = lazy_regex(r"\*\*[^*\n]{1,20}(?::\*\*|\*\*:)")
_TOPIC_BREAK = lazy_regex(r"[,，、·;；]| \+ ")
# How many parts make a note a collection: by their shape alone, and when its title says so too.
_SECTIONS, _SECTIONS_IF_TITLED = 3, 2
_LEADS, _LEADS_IF_TITLED = 4, 3
_ITEMS, _ITEMS_IF_TITLED, _SHARED_REASON = 7, 3, 2
_LISTED = 5
_UNRELATED = 4
_MOST_COMPARED = 50
_SENTENCE = lazy_regex(r"\S+ \S+ .*(?:[.。]|[다함음됨임])\Z")
# Four letters leave out most of English's small words. A Korean stem is two syllables.
_CONTENT_WORD = r"[A-Za-z]{4,}|\b[가-힣]{2}"
_STATEMENT_SIZE = 60  # Bytes. A shorter item is an entry of a list, not a fact of its own.


def separate_facts(document: Document) -> list[Block]:
    """Return the block at which each fact starts, or nothing if the note holds one fact."""
    body = _unsupporting_blocks(document)
    claims = _claims_with_reasons(document)
    is_feedback = "type: feedback" in document.source.text[: document.header.end]
    # Feedback with one reason is one policy, even if its description lists the policy's parts.
    is_one_policy = is_feedback and len(claims) == 1
    titled = _is_named_as_collection(document) or (_lists_topics(document) and not is_one_policy)
    items = [block for block in body if _is_statement(document, block)]
    leads = [block for block in body if _has_bold_lead(document, block)]
    # A few plain items that share one reason are the details of one rule.
    few = _ITEMS_IF_TITLED + _SHARED_REASON * len(claims)
    # Under such a title, "How to apply" is only where the list was put, unless it is feedback.
    is_a_list = titled and not is_feedback
    listed = [block for block in document.blocks if is_a_list and _is_statement(document, block)]
    readings = (
        ([claim for claim in claims if not _has_bold_label(document, claim)], 2),
        (_sections(document), _SECTIONS_IF_TITLED if titled else _SECTIONS),
        (leads, _LEADS_IF_TITLED if titled else _LEADS),
        (items, few if titled else _ITEMS),
        (listed, _LISTED),
        ([] if claims else _unrelated_items(document, body), _UNRELATED),
    )
    return next((blocks for blocks, enough in readings if len(blocks) >= enough), [])


def _unrelated_items(document: Document, body: list[Block]) -> list[Block]:
    """Return the sentences of a bare list if nearly all are on a subject of their own."""
    items = [block for block in body if _is_item(block) and not _is_step(document, block)]
    said = [words(document, item)[:400] for item in items[:_MOST_COMPARED]]
    # Under a sentence that states a fact, the items are its details.
    if len(items) < len(body) or not all(map(_SENTENCE.search, said)):
        return []
    stems = [{word[:5].lower() for word in re.findall(_CONTENT_WORD, each)} for each in said]
    uses = Counter(stem for each in stems for stem in each)
    apart = sum(all(uses[stem] == 1 for stem in each) for each in stems)
    return items if apart * 5 >= len(said) * 3 else []


def _is_step(document: Document, block: Block) -> bool:
    """Numbered items are the steps of one procedure."""
    return block.parent is not None and document.source.text[block.parent.start].isdigit()


def _is_statement(document: Document, block: Block) -> bool:
    is_long = _size(document, block) >= _STATEMENT_SIZE
    return _is_item(block) and not _is_step(document, block) and is_long


def _has_bold_label(document: Document, block: Block) -> bool:
    return bool(_BOLD_LABEL.match(document.source.text, block.start))


def _is_named_as_collection(document: Document) -> bool:
    header = document.header
    name = document.source.path.rpartition("/")[2].removesuffix(".md")
    title = re.sub("[-_]", " ", f"{name} / {header.text('name')} / ")
    return phrases.has("note-collection", title + header.text("description")[:400])


def _lists_topics(document: Document) -> bool:
    return len(_TOPIC_BREAK.findall(document.header.text("description")[:400])) > 1


def _claims_with_reasons(document: Document) -> list[Block]:
    """Return each statement that has a "Why" of its own."""
    claims: list[Block] = []
    claim = None
    for block in document.blocks:
        label = _label(document, block)
        if phrases.has("note-why", label):
            claims += [claim] if claim else []
            claim = None
        elif _WHY_BELOW.search(document.source.text, block.start, block.end):
            claims.append(block)
            claim = None
        elif claim is None and block.parent is None and block.kind in ("paragraph", "heading"):
            claim = None if phrases.has("note-support", label) else block
    return claims


def _sections(document: Document) -> list[Block]:
    """Return the highest headings of which there are several, less those that back up one fact."""
    for level in range(1, 5):
        found = [block for block in document.headings if block.level == level]
        if len(found) > 1:
            topics = [block for block in found if not _supports(document, block)]
            return topics if len(topics) * 2 > len(found) else []
    return []


def _unsupporting_blocks(document: Document) -> list[Block]:
    """Return the outer paragraphs and items, less those under a label such as "How to apply"."""
    found = []
    label = None
    for block in document.blocks:
        if block.parent is None and block.kind != "code":
            label = block if _supports(document, block) else None
            if block.kind == "paragraph" and not label and not _under_support(document, block):
                found.append(block)
        elif _is_item(block) and not _supports(document, block):
            introduced = label and words(document, label).endswith((":", "："))
            if not introduced and not _under_support(document, block):
                found.append(block)
    return found


def _under_support(document: Document, block: Block) -> bool:
    heading = block.heading
    return heading is not None and heading.level > 1 and _supports(document, heading)


def _supports(document: Document, block: Block) -> bool:
    label = _label(document, block)
    return phrases.has("note-why", label) or phrases.has("note-support", label)


def _label(document: Document, block: Block) -> str:
    if block.kind == "heading":
        return without_ornaments(words(document, block)[:200])
    match = _LABEL.match(document.source.text, block.start, block.end)
    return (
        without_ornaments(match[1] or match[2]).rstrip(":：")
        if match and block.kind != "code"
        else ""
    )


def _has_bold_lead(document: Document, block: Block) -> bool:
    opens_bold = document.source.text.startswith("**", block.start)
    return opens_bold and (block.parent is None or _size(document, block) >= _STATEMENT_SIZE)


def _is_item(block: Block) -> bool:
    item = block.parent
    outer = item and item.kind == "Item" and item.parent and item.parent.parent is None
    return bool(item and outer and block.kind == "paragraph" and block.start - item.start < 8)


def _size(document: Document, block: Block) -> int:
    end = block.parent.end if block.parent else block.end
    return len(document.source.text[block.start : end][:400].encode(errors="replace"))
