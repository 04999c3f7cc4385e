"""Searches the graph backwards from a value, the cheapest path first."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from typing import NamedTuple

from ctxlint.prompt import CHANGES, Change
from ctxlint.python.flow import calls, limits, origins
from ctxlint.python.flow.nodes import Node, Ref
from ctxlint.python.flow.origins import Edge, Route


class Trail(NamedTuple):
    """A path that ends at `node`."""

    node: Node
    previous: Trail | None = None
    cost: int = 0
    edge: Edge | None = None  # The far edge that was taken to get here.
    is_shown: bool = True  # The node's text is in the prompt, and does not only decide it.
    finest: Change = "request"  # The most often that a time could change, as it is shown.
    is_stored: bool = False  # It was kept in a field or variable on its way.
    is_guess: bool = False
    reach: int = origins.MAX_COST  # The highest cost that its search goes to.

    def to(
        self, node: Node, cost: int = 0, is_shown: bool = True, finest: Change = "request"
    ) -> Trail:
        is_guess = self.is_guess or (isinstance(node, Ref) and node.frame.is_guess)
        finest = self.finest if finest == "request" else min(finest, self.finest, key=CHANGES.index)
        shown = self.is_shown and is_shown
        return Trail(
            node, self, self.cost + cost, None, shown, finest, self.is_stored, is_guess, self.reach
        )

    def across(self, route: Route) -> Iterator[Trail]:
        """Yield the path extended by each far edge of its open end."""
        if (least := self.cost + origins.least_cost(self.node, route)) > self.reach:
            self.note_end(least)
            return
        for edge in origins.edges(self.node, route):
            is_stored = self.is_stored or edge.is_stored
            is_guess = self.is_guess or edge.is_guess
            yield Trail(
                edge.node,
                self,
                self.cost + edge.cost,
                edge,
                self.is_shown,
                self.finest,
                is_stored,
                is_guess,
                self.reach,
            )

    def note_end(self, cost: int) -> None:
        """A search that is meant to stay near has reached no limit."""
        if self.reach == origins.MAX_COST:
            limits.exceeds(limits.PATH_COST, cost, self.node)

    def steps(self) -> Iterator[Trail]:
        """Yield the path back to its start."""
        trail: Trail | None = self
        while trail:
            yield trail
            trail = trail.previous

    def calls_passed(self) -> list[Ref]:
        return calls.calls_among(each.node for each in self.steps())

    @property
    def ref(self) -> Ref | None:
        """The last expression on the path that has a place in the code."""
        refs = (each.node for each in self.steps() if isinstance(each.node, Ref))
        return next((ref for ref in refs if ref.frame.body.positions[ref.index][0]), None)


def search(
    start: Trail,
    extend: Callable[[Trail], Iterable[Trail]],
    reach: int = origins.MAX_COST,
    seen: set[object] | None = None,
) -> Iterator[Trail]:
    """Yield the cheapest path to each node that `extend` leads to, and that is not in `seen`."""
    seen = set() if seen is None else seen
    pending, count = [(0, 0, start._replace(reach=reach))], 0
    known = len(seen)
    while pending:
        trail = heappop(pending)[2]
        if len(seen) - known > limits.SEARCH_STEPS.most:
            limits.exceeds(limits.SEARCH_STEPS, len(seen) - known, start.node)
            return
        if (key := (trail.node, trail.is_shown, trail.finest)) in seen:
            continue
        seen.add(key)
        yield trail
        for other in extend(trail):
            if other.cost <= reach:
                count += 1
                heappush(pending, (other.cost, count, other))
            else:
                trail.note_end(other.cost)
