"""Reads that their names show to be of memories or live state."""

from __future__ import annotations

from ctxlint.python.facts import model
from ctxlint.python.flow import calls, graph, local
from ctxlint.python.flow.nodes import (
    Field,
    Node,
    Part,
    Ref,
    anchor,
    fact_of,
    remembered,
)
from ctxlint.python.flow.slices import Trail
from ctxlint.python.flow.writes import writes
from ctxlint.python.libraries.names import suggests
from ctxlint.python.requests import kept_state
from ctxlint.python.requests.context import Context, entry_of
from ctxlint.python.text.pieces import WHOLE_PROMPT, Hole, literal_text

_NEAR = 2  # The cost of a path.
READING = ("", "read", "load", "fetch", "defer")  # The roles of calls that may read a store.


def lookups_at(trail: Trail, hole: Hole, context: Context) -> list[Ref]:
    """Return the calls that read, for each request, what their names call memories or live state.

    Each is made within the one before.
    """
    start = anchor(trail.node)
    call = next(iter(calls.calls_among([start])), None)
    is_call = call and calls.role(call) in READING and calls.library_name(call) not in calls.PURE
    if not (is_call or isinstance(start, Field)) or not (trail.is_shown or trail.cost < _NEAR):
        return []
    joining = hole.entry.frame.callers() if hole.entry else []
    passed = trail.calls_passed()
    if call and graph.step(call) is not None:
        # A function that only writes words about memory reads none.
        is_text = all(
            isinstance(fact_of(e), model.Const | model.Operation) for e in graph.leaves(call)
        )
        around = [] if is_text else [call]
    else:
        around = [
            *reversed(call.frame.callers() if call else ()),
            *reversed(passed),
            *reversed(joining),
        ]
        around += [call] if call else []
    found = [e for e in around if _is_named_live(e) and not _makes_the_prompt(e, context)]
    if (
        not found
        or _shows_a_setting(trail)
        or (isinstance(start, Field) and all(write.is_first for write in writes(start)))
    ):
        return []
    is_kept = found[0] not in joining and kept_state.is_set_up(trail, context)
    return found if not is_kept and context.path.how_often(found[0]) == "request" else []


def is_named_read(trail: Trail, hole: Hole, context: Context) -> bool:
    """Tell whether a text shows a field, key or argument that is named as such state."""
    if not trail.is_shown or trail.is_stored or trail.cost > _NEAR:
        return False
    if not any(map(_is_live_name, _names_read(trail.node))) or not (entry := entry_of(hole)):
        return False
    if _shows_a_setting(trail):
        return False
    kept = [leaf for leaf in graph.leaves(trail.node) if isinstance(leaf, Field)]
    is_fixed = kept and all(write.is_first for leaf in kept for write in writes(leaf))
    return not is_fixed and context.path.how_often(entry) == "request"


def _shows_a_setting(trail: Trail) -> bool:
    """Of `memory.folder`, it is the folder that is shown."""
    return any(suggests("setting", name) for e in trail.steps() for name in _names_read(e.node))


def _names_read(node: Node) -> list[str]:
    if type(node) is Part:
        return [*([node.key] if isinstance(node.key, str) else []), *_names_read(node.base)]
    return [_name_read(node)] if type(node) is Ref else [node.name] if type(node) is Field else []


def _name_read(ref: Ref) -> str:
    fact, kind = ref.fact, type(ref.fact)
    if kind is model.Attribute or kind is model.Parameter:
        return str(fact.name)
    is_get = kind is model.Call and fact.arguments and calls.method_name(ref) == "get"
    key = fact.arguments[0] if is_get else fact.key if kind is model.Index else None
    name = None if key is None else getattr(ref.frame.body.facts[key], "value", None)
    return name if isinstance(name, str) else ""


def _is_live_name(name: str) -> bool:
    return suggests("recall", name) or suggests("live", name)


@remembered(False)
def _is_named_live(call: Ref) -> bool:
    is_deferred = calls.calls_among([call]) and calls.role(call) == "defer"
    # `run_in_executor` takes the function second.
    given = calls.arguments(call).positional[:2] if is_deferred else (call,)
    names = (local.dotted(each).split(".")[-2:] for each in given if isinstance(each, Ref))
    return any(_is_live_name(".".join(n)) and not suggests("setting", n[-1]) for n in names)


def _makes_the_prompt(call: Ref, context: Context) -> bool:
    """`system_prompt_with_memories` makes all of the text, and not only the memories in it."""
    is_long = len(literal_text(context.evaluator.laid_out.get(call, ()))) > WHOLE_PROMPT
    return is_long and suggests(
        "system", calls.last_name(call) if type(call.fact) is model.Call else ""
    )
