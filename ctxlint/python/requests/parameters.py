"""What a parameter is new for, where no caller in sight decides it."""

from __future__ import annotations

from itertools import pairwise

from ctxlint.prompt import Basis
from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT
from ctxlint.python.flow import calls, graph, local, origins, spellings
from ctxlint.python.flow.callers import callers, telling_callers
from ctxlint.python.flow.nodes import (
    External,
    Node,
    Part,
    Ref,
    anchor,
    fact_of,
    holders_of,
    remembered,
)
from ctxlint.python.flow.program import Program, Scope
from ctxlint.python.flow.slices import Trail
from ctxlint.python.flow.writes import CONSTRUCTORS
from ctxlint.python.libraries.names import suggests
from ctxlint.python.requests.context import (
    BY_NAME,
    Context,
    Seed,
    counter_seed,
    is_decorated,
)
from ctxlint.python.requests.messages import as_message

_WEB_FIELDS = frozenset({"body", "POST", "GET", "query_params"})  # Of a Django request.


def is_raised_by_recursion(parameter: Node) -> bool:
    if not isinstance(parameter, Ref) or type(parameter.fact) is not model.Parameter:
        return False
    own = (
        call
        for call in parameter.scope.refs(model.Call)
        if calls.last_name(call) == parameter.scope.name
    )
    given = (each for call in own for each in calls.arguments(call).every if isinstance(each, Ref))
    sums = (each for each in given if local.is_operation(each, "Add", "Sub"))
    return any(
        local.plain(local.operands(each)[0]) is parameter
        and graph.constant(local.operands(each)[-1]) == 1
        for each in sums
    )


def _is_returned_changed(scope: Scope, key: str) -> bool:
    """Recognise a graph's node, which returns the keys of the state that it changes."""
    results = () if callers(scope) else graph.leaves(calls.result(scope.root))
    return any(key in local.keys(leaf) for leaf in results if isinstance(leaf, Ref))


@remembered(False)
def is_asked(parameter: Ref) -> bool:
    """Tell whether a function makes a user message of a parameter, or stores it as one."""
    scope = parameter.scope
    own = scope.root.ref(parameter.index)
    takers = [call for call in scope.refs(model.Call) if own in _plain_arguments(call)]
    messages = filter(None, map(as_message, (*scope.refs(model.Mapping), *takers)))
    said = (node for each in messages if each.role == "user" for node in each.content)
    # As in `store.save(chat, "user", text)`.
    pairs = (pair for call in takers for pair in pairwise(_plain_arguments(call)))
    return any(own in graph.leaves(node) for node in said) or any(
        text is own and graph.constant(role) == "user" for role, text in pairs
    )


def _plain_arguments(call: Ref) -> list[Ref]:
    return [local.plain(call.at(at)) for at in call.fact.arguments]


def seed_of(trail: Trail, start: Ref, context: Context) -> Seed | None:
    node, scope = trail.node, start.scope
    keys = [
        e.key for e in reversed(holders_of(node)) if isinstance(e, Part) and isinstance(e.key, str)
    ]
    name = ".".join([start.fact.name, *keys])
    if suggests("system", name):  # A hook's own copy of the prompt, which it adds to.
        return None
    is_personal = suggests("user", name) or suggests("user", start.fact.name)
    if is_raised_by_recursion(node):
        return counter_seed(context)
    if (
        keys
        and not context.is_gate
        and context.path.sites_in(scope)
        and _is_returned_changed(scope, keys[0])
    ):
        return Seed("sometimes", Basis.STATE)
    if scope in context.path.hooks and keys:
        if "messages" in keys:
            return Seed("request", Basis.HISTORY)
        if context.is_gate and "state" in (start.fact.name, *keys):
            return Seed("sometimes", Basis.STATE, "its being part of the agent's state")
        if _is_written_by_a_tool(scope.program, keys[-1]):
            return Seed("sometimes", Basis.STATE)
        # An agent's state, tools and runtime also hold what is loaded once.
        is_of_the_turn = {"state", "tools", "runtime"}.isdisjoint((start.fact.name, *keys))
        is_of_the_turn &= suggests("turn", start.fact.name) and not suggests("user", name)
        if is_of_the_turn and trail.is_shown:
            return Seed("sometimes", Basis.ARGUMENT, BY_NAME)
    # A graph's node reads the state of the run that it is part of.
    is_node = keys and start.fact.name == "state" and not context.is_gate and not callers(scope)
    if (
        is_node
        and trail.is_shown
        and not suggests("setting", name)
        and not suggests("request", name)
    ):
        return Seed("user", Basis.ARGUMENT, BY_NAME)
    if is_decorated("tool", scope) and trail.is_stored and trail.is_shown:
        return Seed("sometimes", Basis.STATE)
    if scope.name in CONSTRUCTORS:
        return None
    if suggests("request", name) and not is_constant(node):
        return Seed("request", Basis.ARGUMENT, "" if is_decorated("handler", scope) else BY_NAME)
    if (
        context.has_fixed_messages
        and not context.is_gate
        and trail.is_shown
        and not is_constant(node)
    ):
        return Seed("request", Basis.ARGUMENT, "the messages being the same each time")
    if not trail.is_shown and not (context.is_gate and trail.cost <= origins.NEAR_COST):
        return None
    is_view = start.fact.name == "request" and not _WEB_FIELDS.isdisjoint(keys[:1])
    if (
        (is_view or is_decorated("handler", scope))
        and not _is_injected(start)
        and not context.is_gate
    ):
        return Seed("user", Basis.ARGUMENT)
    if is_personal and not is_constant(node):
        return Seed("user", Basis.ARGUMENT, BY_NAME)
    is_subject = node is start and not context.is_gate and not trail.cost and _is_subject(start)
    return Seed("user", Basis.ARGUMENT, "its being an argument of the call") if is_subject else None


def _is_subject(parameter: Ref) -> bool:
    """Recognise an id that says what a call is about: it is handed to one call after another."""
    body, name = parameter.frame.body, parameter.fact.name
    is_text = body.annotations.get(name) == ("str",) and parameter.fact.default == ABSENT
    takers = [f for f in body.facts if type(f) is model.Call and parameter.index in f.arguments]
    return (
        is_text and len(takers) > 2 and not suggests("setting", name) and not is_constant(parameter)
    )


def _is_injected(parameter: Ref) -> bool:
    defaults = [parameter.at(parameter.fact.default)] if parameter.fact.default != ABSENT else []
    return any(calls.last_name(call) == "Depends" for call in calls.calls_among(defaults))


def is_constant(leaf: Node) -> bool:
    """Tell whether every caller gives a literal, or something of the environment."""

    def is_fixed(each: Node) -> bool:
        name = calls.qualified_name(each)
        is_setting = isinstance(each, External) or name.startswith(("argparse.", "os.", "sys."))
        return is_setting or type(fact_of(each)) is model.Const

    start = anchor(leaf)
    is_called = isinstance(start, Ref) and telling_callers(start.scope)
    return bool(is_called) and all(map(is_fixed, origins.near_origins(leaf)))


def _is_written_by_a_tool(program: Program, name: str) -> bool:
    files = [file for file in program.files_with(name) if file.holds("tool")]
    scopes = program.scopes_using(files, name, spellings.OTHERS_FIELD_WRITTEN)
    writers = (scope for scope in scopes if any(store.name == name for store in scope.body.stores))
    return any(is_decorated("tool", scope) for scope in writers)
