"""Documents and memories have a `content`, as messages do. This tells them apart."""

from __future__ import annotations

from ctxlint.python.facts import model
from ctxlint.python.flow import graph, local
from ctxlint.python.flow.members import is_relayed
from ctxlint.python.flow.nodes import Access, Node, Part, anchor, fact_of, holders_of
from ctxlint.python.libraries.names import suggests


def records_of(content: Node) -> Node | None:
    """Return the list in `each.content for each in found`, unless it is one of messages."""
    holders = holders_of(content)
    items = [each for each in holders if isinstance(each, Part) and each.access is Access.EACH]
    is_messages = any(suggests("history", local.own_name(each)) for each in holders)
    return items[0].base if items and not is_messages else None


def is_of_a_message(node: Node) -> bool:
    """Tell whether a leaf may be the content of a message that is only handed on."""
    records = is_relayed(node) and records_of(node)
    if not records:
        return is_relayed(node)
    # A list of messages has many names, but is seldom what a library returns.
    is_fetched = all(type(fact_of(anchor(leaf))) is model.Call for leaf in graph.leaves(records))
    return not is_fetched and not suggests("recall", local.own_name(records))
