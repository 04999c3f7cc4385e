"""What is known of a request while the causes of change in it are looked for."""

from __future__ import annotations

from typing import NamedTuple

from ctxlint.findings import quote
from ctxlint.project.python_settings import PythonSettings
from ctxlint.prompt import Basis, Cause, Change, Confidence, Kind
from ctxlint.python.facts import model
from ctxlint.python.flow import calls, graph, origins
from ctxlint.python.flow.callers import is_listed
from ctxlint.python.flow.frequency import RequestPath
from ctxlint.python.flow.nodes import Carried, Digest, Field, Frame, Node, Ref, anchor
from ctxlint.python.flow.origins import MAX_COST, Route
from ctxlint.python.flow.program import Scope
from ctxlint.python.flow.slices import Trail
from ctxlint.python.libraries.names import suggests
from ctxlint.python.text.evaluator import Evaluator
from ctxlint.python.text.pieces import Hole, Probe
from ctxlint.source import Span

BY_NAME = "its name"
_MOST_STEPS = 6


class Seed(NamedTuple):
    """Something that is new for each request or user."""

    changes: Change
    basis: Basis
    reason: str = ""  # What it rests on, if it is a guess.


class Context(NamedTuple):
    settings: PythonSettings
    route: Route
    path: RequestPath
    question: frozenset[Node]  # What the newest user message is made from.
    history: frozenset[Node]  # The lists of earlier messages.
    has_fixed_messages: bool  # Every message is known text, so the system text holds the input.
    searched: dict[object, set[object]]  # The nodes that were reached from each hole's place.
    evaluator: Evaluator  # It has laid out the prompt.
    builders: frozenset[Ref]  # The calls within which the whole system text is put together.
    reach: int = MAX_COST  # The highest cost of a path that is worth following.
    is_gate: bool = False  # The hole is a condition on a tool, not text.


def counter_seed(context: Context) -> Seed:
    """A test of a counter turns only now and then."""
    return Seed("sometimes" if context.is_gate else "request", Basis.COUNTER)


def is_decorated(kind: str, scope: Scope) -> bool:
    names = scope.define.decorators if scope.define else ()
    if kind == "handler":
        # A handler is registered, as with `@app.get`. A program's command runs only once.
        is_program = names and (scope.imports("typer") or scope.imports("click"))
        names = tuple(
            n for n in names if ("." in n or "_" in n) and not (is_program and "command" in n)
        )
    is_in_a_table = (
        kind == "tool"
        and scope.is_function
        and bool(scope.body.changed or scope.body.stores)
        and is_listed(scope)
    )
    return is_in_a_table or any(suggests(kind, name) for name in names)


def cause_at(
    trail: Trail, hole: Hole, kind: Kind, changes: Change, what: str, reason: str = ""
) -> Cause:
    """Return the cause that a trail from a hole has reached. `{}` in `what` stands for its code."""
    source = trail.ref or hole.entry or _nearest(trail)
    if not reason and (trail.is_guess or any(map(_is_reached_by_name, _frames(source)))):
        reason = "a call or field that is linked by its name alone"
    # What a compaction writes is made once, and stays in the history as it is.
    is_rare = kind in ("volatile", "request") and suggests(
        "compacting", (hole.entry or source).scope.name
    )
    entry = hole.placeholder or (_entry(trail, hole) or source).span
    return Cause(
        kind,
        changes,
        what.replace("{}", quote(source.code)),
        source.span,
        entry,
        _steps(trail, hole),
        Confidence.WEAK if is_rare else Confidence.GUESS if reason else Confidence.PROVEN,
        reason,
    )


def _frames(ref: Ref) -> list[Frame]:
    return [each.frame for each in (ref, *ref.frame.callers())]


def _is_reached_by_name(frame: Frame) -> bool:
    """Tell whether a method is entered although nothing shows what its receiver is."""
    call = frame.call
    if not call or type(call.fact) is not model.Call or not frame.scope.owner:
        return False
    if calls.method_name(call) != frame.scope.name:
        return False
    callee = call.at(call.fact.callee)
    return not calls.callable_parts((*graph.leaves(callee), *origins.origins(callee)))


def entry_of(hole: Hole) -> Ref | None:
    """Return the expression that puts a hole's value into the text, or else makes the value."""
    joined = hole.entry or anchor(hole.node)
    return joined if isinstance(joined, Ref) else None


def edited_at(cause: Cause, place: Span) -> Cause:
    """Return a cause whose cure is at its source, and not where it enters the text."""
    entering = [cause.entry._replace(label="it enters the prompt here")] if cause.entry else []
    return cause._replace(source=place, entry=place, path=(*cause.path, *entering))


def _nearest(trail: Trail) -> Ref:
    """Return a place for a trail that has met only fields and their parts."""
    start = anchor(trail.node)
    if isinstance(start, Carried | Digest):
        return start.start if isinstance(start, Carried) else start.messages
    assert isinstance(start, Ref | Field)
    return start if isinstance(start, Ref) else start.owner.root.ref(0)


def _entry(trail: Trail, hole: Hole) -> Ref | None:
    """Return where a value joins the text. A helper that joins any text is not the place."""
    if hole.entry:
        return hole.entry
    refs = [each.node for each in trail.steps() if isinstance(each.node, Ref)]
    return next((ref for ref in reversed(refs) if type(ref.fact) is model.Call), None)


def _steps(trail: Trail, hole: Hole) -> tuple[Span, ...]:
    """Return the calls and stores that a value passes, from its source to the request."""
    found: list[Span] = []
    for each in trail.steps():
        edge, before = each.edge, each.previous
        if edge and edge.write:
            found.append(edge.write.value.span._replace(label="it is stored here"))
        elif edge and edge.call:
            found.append(edge.call.span._replace(label="it is passed on here"))
        elif (
            isinstance(each.node, Ref)
            and (changed := graph.mutator(each.node))
            and changed[0] == "extend"
        ):
            found.append(each.node.span._replace(label="it is added here"))
        elif (
            hole.probe is Probe.ORDER
            and isinstance(each.node, Ref)
            and type(each.node.fact) is model.Choice
        ):
            found.append(each.node.span._replace(label="it is used here"))
        elif before and isinstance(each.node, Ref) and each.node.frame.call is before.node:
            found.append(_coming_back(each.node))
    if hole.placeholder and hole.entry:
        found.append(hole.entry.span._replace(label="the template is filled here"))
    inner = hole.entry or hole.node
    while isinstance(inner, Ref) and inner.frame.call and len(found) < _MOST_STEPS:
        found.append(_coming_back(inner))
        inner = inner.frame.call
    return tuple(first_line(span) for span in found if not span.is_whole_file)[:_MOST_STEPS]


def _coming_back(ref: Ref) -> Span:
    assert ref.frame.call
    return ref.frame.call.span._replace(label=f"it comes back from `{ref.scope.name}`")


def first_line(span: Span) -> Span:
    """An ignore comment anywhere in a long call should not cover what only passes through it."""
    if span.line == span.end_line:
        return span
    return span._replace(end_line=span.line, end_column=span.column + 1)
