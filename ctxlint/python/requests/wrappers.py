"""Climbs from a call that sends a request to the functions that build it.

A wrapper's summary is the parameters that it passes on as system text, messages and tools. What
it does to them on the way, such as turning them into a provider's form, is left out.
"""

from __future__ import annotations

from typing import NamedTuple

from ctxlint.python.facts import model
from ctxlint.python.flow import calls, graph, local, origins, variables
from ctxlint.python.flow.callers import callers, is_widely_used
from ctxlint.python.flow.nodes import Digest, Frame, Node, Nodes, Ref, anchor
from ctxlint.python.flow.origins import Route
from ctxlint.python.flow.program import Scope
from ctxlint.python.requests.blocks import blocks, pieces_of
from ctxlint.python.requests.drafts import Draft
from ctxlint.python.requests.messages import MessageLists, messages_of
from ctxlint.python.requests.orders import sources_of_items
from ctxlint.python.requests.records import is_of_a_message
from ctxlint.python.text.evaluator import Evaluator
from ctxlint.python.text.pieces import WHOLE_PROMPT, Hole, Literal, Piece, Probe, literal_text

_OWN_PROMPT = 200  # Characters. A function that writes less system text is still a wrapper.


class _Wanted(NamedTuple):
    """What a wrapper takes from its caller."""

    texts: Nodes
    lists: Nodes
    own: tuple[Literal, ...] = ()  # The system text that the wrappers so far write themselves.
    adds_messages: bool = False  # One of them puts system text or a question into the list.
    makes_text: bool = False  # One of them takes its system text from a file or a field.


def through_wrappers(draft: Draft, seen: set[object]) -> list[Draft]:
    """Return a draft for each function that builds the prompt, however many only pass it on.

    A call that `seen` shows to lead to another sink already, with the same text, is left out.
    """
    draft = draft._replace(sent=draft.messages)
    pending = [(draft, _Wanted(draft.system, draft.messages))]
    found: list[Draft] = []
    loose: list[Draft] = []  # Wrappers whose callers are out of sight.
    for each, given in pending:
        each, wanted = _examine(each, given)
        scope = next(map(_scope_of, (*wanted.texts, *wanted.lists)), None)
        # A hook may leave it to a helper to add its text to the request.
        is_hook = draft.hook and not any(isinstance(text, Ref) for text in wanted.texts)
        is_built = sum(len(piece.text) for piece in wanted.own) >= _OWN_PROMPT or is_hook
        frames = _callers(scope) if scope and scope not in each.route and not is_built else ()
        if not frames:
            (loose if scope and not wanted.own and not wanted.makes_text else found).append(each)
        first = [(p.origin.scope, p.origin.index) for p in wanted.own if isinstance(p.origin, Ref)]
        for frame in frames:
            assert frame.call
            key = (
                _inputs(frame.call),
                *first[:1],
                draft.evidence != "sdk" and wanted.adds_messages and draft.anchor,
            )
            if key not in seen and frame.call.scope not in (scope, *each.route):
                seen.add(key)
                pending.append(_climbed(each, wanted, frame))
    return found or [each._replace(is_loose=True) for each in loose[:1]]


def _inputs(call: Ref) -> object:
    """Two calls in one function, such as a try and its fallback, often send the very same."""
    given = map(call.at, call.fact.arguments)
    made = frozenset(_spelling(each) for each in given if not _is_option(each))
    return call.scope, tuple(local.loops_around(call)), made or call


def _spelling(argument: Ref) -> object:
    """Each use of a local variable is one fact, but each use of a field is another."""
    fact = argument.fact
    return (
        (_spelling(argument.at(fact.base)), fact.name)
        if type(fact) is model.Attribute
        else argument
    )


def _is_option(argument: Ref) -> bool:
    is_short = type(argument.fact) is model.Const and " " not in str(argument.fact.value)
    return is_short or type(argument.fact) is model.Define


def _callers(wrapper: Scope) -> tuple[Frame, ...]:
    """A method that is called all over is a framework's. Its users' prompts are found by shape."""
    return () if wrapper.owner and is_widely_used(wrapper) else callers(wrapper)


def _climbed(draft: Draft, wanted: _Wanted, frame: Frame) -> tuple[Draft, _Wanted]:
    step = {frame.scope: frame}
    texts, lists = _supplied(wanted.texts, step), _supplied(wanted.lists, step)
    tools = [leaf for node in draft.tools for leaf in _passed_tools(node)]
    is_passed = tools and all(origins.is_on_route(leaf, step) for leaf in tools)
    climbed = draft._replace(
        route={**draft.route, **step},
        hook=frame.caller.scope if draft.hook and frame.caller else None,
        messages=lists if lists and not wanted.adds_messages else draft.messages,
        tools=_supplied(tuple(tools), step) if is_passed else draft.tools,
    )
    return climbed, wanted._replace(texts=texts, lists=lists)


def _examine(draft: Draft, given: _Wanted) -> tuple[Draft, _Wanted]:
    lists, evaluator = MessageLists({}), Evaluator({}, is_far=False)
    texts = [block for node in given.texts for block in blocks(evaluator, node)]
    is_short = len(literal_text(pieces_of(texts))) < WHOLE_PROMPT
    if (
        is_short
        and given.lists
        and any(isinstance(p, Hole) and is_of_a_message(p.node) for p in pieces_of(texts))
    ):
        # An adapter moves the system messages to a field of their own, and may mark them there.
        marker = next((block.marker for block in texts if block.marker), None)
        draft, texts = draft._replace(system=(), system_marker=marker), []
    items = [item for node in given.lists for item in lists.items(node)]
    found = [message for item in items if not item.whole for message in messages_of(item.node)]

    def said_by(role: str) -> list[Piece]:
        contents = (node for each in found if each.role == role for node in each.content)
        return pieces_of(block for node in contents for block in blocks(evaluator, node))

    system, asked = said_by("system"), said_by("user")
    pieces = [*pieces_of(texts), *system]
    # With no system text at all, a lone message is the prompt.
    if not pieces and not given.own and len(items) == len(found) == 1:
        pieces = asked
    wholes = tuple(item.whole for item in items if item.whole and _scope_of(item.whole))
    own = (piece for piece in pieces if isinstance(piece, Literal) and piece.text.strip())
    adds = given.adds_messages or any(map(_is_own, system)) or bool(_given_texts(asked))
    passed = _given_texts(pieces)
    makes = given.makes_text or (not passed and any(map(_is_own, pieces)))
    return draft, _Wanted(passed, wholes, (*given.own, *own), adds, makes)


def _is_own(piece: Piece) -> bool:
    return isinstance(piece, Literal) or not is_of_a_message(piece.node)


def _given_texts(pieces: list[Piece]) -> Nodes:
    """Return the parameters that stand for a whole text, and not for a word in one."""
    holes = (p for p in pieces if isinstance(p, Hole) and p.probe is Probe.VALUE and not p.entry)
    found = (leaf for hole in holes for leaf in graph.leaves(hole.node))
    return tuple(leaf for leaf in found if _scope_of(leaf) and not is_of_a_message(leaf))


def _passed_tools(tools: Node) -> list[Node]:
    """Return the open lists that a function's tools are made from."""
    found, pending = [], [tools]
    for node in pending:
        given = [a for call in calls.calls_among([node]) for a in calls.arguments(call).every]
        named = [e for e in given if isinstance(e, Ref) and local.dotted(e).endswith("tools")]
        following: Nodes | list[Node] | None = [*named[:1]] or graph.step(node)
        if following is None and graph.is_open(node):
            found.append(node)
        elif following is None:
            following = sources_of_items(node) if isinstance(node, Ref | Digest) else ()
        pending += (each for each in following or () if each not in pending)
    return found


def _scope_of(leaf: Node) -> Scope | None:
    """Return the function of whose parameter a leaf is, or is a part."""
    start = anchor(leaf)
    if isinstance(start, Ref) and type(start.fact) is model.Parameter:
        return None if variables.is_self(start) else start.scope
    return None


def _supplied(leaves: Nodes, step: Route) -> Nodes:
    found: list[Node] = []
    for leaf in dict.fromkeys(leaves):
        is_given = origins.is_on_route(leaf, step)
        found += [edge.node for edge in origins.edges(leaf, step)] if is_given else [leaf]
    return tuple(found)
