"""The expressions that put a cache marker on a block, and what then holds that block."""

from __future__ import annotations

from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT
from ctxlint.python.flow import calls, graph, local, spellings
from ctxlint.python.flow.nodes import Field, Part, Ref, fact_of, remembered
from ctxlint.python.flow.program import Program, Scope
from ctxlint.python.libraries import tables
from ctxlint.python.libraries.names import suggests

KEY = "cache_control"
_REQUEST_KEYS = frozenset({"model", "system", "messages", "tools", "params"})
_HOLDING = (model.Sequence, model.Mapping, model.Choice, model.Update, model.Returns, model.LoopEnd)


@remembered(())
def marks(program: Program) -> tuple[tuple[Ref, Ref], ...]:
    """Return each expression that sets a marker, with the marker."""
    found = []
    for scope in marking_scopes(program):
        for ref in scope.refs(model.Update):
            if ref.fact.how != "delete" and is_key(ref.at(ref.fact.key)):
                found.append((ref, ref.at(ref.fact.value)))
        for ref in scope.refs(model.Mapping):
            pairs = zip(*ref.fact, strict=True)
            found += ((ref, ref.at(v)) for k, v in pairs if k != ABSENT and is_key(ref.at(k)))
        found += filter(None, map(_merged_marker, scope.refs(model.Passed)))
        for ref in scope.refs(model.Call):
            if KEY in ref.fact.names and not {"messages", "model"} & set(ref.fact.names):
                found.append((ref, ref.at(ref.fact.arguments[ref.fact.names.index(KEY)])))
    return tuple(each for each in found if _is_marker(each[1]))


def _merged_marker(block: Ref) -> tuple[Ref, Ref] | None:
    """Recognise `block.update({"cache_control": ...})`."""
    changed = graph.mutator(block)
    given = calls.arguments(changed[1]).positional if changed and changed[0] == "update" else ()
    merged = (leaf for node in given for leaf in graph.leaves(node) if isinstance(leaf, Ref))
    return next(((block, local.keys(e)[KEY]) for e in merged if KEY in local.keys(e)), None)


def is_in_place(mark: Ref) -> bool:
    """Tell whether a mark changes a block, and does not make one."""
    return isinstance(mark.fact, model.Update | model.Passed)


@remembered(False)
def asks_for_caching(program: Program) -> bool:
    """Tell whether any code sets a marker, or uses a framework's switch for caching."""
    if marks(program):
        return True
    switches = {
        each for sink in tables.sinks(program.project.settings.python) for each in sink.switches
    }
    uses = (
        (name, fact)
        for name in sorted(switches - {KEY})
        for scope in program.scopes_using(program.files_with(name), name, spellings.ANY)
        for fact in scope.body.facts
    )
    return any(name in (getattr(f, "name", ""), *getattr(f, "names", ())) for name, f in uses)


def marks_messages(sites: list[Ref]) -> bool:
    """Tell whether the files that a request passes through mark some message of a list."""
    files = {site.scope.file for site in sites}
    own = (mark for mark, _ in marks(sites[0].scope.program) if mark.scope.file in files)
    return any(
        "message" in mark.scope.name or any(map(_is_of_messages, local.walk(mark))) for mark in own
    )


def _is_of_messages(ref: Ref) -> bool:
    return (type(ref.fact) is model.Const and ref.fact.value == "content") or (
        isinstance(ref.fact, model.Parameter | model.Attribute)
        and suggests("history", ref.fact.name)
    )


@remembered(())
def marking_scopes(program: Program) -> list[Scope]:
    found = program.scopes_matching(program.files_with(KEY), rf"{KEY}\b")
    modules = (scope for scope in found if not scope.is_function)
    names = {
        n
        for m in modules
        for n, at in m.body.variables.items()
        if m.body.facts[at] == model.Const(KEY) or KEY in local.keys(m.root.ref(at))
    }
    users = (program.scopes_using(program.files_with(n), n, spellings.ANY) for n in sorted(names))
    return list(dict.fromkeys([*found, *(scope for each in users for scope in each)]))


def is_key(ref: Ref) -> bool:
    return isinstance(ref.fact, model.Const | model.Name) and graph.constant(ref) == KEY


def _is_marker(value: Ref) -> bool:
    """A marker that is only copied from another block is not a new one."""
    return any(
        isinstance(fact_of(leaf), model.Mapping | model.Call | model.Update)
        or isinstance(leaf, Field)
        for leaf in graph.leaves(value)
        if not isinstance(leaf, Part)
    )


def holders_of(mark: Ref) -> set[int]:
    """Return the facts of a body that hold a block, short of a whole request."""
    found, facts = {mark.index}, mark.frame.body.facts
    for at in range(mark.index + 1, len(facts)):
        fact, inputs = facts[at], local.operand_indices(facts[at])
        if isinstance(fact, model.Passed):
            is_adding = graph.mutator(mark.at(at)) is not None
            inputs = (fact.base, *(local.operand_indices(facts[fact.call]) if is_adding else ()))
        elif not _REQUEST_KEYS.isdisjoint(getattr(facts[k], "value", "") for k in _keys(fact)) or (
            not isinstance(fact, _HOLDING) and not local.is_operation(mark.at(at), "Add", "unpack")
        ):
            continue
        if not found.isdisjoint(inputs):
            found.add(at)
    return found


def _keys(fact: model.Fact) -> tuple[int, ...]:
    return (fact.key,) if isinstance(fact, model.Update) else getattr(fact, "keys", ())
