"""Makes a `Request` of a layout, with what is known of the way to it and of its question."""

from __future__ import annotations

from typing import NamedTuple

from ctxlint.prompt import Request, Segment
from ctxlint.python.facts import model
from ctxlint.python.flow import calls, graph, local, origins
from ctxlint.python.flow.callers import telling_callers
from ctxlint.python.flow.frequency import History, RequestPath
from ctxlint.python.flow.nodes import (
    Carried,
    Field,
    Node,
    Ref,
    anchor,
    fact_of,
)
from ctxlint.python.flow.slices import Trail
from ctxlint.python.libraries.names import suggests
from ctxlint.python.requests import (
    options,
    questions,
    segments,
    tools,
)
from ctxlint.python.requests.blocks import pieces_of
from ctxlint.python.requests.context import Context, first_line, is_decorated
from ctxlint.python.requests.drafts import Draft
from ctxlint.python.requests.histories import history_trails
from ctxlint.python.requests.layout import Layout
from ctxlint.python.requests.turns import Turns
from ctxlint.python.text.lists import Lists
from ctxlint.python.text.pieces import Hole, Literal


class Assembled(NamedTuple):
    draft: Draft
    request: Request
    literals: list[Literal]
    history: list[Trail]  # To each list that the history is copied from.
    turns: Turns


def assemble(layout: Layout) -> Assembled:
    draft, _, system, turns = layout
    reach = origins.NEAR_COST if draft.is_loose else origins.MAX_COST
    sent = draft.sent if any(turn.history for turn in turns.others) else ()
    trails = [trail for node in sent for trail in history_trails(node, draft.route, reach)]
    context, span = _context(layout, trails), first_line(draft.anchor.span)
    found, laid_out = _tools(layout, context)
    for number, block in enumerate(system):
        found += segments.of_block("system", number, "system", block, context, span)
    found += options.added_clocks(draft, len(system))
    found += segments.of_messages(layout, context, trails)
    pieces = [*layout.pieces, *(piece for tool in laid_out for piece in tool.pieces)]
    top = draft.sites[-1]
    request = Request(
        span,
        None,
        tuple(found),
        evidence=draft.evidence,
        function=(draft.builder or top.scope).qualified_name or "<module>",
        caller=first_line(top.span) if draft.route else None,
        tools=tuple(tool.data for tool in laid_out if tool.data),
    )
    literals = [piece for piece in pieces if isinstance(piece, Literal)]
    return Assembled(draft, options.configured(request, draft), literals, trails, turns)


def _tools(layout: Layout, context: Context) -> tuple[list[Segment], list[tools.Tool]]:
    draft = layout.draft
    # Wrappers that are given no text at all are a framework's, and send any tools at all.
    is_generic = bool(draft.route) and (draft.is_loose or not layout.pieces)
    lists = Lists(draft.route, None if draft.is_loose or is_generic else origins.origins)
    items = [item for node in draft.tools for item in lists.items(node)]
    if is_generic and (draft.is_loose or any(item.whole for item in items)):
        unknown = [tools.Tool(item.node, {}, []) for item in items]
        return list(segments.of_unknown_tools(draft, unknown, 0)), unknown
    laid_out = list(tools.tools_of(items))
    return list(segments.of_tools(draft, laid_out, items, context)), laid_out


def _context(layout: Layout, trails: list[Trail]) -> Context:
    draft, others = layout.draft, layout.turns.others
    histories = [turn.history for turn in others if turn.history]
    is_outer = any(_is_older(trail, draft.route) for trail in trails)
    runs = questions.turns_run(draft)
    is_outer |= bool(runs) or questions.is_resumed(draft)
    is_own = any(_is_grown_after(draft.anchor, each) for each in histories)
    history = History.OUTER if is_outer else History.OWN if is_own else History.NONE
    path = RequestPath(draft.sites, is_decorated, history, draft.is_conversation)
    functions = (
        getattr(leaf, "scope", None)
        for node in draft.system
        for leaf in graph.leaves(node)
        if not isinstance(leaf, Ref)
    )
    path.hooks.update(filter(None, (draft.hook, *functions)))
    # One that is registered, and is given more than `self`, is asked about each turn.
    if (builder := draft.builder) and builder.decorators and len(builder.body.parameters) > 1:
        path.plugins.update([] if telling_callers(builder) else [builder])
    path.plugins.update(
        call.scope for call in draft.fillers if suggests("running", calls.method_name(call))
    )
    newest = questions.newest_turn(others, is_outer)
    question = questions.of_turn(newest, draft.route) if newest else questions.of_runs(runs)
    holes = [p for p in pieces_of(newest.blocks if newest else ()) if isinstance(p, Hole)]
    is_fixed = bool(newest) and not holes and not draft.is_conversation
    is_fixed = is_fixed and not any(map(_is_handed_over, histories))
    settings = draft.anchor.scope.program.project.settings.python
    # Where none of the text is known, a value from far away is not known to be part of it.
    has_text = any(isinstance(piece, Literal) for piece in pieces_of(layout.system))
    reach = (
        origins.MAX_COST
        if has_text or (draft.evidence == "sdk" and not draft.is_loose)
        else origins.NEAR_COST + 1
    )
    return Context(
        settings,
        draft.route,
        path,
        frozenset(question),
        frozenset(histories),
        is_fixed,
        {},
        layout.evaluator,
        _builders(layout),
        reach,
    )


def _builders(layout: Layout) -> frozenset[Ref]:
    messages = (each for each in layout.turns.messages if each.role == "system")
    texts = (*layout.draft.system, *(node for each in messages for node in each.content))
    made = (leaf for node in texts for leaf in graph.leaves(node) if isinstance(leaf, Ref))
    return frozenset(call for leaf in made for call in leaf.frame.callers())


def _is_older(trail: Trail, route: origins.Route) -> bool:
    """Tell whether a history comes from outside the code that builds the request."""
    start = anchor(trail.node)
    if trail.cost or graph.step(trail.node) is not None or origins.is_on_route(trail.node, route):
        return False
    is_loaded = isinstance(start, Ref) and type(start.fact) is model.Call and not calls.role(start)
    is_given = isinstance(start, Field) or type(fact_of(start)) is model.Parameter
    return is_given or (is_loaded and isinstance(start, Ref) and not _is_in_a_loop(start))


def _is_handed_over(history: Node) -> bool:
    """What a loop beside the request adds may be no more than a retry's complaint."""
    start = anchor(history)
    return not isinstance(start, Carried) and type(fact_of(start)) is not model.LoopEnd


def _is_grown_after(message: Ref, history: Node) -> bool:
    """Recognise a loop that adds turns to the list which a message starts."""
    if not isinstance(history, Ref) or type(history.fact) is not model.LoopEnd:
        return False
    loop = history.frame.body.loops[history.fact.loop]
    return history.scope is message.scope and message.index < loop.first


def _is_in_a_loop(ref: Ref) -> bool:
    return any(map(local.loops_around, (ref, *ref.frame.callers())))
