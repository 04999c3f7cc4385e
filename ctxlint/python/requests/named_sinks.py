"""Prompts that only a name shows to be one: a keyword, key, attribute, variable or function."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ctxlint.prompt import Evidence
from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT
from ctxlint.python.flow import calls, graph, local, variables
from ctxlint.python.flow.conditions import guards
from ctxlint.python.flow.nodes import Arguments, Pair, Ref, anchor, fact_of
from ctxlint.python.flow.program import Program, Scope
from ctxlint.python.libraries.names import phrases, suggests
from ctxlint.python.requests.drafts import Draft
from ctxlint.python.requests.messages import messages_of

# These only choose the functions that are parsed. An empty value makes no prompt.
_GIVEN = r"""=(?!=|\s*(?:None|False|True|\(\)|\[\]|\{\})[,)\s])"""
_USED = (
    rf"""\w*(?:["']?\s*\]?\s*\+?{_GIVEN}|\(|["']\s*:|:[^\n=]*{_GIVEN}"""
    r"|\.(?:append|extend|insert)\(|\s*\n\s*(?:async )?def )"
)
# Each is searched for in the files that hold one of its words.
_SIGNS = {
    r"gent(?:\[[^\n]*\])?\((?=(?s:.{0,3000}?)(?:instructions?|backstory|persona|context) *=)": (
        "instruction", "instructions", "backstory", "persona", "additional_context",
    ),
    r"\.instructions\b(?<=\w\.instructions)\s*(?:\n|\()": ("instructions",),
    "dynamic_prompt": ("dynamic_prompt",),
    r"\.override\(": ("override",),
    r"system[\w/.-]*\.(?:j2|jinja)": ("j2", "jinja", "jinja2"),
    r"\.system\s*(?:\+=|\.(?:append|extend|insert)\()": ("system",),
    r"""\[0\](?:\[["']content["']\]|\.content)\s*\+?=[^=]""": ("content",),
    r"""content["']?\]?\s*\+=""": ("system",),
    r"""text["']?\]?\s*\+=(?<!\stext \+=)""": ("system",),
    r"_instructions\(": ("append_instructions", "update_instructions"),
}  # fmt: skip
_SYSTEM_TEMPLATE = re.compile(r"[\w/.-]*system[\w/.-]*\.(?:j2|jinja2?)")
_SCHEMA = r"""["']required["']\s*(?::|\]\s*=)\s*(?![\[\sTF])"""
_HOOK_NOTICE = "systemMessage"  # In the output of a Claude Code hook, it is shown to the user.
_COMPANY = frozenset(
    {"messages", "history", "chat_history", "message_history", "tools", "contexts"}
)
_QUESTION = frozenset({"prompt", "user_prompt", "user_message", "user_content", "user_msg"})


def named_drafts(program: Program) -> Iterator[Draft]:
    """Yield what a keyword, key, attribute, variable or function calls system text."""
    endings = "|".join(sorted({each[-1] for each in phrases("system")}))
    named = (rf"{start}(?i:(?:tem)?_?(?:{endings})){_USED}" for start in ("ys", "YS"))
    scopes = program.scopes_matching(program.store.analysed, *named)
    for pattern, words in _SIGNS.items():
        files = dict.fromkeys(file for word in words for file in program.files_with(word))
        scopes += program.scopes_matching(files, pattern)
    for scope in sorted(
        set(scopes), key=lambda each: (each.file.path, each.define.key if each.define else ())
    ):
        for ref in scope.refs(model.Call):
            yield from _of_call(ref)
        yield from _of_functions(scope)
        yield from _edits_of_a_system_message(scope)
        for store in reversed(scope.body.stores):
            if (
                (
                    _is_system_name(store.name)
                    or _is_added_to_system(scope.root.ref(store.value), store.name)
                )
                and store.owner != ABSENT
                and _is_made(scope.root.ref(store.value))
            ):
                owner = scope.root.ref(store.owner)
                is_given = not variables.is_any_self(owner) and any(
                    type(fact_of(anchor(e))) is model.Parameter for e in graph.leaves(owner)
                )
                yield _named(scope.root.ref(store.value))._replace(hook=scope if is_given else None)
        for ref in scope.refs(model.Mapping):
            keys = zip(ref.fact.keys, ref.fact.values, strict=True)
            yield from (
                _named(ref.at(v))
                for k, v in keys
                if k != ABSENT
                and _is_system_name(getattr(ref.at(k).fact, "value", ""))
                and _is_made(ref.at(v))
            )
        for name, at in scope.body.variables.items():
            if (
                _is_system_name(name)
                and not isinstance(scope.body.facts[at], model.Define | model.Import)
                and _is_made(scope.root.ref(at))
            ):
                yield _named(scope.root.ref(at))._replace(is_conversation=False)


def tool_drafts(program: Program) -> Iterator[Draft]:
    """Yield the lists and schemas of tools that are put together for other code to send."""
    with_sets = [file for file in program.files_with("set") if file.holds("_tools(")]
    for scope in program.scopes_matching(with_sets, r"def \w+_tools\("):
        has_set = scope.is_function and model.Name("set") in scope.body.facts
        if has_set and scope.parent and suggests("tool-maker", scope.name):
            result = scope.root.ref(scope.body.result)
            yield Draft(
                scope.definition, "name", tools=(result,), is_conversation=True, builder=scope
            )
    files = [
        file for file in program.files_with("required") if "tool" in file.path and file.has("set")
    ]
    for scope in program.scopes_matching(files, _SCHEMA):
        for ref in scope.refs(model.Mapping):
            keys = {getattr(ref.at(at).fact, "value", None) for at in ref.fact.keys if at != ABSENT}
            if {"required", "properties"} <= keys:
                yield Draft(ref, "name", tools=(Pair(ref),), is_conversation=True)


def _named(value: Ref) -> Draft:
    return Draft(value, "name", system=(value,), is_conversation=True)


def _is_added_to_system(value: Ref, field: str) -> bool:
    """Recognise `request.system.append(...)`. By itself, the name could be any system's."""
    return field == "system" and bool(graph.mutator(value) or local.is_operation(value, "Add"))


def _is_made(value: Ref) -> bool:
    """Tell a text that is built from one that is only copied from place to place."""
    return not all(
        graph.is_open(leaf) and not calls.calls_among([leaf]) for leaf in graph.leaves(value)
    )


def _is_system_name(name: object) -> bool:
    if not isinstance(name, str) or name == _HOOK_NOTICE:
        return False
    return suggests("system", name) and not suggests("not-system", name)


def _of_call(call: Ref) -> Iterator[Draft]:
    given, name = calls.arguments(call), calls.last_name(call)
    if suggests("system-setter", name) and given.every:
        yield Draft(call, "name", system=given.every[-1:], is_conversation=True)
    if _SYSTEM_TEMPLATE.fullmatch(
        str(getattr(fact_of(next(iter(given.every), None)), "value", ""))
    ):
        yield _named(call)
    if name == "override" and "tools" in given.keywords:
        yield Draft(
            call, "name", tools=(given.keywords["tools"],), is_conversation=True, hook=call.scope
        )
    is_agent = name.endswith(("Agent", "_agent"))
    for keyword, value in given.keywords.items():
        is_displaced = "static_instruction" in given.keywords
        if _is_system_name(keyword) or (
            is_agent and suggests("agent-text", keyword) and not is_displaced
        ):
            if isinstance(value, Ref) and not _is_made(value) and calls.targets(call):
                continue
            # A function's first argument is the question. A class's is more often a model.
            is_asked = bool(given.positional) and not is_agent and not name[:1].isupper()
            is_asked |= not _QUESTION.isdisjoint(given.keywords)
            is_one_off = is_asked and not _has_company(given)
            hook = call.scope if name == "override" else None
            yield Draft(
                call,
                "name",
                system=(value,),
                given=given,
                is_conversation=not is_one_off,
                hook=hook,
            )


def _has_company(given: Arguments) -> bool:
    """Tell whether a call is given a history or tools."""
    names = (local.dotted(each) for each in given.positional if isinstance(each, Ref))
    return not _COMPANY.isdisjoint(given.keywords) or any(suggests("history", n) for n in names)


def _edits_of_a_system_message(scope: Scope) -> Iterator[Draft]:
    """Yield what `messages[0]["content"] += ...` adds, or the like under a test of the role."""
    is_about_it = ("system",) in scope.body.facts or suggests("prompt-maker", scope.name)
    for update in reversed(scope.refs(model.Update)):
        message, value = update.at(update.fact.base), update.at(update.fact.value)
        if update.at(update.fact.key).fact not in (("content",), ("text",)):
            continue
        is_first = type(message.fact) is model.Index and message.at(message.fact.key).fact == (0,)
        is_kept = local.dotted(message).startswith("self.")
        is_system = (is_first and (is_about_it or is_kept)) or any(
            map(_requires_the_system_role, guards(update))
        )
        if is_system and local.is_operation(value, "Add", "text"):
            yield _named(value)._replace(hook=scope if is_kept or _takes_messages(scope) else None)


def _takes_messages(scope: Scope) -> bool:
    return any(suggests("history", scope.root.ref(at).fact.name) for at in scope.body.parameters)


def _requires_the_system_role(guard: Ref) -> bool:
    test = local.plain(guard.at(guard.fact.test)) if guard.fact.test != ABSENT else guard
    holds = guard.fact.holds
    terms = local.operands(test) if local.is_operation(test, "And" if holds else "Or") else [test]
    compared = (each for each in terms if local.is_operation(each, "Eq" if holds else "NotEq"))
    return any(local.operands(each)[-1].fact == ("system",) for each in compared)


def _of_functions(scope: Scope) -> Iterator[Draft]:
    """A search finds a hook's decorator in the scope around it, and a name in the function."""
    for each in scope.inner:
        if any(suggests("system-hook", name) for name in each.decorators):
            yield from _of_function(each, "shape")
    is_setter = re.match(r"_*(?:set|add|append|update|inject)_", scope.name)
    is_hook = any(suggests("system-hook", name) for name in scope.decorators)
    if _is_system_name(scope.name) and not is_setter and not is_hook:
        yield from (each for each in _of_function(scope, "name") if not _is_a_reply(each))


def _is_a_reply(draft: Draft) -> bool:
    """What a program tells its user is often called a system message too."""
    made = (message for node in draft.system for message in messages_of(node))
    return {message.role for message in made} == {"assistant"}


def _of_function(function: Scope, evidence: Evidence) -> Iterator[Draft]:
    if function.parent and function.is_function and not calls.is_stub(function):
        yield Draft(
            function.definition,
            evidence,
            system=(calls.result(function.root),),
            is_conversation=True,
            hook=function if evidence == "shape" else None,
            builder=function,
        )
