"""A request's messages: the system ones that lead it, then its turns and histories."""

from __future__ import annotations

from typing import NamedTuple

from ctxlint.python.facts import model
from ctxlint.python.flow import graph, local, origins
from ctxlint.python.flow.nodes import Carried, Field, Node, Nodes, Ref, anchor, fact_of, place_of
from ctxlint.python.libraries.names import suggests, words
from ctxlint.python.requests.blocks import Block, blocks, marker_of, rank, with_others
from ctxlint.python.requests.drafts import Draft
from ctxlint.python.requests.messages import Message, MessageLists, messages_of
from ctxlint.python.text.evaluator import Evaluator
from ctxlint.python.text.lists import Item, Items
from ctxlint.python.text.pieces import Hole


class Turn(NamedTuple):
    """One message, or with `history` any number of earlier ones."""

    role: str
    blocks: list[Block]
    node: Node
    history: Node | None = None
    replayed: Nodes = ()  # What each of those is turned into before it is sent.

    @property
    def is_outer_history(self) -> bool:
        """Tell whether this is a history that began before the request was built."""
        start = self.history and anchor(self.history)
        return isinstance(start, Field) or type(fact_of(start)) is model.Parameter


class Turns(NamedTuple):
    system: list[Block]
    others: list[Turn]
    messages: list[Message]  # Those that were recognised, sent or not.


def turns_of(draft: Draft, evaluator: Evaluator) -> Turns:
    lists = MessageLists(draft.route)
    items = [item for node in draft.messages for item in lists.items(node)]
    if len(items) == 1 and (whole := items[0].whole) and _is_a_question(whole, draft):
        return Turns([], [Turn("user", blocks(evaluator, whole), whole)], [])
    leading = _leading(tuple(items))
    system = _system(leading, evaluator)
    end = system_end(tuple(items))
    items = [item for at, item in enumerate(items) if at >= end or not item.whole]
    kept = items[len(leading)].whole if len(items) > len(leading) else None
    if (
        kept
        and not leading
        and not draft.system
        and graph.is_open(kept)
        and not isinstance(anchor(kept), Carried)
    ):
        leading, system = _kept_system(kept, lists, evaluator)
    rest = [
        item for item in items if item not in leading and (item.whole or not item.is_other_branch)
    ]
    # From afar, a system message may only seem to follow a history. Its own list will tell.
    known = (*leading, *(item for item in rest if not _is_system(item)))
    every = [each for item in known if not item.whole for each in messages_of(item.node)]
    # What callers and writers supply for a turn is a conversation's own data, not a prompt.
    near = Evaluator(draft.route, is_far=False)
    if any(item.whole for item in rest):
        first = next(at for at, item in enumerate(rest) if item.whole)
        newest = [item for item in rest[first:] if not item.whole and _has_role(item, "user")][:1]
        rest = [*rest[:first], *(item for item in rest[first:] if item.whole or item in newest)]
    others = [_turn(item, near) for item in rest]
    # Alternative histories, and a history that is passed on in parts, are one.
    merged = [
        t
        for at, t in enumerate(others)
        if not (t.history and at and others[at - 1].history and not t.replayed)
    ]
    return Turns(system, merged, every)


def _leading(items: Items) -> list[Item]:
    """Return the system messages at the start, and those that stand there in another branch."""
    found = [item for item in items[: system_end(items)] if _is_system(item)]
    return found or [item for item in items if item.is_other_branch and _is_system(item)][:1]


def system_end(items: Items) -> int:
    """Return how many items stand before the conversation."""
    last_list = max((at for at, item in enumerate(items) if item.whole), default=0)
    end = 0
    for at, item in enumerate(items):
        if _is_system(item):
            end = at + 1
        elif not item.is_other_branch:
            # An unknown list among the system messages is more of them, if the history is to come.
            is_among = item.whole and any(map(_is_system, items[at:last_list]))
            if not is_among or is_history(item):
                break
    return end


def is_history(item: Item) -> bool:
    """Tell whether an item is an unknown list that is named as the conversation."""
    name = local.own_name(item.whole)
    return suggests("history", name) and "system" not in words(name)


def _is_system(item: Item) -> bool:
    return _has_role(item, "system")


def _has_role(item: Item, role: str) -> bool:
    return not item.whole and any(each.role == role for each in messages_of(item.node))


def _system(items: list[Item], evaluator: Evaluator) -> list[Block]:
    found: list[Block] = []
    for item in items:
        own = _turn(item, evaluator).blocks
        found = with_others(found, own) if item.is_other_branch and found else [*found, *own]
    return found


def _kept_system(
    kept: Node, lists: MessageLists, evaluator: Evaluator
) -> tuple[list[Item], list[Block]]:
    """Return the system messages with which a stored history is started."""
    starts = [
        _leading(lists.items(each)) for each in origins.origins(kept) if not graph.is_open(each)
    ]
    distinct = {place_of(items[0].node): items for items in reversed(starts) if items}
    options = [(items, _system(items, evaluator)) for items in reversed(distinct.values())]
    items, system = max(options, key=lambda e: rank(e[1]), default=([], []))
    stored = [
        b._replace(
            pieces=tuple(p._replace(is_stored=True) if isinstance(p, Hole) else p for p in b.pieces)
        )
        for b in system
    ]
    return items, stored


def _turn(item: Item, evaluator: Evaluator) -> Turn:
    if item.whole:
        return Turn("", [], item.node, item.whole, item.replayed)
    found = messages_of(item.node)
    if not found:
        return Turn("user", blocks(evaluator, item.node), item.node)
    options = [[b for node in each.content for b in blocks(evaluator, node)] for each in found]
    best = max(options, key=rank)
    sent = with_others(best, [block for each in options for block in each])
    if sent and not sent[-1].marker:
        sent[-1] = sent[-1]._replace(marker=marker_of(item.node))
    return Turn(found[options.index(best)].role, sent, item.node)


def _is_a_question(whole: Node, draft: Draft) -> bool:
    """Some APIs take a plain string in place of a list of messages."""
    if not draft.sink or not {"input", "contents"} & set(draft.sink.messages):
        return False
    start = anchor(whole)
    if not isinstance(start, Ref) or "history" in draft.given.keywords:
        return False
    if type(start.fact) is model.Parameter:
        is_list = "list" in map(
            str.lower, start.frame.body.annotations.get(start.fact.name, ())[:1]
        )
        return not is_list and not suggests(
            "history", str(getattr(whole, "key", None) or start.fact.name)
        )
    return not suggests("history", local.dotted(start))
