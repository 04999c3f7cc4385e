"""Faults in how code keeps a conversation, which no request's text shows."""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.prompt import Fault, Observation
from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT
from ctxlint.python.flow import calls, graph, local, origins
from ctxlint.python.flow.containers import POPPERS
from ctxlint.python.flow.nodes import (
    Access,
    Carried,
    Digest,
    Field,
    Node,
    Part,
    Ref,
    anchor,
    fact_of,
    part,
)
from ctxlint.python.flow.program import Program, Scope
from ctxlint.python.flow.slices import Trail
from ctxlint.python.libraries.names import suggests
from ctxlint.python.requests.assembly import Assembled
from ctxlint.python.requests.messages import messages_of
from ctxlint.python.requests.sinks import place
from ctxlint.source import Span

_SETTINGS = ("model", "tool_choice", "thinking")
_ENCODERS = ("tiktoken.get_encoding", "tiktoken.encoding_for_model")
_OTHER_PROVIDERS = ("openai", "litellm", "langchain_openai")


def of_request(built: Assembled) -> Iterator[Observation]:
    if built.history:
        yield from _orphaning_cuts(built)
        yield from _endless_loop(built)
        yield from _varying_settings(built)
        yield from _dropped_compaction(built)


def whole_tool_results(program: Program) -> Iterator[Observation]:
    files = [*program.files_with("tool_use_id"), *program.files_with("tool_call_id")]
    for scope in program.scopes_matching(dict.fromkeys(files), r"""tool_(?:use|call)_id["']\s*:"""):
        for result in filter(_is_tool_result, scope.refs(model.Mapping)):
            content = part(result, Access.KEY, "content")
            read = (call for call in calls.calls_among(map(anchor, graph.leaves(content))))
            if call := next((each for each in read if calls.role(each) in ("read", "fetch")), None):
                related = call.span._replace(label="it is read here")
                yield Observation(Fault.WHOLE_TOOL_RESULT, result.span, call.code, (related,))


def other_tokenizer(program: Program, sent: list[Assembled]) -> Iterator[Observation]:
    requests = [each.request for each in sent if each.request.evidence == "sdk"]
    if not requests or not all(
        r.sdk == "anthropic" or "claude" in (r.model or "") for r in requests
    ):
        return
    scopes = program.scopes_matching(
        program.files_with("tiktoken"), "get_encoding", "encoding_for_model"
    )
    users = (program.module(f.path) for name in _OTHER_PROVIDERS for f in program.files_with(name))
    if scopes and not any(user.imports(name) for user in users for name in _OTHER_PROVIDERS):
        found = (
            call
            for scope in scopes
            for call in scope.refs(model.Call)
            if calls.library_name(call) in _ENCODERS
        )
        yield from (
            Observation(Fault.OTHER_TOKENIZER, call.span)
            for call in {c.scope.file: c for c in found}.values()
        )


def _added(built: Assembled, trails: list[Trail]) -> list[Node]:
    """Return what is put into some lists of a history, before or after the request is sent."""
    scopes = dict.fromkeys(site.scope for site in built.draft.sites)
    refs = [trail.node for trail in trails if isinstance(trail.node, Ref)]
    lists = {anchor(trail.node) for trail in trails}
    later = (ref for scope in scopes for ref in scope.refs(model.Passed) if graph.mutator(ref))
    refs += (ref for ref in later if not lists.isdisjoint(graph.leaves(ref.at(ref.fact.base))))
    changes = filter(None, map(graph.mutator, dict.fromkeys(refs)))
    given = ((how, node) for how, call in changes for node in calls.arguments(call).positional)
    return [part(node, Access.EACH) if how == "extend" else node for how, node in given]


def _before_the_cut(built: Assembled, cut: Span) -> list[Trail]:
    """Return the lists that a cut takes its messages from, as they are and not regrouped."""
    found: dict[Node, Trail] = {}
    for trail in built.history:
        node, previous = trail.node, trail.previous and trail.previous.node
        is_cut = isinstance(node, Ref) and (node.span.path, node.span.line) == (cut.path, cut.line)
        if (is_cut or previous in found) and not isinstance(node, Digest):
            found[node] = trail
    # A list that outlives the request is cut again after each addition, wherever that is met.
    is_kept = any(isinstance(anchor(each), Field | Carried) for each in found)
    is_regrouped = any(
        isinstance(t.node, Digest) and t.previous and t.previous.node in found
        for t in built.history
    )
    added = (leaf for node in _added(built, list(found.values())) for leaf in graph.leaves(node))
    is_regrouped |= any(type(fact_of(leaf)) is model.Sequence for leaf in added)
    return [] if is_regrouped else built.history if is_kept else list(found.values())


def _is_tool_result(ref: Ref) -> bool:
    kinds = (graph.constant(local.keys(ref).get(key)) for key in ("type", "role"))
    return type(ref.fact) is model.Mapping and any(
        kind in ("tool_result", "tool") for kind in kinds
    )


def _holds_tool_result(node: Node) -> bool:
    # A helper that adds a message may take its role from its callers.
    roles = map(graph.constant, origins.near_origins(part(node, Access.KEY, "role")))
    if "tool" in roles or any(each.role == "tool" for each in messages_of(node)):
        return True
    blocks = graph.leaves(part(part(node, Access.KEY, "content"), Access.EACH))
    return any(isinstance(leaf, Ref) and _is_tool_result(leaf) for leaf in blocks)


def _orphaning_cuts(built: Assembled) -> Iterator[Observation]:
    causes = (
        c
        for s in built.request.segments
        for c in s.causes
        if c.kind == "window" and not c.reason and not c.is_weak
    )
    cuts = {cause.source: cause for cause in causes}
    cuts = {
        span: cause
        for span, cause in cuts.items()
        if any(map(_holds_tool_result, _added(built, _before_the_cut(built, span))))
        and _is_sent_as_cut(built, span)
    }
    if not cuts:
        return
    scopes = dict.fromkeys(
        trail.node.scope for trail in built.history if isinstance(trail.node, Ref)
    )
    if any(suggests("repairing", scope.name) for scope in scopes):
        return
    for span, cause in cuts.items():
        around = (
            s
            for s in scopes
            if s.define
            and s.file.path == span.path
            and s.define.key[0] <= span.line <= s.define.last_line
        )
        if not any(_looks_at_roles(scope) for scope in around):
            sent = built.request.span._replace(label="the request is sent here")
            yield Observation(Fault.CUT_ORPHANS_RESULT, span, cause.what, (sent,))


def _is_sent_as_cut(built: Assembled, cut: Span) -> bool:
    """A loop after the cut may make whole exchanges of its items, and a removal may mend it."""
    lists = [(each.node, each) for each in built.history if isinstance(each.node, Ref)]
    steps = next((trail.steps() for ref, trail in lists if ref.span == cut), ())
    after = [each.node for each in steps if isinstance(each.node, Ref)]
    is_unpacked = any(
        loop.iterable == ref.index and not graph.is_over_messages(ref.frame, number)
        for ref in after
        for number, loop in enumerate(ref.frame.body.loops)
    )
    # A removal in a loop is not on the shortest way, which skips the loop.
    removals = (ref for ref, _ in lists if _is_another_removal(ref, cut))
    return not is_unpacked and not any(
        ref in after or any(each.span == cut for each in local.walk(ref)) for ref in removals
    )


def _is_another_removal(ref: Ref, cut: Span) -> bool:
    changed = graph.mutator(ref)
    return bool(changed and changed[0] in POPPERS and changed[1].span != cut)


def _looks_at_roles(scope: Scope) -> bool:
    tests = (
        ref
        for ref in scope.refs(model.Operation)
        if ref.fact.operator in ("Eq", "NotEq", "In", "NotIn")
    )
    is_tested = any(
        {"tool", "tool_result", "user"} & set(local.constants(local.operands(ref)[-1]))
        for ref in tests
    )
    called = map(calls.last_name, scope.refs(model.Call))
    return is_tested or any(name == "isinstance" or suggests("repairing", name) for name in called)


def _endless_loop(built: Assembled) -> Iterator[Observation]:
    site = built.draft.sites[-1]
    grown = (trail.node for trail in built.history if isinstance(trail.node, Carried))
    is_cut = any(c.kind == "window" for segment in built.request.segments for c in segment.causes)
    for carried in list(grown)[:1] if built.draft.tools and not is_cut else ():
        loop = carried.start.frame.body.loops[carried.start.fact.loop]
        inside = [carried.start.at(at) for at in range(loop.first, loop.end)]
        is_counted = any(
            local.is_operation(e, "Add") and graph.constant(local.operands(e)[-1]) == 1
            for e in inside
        )
        names = (
            name
            for each in site.scope.body.facts
            for name in (getattr(each, "name", ""), *getattr(each, "names", ()))
        )
        is_managed = any(
            suggests(kind, name) for name in names for kind in ("bounding", "compacting")
        )
        if (
            loop.test != ABSENT
            and graph.constant(carried.start.at(loop.test)) is True
            and not (is_counted or is_managed)
        ):
            yield Observation(
                Fault.ENDLESS_HISTORY, carried.start.scope.file.source.line_span(loop.line)
            )


def _varying_settings(built: Assembled) -> Iterator[Observation]:
    for name in _SETTINGS:
        given = built.draft.given.keywords.get(name)
        if not isinstance(given, Ref) or len(graph.leaves(given)) < 2:
            continue
        tests = (
            each.at(each.fact.test)
            for each in [given]
            if type(each.fact) is model.Choice and each.fact.test != ABSENT
        )
        inputs = [given, *(each for test in tests for each in local.walk(test))]
        around = local.loops_around(built.draft.anchor)
        if any(
            isinstance(e.fact, model.LoopItem | model.LoopStart) and e.fact.loop in around
            for e in inputs
        ):
            span = built.request.span if given.span.is_whole_file else given.span
            yield Observation(Fault.SETTING_VARIES, span, name)


def _dropped_compaction(built: Assembled) -> Iterator[Observation]:
    given = built.draft.given
    if not built.draft.anchor.scope.file.has("context_management", "compaction"):
        return
    edits = (
        leaf
        for node in place(given, "context_management")
        for leaf in graph.leaves(node)
        if isinstance(leaf, Ref)
    )
    switches = [
        ref
        for ref in edits
        if any(str(each).startswith("compact_") for each in local.constants(ref))
    ]
    switches += (node for node in place(given, "compaction") if isinstance(node, Ref))
    if not switches or any(fact == ("compaction",) for fact in built.draft.anchor.frame.body.facts):
        return
    replies = [
        each
        for node in _added(built, built.history)
        for each in messages_of(node)
        if each.role == "assistant"
    ]
    keys = [
        {leaf.key for node in e.content for leaf in graph.leaves(node) if isinstance(leaf, Part)}
        for e in replies
    ]
    for reply, held in zip(replies, keys, strict=True):
        if (
            "text" in held
            and not any("content" in each for each in keys)
            and isinstance(reply.node, Ref)
        ):
            related = switches[0].span._replace(label="compaction is turned on here")
            yield Observation(Fault.COMPACTION_DROPPED, reply.node.span, related=(related,))
