"""What is made anew for earlier messages each time that they are sent."""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.prompt import Cause, Confidence
from ctxlint.python.facts import model
from ctxlint.python.flow import calls, graph, local
from ctxlint.python.flow.nodes import Instance, Node, Ref, anchor
from ctxlint.python.flow.slices import Trail
from ctxlint.python.requests import orders, sources, values
from ctxlint.python.requests.context import Context
from ctxlint.python.requests.turns import Turn
from ctxlint.python.text.pieces import Hole


def causes_of(history: Turn, context: Context) -> list[Cause]:
    """Return a clock that stamps each replayed message, and keys that are dumped again."""
    found: list[Cause] = []
    for ref, _ in _fields(history.replayed):
        if local.is_operation(ref, "text", "Add"):
            found += (cause for cause in _made_in(ref, ref, context) if cause.is_clock)
        elif type(ref.fact) is model.Call and calls.role(ref) == "json":
            cause = orders.unsorted_json(Trail(ref), Hole(ref, entry=ref))
            # Objects that stay in memory keep their order. A store may not.
            if cause and not _is_from_a_store(ref):
                cause = cause._replace(
                    confidence=Confidence.WEAK, reason="the data passing through a store"
                )
            found += filter(None, [cause])
    return found


def of_fields(turn: Turn, context: Context) -> list[Cause]:
    """Return a random id, such as a tool call's, in a message ahead of the history."""
    fields = _fields((turn.node,), skip="content")
    return [cause for ref, holder in fields for cause in _made_in(ref, holder, context)]


def _made_in(text: Ref, entry: Ref, context: Context) -> Iterator[Cause]:
    """Yield the clocks and random values that a string's own function makes for it."""
    if any(map(sources.source_of, local.walk(text))):
        found = values.causes_of(Hole(text, entry=entry), context)
        yield from (c for c in found if c.kind == "volatile" and c.source.path == text.span.path)


def _fields(nodes: tuple[Node, ...], skip: str = "") -> Iterator[tuple[Ref, Ref]]:
    """Yield each string that is made for a message, with the dict or list that holds it."""
    found: dict[Node, Node | None] = dict.fromkeys(
        leaf for node in nodes for leaf in graph.leaves(node)
    )
    pending = list(found)
    for leaf in pending:
        inner: list[Node] = []
        if isinstance(leaf, Instance):
            inner = [node for name, node in leaf.arguments.keywords.items() if name != skip]
        elif not isinstance(leaf, Ref):
            continue
        elif type(leaf.fact) is model.Mapping:
            inner = [
                leaf.at(v)
                for k, v in zip(*leaf.fact, strict=True)
                if k < 0 or graph.constant(leaf.at(k)) != skip
            ]
        elif isinstance(leaf.fact, model.Sequence | model.Update):
            inner = list(local.operands(leaf))
        elif changed := graph.mutator(leaf):
            inner = [leaf.at(leaf.fact.base), *calls.arguments(changed[1]).every]
        elif isinstance(leaf.fact, model.Call | model.Operation):
            yield leaf, holder if isinstance(holder := found[leaf], Ref) else leaf
        new = [each for node in inner for each in graph.leaves(node) if each not in found]
        found |= dict.fromkeys(new, leaf)
        pending += dict.fromkeys(new)


def _is_from_a_store(dump: Ref) -> bool:
    starts = (anchor(leaf) for leaf in graph.leaves(calls.arguments(dump).positional[0]))
    return any(
        calls.method_name(call) and not calls.role(call) for call in calls.calls_among(starts)
    )
