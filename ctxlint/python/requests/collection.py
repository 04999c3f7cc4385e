"""Every request of a project, each prompt once, the main ones first."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ctxlint.progress import report_progress
from ctxlint.prompt import Collection, Request, is_aside
from ctxlint.python.facts import model
from ctxlint.python.flow import graph
from ctxlint.python.flow.limits import MAX_FRAMES, TooLarge
from ctxlint.python.flow.nodes import Node, Ref, place_of
from ctxlint.python.flow.program import Program
from ctxlint.python.libraries.names import suggests
from ctxlint.python.requests import inferred_sinks, markers, named_sinks, observations
from ctxlint.python.requests.assembly import Assembled, assemble
from ctxlint.python.requests.drafts import Draft
from ctxlint.python.requests.layout import lay_out
from ctxlint.python.requests.marks import marks
from ctxlint.python.requests.sinks import sdk_drafts
from ctxlint.python.requests.wrappers import through_wrappers
from ctxlint.python.text.pieces import Literal, Piece, Pieces, Probe

_SURENESS = {"sdk": 2, "shape": 1, "name": -1}
_PROSE, _A_PROMPT, _A_MAIN_PROMPT = 12, 60, 500  # Characters.


def collect(program: Program) -> Collection:
    built = _Builder(program).build()
    found = [
        *markers.observations(program),
        *(each for one in built for each in observations.of_request(one)),
        *observations.whole_tool_results(program),
        *observations.other_tokenizer(program, built),
    ]
    prose = {p.origin: p for each in built for p in each.literals if len(p.text) >= _PROSE}
    return Collection(
        _distinct(each.request for each in built),
        tuple({(each.fault, each.span.path, each.span.line): each for each in found}.values()),
        tuple(dict.fromkeys(filter(None, (piece.span for piece in prose.values())))),
        program.limits.summaries(),
    )


class _Builder:
    """Starts from the surest signs of a prompt. A weaker one adds only what those have missed."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.built: list[Assembled] = []
        self.covered: set[object] = set()  # The messages, text and holes that a request holds.
        self.factory_calls: set[object] = set()  # The calls within which those messages are made.
        self.laid_out: dict[object, Pieces] = {}  # What each place gave, used or not.
        self.climbed: set[object] = set()

    def build(self) -> list[Assembled]:
        program, sent = self.program, sdk_drafts(self.program)
        calling = [d for d in sent if d.evidence == "sdk" and d.messages and not d.is_conversation]
        program.sends.update(place_of(draft.anchor) for draft in calling)
        program.senders.update(draft.anchor.scope for draft in calling)
        # Providers are alternatives to each other. One that marks its prompts shows most.
        marking = {mark.scope.file for mark, _ in marks(program)}
        sent.sort(key=lambda d: (d.anchor.scope.file not in marking, d.evidence != "sdk"))
        for draft in sent:
            self.add(draft.anchor, [draft])
        visited: set[Ref] = set()
        for message in inferred_sinks.system_messages(program):
            if not self._is_sent(message):
                self.add(message, inferred_sinks.message_drafts(message, visited))
        named = list(named_sinks.named_drafts(program))
        named.sort(key=lambda d: (d.hook is None, not d.given.keywords, d.builder is None))
        for draft in (*named, *named_sinks.tool_drafts(program)):
            if draft.hook or not any(map(self._is_covered, draft.system)):
                self.add(draft.anchor, [draft])
        return self.built

    def add(self, place: Ref, drafts: Iterable[Draft]) -> None:
        """Build the requests of some drafts, or report that they are past a limit."""
        report_progress("Rebuilding requests", len(self.built))
        self.program.frames = 0
        try:
            for draft in drafts:
                self.built += self._assembled(draft)
            return
        except RecursionError:
            cause = "is nested too deeply"
        except TooLarge:
            cause = f"is built from more than {MAX_FRAMES:,} calls or pieces"
        span = place.span
        self.program.project.note_unchecked(span.path, f"the prompt on line {span.line} {cause}")

    def _assembled(self, draft: Draft) -> Iterator[Assembled]:
        for layout in map(lay_out, through_wrappers(draft, self.climbed)):
            own = {_place(piece) for piece in layout.pieces if _counts(piece)}
            is_sent = draft.sink or draft.hook or any(turn.history for turn in layout.turns.others)
            if is_sent or draft.tools or not own <= self.covered:
                self.covered.update(own, (place_of(each.node) for each in layout.turns.messages))
                made = (each.node for each in layout.turns.messages if isinstance(each.node, Ref))
                self.factory_calls.update(place_of(c) for ref in made for c in ref.frame.callers())
                yield assemble(layout)
            seen = layout.evaluator.laid_out.items()
            self.laid_out.update((place_of(n), pieces) for n, pieces in seen if _is_made_here(n))

    def _is_sent(self, message: Ref) -> bool:
        """One factory makes many messages, so what it returns does not tell which were seen."""
        is_seen = place_of(message) in self.factory_calls
        return any(
            self._is_covered(leaf) and (is_seen or not isinstance(leaf, Ref) or not leaf.frame.call)
            for leaf in graph.leaves(message)
        )

    def _is_covered(self, node: Node) -> bool:
        """A text that was laid out may have been dropped again, as one origin among many."""
        pieces = [each for each in self.laid_out.get(place_of(node), ()) if _counts(each)]
        has_text = any(isinstance(each, Literal) for each in pieces)
        return place_of(node) in self.covered or (
            has_text and {*map(_place, pieces)} <= self.covered
        )


def _is_made_here(node: Node) -> bool:
    """A parameter is another value for each caller, and most of them are still to be seen."""
    return isinstance(node, Ref) and type(node.fact) is not model.Parameter


def _counts(piece: Piece) -> bool:
    if isinstance(piece, Literal):
        return len(piece.text) >= _PROSE
    return piece.probe is Probe.VALUE and bool(isinstance(piece.node, Ref) or piece.placeholder)


def _place(piece: Piece) -> object:
    return place_of(piece.origin if isinstance(piece, Literal) else piece.node)


def _distinct(requests: Iterable[Request]) -> tuple[Request, ...]:
    """Drop a request that another call makes with the same segments, and rank the rest."""
    found: dict[object, Request] = {}
    for request in requests:
        if request.evidence == "name" and not _is_worth_listing(request):
            continue
        prefix = tuple(each for each in request.segments if each.part != "messages" or each.causes)
        has_text = any(each.text for each in prefix)
        found.setdefault((prefix if has_text else request.segments, request.function), request)
    return tuple(sorted(found.values(), key=_rank))


def _is_worth_listing(request: Request) -> bool:
    size = sum(len(segment.text or "") for segment in request.segments)
    return size >= _A_PROMPT or any(segment.causes for segment in request.segments)


def _rank(request: Request) -> tuple[object, ...]:
    """A conversation with tools is sent far more often than a one-off call beside it."""
    parts = {each.part for each in request.segments if each.text or each.part == "tools"}
    has_history = any(segment.repeats for segment in request.segments)
    is_minor = request.is_unused or is_aside((request.caller or request.span).path)
    is_errand = any(
        suggests(kind, request.function) for kind in ("compacting", "occasional", "errand")
    )
    is_conversation = has_history and bool(parts - {"messages"}) and request.evidence != "name"
    size = sum(len(segment.text or "") for segment in request.segments)
    signs = has_history * 2 + ("tools" in parts) + _SURENESS[request.evidence]
    is_blank = not size and not (is_conversation and request.evidence == "sdk")
    # A call with little known text is often an adapter, for a prompt that is listed by itself.
    return is_blank, is_minor, is_errand, not is_conversation, size < _A_MAIN_PROMPT, -signs, -size
