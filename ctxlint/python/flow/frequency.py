"""How often code runs, relative to a request: once a process, once a conversation or each time."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from itertools import accumulate
from operator import or_

from ctxlint.prompt import CHANGES, Change
from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT
from ctxlint.python.flow import local
from ctxlint.python.flow.callers import telling_callers
from ctxlint.python.flow.conditions import guard_chain
from ctxlint.python.flow.nodes import Ref
from ctxlint.python.flow.program import Scope
from ctxlint.python.flow.writes import CONSTRUCTORS

_NEAR = 4  # Calls. Code further from a request than this runs at a rate of its own.
# Tells whether a function is decorated as one of a kind: `cached`, `handler` or `tool`.
Decorated = Callable[[str, Scope], bool]


class History(Enum):
    NONE = auto()
    OWN = auto()  # It starts with this prompt, and a loop below goes on with it.
    OUTER = auto()  # It began before this prompt was built, so each turn builds the prompt again.


class RequestPath:
    """The calls that lead to one request."""

    def __init__(
        self, sites: Sequence[Ref], is_decorated: Decorated, history: History, is_agent: bool
    ) -> None:
        self._is_decorated = is_decorated
        self._has_outer_history = history is History.OUTER
        self._is_agent = is_agent
        self.scopes = [site.scope for site in sites]  # The builder, and the wrappers below it.
        self._sites: dict[Scope, list[Ref]] = {site.scope: [site] for site in sites}
        # The calls that send many requests each: they build an agent, or lead to a loop.
        is_long = is_agent or history is History.OWN
        looped = accumulate((bool(local.loops_around(s)) for s in sites), or_, initial=is_long)
        self._repeating = {site for site, is_below in zip(sites, looped, strict=False) if is_below}
        self._frontier, self._distance = list(self._sites)[-1:], 0
        self.hooks: set[Scope] = set()  # Functions that a framework calls for each request.
        self.plugins: set[Scope] = set()  # Builders of the prompt that only other code calls.
        self._known: dict[tuple[Ref, int], Change] = {}

    def sites_in(self, scope: Scope) -> list[Ref]:
        """Return the calls in a function that lead to the request."""
        while scope not in self._sites and self._frontier and self._distance < _NEAR:
            found = {
                f.call: each for each in self._frontier for f in telling_callers(each) if f.call
            }
            new = [call for call in found if call.scope not in self._sites]
            self._repeating.update(c for c in new if any(map(self._repeats, self._sites[found[c]])))
            for call in new:
                self._sites.setdefault(call.scope, []).append(call)
            self._frontier = list(dict.fromkeys(call.scope for call in new))
            self._distance += 1
        return self._sites.get(scope, [])

    def repeats_in(self, ref: Ref, number: int) -> bool:
        """Tell whether the request is sent within a loop of the body that holds `ref`."""
        sites = self.sites_in(ref.scope) if ref.frame.call is None else []
        return any(number in local.loops_around(site) for site in sites)

    def is_repeated_below(self, ref: Ref) -> bool:
        """Tell whether one call in the body that holds `ref` leads to many requests."""
        sites = self.sites_in(ref.scope)
        return any(site in self._repeating or len(local.loops_around(site)) > 1 for site in sites)

    def how_often(self, ref: Ref, distance: int = 0) -> Change:
        """Return how often an expression is worked out anew."""
        if (ref, distance) not in self._known:
            self._known[ref, distance] = self._how_often(ref, distance)
        return self._known[ref, distance]

    def _how_often(self, ref: Ref, distance: int) -> Change:
        chain = [ref, *ref.frame.callers()]
        top, scope = chain[-1], chain[-1].scope
        if any(self._is_decorated("cached", each.scope) or _is_default(each) for each in chain):
            return "process"
        if any(map(_is_done_once, chain)):
            return "conversation"
        if scope in self.hooks or scope in self.plugins:
            return "request"
        if scope.is_class:
            return "conversation" if type(top.fact) is model.Call and ref is not top else "process"
        if not scope.is_function and not local.loops_around(top):
            # A Streamlit script runs again for each message.
            return "request" if scope.imports("streamlit") and self.sites_in(scope) else "process"
        if sites := self.sites_in(scope):
            return _most(self._beside(top, site) for site in sites)
        if scope.name in CONSTRUCTORS:
            return "conversation"
        if self._is_decorated("tool", scope):
            return "sometimes"
        above = (
            frame.call for frame in telling_callers(scope) if frame.call and not frame.is_guess
        )
        if distance >= _NEAR - 1:
            return "conversation"
        return _most([*(self.how_often(call, distance + 1) for call in above), "conversation"])

    def _beside(self, ref: Ref, site: Ref) -> Change:
        """Judge an expression in a function that also leads to the request."""
        own, around = local.loops_around(ref), local.loops_around(site)
        if _is_apart(ref, site):
            return "conversation"
        if set(own) & set(around):
            return "request"
        if not self._repeats(site):
            return "request"
        runs = self._runs(ref.scope)
        is_rebuilt = self._has_outer_history or (self._is_agent and not around)
        return runs if is_rebuilt else min(runs, "conversation", key=CHANGES.index)

    def _repeats(self, site: Ref) -> bool:
        return site in self._repeating or bool(local.loops_around(site))

    def _runs(self, scope: Scope, distance: int = 0) -> Change:
        if not scope.is_function or self._is_decorated("cached", scope):
            return "process"
        if scope.name in CONSTRUCTORS:
            return "conversation"
        calls = (
            [frame.call for frame in telling_callers(scope) if frame.call]
            if distance < _NEAR
            else []
        )
        if not calls or self._is_decorated("handler", scope):
            return "request"
        return _most(
            "request" if local.loops_around(call)
            else "conversation" if _is_done_once(call)
            else self._runs(call.scope, distance + 1)
            for call in calls
        )  # fmt: skip


def _most(changes: Iterable[Change]) -> Change:
    return max(changes, key=CHANGES.index)


def _is_default(ref: Ref) -> bool:
    """Defaults are recorded before the parameters."""
    parameters = ref.frame.body.parameters
    return bool(parameters) and ref.index < parameters[0]


def guards_of(ref: Ref) -> list[Ref]:
    """Return the conditions under which an expression runs, as far as they are recorded."""
    if type(ref.fact) is model.Passed:
        ref = ref.at(ref.fact.call)
    stored = (store.guard for store in ref.frame.body.stores if store.value == ref.index)
    return guard_chain(ref, getattr(ref.fact, "guard", next(stored, ABSENT)))


def _is_apart(ref: Ref, site: Ref) -> bool:
    """Tell whether two expressions are in branches of which only one runs."""
    taken = {(guard.fact.test, guard.fact.holds) for guard in guards_of(site)}
    return any((each.fact.test, not each.fact.holds) in taken for each in guards_of(ref))


def _is_done_once(ref: Ref) -> bool:
    """Recognise `if self.text is None: self.text = ...`, and its like."""
    body = ref.frame.body
    filled = {store.name for store in body.stores} | body.changed.keys()
    tests = (guard for guard in guards_of(ref) if guard.fact.test != ABSENT) if filled else ()
    for guard in tests:
        for missing in _missing(guard.at(guard.fact.test), guard.fact.holds):
            # The name may be a key, as in `getattr(self, "text", None)`.
            if not filled.isdisjoint(
                {local.dotted(missing).rpartition(".")[2], *_keys(missing)} - {"self"}
            ):
                return True
    return False


def _keys(lookup: Ref) -> list[object]:
    name = local.dotted(lookup)
    is_lookup = type(local.plain(lookup).fact) is model.Call and name.endswith(("attr", ".get"))
    return (
        [*local.constants(lookup), name.removesuffix(".get").rpartition(".")[2]]
        if is_lookup
        else []
    )


def _missing(test: Ref, holds: bool) -> list[Ref]:
    """Return what a condition says to be empty or absent."""
    test = local.plain(test)
    if type(test.fact) is not model.Operation:
        return [] if holds else [test]
    operator, operands = test.fact.operator, local.operands(test)
    if operator in ("Not", "And", "Or"):
        return [each for o in operands for each in _missing(o, holds != (operator == "Not"))]
    if operator in ("In", "NotIn"):
        return operands if holds == (operator == "NotIn") else []
    if operator in ("Is", "IsNot", "Eq", "NotEq") and getattr(operands[-1].fact, "value", 1) in (
        None,
        0,
    ):
        found = [each for o in operands[:1] for each in (o, *local.operands(o)[1:])]
        return found if holds == (operator in ("Is", "Eq")) else []
    return []
