"""Prompts whose way to a provider is out of sight, found by their system messages."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT
from ctxlint.python.flow import calls, graph, local, origins
from ctxlint.python.flow.callers import callers
from ctxlint.python.flow.containers import ADDERS
from ctxlint.python.flow.nodes import Node, Nodes, Ref, place_of
from ctxlint.python.flow.program import Program
from ctxlint.python.libraries.names import suggests
from ctxlint.python.requests.drafts import Draft
from ctxlint.python.requests.messages import MessageLists, as_message, messages_of, role_in_name
from ctxlint.python.requests.turns import is_history, system_end
from ctxlint.python.text.evaluator import Evaluator
from ctxlint.python.text.lists import Items
from ctxlint.python.text.pieces import Literal

# These only choose the functions that are parsed.
_MESSAGES = (
    r"""system["'](?<=["']system["'])(?<![=!]= ["']system["'])(?!\s*:)""",
    r"""developer["'](?<=["']developer["'])(?<![=!]= ["']developer["'])(?!\s*:)""",
    r"\.SYSTEM\b(?<![=!]= Role.SYSTEM)",
    r"ystem(?:Message|Prompt|Chat|_message|_msg)?\w{0,14}(?:\((?!\))|\.from_)",
)
_PROMPT_LENGTH = 600  # Characters in one piece.
_PERSONA = re.compile(r"(?i)[\W_]*(?:you are|you're|your (?:task|role|job)|당신은|너는|你是)")
_FILLING = frozenset(
    {"partial", "invoke", "ainvoke", "stream", "astream", "format_messages", "format"}
)
_CARRIERS = (model.Sequence, model.Choice, model.LoopStart, model.LoopEnd, model.Returns)


def system_messages(program: Program) -> Iterator[Ref]:
    """Yield each expression that makes a system message."""
    for scope in program.scopes_matching(program.store.analysed, *_MESSAGES):
        facts = scope.body.facts
        marks = {at for at, fact in enumerate(facts) if _names_the_role(fact)}
        for at, fact in enumerate(facts) if marks else ():
            if isinstance(fact, model.Attribute) and fact.base in marks:
                marks.add(at)
            elif isinstance(fact, model.Mapping | model.Sequence | model.Call):
                is_marked = not marks.isdisjoint(local.operand_indices(fact))
                if is_marked and _is_system(scope.root.ref(at)):
                    yield scope.root.ref(at)


def message_drafts(message: Ref, seen: set[Ref]) -> Iterator[Draft]:
    """Yield the request that a system message opens, if it opens one."""
    if message in seen:
        return
    seen.add(message)
    holders, is_returned = _holders(message)
    if any(map(_is_put_ahead, holders[:2])):
        yield Draft(message, "shape", system=_content(message), is_conversation=True)
        return
    if holders:
        items = MessageLists({}).items(holders[-1])
        leading = system_end(items)
        own = set(graph.leaves(message))
        places = (n for n, item in enumerate(items) if _is_at(item.node, message, own))
        # With no turn after it, it may as well be a notice in the middle of a conversation.
        has_turn = len(items) > leading
        at = next(places, len(items))
        if at < leading and (has_turn or _is_a_prompt(message)):
            is_open = not has_turn or _is_kept(holders)
            yield Draft(
                message,
                "shape",
                messages=(holders[-1],),
                is_conversation=is_open,
                is_template=any(type(each.fact) is model.Call for each in holders),
                fillers=_fillers(holders),
            )
            return
        if at < len(items) and _follows_a_history(items, at):
            return
    elif is_returned and (frames := callers(message.scope)):
        for frame in frames:
            if frame.call:
                yield from message_drafts(frame.call, seen)
        return
    if _is_a_prompt(message):
        yield Draft(message, "name", system=_content(message), is_conversation=True)


def _follows_a_history(items: Items, at: int) -> bool:
    """An unknown list is the history if it is named so, or if only a question follows."""
    before, after = items[:at], items[at + 1 :]
    is_last = any(item.whole for item in before) and not any(item.whole for item in after)
    return any(map(is_history, before)) or (is_last and bool(after))


def _is_put_ahead(version: Ref) -> bool:
    """Recognise a list after `insert(at, message)` or `messages[at] = message`, for a found `at`.

    Code that looks for the place of a system message finds it among the leading ones. To replace
    the first message counts too, and so does an insertion right behind it.
    """
    changed = graph.mutator(version)
    if changed and changed[0] == "insert":
        place = next(iter(calls.arguments(changed[1]).positional), None)
    else:
        place = version.at(version.fact.key) if type(version.fact) is model.Update else None
    if not isinstance(place, Ref):
        return False
    if (number := graph.constant(place)) is not None:
        before = MessageLists({}).items(version.at(version.fact.base))
        return bool(number == 1 and before and before[0].whole) if changed else number == 0
    terms = list(local.walk(place))
    is_from_the_end = any(
        local.is_operation(e, "Sub", "USub") or local.dotted(e) in ("len", "reversed")
        for e in terms
    )
    return not is_from_the_end


def _content(message: Ref) -> Nodes:
    """What a factory does to a text is harder to follow than the text that it is given."""
    is_spelt = type(message.fact) is model.Call and {"role", "content"} <= {*message.fact.names}
    given = as_message(message) if is_spelt else None
    made = [given] if given else messages_of(message)
    return tuple(node for each in made if each.role == "system" for node in each.content)


def _is_a_prompt(message: Ref) -> bool:
    """Tell a system message that starts a conversation from a notice, by its names or length."""
    scope, content = message.scope, _content(message)
    given = (
        e for node in content for e in ([node] if isinstance(node, Ref) else graph.step(node) or ())
    )
    parts = (each for node in given if isinstance(node, Ref) for each in local.walk(node))
    names = [scope.name, scope.file.path, *map(local.dotted, parts)]
    if any(suggests("prompt-maker", name) for name in names):
        return True
    evaluator = Evaluator({}, is_far=False)
    pieces = (
        piece for node in content for piece in evaluator.text(node) if isinstance(piece, Literal)
    )
    return any(len(p.text) >= _PROMPT_LENGTH or _PERSONA.match(p.text) for p in pieces)


def _names_the_role(fact: model.Fact) -> bool:
    if isinstance(fact, model.Const):
        return fact.value in ("system", "developer")
    is_name = isinstance(fact, model.Name | model.Attribute | model.Import)
    name: str = getattr(fact, "name", "")
    return is_name and "system" in name.lower() and role_in_name(name) == "system"


def _is_system(node: Node) -> bool:
    return any(each.role == "system" for each in messages_of(node))


def _is_at(node: Node, message: Ref, own: set[Node]) -> bool:
    is_same = isinstance(node, Ref) and (node.scope, node.index) == (message.scope, message.index)
    return is_same or not own.isdisjoint(graph.leaves(node))


def _holders(message: Ref) -> tuple[list[Ref], bool]:
    """Return the versions of the list that a message goes into, and whether it is returned."""
    body = message.frame.body
    alone = {message.index}
    lists: set[int] = set()
    for at in range(message.index + 1, len(body.facts)):
        fact, ref = body.facts[at], message.at(at)
        # A field's owner is no list, and a list that each pass makes anew ends with the pass.
        if getattr(fact, "how", "") == "attribute" or getattr(fact, "before", 0) == ABSENT:
            continue
        inputs = set(local.operand_indices(fact))
        if isinstance(fact, model.Choice):
            inputs = set(fact[1:])
        elif isinstance(fact, model.LoopEnd):
            inputs.add(body.loops[fact.loop].ends[fact.name])
        elif isinstance(fact, model.Passed) and (changed := graph.mutator(ref)):
            inputs.update(changed[1].fact.arguments if changed[0] in (*ADDERS, "extend") else ())
        is_list = isinstance(
            fact, model.Sequence | model.Passed | model.Update
        ) or local.is_operation(ref, "Add", "unpack")
        is_template = isinstance(fact, model.Call) and calls.last_name(ref) in (
            "from_messages",
            "ChatPromptTemplate",
        )
        if not inputs.isdisjoint(lists) and (is_list or is_template or isinstance(fact, _CARRIERS)):
            lists.add(at)
        elif not inputs.isdisjoint(alone):
            if isinstance(fact, model.Choice | model.Returns) or (
                getattr(fact, "base", ABSENT) in alone and is_list
            ):
                alone.add(at)
            elif is_list:
                lists.add(at)
    return [message.at(at) for at in sorted(lists)], body.result in alone


def _is_kept(holders: list[Ref]) -> bool:
    stored = {store.value for store in holders[0].frame.body.stores}
    return any(ref.index in stored for ref in holders)


def _fillers(holders: list[Ref]) -> tuple[Ref, ...]:
    """Return the calls that give values to a chat template that is made from a list."""
    made = [ref for ref in holders if type(ref.fact) is model.Call]
    if not made:
        return ()
    scope = made[0].scope
    others = scope.program.scopes_matching([scope.file], rf"\.(?:{'|'.join(sorted(_FILLING))})\(")
    every = (call for each in dict.fromkeys([scope, *others]) for call in each.refs(model.Call))
    filling = (call for call in every if calls.method_name(call) in _FILLING)
    return tuple(call for call in filling if _holds(calls.receiver(call), place_of(made[0])))


def _holds(chain: Node | None, template: object) -> bool:
    """Tell whether a template is the start of a chain such as `template.partial(...) | model`."""
    pending, seen = [chain], set()
    for link in pending:
        for leaf in origins.near_origins(link) if link else ():
            if place_of(leaf) == template:
                return True
            if isinstance(leaf, Ref) and leaf not in seen:
                seen.add(leaf)
                pending += [calls.receiver(leaf)] if type(leaf.fact) is model.Call else ()
                pending += local.operands(leaf) if local.is_operation(leaf, "BitOr") else ()
    return False
