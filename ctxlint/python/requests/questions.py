"""The question of a request: the values that its newest user message is made from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile

from ctxlint.python.facts import model
from ctxlint.python.flow import calls, graph, local, origins
from ctxlint.python.flow.nodes import External, Field, Node, Ref, anchor, fact_of
from ctxlint.python.libraries.names import suggests
from ctxlint.python.requests import segments
from ctxlint.python.requests.blocks import pieces_of
from ctxlint.python.requests.drafts import Draft
from ctxlint.python.requests.turns import Turn
from ctxlint.python.text.pieces import Hole, literal_text

_A_SENTENCE = 80  # Characters.
_RESUMING = ("session", "previous_response_id", "checkpointer")


def newest_turn(turns: list[Turn], has_outer_history: bool) -> Turn | None:
    # Turns that this code adds in a loop answer the question, and are not it.
    asked = turns if has_outer_history else list(takewhile(lambda turn: not turn.history, turns))
    return next((turn for turn in reversed(asked or turns) if turn.role == "user"), None)


def of_turn(turn: Turn, route: origins.Route) -> list[Node]:
    pieces = pieces_of(turn.blocks)
    holes = (piece for piece in pieces if isinstance(piece, Hole))
    found = [leaf for hole in holes for leaf in _made_from(hole.node, route)]
    # Some of several values may be settings, and so may one that stands in a sentence.
    if len({anchor(leaf) for leaf in found}) > 1 or len(literal_text(pieces)) > _A_SENTENCE:
        return [leaf for leaf in found if suggests("request", segments.name_of(leaf))]
    return found


def turns_run(draft: Draft) -> list[Ref]:
    """Return the calls with which the function that builds an agent runs a conversation's turn."""
    made = draft.anchor
    later = made.scope.refs(model.Call) if not draft.messages and made.scope.is_function else ()
    running = (call for call in later if suggests("running", calls.method_name(call)))
    own = (call for call in running if call is not made and made in local.walk(call))
    return [call for call in own if _is_given_a_history(call)]


def of_runs(runs: list[Ref]) -> list[Node]:
    given = (node for call in runs for node in calls.arguments(call).positional)
    found = (leaf for node in given for leaf in graph.leaves(node))
    return [leaf for leaf in found if type(fact_of(anchor(leaf))) is model.Parameter]


def is_resumed(draft: Draft) -> bool:
    """Tell whether the provider, or the agent's own store, puts earlier turns behind the prompt."""
    return any(name in _RESUMING for name in draft.given.keywords)


def _is_given_a_history(run: Ref) -> bool:
    """Recognise `run(x, session=...)` and `start_chat(history=...).send_message(x)`."""
    chain = calls.calls_among(local.walk(run))
    keywords = (name for call in chain for name in calls.arguments(call).keywords)
    return any(suggests("history", name) or name in _RESUMING for name in keywords)


def _made_from(value: Node, route: origins.Route) -> Iterator[Node]:
    """Yield the open leaves whose text a value shows, without a look at other callers."""
    pending, seen = [value], set()
    for node in pending:
        for leaf in graph.leaves(node):
            if isinstance(leaf, External) and leaf.name:  # Such as a field of Flask's `request`.
                yield _last_read(node)
            elif leaf in seen:
                continue
            elif (parts := _parts_shown(leaf, route)) is not None:
                pending += parts
            elif not isinstance(anchor(leaf), Field) and (
                graph.is_open(leaf) or calls.calls_among([anchor(leaf)])
            ):
                yield leaf
            seen.add(leaf)


def _parts_shown(leaf: Node, route: origins.Route) -> Sequence[Node] | None:
    if origins.is_on_route(leaf, route):
        return [edge.node for edge in origins.edges(leaf, route)]
    if isinstance(leaf, Ref) and local.is_operation(leaf, "format", "text", "Add"):
        return local.operands(leaf)
    if isinstance(leaf, Ref) and type(leaf.fact) is model.Call and calls.role(leaf) == "text":
        return [calls.subject(leaf) or leaf.scope.program.unknown]
    return None


def _last_read(node: Node) -> Node:
    """Return the lookup that a variable was given. A library's object tells no key from another."""
    while type(fact_of(node)) in (model.Name, model.Parameter, model.Choice) and graph.step(node):
        node = (graph.step(node) or ())[0]
    return node
