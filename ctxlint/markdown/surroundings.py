"""What stands around a block: its lead-in, headings, sub-items, neighbours and table row."""

from itertools import takewhile

from ctxlint.markdown.document import Block, Container, Document


def _blocks_in(document: Document, container: Container) -> list[Block]:
    first, after = document.index_from(container.start), document.index_from(container.end)
    return document.blocks[first:after]


def headings(block: Block) -> list[Block]:
    """Return the headings that a block falls under, nearest first."""
    found = []
    while block.heading:
        block = block.heading
        found.append(block)
    return found


def section(document: Document, heading: Block) -> list[Block]:
    """Return the blocks under a heading, with those of its subsections."""
    blocks = document.blocks
    after = (blocks[index] for index in range(heading.index + 1, len(blocks)))
    return list(takewhile(lambda block: not 0 < block.level <= heading.level, after))


def lead_ins(document: Document, block: Block) -> list[Block]:
    """Return, nearest first, the paragraphs that introduce a block or what it is nested in."""
    found = []
    if block.kind == "code" and (above := _paragraph_above(document, block.start, block.parent)):
        found.append(above)
    container = block.parent
    while container:
        if container.kind == "Item":
            found.append(document.blocks[document.index_from(container.start)])
        elif above := _paragraph_above(document, container.start, container.parent):
            found.append(above)
        container = container.parent
    return [each for each in dict.fromkeys(found) if each is not block]


def sub_blocks(document: Document, block: Block) -> list[Block]:
    """Return the rest of a block's list item, or the list, table or code that follows it."""
    blocks = document.blocks
    if block.parent and block.parent.kind == "Item":
        return blocks[block.index + 1 : document.index_from(block.parent.end)]
    if block.kind != "paragraph" or block is blocks[-1]:
        return []
    following = blocks[block.index + 1]
    if following.parent is block.parent:
        return [following] if following.kind == "code" else []
    container = following.parent
    while container and container.parent is not block.parent:
        container = container.parent
    return _blocks_in(document, container) if container else []


def items_under(document: Document, label: Block) -> list[Block]:
    """Return the first block of each item in the list that follows a heading or a lead-in."""
    following = document.blocks[label.index + 1 : label.index + 2]
    item = following[0].parent if following else None
    if not item or item.kind != "Item" or not item.parent or item.parent.start < label.end:
        return []
    firsts: dict[Container, Block] = {}
    for block in _blocks_in(document, item.parent):
        if block.parent and block.parent.parent is item.parent:
            firsts.setdefault(block.parent, block)
    return list(firsts.values())


def neighbours(document: Document, block: Block) -> list[Block]:
    """Return the paragraphs or items just before and after a block, at its own depth."""
    item = block.parent if block.parent and block.parent.kind == "Item" else None
    after = document.index_from(item.end) if item else block.index + 1
    blocks = document.blocks
    beside = blocks[max(block.index - 1, 0) : block.index] + blocks[after : after + 1]
    return [each for each in beside if each.kind == "paragraph" and _level(each) is _level(block)]


def row(document: Document, cell: Block) -> list[Block]:
    return _blocks_in(document, cell.parent) if cell.kind == "cell" and cell.parent else []


def column_head(document: Document, cell: Block) -> Block | None:
    if cell.kind != "cell" or not cell.parent or not (table := cell.parent.parent):
        return None
    column = cell.index - document.index_from(cell.parent.start)
    head = document.blocks[document.index_from(table.start) + column]
    return None if head is cell else head


def _level(block: Block) -> Container | None:
    parent = block.parent
    return parent.parent if parent and parent.kind == "Item" else parent


def _paragraph_above(document: Document, offset: int, parent: Container | None) -> Block | None:
    index = document.index_from(offset) - 1
    above = document.blocks[index] if index >= 0 else None
    return above if above and above.kind == "paragraph" and above.parent is parent else None
