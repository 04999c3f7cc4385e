"""The near edges of the graph: those that one run of the code settles.

`step` leads from an expression to the expressions whose value it is. It stops at a *leaf*: code
that makes a new value, or an *open* node, such as a parameter with no call, whose value comes from
elsewhere. A function's leaves are its summary. `origins.py` goes on from the open ones.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT, MUTATORS, RECEIVER
from ctxlint.python.flow import calls, local, members, origins, variables
from ctxlint.python.flow.conditions import truth
from ctxlint.python.flow.nodes import (
    UNKNOWN,
    Access,
    Carried,
    Digest,
    Field,
    Frame,
    Node,
    Nodes,
    Part,
    Pass,
    Ref,
    anchor,
    fact_of,
    part,
)

_OPEN_FACTS = (model.Parameter, model.LoopItem)
_ROLE = model.Const("role")


def step(node: Node) -> Nodes | None:
    """Return the nodes whose value this one is, or None for a leaf. A cycle gets no nodes."""
    if type(node) is not Ref and type(node) is not Part:
        return None
    found: Nodes | None = node.following
    if found is UNKNOWN:
        node.following = ()
        if type(node) is Ref:
            follow = _STEPS.get(type(node.fact))
            found = follow(node) if follow else None
        elif type(node) is Part:
            found = members.step_part(node)
        node.following = found
    return found


def leaves(node: Node) -> Nodes:
    if type(node) is not Ref and type(node) is not Part:
        return (node,)
    if node.leaves is None:
        node.leaves = ()
        node.leaves = (node,) if step(node) is None else _leaves_beyond(node)
    return node.leaves


def _leaves_beyond(node: Node) -> Nodes:
    found: list[Node] = []
    seen, pending = {node}, [node]
    while pending:
        following = step(each := pending.pop())
        if following is None:
            found.append(each)
            continue
        for other in reversed(following):
            if other not in seen:
                seen.add(other)
                pending.append(other)
    return tuple(found)


def is_open(leaf: Node) -> bool:
    """Tell whether a leaf's value is decided by callers, writers, earlier passes or a file."""
    leaf = anchor(leaf)
    if isinstance(leaf, Ref):
        kind = type(leaf.fact)
        return calls.is_open(leaf) if kind is model.Call else kind in _OPEN_FACTS
    return isinstance(leaf, Field | Carried)


def constant(node: Node | None) -> Any:
    """Return the one string, number or truth value that a node has, or None."""
    if type(fact := fact_of(node)) is model.Const:
        return fact.value
    found = {members.literal(leaf) for leaf in leaves(node)} if node else ()
    return next(iter(found)) if len(found) == 1 else None


def single_pass(frame: Frame, number: int) -> Frame:
    """Return the frame that stands for every pass of a loop that runs to its end."""
    if number not in frame.passes:
        iterable = frame.body.loops[number].iterable
        unknown = frame.scope.program.unknown
        item = unknown if iterable == ABSENT else part(frame.ref(iterable), Access.EACH)
        frame.passes[number] = frame.in_pass(Pass(frame, number, item))
    return frame.passes[number]


def settled(frame: Frame, index: int) -> Ref:
    """Return an expression as it is seen from outside the loops around it."""
    for number, loop in enumerate(frame.body.loops):
        if loop.first <= index < loop.end:
            frame = single_pass(frame, number)
    return frame.ref(index)


def mutator(node: Node) -> tuple[str, Ref] | None:
    """Return the method and the call, for a container after something like `x.append(y)`."""
    if isinstance(node, Ref) and type(node.fact) is model.Passed:
        call = node.at(node.fact.call)
        name = calls.method_name(call) if node.fact.slot == RECEIVER else calls.role(call)
        is_argument = node.fact.slot != RECEIVER
        if name == "print" and is_argument and call.fact.names[node.fact.slot] == "file":
            return "write", call
        if name in MUTATORS or name == "shuffle":
            return name, call
    return None


def _choice(ref: Ref) -> Nodes:
    test, then, otherwise = ref.fact
    holds = True if then == otherwise else None if test == ABSENT else truth(ref.at(test))
    if holds is None:
        return ref.at(then), ref.at(otherwise)
    return (ref.at(then if holds else otherwise),)


def _returns(ref: Ref) -> Nodes:
    exits = zip(ref.fact.guards, ref.fact.values, strict=True)
    possible = (at for guard, at in exits if guard == ABSENT or truth(ref.at(guard)) is not False)
    return tuple(settled(ref.frame, at) for at in possible)


def _operation(ref: Ref) -> Nodes | None:
    operator, operands = ref.fact
    if operator == "And":
        return (ref.at(operands[-1]),)
    if operator != "Or":
        return None
    found = []
    for each in map(ref.at, operands):
        holds = truth(each)
        if holds is not False or each.index == operands[-1]:
            found.append(each)
        if holds:
            break
    return tuple(found)


def _index(ref: Ref) -> Nodes:
    return (members.item(ref.at(ref.fact.base), ref.at(ref.fact.key)),)


def _loop_item(ref: Ref) -> Nodes | None:
    current = ref.frame.pass_of(ref.fact.loop)
    return (current.item,) if current else None


def _loop_start(ref: Ref) -> Nodes:
    number, name, before = ref.fact
    end = ref.frame.body.loops[number].ends.get(name)
    current = ref.frame.pass_of(number)
    if end is not None and current and current.previous:
        return (current.previous.ref(end),)
    # What a loop does to `self` is among the writes to its fields.
    is_fixed = end is None or current or name == "self"
    return (ref.at(before),) if is_fixed else (ref.at(before), Carried(ref))


def _loop_end(ref: Ref) -> Nodes:
    number, name, before = ref.fact
    loop = ref.frame.body.loops[number]
    end: Node = single_pass(ref.frame, number).ref(loop.ends[name])
    if isinstance(end, Ref) and name != "self" and is_over_messages(ref.frame, number):
        names = (str(getattr(fact, "name", None) or fact[0]) for fact in _inside(ref.frame, number))
        end = Digest(ref.at(loop.iterable), end, any("system" in each.lower() for each in names))
    return (end,) if before == ABSENT else (end, ref.at(before))


def is_over_messages(frame: Frame, number: int) -> bool:
    """Tell whether a loop reads the role of its items, or runs over what is called messages."""
    key, iterable = (is_over_messages, number), frame.body.loops[number].iterable
    if key not in frame.scope.known:
        has_role = any(_reads_role(fact, frame.body.facts) for fact in _inside(frame, number))
        frame.scope.known[key] = iterable != ABSENT and (
            has_role or _is_messages(frame.ref(iterable))
        )
    return bool(frame.scope.known[key])


def _reads_role(fact: model.Fact, facts: list[model.Fact]) -> bool:
    if type(fact) is model.Attribute:
        return fact.name == "role"
    keys = (
        fact[1:]
        if type(fact) is model.Index
        else fact.arguments[:1]
        if type(fact) is model.Call
        else ()
    )
    return any(facts[at] == _ROLE for at in keys)


def _is_messages(iterable: Ref) -> bool:
    iterable = local.plain(iterable)
    if type(iterable.fact) is model.Call and iterable.fact.arguments:  # Such as `enumerate(x)`.
        iterable = iterable.at(iterable.fact.arguments[0])
    return local.dotted(iterable).endswith(("messages", "msgs"))


def _inside(frame: Frame, number: int) -> list[model.Fact]:
    loop = frame.body.loops[number]
    return frame.body.facts[loop.first : loop.end]


def _hooks(call: Ref) -> tuple[Frame, ...]:
    """Return the frames of `hook(x)`, where the hook is an item of a registry."""
    callee = call.at(call.fact.callee)
    if type(callee.fact) is not model.LoopItem or not calls.is_open(call):
        return ()
    reached = calls.callable_parts(origins.near_origins(callee))
    return calls.enter_all(reached, calls.arguments(call), call)


def _passed(ref: Ref) -> Nodes | None:
    base, call = ref.at(ref.fact.base), ref.at(ref.fact.call)
    changes = mutator(ref)
    if not changes and variables.is_any_self(base):
        return (base,)
    frames = calls.frames(call) or _hooks(call)
    if changes and not (frames and not frames[0].is_guess):
        return None
    after = (calls.argument_after(frame, ref.fact.slot) or base for frame in frames)
    return tuple(dict.fromkeys(after)) or (base,)


_STEPS: dict[type, Callable[[Ref], Nodes | None]] = {
    model.Parameter: lambda ref: calls.step_parameter(ref),
    model.Name: lambda ref: variables.step_name(ref),
    model.Import: lambda ref: variables.step_import(ref),
    model.Define: lambda ref: variables.step_define(ref),
    model.Attribute: lambda ref: members.attribute(ref.at(ref.fact.base), ref.fact.name, ref),
    model.Call: lambda ref: calls.step_call(ref),
    model.Index: _index,
    model.Operation: _operation,
    model.Choice: _choice,
    model.Returns: _returns,
    model.LoopItem: _loop_item,
    model.LoopStart: _loop_start,
    model.LoopEnd: _loop_end,
    model.Passed: _passed,
    model.Touched: lambda ref: (ref.at(ref.fact.base),),
}
