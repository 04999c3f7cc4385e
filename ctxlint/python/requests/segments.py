"""The segments of a request's tools, system text and messages, each with its causes of change."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from itertools import takewhile

from ctxlint.prompt import Part, Segment
from ctxlint.python.facts import model
from ctxlint.python.flow import origins
from ctxlint.python.flow.frequency import guards_of
from ctxlint.python.flow.nodes import (
    Carried,
    Digest,
    Field,
    Node,
    Ref,
    anchor,
    context_of,
    fact_of,
)
from ctxlint.python.flow.nodes import Part as NodePart
from ctxlint.python.flow.slices import Trail
from ctxlint.python.requests import (
    labels,
    orders,
    replays,
    sections,
    tools,
    values,
    windows,
)
from ctxlint.python.requests.blocks import Block, Marker, pieces_of
from ctxlint.python.requests.context import Context, first_line
from ctxlint.python.requests.drafts import Draft
from ctxlint.python.requests.layout import Layout
from ctxlint.python.text.lists import Item
from ctxlint.python.text.pieces import Hole, Literal, Probe, TemplateExpression
from ctxlint.source import Span

_LONGEST_NAME = 120  # Characters.
_CONVERSATION = "the conversation"


def of_tools(
    draft: Draft, laid_out: list[tools.Tool], items: list[Item], context: Context
) -> Iterator[Segment]:
    span = first_line(draft.anchor.span)
    # A hook that replaces the tools only sometimes is a gate itself.
    gates = guards_of(draft.anchor) if draft.hook else []
    gates += (gate for item in items for gate in item.gates)
    of_list = [
        cause
        for node in draft.tools
        for cause in (
            *orders.causes_of(node, Hole(node, Probe.ORDER), context),
            *tools.gates_of(node, gates, context),
        )
    ]
    if of_list:
        yield Segment("tools", "", of_list[0].entry or span, tuple(of_list))
    known = [tool for tool in laid_out if tool.data]
    near = context._replace(reach=origins.NEAR_COST)
    for number, tool in enumerate(known):
        holes = (
            p for p in tool.pieces if isinstance(p, Hole) and (p.entry or p.probe is Probe.ORDER)
        )
        causes = (cause for hole in dict.fromkeys(holes) for cause in values.causes_of(hole, near))
        text, place = json.dumps(tool.data, ensure_ascii=False), _span_of(tool.node, span)
        yield _marked(Segment("tools", text, place, tuple(causes), number=number), tool.marker)
    yield from of_unknown_tools(draft, [tool for tool in laid_out if not tool.data], len(known))


def of_unknown_tools(draft: Draft, unknown: list[tools.Tool], number: int) -> Iterator[Segment]:
    """Yield one hole for all the tools that could not be laid out."""
    if unknown:
        given = next((node for node in draft.tools if isinstance(node, Ref)), unknown[0].node)
        span = _span_of(given, first_line(draft.anchor.span))
        yield Segment("tools", None, span, name=name_of(given) or "tools", number=number)


def of_messages(layout: Layout, context: Context, trails: list[Trail]) -> Iterator[Segment]:
    draft, others = layout.draft, layout.turns.others
    span = first_line(draft.anchor.span)
    ahead = list(takewhile(lambda turn: not turn.history, others))
    # What stands before a history that this very function goes on to grow is stored with it.
    is_resent = len(ahead) < len(others) and others[len(ahead)].is_outer_history
    last_marked = max(
        (at for at, turn in enumerate(others) if any(b.marker for b in turn.blocks)), default=-1
    )
    near = context._replace(reach=origins.NEAR_COST)
    for number, turn in enumerate(others):
        if turn.history:
            causes = (
                [*windows.causes_of(trails), *replays.causes_of(turn, context)]
                if number == len(ahead)
                else []
            )
            name = name_of(turn.history) or _CONVERSATION
            yield Segment(
                "messages",
                None,
                _span_of(turn.history, span),
                tuple(causes),
                name,
                number,
                repeats=True,
            )
            continue
        if _is_system_text(turn.blocks, layout.system):
            continue
        is_prefix = number < len(ahead) and (
            is_resent or (number <= last_marked and len(ahead) == len(others))
        )
        for block in turn.blocks:
            yield from of_block(
                "messages", number, turn.role, block, near if is_prefix else None, span
            )
        if is_prefix and turn.role != "user" and (causes := replays.of_fields(turn, near)):
            yield Segment(
                "messages", "", causes[0].source, tuple(causes), number=number, role=turn.role
            )
    if draft.is_conversation and len(ahead) == len(others):
        yield Segment("messages", None, span, name=_CONVERSATION, number=len(others), repeats=True)


def _is_system_text(blocks: Iterable[Block], system: list[Block]) -> bool:
    """A search of the messages, as for the last question, can seem to find the system message."""
    known = {piece.key for piece in pieces_of(system)}
    literals = [p for block in blocks for p in block.pieces if isinstance(p, Literal)]
    return bool(literals) and all(piece.key in known for piece in literals)


def of_block(
    part: Part, number: int, role: str, block: Block, context: Context | None, near: Span
) -> list[Segment]:
    found: list[Segment] = []
    searched: set[object] = set()
    before = ""  # The words since the last value.
    for piece in block.pieces:
        if isinstance(piece, Literal):
            before = before + piece.text if piece.text.isspace() else piece.text
            if not piece.is_other_branch:
                found.append(Segment(part, piece.text, piece.span or near, (), "", number, role))
            continue
        key = context_of(piece.node), piece.probe, piece.placeholder
        own = None if key in searched else context
        causes = values.causes_of(piece, own) if own else []
        searched.add(key)
        if piece.probe is not Probe.VALUE and not causes:
            continue
        takes_room = piece.probe is Probe.VALUE and not piece.is_other_branch
        shown = piece.node if piece.placeholder or not piece.entry else piece.entry
        span = piece.placeholder or _span_of(shown, near)
        hole = Segment(part, None if takes_room else "", span, (), name_of(shown), number, role)
        if own and piece.probe is Probe.VALUE and part == "system":
            is_explained = any(c.is_clock or c.changes in ("request", "sometimes") for c in causes)
            is_explained |= piece.is_other_branch
            causes += () if is_explained else labels.causes_of(before, piece, hole, own)
            before = ""
            causes = [sections.located(cause, piece, own) for cause in causes]
        if takes_room or causes:
            found.append(hole._replace(causes=tuple(causes)))
    return [*found[:-1], _marked(found[-1], block.marker)] if found else []


def _marked(segment: Segment, marker: Marker | None) -> Segment:
    return segment._replace(marker=marker.ref.span, ttl=marker.ttl) if marker else segment


def _span_of(node: Node, near: Span) -> Span:
    start = anchor(node)
    start = start.start if isinstance(start, Carried) else start
    span = start.span if isinstance(start, Ref | TemplateExpression) else near
    return near if span.is_whole_file else span


def name_of(node: Node) -> str:
    """Return the code behind a hole."""
    if isinstance(node, NodePart):
        return name_of(node.base) + (f".{node.key}" if isinstance(node.key, str) else "[…]")
    if isinstance(node, Field):
        return f"self.{node.name}" if node.owner.is_class else node.name
    if isinstance(node, Carried | Digest):
        return name_of(node.start if isinstance(node, Carried) else node.messages)
    if (
        isinstance(fact := fact_of(node), model.Parameter | model.LoopStart | model.LoopEnd)
        and fact.name.isidentifier()
    ):
        return fact.name
    return node.code[:_LONGEST_NAME] if isinstance(node, Ref | TemplateExpression) else ""
