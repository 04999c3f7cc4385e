"""The edits that save most, with text that several of them would remove counted once."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxlint.agents.agent_launch import AgentLaunch
from ctxlint.audit.pricing import Pricing
from ctxlint.cuts.move import Move, Risk, describe, savings
from ctxlint.engine.selection import selected_rules
from ctxlint.findings import Finding, Per
from ctxlint.source import Span
from ctxlint.tokens.meter import Meter
from ctxlint.trim.plan import RULE, wanted_moves

_MARKER = re.compile(r"\A[\s>]*(?:[-*+] |\d+[.)] )?")
# These say that there is too much, and not what to cut, so they are credited with nothing.
_GENERAL = ("oversize-instructions", "over-budget")
_LEAST_SHARE = 0.5  # Of a finding's text. With less left to it, another cut has done its job.


class Cut(NamedTuple):
    rule: str
    span: Span
    summary: str
    edit: str
    tokens: int
    per: Per
    usd_per_month: float | None  # None if the price, or how often it is paid, is not known.
    exact: bool
    detail: str = ""  # Text to paste.
    destination: str | None = None  # Where `trim` puts the text, if it can make this cut.


def ranked_cuts(
    findings: Sequence[Finding], launch: AgentLaunch, meter: Meter, pricing: Pricing
) -> list[Cut]:
    """Return the cuts to a launch, then those to requests, then the rest, each largest first."""
    specific = (f for f in findings if _tokens(f) and f.rule not in _GENERAL)
    costly = sorted(specific, key=_tokens, reverse=True)
    of_launch = sorted(_of_launch(costly, launch, meter, pricing), key=lambda cut: -cut.tokens)
    rest = sorted(
        _of_the_rest(costly, pricing),
        key=lambda cut: (-(cut.usd_per_month or 0), cut.per != "request", -cut.tokens),
    )
    return [*of_launch, *rest]


def _tokens(finding: Finding) -> int:
    return finding.cost.tokens if finding.cost else 0


def _of_launch(
    findings: Sequence[Finding], launch: AgentLaunch, meter: Meter, pricing: Pricing
) -> Iterator[Cut]:
    """Each cut takes its lines out of the launch, and a later one gets only those that are left."""
    left = _LaunchLines(launch)
    is_selected = RULE in selected_rules(launch.visible.project.settings)
    moves = wanted_moves(launch, Risk.SAFE) if is_selected else []
    for move, tokens in savings(moves, meter).items():
        left.take(move.text)
        yield _of_move(move, tokens, pricing, meter.exact)
    loaded = {entry.path for entry in (*launch.startup, *launch.listed)}
    moved = {move.span for move in moves}
    taken: list[tuple[Finding, str]] = []
    for finding in findings:
        waste = finding.problem.waste
        is_own = finding.rule == RULE and finding.span in moved
        if waste and waste.per == "launch" and finding.span.path in loaded and not is_own:
            whole = "\n".join(waste.texts)
            is_listed = finding.span.path not in left.paths
            text = whole if is_listed else left.take(whole)
            if text.strip() and len(text) >= len(whole) * _LEAST_SHARE:
                taken.append((finding, text))
    counts = meter.count(text for _, text in taken)
    for finding, text in taken:
        tokens = counts[text]
        yield _of_finding(finding, tokens, "launch", pricing.month_of_launches(tokens), meter.exact)


class _LaunchLines:
    """The lines of a launch that no cut has taken yet."""

    def __init__(self, launch: AgentLaunch) -> None:
        lines = [line for entry in launch.startup for line in entry.text.split("\n")]
        self.paths = {entry.path for entry in launch.startup}
        self._written = {_bare(line): line for line in lines}
        self._left = Counter(map(_bare, lines))

    def take(self, text: str) -> str:
        """Return the lines of the text that were still there."""
        taken = []
        for line in map(_bare, text.split("\n")):
            if self._left[line]:
                self._left[line] -= 1
                taken.append(self._written[line])
        return "\n".join(taken)


def _of_the_rest(findings: Sequence[Finding], pricing: Pricing) -> Iterator[Cut]:
    counted: set[str] = set()
    for finding in findings:
        waste, cost = finding.problem.waste, finding.cost
        if not waste or not cost or waste.per == "launch":
            continue
        # Two faults in one prompt lose the same text, which ends in the same words.
        endings = {text[-200:] for text in waste.texts}
        if counted.isdisjoint(endings):
            counted |= endings
            # What rests on a weak guess gets no dollars.
            is_steady = cost.per == "request" and (
                finding.level != "info" or finding.rule == "uncached-prefix"
            )
            usd = pricing.month_of_requests(cost.usd) if is_steady else None
            yield _of_finding(finding, cost.tokens, cost.per, usd, cost.exact)


def _of_move(move: Move, tokens: int, pricing: Pricing, exact: bool) -> Cut:
    usd, (summary, edit) = pricing.month_of_launches(tokens), describe(move)
    path = move.destination.path
    return Cut(RULE, move.span, summary, edit, tokens, "launch", usd, exact, destination=path)


def _of_finding(finding: Finding, tokens: int, per: Per, usd: float | None, exact: bool) -> Cut:
    problem = finding.problem
    words = problem.summary, problem.advice
    return Cut(finding.rule, finding.span, *words, tokens, per, usd, exact, problem.detail)


def _bare(line: str) -> str:
    return _MARKER.sub("", line).rstrip()
