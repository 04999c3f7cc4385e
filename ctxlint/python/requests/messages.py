"""Recognises a message, however it is written, and lays out a list of them."""

from __future__ import annotations

from typing import NamedTuple

from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT
from ctxlint.python.flow import calls, classes, graph, local, members
from ctxlint.python.flow.nodes import (
    Access,
    Arguments,
    Carried,
    Data,
    External,
    Function,
    Instance,
    Node,
    Nodes,
    Ref,
    anchor,
    fact_of,
    part,
    remembered,
)
from ctxlint.python.flow.program import Scope
from ctxlint.python.libraries.names import suggests, words
from ctxlint.python.text.lists import Item, Items, Lists

ROLES = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "model"), "assistant"),
    **dict.fromkeys(("tool", "function"), "tool"),
}
# The other words in names such as `SystemMessage`, `from_system` and `SystemPromptPart`.
_FILLERS = frozenset(
    {
        "message",
        "msg",
        "from",
        "chat",
        "completion",
        "param",
        "prompt",
        "part",
        "template",
        "add",
        "content",
    }
)
_CONTENT = ("content", "parts", "text", "message")


class Message(NamedTuple):
    role: str
    content: Nodes
    node: Node


def messages_of(node: Node) -> list[Message]:
    """Return the messages that a value may be."""
    found = list(filter(None, map(as_message, graph.leaves(node))))
    # A factory that cannot be followed still shows the role in its arguments.
    return found or list(filter(None, map(_of_call, calls.calls_among([node]))))


@remembered(None)
def as_message(leaf: Node) -> Message | None:
    if isinstance(leaf, Instance):
        return _of_instance(leaf)
    fact = fact_of(leaf)
    if isinstance(leaf, Data) or isinstance(fact, model.Mapping | model.Update | model.Passed):
        return _of_fields(leaf, Access.KEY) or _of_fields(leaf, Access.ATTRIBUTE) or _changed(leaf)
    if isinstance(leaf, Ref) and type(fact) is model.Sequence and len(fact.items) == 2:
        role = _role(leaf.at(fact.items[0])) if fact.kind == "tuple" else ""
        return Message(role, (leaf.at(fact.items[1]),), leaf) if role else None
    return _of_call(leaf) if isinstance(leaf, Ref) and type(fact) is model.Call else None


def role_in_name(name: str) -> str:
    rest = [word for word in words(name) if word not in _FILLERS]
    return ROLES.get(rest[0], "") if len(rest) == 1 else ""


def _role(node: Node) -> str:
    """Return the one role that a value names, as `"system"` and `Role.SYSTEM` do."""
    found = set()
    for leaf in graph.leaves(node):
        name = (
            leaf.name.removesuffix(".value").rpartition(".")[2]
            if isinstance(leaf, External)
            else members.literal(leaf)
        )
        if name is None and type(fact_of(node)) is model.Attribute and fact_of(node).name.isupper():
            name = fact_of(node).name
        if not isinstance(anchor(leaf), Carried):  # The same message, in a later pass.
            found.add(ROLES.get(str(name).lower(), ""))
    return found.pop() if len(found) == 1 else ""


def _of_fields(leaf: Node, access: Access) -> Message | None:
    if not (role := _role(part(leaf, access, "role"))):
        return None
    held = (part(leaf, access, name) for name in _CONTENT)
    return Message(role, tuple(each for each in held if graph.leaves(each))[:1], leaf)


def _changed(leaf: Node) -> Message | None:
    """Recognise a message whose class gives its role, after a write to one of its attributes."""
    if not isinstance(leaf, Ref) or getattr(leaf.fact, "how", "") != "attribute":
        return None
    before = next(iter(messages_of(leaf.at(leaf.fact.base))), None)
    if before and graph.constant(leaf.at(leaf.fact.key)) in _CONTENT:
        return Message(before.role, (leaf.at(leaf.fact.value),), leaf)
    return before and before._replace(node=leaf)


def _of_instance(made: Instance) -> Message | None:
    if made.call is None:
        return None
    fields, given = members.record_fields(made.cls), made.arguments
    has_role = "role" in fields or "role" in given.keywords
    role = _role(part(made, Access.ATTRIBUTE, "role")) if has_role else ""
    if not has_role and not classes.method(made.cls, "__init__"):
        role = role_in_name(made.cls.name) if "Message" in made.cls.name else ""
    if not role:
        return _of_arguments(made, given, made.cls.name if "Message" in made.cls.name else "")
    names = [name for name in _CONTENT if name in fields or name in given.keywords]
    content = part(made, Access.ATTRIBUTE, names[0]) if names else None
    return Message(role, (content,) if content else given.every[-1:], made)


def _of_call(call: Ref) -> Message | None:
    name, holder = calls.last_name(call), calls.receiver(call)
    if calls.role(call) == "dict":
        return _of_fields(call, Access.KEY)
    if calls.role(call) == "template" and holder:  # `SystemMessagePromptTemplate.from_template`
        name = local.dotted(holder).rpartition(".")[2]
    elif calls.role(call) or calls.library_name(call).startswith(("os.", "platform.")):
        return None
    return _of_arguments(call, calls.arguments(call), name)


def _of_arguments(node: Node, given: Arguments, name: str) -> Message | None:
    positional = given.positional
    role = _role(given.keywords["role"]) if "role" in given.keywords else ""
    if not role and len(given.every) > 1 and positional and (role := _role(positional[0])):
        positional = positional[1:]
    role = role or role_in_name(name)
    named = (given.keywords[each] for each in _CONTENT if each in given.keywords)
    content = (*named, *positional)[:1]
    return Message(role, content, node) if role and content else None


class MessageLists(Lists):
    """Sees through the loops and calls with which adapters turn messages into a provider's form."""

    def items(self, node: Node) -> Items:
        # A function that is given messages, and writes no system text, passes them on.
        for call in calls.calls_among([node]):
            given = calls.arguments(call).every
            named = [
                e for e in given if isinstance(e, Ref) and suggests("history", local.dotted(e))
            ]
            reached = (
                [each.scope for each in calls.targets(call) if isinstance(each, Function)]
                if named
                else []
            )
            if reached and not any(map(_writes_system_text, reached)):
                return self.items(named[0])
        return super().items(node)

    def item(self, ref: Ref) -> Item:
        is_history = "MessagesPlaceholder" in local.dotted(ref) or (
            type(ref.fact) is model.Sequence and "placeholder" in local.constants(ref)
        )
        return Item(ref, whole=ref if is_history else None)

    def loop(self, ref: Ref) -> Items:
        number, name, before = ref.fact
        loop = ref.frame.body.loops[number]
        start = () if before == ABSENT else self.items(ref.at(before))
        source = () if loop.iterable == ABSENT else self.items(ref.at(loop.iterable))
        is_data = source and not any(item.whole or messages_of(item.node) for item in source)
        if (
            is_data
            and not isinstance(source[0].node, Data)
            and not graph.is_over_messages(ref.frame, number)
        ):
            return super().loop(ref)
        frame, kept = graph.single_pass(ref.frame, number), {item.key for item in start}
        added = _added(frame.ref(loop.ends[name]), loop.first)
        if not added:
            return start
        counted = calls.calls_among(graph.leaves(ref.at(loop.iterable))) if source else []
        if not source or any(calls.role(call) == "range" for call in counted):
            return *start, Item(ref, whole=ref)
        copies = (_replayed(item, added) for item in source if item.key not in kept)
        return *start, *copies

    def unknown(self, leaf: Node) -> Items:
        # A library's helper is taken to give back the messages that it is given.
        for call in calls.calls_among([leaf]):
            given = calls.arguments(call).every[:1]
            inner = self.items(given[0]) if given and calls.role(call) != "range" else ()
            if calls.method_name(call) == "from_messages" or any(
                messages_of(i.node) for i in inner if not i.whole
            ):
                return inner
            if calls.method_name(call) in ("format_messages", "invoke", "partial", "to_messages"):
                holder = calls.receiver(call)
                if holder and any(not item.whole for item in self.items(holder)):
                    return self.items(holder)
        return super().unknown(leaf)


def _replayed(item: Item, added: Nodes) -> Item:
    return item._replace(replayed=(*item.replayed, *added)) if item.whole else item


def _added(end: Ref, first: int) -> Nodes:
    """Return what one pass of a loop adds to a list, without a look inside it."""
    found: list[Node] = []
    pending = [end]
    for ref in pending:
        fact, before = ref.fact, []
        if isinstance(fact, model.Choice):
            before = list(fact[1:])
        elif isinstance(fact, model.LoopEnd):
            before = [ref.frame.body.loops[fact.loop].ends[fact.name], fact.before]
        elif isinstance(fact, model.Passed | model.Update | model.Touched):
            before = [fact.base]
            found += (
                calls.arguments(ref.at(fact.call)).every[-1:] if type(fact) is model.Passed else ()
            )
        elif not isinstance(fact, model.LoopStart):
            found.append(ref)
        pending += (
            each for each in map(ref.at, before) if each.index >= first and each not in pending
        )
    return tuple(found)


@remembered(False)
def _writes_system_text(scope: Scope) -> bool:
    facts = scope.body.facts
    held = (
        facts[at]
        for fact in facts
        if isinstance(fact, model.Mapping | model.Call)
        for at in local.operand_indices(fact)
    )
    names = (
        str(getattr(fact, "name", None) or getattr(fact, "value", ""))[:60].lower() for fact in held
    )
    return any("system" in name or "prompt" in name for name in names)
