"""A call's other arguments: the model, how it is cached, and options that add a clock."""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.caching.providers import find_provider
from ctxlint.findings import quote
from ctxlint.prompt import Caching, Cause, Request, Segment
from ctxlint.python.facts import model
from ctxlint.python.flow import calls, graph, local, members, origins
from ctxlint.python.flow.callers import is_unused
from ctxlint.python.flow.nodes import Arguments, Instance, Node, Ref
from ctxlint.python.libraries import clocks
from ctxlint.python.requests import marks
from ctxlint.python.requests.blocks import as_marker
from ctxlint.python.requests.drafts import Draft
from ctxlint.python.requests.sinks import place

_MODEL_KEYS = ("model", "model_name", "model_id", "id")


def configured(request: Request, draft: Draft) -> Request:
    """Return the request with its model and its kind of caching."""
    sink, given = draft.sink, draft.given
    named = (node for each in (sink.model if sink else ("model",)) for node in place(given, each))
    name = next(filter(None, (_model(node, draft.route) for node in named)), None)
    marker = next(filter(None, map(as_marker, place(given, "cache_control"))), None)
    ttl = next(map(graph.constant, place(given, "prompt_cache_options.ttl")), None)
    request = request._replace(
        model=name,
        sdk=sink.sdk if sink else "",
        api=sink.api if sink else "",
        marker=marker and marker.ref.span,
        ttl=marker.ttl if marker else str(ttl or ""),
        in_caching_project=marks.asks_for_caching(draft.anchor.scope.program),
        is_unused=is_unused(draft.builder or draft.sites[-1].scope),
    )
    return request._replace(caching=_caching(request, draft))


def added_clocks(draft: Draft, number: int) -> Iterator[Segment]:
    """Yield the time that a framework's option adds to the system text."""
    sink, given = draft.sink, draft.given.keywords
    for option, changes in sink.clocks.items() if sink else ():
        if sink and isinstance(switch := given.get(option), Ref) and graph.constant(switch):
            pattern = graph.constant(given.get(sink.clock_format))
            finest = clocks.of_pattern(pattern) if isinstance(pattern, str) else changes
            what = f"the time that {quote(option)} adds"
            cause = Cause("volatile", finest, what, switch.span, switch.span, is_clock=True)
            yield Segment("system", None, switch.span, (cause,), option, number, "system")


def _model(node: Node, route: origins.Route, depth: int = 0) -> str | None:
    """Return the model's name if the code gives it, as a string or in a framework's object."""
    found: dict[str | None, None] = {}
    for leaf in graph.leaves(node) if depth < 20 else ():
        inner: list[Node] = []
        if origins.is_on_route(leaf, route):
            inner = [edge.node for edge in origins.edges(leaf, route)]
        elif graph.is_open(leaf) and depth < 12:
            inner = [each for each in origins.near_origins(leaf)[:20] if not graph.is_open(each)]
        elif given := _made_with(leaf):
            inner = [
                *(given.keywords[key] for key in _MODEL_KEYS if key in given.keywords),
                *given.positional,
            ][:1]
        elif (
            isinstance(text := members.literal(leaf), str)
            and any(map(str.isdigit, text))
            and " " not in text
        ):
            found[text] = None
        found |= dict.fromkeys(
            _model(each, route, depth + 1 + 11 * graph.is_open(leaf)) for each in inner
        )
    names = list(filter(None, found))
    # Models of several providers mean that it is chosen at run time.
    return names[0] if len({find_provider(name).name for name in names}) == 1 else None


def _made_with(leaf: Node) -> Arguments | None:
    made = map(calls.arguments, calls.calls_among([leaf]))
    return leaf.arguments if isinstance(leaf, Instance) else next(made, None)


def _caching(request: Request, draft: Draft) -> Caching:
    sink = draft.sink
    is_marked = any(segment.marker for segment in request.segments)
    provider = find_provider(request.model, request.sdk)
    if request.marker or _is_switched_on(draft):
        return "automatic"
    if is_marked and provider.implicit:
        modes = map(graph.constant, place(draft.given, "prompt_cache_options.mode"))
        return "explicit" if "explicit" in modes else "automatic"
    # The history is marked too, by code that only a run would follow.
    marks_history = any(s.repeats for s in request.segments) and marks.marks_messages(draft.sites)
    if is_marked or marks_history:
        return "automatic" if marks_history else "explicit"
    if sink and (
        sink.caching == "opt-in" or (sink.caching == "by-model" and provider.needs_marker)
    ):
        return "unknown" if marks.marks(draft.anchor.scope.program) else "off"
    is_automatic = sink and (
        sink.caching == "automatic" or sink.sdk == "openai" or (request.model and provider.models)
    )
    return "automatic" if is_automatic else "unknown"


def _is_switched_on(draft: Draft) -> bool:
    switches = draft.sink.switches if draft.sink else ()
    given = [
        leaf for node in draft.given.every for leaf in graph.leaves(node) if isinstance(leaf, Ref)
    ]
    names = set(draft.given.keywords) - {"cache_control"}
    for each in (inner for ref in given for inner in local.walk(ref)) if switches else ():
        names.update(each.fact.names if type(each.fact) is model.Call else ())
        names.add(str(getattr(each.fact, "name", None) or getattr(each.fact, "value", "")))
    return any(name.startswith(switch) for name in names - {"cache_control"} for switch in switches)
