"""Splits system text or a message's content into its blocks, each with its cache marker."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ctxlint.python.facts import model
from ctxlint.python.flow import calls, graph, local, members, origins
from ctxlint.python.flow.nodes import (
    Access,
    Arguments,
    External,
    Function,
    Instance,
    Node,
    Part,
    Ref,
    fact_of,
    part,
    remembered,
)
from ctxlint.python.text.evaluator import Evaluator
from ctxlint.python.text.pieces import Hole, Piece, Pieces, Probe, merge, others, weight

MARKER_KEYS = ("cache_control", "cachePoint", "prompt_cache_breakpoint")
_TEXT_KEYS = ("text", "content", "append")


class Marker(NamedTuple):
    ref: Ref
    ttl: str


class Block(NamedTuple):
    pieces: Pieces
    marker: Marker | None = None


def blocks(evaluator: Evaluator, node: Node) -> list[Block]:
    """Lay out a string, a function that returns one, a block or a list of blocks."""
    options = _options(node, evaluator)
    structured = [
        leaf
        for leaf in options
        if _is_list(leaf) or _text_field(leaf) or isinstance(leaf, Function)
    ]
    if not structured:
        return [Block(evaluator.text(node))]
    if (loop := _loop_behind(node)) and all(map(_is_list, structured)):
        return _of_structure(evaluator, loop)
    found = [_of_structure(evaluator, leaf) for leaf in structured]
    plain = merge((evaluator.text(leaf) for leaf in options if leaf not in structured), weight)
    best = max([*found, [Block(plain)]], key=rank)
    return with_others(best, [block for each in found for block in each] + [Block(plain)])


def _loop_behind(node: Node) -> Node | None:
    """Return the loop that makes a list. Its leaves would show only one of its passes."""
    seen = set()
    while node not in seen:
        seen.add(node)
        if type(fact_of(node)) is model.LoopEnd:
            return node
        following = graph.step(node) or ()
        if len(following) != 1:
            break
        node = following[0]
    return None


def with_others(sent: list[Block], alternatives: list[Block]) -> list[Block]:
    """Keep what other branches hold in the last block. It is not sent, but a fault in it counts."""
    rest = others(pieces_of(alternatives), pieces_of(sent))
    return [*sent[:-1], sent[-1]._replace(pieces=(*sent[-1].pieces, *rest))] if sent else []


def pieces_of(found: Iterable[Block]) -> list[Piece]:
    return [piece for block in found for piece in block.pieces]


def marker_of(node: Node) -> Marker | None:
    """Return the cache marker that a block, message or tool carries."""
    for leaf in graph.leaves(node):
        if isinstance(leaf, Instance) or isinstance(
            fact_of(leaf), model.Mapping | model.Update | model.Call | model.Passed
        ):
            for key in MARKER_KEYS:
                if marker := as_marker(part(leaf, Access.KEY, key)):
                    return marker
    return None


def as_marker(value: Node) -> Marker | None:
    for leaf in graph.leaves(value):
        if isinstance(leaf, Ref) and isinstance(
            leaf.fact, model.Mapping | model.Update | model.Call
        ):
            ttl = part(leaf, Access.KEY, "ttl")
            is_stated = any(not isinstance(each, Part) for each in graph.leaves(ttl))
            place = next((e for e in graph.step(value) or () if isinstance(e, Ref)), leaf)
            return Marker(
                _place(place, value), str(graph.constant(ttl) or ("?" if is_stated else "5m"))
            )
    return None


def _place(written: Ref, value: Node) -> Ref:
    """Prefer the block to a constant that many blocks share."""
    holder = value.base if isinstance(value, Part) else None
    is_here = isinstance(holder, Ref) and written.span.line >= holder.span.line
    return holder if isinstance(holder, Ref) and not is_here else written


def _options(node: Node, evaluator: Evaluator) -> list[Node]:
    found: list[Node] = []
    for leaf in graph.leaves(node):
        if origins.is_on_route(leaf, evaluator.route):
            found += (
                o for e in origins.edges(leaf, evaluator.route) for o in _options(e.node, evaluator)
            )
        else:
            found.append(leaf)
    return found


def rank(option: list[Block]) -> tuple[bool, int]:
    return any(block.marker for block in option), sum(weight(block.pieces) for block in option)


@remembered(False)
def _is_list(leaf: Node) -> bool:
    if not isinstance(leaf, Ref):
        return False
    if type(leaf.fact) is model.Update:
        return leaf.fact.how == "item" and isinstance(graph.constant(leaf.at(leaf.fact.key)), int)
    if local.is_operation(leaf, "Add"):
        return any(
            _is_list(each) for operand in local.operands(leaf) for each in graph.leaves(operand)
        )
    changed = graph.mutator(leaf)
    return type(leaf.fact) is model.Sequence or bool(
        changed and changed[0] in ("append", "extend", "insert")
    )


def _text_field(leaf: Node) -> Node | None:
    """Return the text of a block, or of a message that stands for system text."""
    fact = fact_of(leaf)
    if isinstance(leaf, Instance):
        names = (*members.record_fields(leaf.cls), *leaf.arguments.keywords)
        return next((part(leaf, Access.ATTRIBUTE, key) for key in _TEXT_KEYS if key in names), None)
    if isinstance(leaf, Ref) and type(fact) is model.Call:
        given, name = calls.arguments(leaf), calls.last_name(leaf)
        named = (given.keywords[key] for key in (*_TEXT_KEYS, "parts") if key in given.keywords)
        is_maker = name[:1].isupper() or name in ("dict", "from_text")
        is_wrapper = name.endswith(("Message", "Content", "Part", "from_text"))
        return (
            next(named, given.positional[0] if is_wrapper and given.positional else None)
            if is_maker
            else None
        )
    if isinstance(fact, model.Mapping | model.Update):
        held = (part(leaf, Access.KEY, key) for key in (*_TEXT_KEYS, "parts"))
        return next(
            (
                each
                for each in held
                if any(not isinstance(x, Part) or x.key != each.key for x in graph.leaves(each))
            ),
            None,
        )
    return None


def _of_structure(evaluator: Evaluator, leaf: Node) -> list[Block]:
    if isinstance(leaf, Function):
        scope = leaf.scope
        frame = scope.root if not leaf.preset else calls.enter(leaf, Arguments(), None)
        return blocks(evaluator, calls.result(frame)) if frame else []
    if text := _text_field(leaf):
        inner = blocks(evaluator, text) or [Block(())]
        return [*inner[:-1], inner[-1]._replace(marker=marker_of(leaf) or inner[-1].marker)]
    found: list[Block] = []
    for item in evaluator.lists.items(leaf):
        is_marker_alone = not any(map(_text_field, graph.leaves(item.node))) and marker_of(
            item.node
        )
        if is_marker_alone and found:
            found[-1] = found[-1]._replace(marker=marker_of(item.node))
        elif item.is_other_branch and found:
            found = with_others(found, blocks(evaluator, item.node))
        elif not isinstance(item.node, External):
            found += blocks(evaluator, item.node)
    if found:
        found[0] = found[0]._replace(pieces=(Hole(leaf, Probe.ORDER), *found[0].pieces))
    return found
