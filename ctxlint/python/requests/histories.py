"""The lists that a request's history is copied from, and the changes that are made to them."""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT
from ctxlint.python.flow import calls, graph, local, origins
from ctxlint.python.flow.containers import POPPERS
from ctxlint.python.flow.nodes import Digest, Field, Frame, Node, Part, Ref, anchor, remembered
from ctxlint.python.flow.origins import Route
from ctxlint.python.flow.slices import Trail, search
from ctxlint.python.requests.orders import sequence_edges

_FEW = 3  # Ways that a call could go.
_REMOVAL = r"(?<![\w.\]])\w+\.pop(?:left\(|\([01]\))|del \w+\["


def history_trails(messages: Node, route: Route, reach: int) -> list[Trail]:
    """Return a trail to each list that a history is copied from."""

    def extend(trail: Trail) -> Iterator[Trail]:
        if not (isinstance(trail.node, Ref) and _is_far_inside(trail.node.frame)):
            yield from sequence_edges(trail, route)
        if isinstance(trail.node, Digest):
            yield from (trail.to(each) for each in _changes_in(trail.node))
        elif graph.step(trail.node) is None:
            yield from (trail.to(each, origins.FIELD_COST) for each in _cuts_of(trail.node))
        # What a library is given, or a query is built on, holds the same rows.
        is_result = graph.step(trail.node) is None and getattr(trail.node, "depth", 0) < 2
        for call in calls.calls_among([anchor(trail.node)] if is_result else []):
            if calls.role(call) in ("", "sorted", "load") and not calls.targets(call):
                inputs = (calls.receiver(call), *calls.arguments(call).positional[:1])
                yield from (trail.to(each, 1) for each in inputs if each)

    return list(search(Trail(messages), extend, reach))


def _is_far_inside(frame: Frame) -> bool:
    """Well past a call that could go several ways, a list is some provider's own."""
    return frame.rivals > _FEW or (frame.rivals > 1 and len(frame.callers()) > 2)


def _changes_in(digest: Digest) -> list[Ref]:
    """Return what a loop over messages does to lists, if it may cut or edit a history."""
    frame = digest.end.frame
    loop = frame.body.loops[frame.loop.number] if frame.loop else None
    is_partial = type(local.plain(digest.messages).fact) is model.Slice or (loop and loop.breaks)
    inside = map(frame.ref, range(loop.first, loop.end)) if loop and is_partial else ()
    return [
        ref for ref in inside if isinstance(ref.fact, model.Passed | model.Touched | model.Update)
    ]


def _cuts_of(leaf: Node) -> list[Ref]:
    """Return the cuts of a kept list that are not written to a field by its name."""
    start = anchor(leaf)
    if isinstance(start, Field):
        return _removals_by_another_name(start)
    if not isinstance(leaf, Part) or not isinstance(start, Ref) or not isinstance(leaf.key, str):
        return []
    # As in `context.user_data["history"] = history[-20:]`, once the reply is there.
    stores = (e for e in start.scope.refs(model.Update) if e.fact.how == "item")
    values = (e.at(e.fact.value) for e in stores if graph.constant(e.at(e.fact.key)) == leaf.key)
    return [each for each in values if type(each.fact) is model.Slice]


@remembered(())
def _removals_by_another_name(field: Field) -> list[Ref]:
    """Return the removal in `turns = self.chats[user]`, then `turns.pop(0)`."""
    owner = field.owner
    scopes = owner.program.scopes_matching([owner.file], _REMOVAL)
    changes = (e for s in scopes for e in (*s.refs(model.Passed), *s.refs(model.Update)))
    return [each for each in changes if _is_a_removal(each) and _is_made_of(each, field)]


def _is_a_removal(change: Ref) -> bool:
    changed = graph.mutator(change)
    is_popped = changed and changed[0] in POPPERS
    return bool(is_popped) or getattr(change.fact, "how", "") == "delete"


def _is_made_of(change: Ref, field: Field) -> bool:
    while isinstance(change.fact, model.Passed | model.Update | model.LoopStart):
        fact = change.fact
        earlier = fact.before if isinstance(fact, model.LoopStart) else fact.base
        if earlier == ABSENT:
            return False
        change = local.plain(change.at(earlier))
    starts = map(anchor, graph.leaves(change))
    return any(
        isinstance(e, Field) and (e.owner, e.name) == (field.owner, field.name) for e in starts
    )
