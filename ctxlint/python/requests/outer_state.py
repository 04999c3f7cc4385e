"""State that is kept outside the program: in a file, a database or a working tree."""

from __future__ import annotations

import re

from ctxlint.python.facts import model
from ctxlint.python.flow import calls, graph, local, spellings
from ctxlint.python.flow.callers import callers
from ctxlint.python.flow.nodes import External, Ref
from ctxlint.python.libraries.names import suggests
from ctxlint.python.requests.context import Context, is_decorated

_CHANGING_SQL = re.compile(r"(?i)\s*(?:insert|update|delete|replace)\b")
_FILE = re.compile(r"(\w+)\.\w{2,5}$")
_TABLE = re.compile(r"\b(?:from|join|into|update)\s+(\w+)")


def writer_of(read: Ref, context: Context, is_data: bool) -> Ref | None:
    """Return a call that changes, between a conversation's requests, what another call reads."""
    if calls.role(read) == "fetch":
        words = {word for each in local.constants(read) for word in str(each).split()}
        return read if "git" in words and not words.isdisjoint(("status", "diff")) else None
    name = _resource(read)
    if not name or _is_writing(read):
        return read if name and suggests("counting", calls.last_name(read)) else None
    scopes = read.scope.program.scopes_using([read.scope.file], name, spellings.ANY)
    others = (call for scope in scopes for call in scope.refs(model.Call))
    writing = (call for call in others if _is_writing(call) and _resource(call) == name)
    if tables := _tables(read):
        writing = (call for call in writing if not tables.isdisjoint(_tables(call) or tables))
    # Most JSON and YAML that a program writes is its settings, which requests do not change.
    writing = (call for call in writing if not is_data or _is_in_each_turn(call, context))
    return next((c for c in writing if context.path.how_often(c) in ("sometimes", "request")), None)


def _is_in_each_turn(write: Ref, context: Context) -> bool:
    """Tell whether a tool makes a write, or the function that builds the request does."""
    calling = (frame.call.scope for frame in callers(write.scope) if frame.call)
    return any(
        is_decorated("tool", scope) or (scope.is_function and scope is context.path.scopes[-1])
        for scope in (write.scope, *calling)
    )


def _tables(call: Ref) -> set[str]:
    """Return the tables that the SQL in a call, or in the calls that it is chained to, names."""
    texts = (str(graph.constant(each)).lower() for each in calls.arguments(call).every[:1])
    holder = calls.receiver(call)
    earlier = _tables(holder) if holder and type(holder.fact) is model.Call else set()
    return earlier.union(*map(_TABLE.findall, texts))


def _resource(call: Ref) -> str:
    """Return the field, global or file that a call works on, such as `db` in `self.db.get()`."""
    holder = calls.receiver(call)
    if holder is None and calls.role(call) in ("open", "next"):
        holder = next(
            (each for each in calls.arguments(call).positional if isinstance(each, Ref)), None
        )
    while holder and isinstance(holder.fact, model.Passed | model.Update):
        holder = holder.at(holder.fact.base)
    if not holder or isinstance(holder.fact, model.Call):
        return _resource(holder) if holder else ""
    if type(holder.fact) is model.Const:
        return "".join(_FILE.findall(str(holder.fact.value)))
    is_library = any(
        getattr(leaf, "name", "").partition(".")[0] == local.dotted(holder).partition(".")[0]
        for leaf in graph.leaves(holder)
        if isinstance(leaf, External)
    )
    is_kept = isinstance(holder.fact, model.Name | model.Attribute) and not is_library
    return holder.fact.name if is_kept else ""


def _is_writing(call: Ref) -> bool:
    if calls.targets(call):
        return False
    texts = [graph.constant(each) for each in calls.arguments(call).every[:2]]
    if calls.role(call) == "open":
        return any(isinstance(each, str) and re.fullmatch(r"[wa][bt+]*", each) for each in texts)
    is_sql = any(isinstance(each, str) and _CHANGING_SQL.match(each) for each in texts)
    return (
        is_sql
        or suggests("writing", calls.last_name(call))
        or suggests("counting", calls.last_name(call))
    )
