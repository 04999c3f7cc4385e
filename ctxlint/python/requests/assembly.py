"""Lays a draft out as a `Request`: its segments in the provider's order, each with its causes."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from ctxlint.prompt import Part, Request, Segment
from ctxlint.python.facts import model
from ctxlint.python.flow import calls, graph, local, origins
from ctxlint.python.flow.frequency import RequestPath
from ctxlint.python.flow.members import is_relayed
from ctxlint.python.flow.nodes import Carried, Digest, Field, Node, Ref, anchor, context_of, fact_of
from ctxlint.python.flow.nodes import Part as NodePart
from ctxlint.python.flow.slices import Trail
from ctxlint.python.libraries.names import suggests
from ctxlint.python.requests import options, orders, replays, tools, values, windows
from ctxlint.python.requests.blocks import Block, Marker, blocks, pieces_of
from ctxlint.python.requests.context import Context, first_line, is_decorated
from ctxlint.python.requests.drafts import Draft
from ctxlint.python.requests.turns import Turns, turns_of
from ctxlint.python.text import templates
from ctxlint.python.text.evaluator import Evaluator
from ctxlint.python.text.lists import Item, Lists
from ctxlint.python.text.pieces import Hole, Literal, Piece, Probe, TemplateExpression
from ctxlint.source import Span

_LONGEST_NAME = 120  # Characters.
_CONVERSATION = "the conversation"


class Layout(NamedTuple):
    """A draft's text, before the causes in it are looked for."""

    draft: Draft
    evaluator: Evaluator
    system: list[Block]
    turns: Turns

    @property
    def pieces(self) -> list[Piece]:
        every = (*self.system, *(block for turn in self.turns.others for block in turn.blocks))
        return [piece for block in every for piece in block.pieces]


class Assembled(NamedTuple):
    draft: Draft
    request: Request
    literals: list[Literal]
    history: list[Trail]  # To each list that the history is copied from.
    turns: Turns


def lay_out(draft: Draft) -> Layout:
    evaluator = Evaluator(draft.route)
    turns = turns_of(draft, evaluator)
    given = [block for node in draft.system for block in blocks(evaluator, node)]
    seen = {piece.key for piece in pieces_of(given)}
    leading = [b for b in turns.system if not seen.issuperset(p.key for p in b.pieces)]
    system = [*given, *(map(_without_relays, leading) if len(leading) > 1 else leading)]
    if system and draft.system_marker and not any(block.marker for block in system):
        system[-1] = system[-1]._replace(marker=draft.system_marker)
    for call in draft.fillers:
        system = [b._replace(pieces=templates.fill_chat(evaluator, call, b.pieces)) for b in system]
    return Layout(draft, evaluator, [block for block in system if block.pieces], turns)


def assemble(layout: Layout) -> Assembled:
    draft, _, system, turns = layout
    reach = origins.NEAR_COST if draft.is_loose else origins.MAX_COST
    sent = draft.sent if any(turn.history for turn in turns.others) else ()
    trails = [trail for node in sent for trail in windows.history_trails(node, draft.route, reach)]
    context, span = _context(layout, trails), first_line(draft.anchor.span)
    lists = Lists(draft.route, None if draft.is_loose else origins.origins)
    items = [item for node in draft.tools for item in lists.items(node)]
    # A chain of wrappers with no known caller sends any tools at all, so none is laid out.
    unknown = (tools.Tool(item.node, {}, []) for item in items)
    laid_out = list(unknown if draft.is_loose and draft.route else tools.tools_of(items))
    segments = list(_tool_segments(draft, laid_out, items, context))
    for number, block in enumerate(system):
        segments += _segments("system", number, "system", block, context, span)
    segments += options.added_clocks(draft, len(system))
    segments += _message_segments(layout, context, trails)
    pieces = [*layout.pieces, *(piece for tool in laid_out for piece in tool.pieces)]
    top = draft.sites[-1]
    request = Request(
        span,
        None,
        tuple(segments),
        evidence=draft.evidence,
        function=(draft.builder or top.scope).qualified_name or "<module>",
        caller=first_line(top.span) if draft.route else None,
        tools=tuple(tool.data for tool in laid_out if tool.data),
    )
    literals = [piece for piece in pieces if isinstance(piece, Literal)]
    return Assembled(draft, options.configured(request, draft), literals, trails, turns)


def _without_relays(block: Block) -> Block:
    kept = tuple(p for p in block.pieces if not (isinstance(p, Hole) and is_relayed(p.node)))
    is_blank = all(
        (isinstance(p, Literal) and not p.text.strip())
        or (isinstance(p, Hole) and p.probe is not Probe.VALUE)
        for p in kept
    )
    return block._replace(pieces=() if is_blank else kept)


def _context(layout: Layout, trails: list[Trail]) -> Context:
    draft, others = layout.draft, layout.turns.others
    histories = [turn.history for turn in others if turn.history]
    is_outer = any(_is_older(trail, draft.route) for trail in trails)
    path = RequestPath(draft.sites, is_decorated, is_outer, draft.is_conversation)
    functions = (
        getattr(leaf, "scope", None)
        for node in draft.system
        for leaf in graph.leaves(node)
        if not isinstance(leaf, Ref)
    )
    path.hooks.update(filter(None, (draft.hook, *functions)))
    # Turns that this code adds in a loop answer the question, and are not it.
    asked = others if is_outer else list(takewhile(lambda turn: not turn.history, others))
    newest = next((turn for turn in reversed(asked or others) if turn.role == "user"), None)
    holes = [
        p
        for block in (newest.blocks if newest else ())
        for p in block.pieces
        if isinstance(p, Hole)
    ]
    question = [leaf for hole in holes for leaf in _made_from(hole.node, draft.route)]
    if len({anchor(leaf) for leaf in question}) > 1:  # Some of several may be settings.
        question = [leaf for leaf in question if suggests("request", _name_of(leaf))]
    is_fixed = (
        bool(newest)
        and not holes
        and not any(turn.is_outer_history for turn in others)
        and not draft.is_conversation
    )
    settings = draft.anchor.scope.program.project.settings.python
    # Where none of the text is known, a value from far away is not known to be part of it.
    has_text = any(isinstance(piece, Literal) for piece in pieces_of(layout.system))
    reach = (
        origins.MAX_COST
        if has_text or (draft.evidence == "sdk" and not draft.is_loose)
        else origins.NEAR_COST + 1
    )
    return Context(
        settings, draft.route, path, frozenset(question), frozenset(histories), is_fixed, {}, reach
    )


def _is_older(trail: Trail, route: origins.Route) -> bool:
    """Tell whether a history comes from outside the code that builds the request."""
    start = anchor(trail.node)
    if trail.cost or graph.step(trail.node) is not None or origins.is_on_route(trail.node, route):
        return False
    is_loaded = isinstance(start, Ref) and type(start.fact) is model.Call and not calls.role(start)
    is_given = isinstance(start, Field) or type(fact_of(start)) is model.Parameter
    return is_given or (is_loaded and isinstance(start, Ref) and not _is_in_a_loop(start))


def _is_in_a_loop(ref: Ref) -> bool:
    return any(map(local.loops_around, (ref, *ref.frame.callers())))


def _made_from(node: Node, route: origins.Route) -> Iterator[Node]:
    """Yield the open leaves whose text a value shows, without a look at other callers."""
    for leaf in graph.leaves(node):
        if origins.is_on_route(leaf, route):
            yield from (
                e for edge in origins.edges(leaf, route) for e in _made_from(edge.node, route)
            )
        elif isinstance(leaf, Ref) and local.is_operation(leaf, "format", "text", "Add"):
            yield from (
                each for operand in local.operands(leaf) for each in _made_from(operand, route)
            )
        elif isinstance(leaf, Ref) and type(leaf.fact) is model.Call and calls.role(leaf) == "text":
            yield from _made_from(calls.subject(leaf) or leaf.scope.program.unknown, route)
        elif not isinstance(anchor(leaf), Field) and (
            graph.is_open(leaf) or calls.calls_among([anchor(leaf)])
        ):
            yield leaf


def _tool_segments(
    draft: Draft, laid_out: list[tools.Tool], items: list[Item], context: Context
) -> Iterator[Segment]:
    span = first_line(draft.anchor.span)
    of_list = [
        cause
        for node in draft.tools
        for cause in (
            *orders.causes_of(node, Hole(node, Probe.ORDER), context),
            *tools.gates_of(node, items, context),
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
    if unknown := [tool for tool in laid_out if not tool.data]:
        given = next((node for node in draft.tools if isinstance(node, Ref)), unknown[0].node)
        yield Segment(
            "tools", None, _span_of(given, span), name=_name_of(given) or "tools", number=len(known)
        )


def _message_segments(layout: Layout, context: Context, trails: list[Trail]) -> Iterator[Segment]:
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
            name = _name_of(turn.history) or _CONVERSATION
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
            yield from _segments(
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


def _segments(
    part: Part, number: int, role: str, block: Block, context: Context | None, near: Span
) -> list[Segment]:
    found: list[Segment] = []
    searched: set[object] = set()
    for piece in block.pieces:
        if isinstance(piece, Literal):
            if not piece.is_other_branch:
                found.append(Segment(part, piece.text, piece.span or near, (), "", number, role))
            continue
        key = context_of(piece.node), piece.probe, piece.placeholder
        causes = [] if key in searched or not context else values.causes_of(piece, context)
        searched.add(key)
        takes_room = piece.probe is Probe.VALUE and not piece.is_other_branch
        if takes_room or causes:
            shown = piece.node if piece.placeholder or not piece.entry else piece.entry
            span = piece.placeholder or _span_of(shown, near)
            text = None if takes_room else ""
            found.append(Segment(part, text, span, tuple(causes), _name_of(shown), number, role))
    return [*found[:-1], _marked(found[-1], block.marker)] if found else []


def _marked(segment: Segment, marker: Marker | None) -> Segment:
    return segment._replace(marker=marker.ref.span, ttl=marker.ttl) if marker else segment


def _span_of(node: Node, near: Span) -> Span:
    start = anchor(node)
    start = start.start if isinstance(start, Carried) else start
    span = start.span if isinstance(start, Ref | TemplateExpression) else near
    return near if span.is_whole_file else span


def _name_of(node: Node) -> str:
    """Return the code behind a hole."""
    if isinstance(node, NodePart):
        return _name_of(node.base) + (f".{node.key}" if isinstance(node.key, str) else "[…]")
    if isinstance(node, Field):
        return f"self.{node.name}" if node.owner.is_class else node.name
    if isinstance(node, Carried | Digest):
        return _name_of(node.start if isinstance(node, Carried) else node.messages)
    if (
        isinstance(fact := fact_of(node), model.Parameter | model.LoopStart | model.LoopEnd)
        and fact.name.isidentifier()
    ):
        return fact.name
    return node.code[:_LONGEST_NAME] if isinstance(node, Ref | TemplateExpression) else ""
