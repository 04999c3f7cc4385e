"""Chooses moves, the safest first, and measures the launch that they would leave."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ctxlint.agents.agent_choice import launch_for
from ctxlint.agents.agent_launch import AgentLaunch
from ctxlint.agents.launch_size import tokens_by_path
from ctxlint.cuts.move import Move, Risk, savings
from ctxlint.cuts.search import find_moves
from ctxlint.engine.ignoring import apply_ignores, read_ignores
from ctxlint.engine.pipeline import analyse, is_ignored_by_path
from ctxlint.errors import CtxlintError
from ctxlint.findings import Finding, Problem
from ctxlint.pages import rules_named
from ctxlint.project.files import Project
from ctxlint.tokens.meter import Meter
from ctxlint.trim.editing import contents_after

RULE = "movable-instruction"
# What a move could break: an import, a header, a rule's scope, the listing or the budget of a read.
_GUARDS = ("loading", "skill-listing-overflow", "over-budget")


class Outcome(NamedTuple):
    moves: list[Move]
    contents: dict[str, bytes]  # Of each file that changes or is made.
    launch: AgentLaunch
    tokens: int


@dataclass(frozen=True)
class Plan:
    before: int
    target: int | None
    outcome: Outcome
    savings: dict[Move, int]
    lowest: int  # Where the target is out of reach, what every move together would leave.
    exact: bool

    @property
    def is_reached(self) -> bool:
        return self.target is None or self.outcome.tokens <= self.target


def plan_trim(started: AgentLaunch, meter: Meter, target: int | None) -> Plan:
    """With no target, make every safe move, and more if the budget for a launch needs them."""
    project = started.visible.project
    budget = project.settings.budget.launch
    goal = budget if target is None else target
    moves = wanted_moves(started, Risk.SAFE if goal is None else Risk.LAST_RESORT)
    saved = savings(moves, meter)
    before = tokens_by_path(started, meter).total()
    faults_before = _faults(project) if moves else []
    while True:
        least = 0 if target is not None else sum(move.risk is Risk.SAFE for move in moves)
        outcome = _fewest(started, meter, moves, least, saved, goal)
        lowest = outcome.tokens
        if goal is not None and lowest > goal:
            # The least safe moves are worth their risk only where they reach the target.
            outcome = _outcome(started, meter, [m for m in moves if m.risk < Risk.LAST_RESORT])
        elif goal is not None:
            spared = _outcome(started, meter, _needed(outcome, saved, goal))
            outcome = spared if spared.tokens <= goal else outcome
        harmful = _harmful(started, meter, outcome, faults_before)
        if not harmful:
            return Plan(before, goal, outcome, saved, lowest, meter.exact)
        moves = [move for move in moves if move not in harmful]


def wanted_moves(started: AgentLaunch, riskiest: Risk) -> list[Move]:
    """Return the moves but those for which the owner has silenced `movable-instruction`."""
    moves = find_moves(started, riskiest)
    findings = [Finding(RULE, "info", Problem(m.span, "", "")) for m in moves]
    project = started.visible.project
    findings, _ = apply_ignores(findings, read_ignores(project, {m.origin.path for m in moves}))
    heard = {f.span for f in findings if not is_ignored_by_path(project, RULE, f.span.path)}
    return [move for move in moves if move.span in heard]


def _fewest(
    started: AgentLaunch,
    meter: Meter,
    moves: list[Move],
    count: int,
    savings: Mapping[Move, int],
    goal: int | None,
) -> Outcome:
    """Take moves in order, at least `count`, until the launch as measured is within the goal."""
    while True:
        outcome = _outcome(started, meter, moves[:count])
        excess = 0 if goal is None else outcome.tokens - goal
        if excess <= 0 or count == len(moves):
            return outcome
        while excess > 0 and count < len(moves):
            excess -= savings[moves[count]]
            count += 1


def _needed(outcome: Outcome, savings: Mapping[Move, int], goal: int) -> list[Move]:
    """Drop the small doubtful moves that a later, larger one has made needless."""
    slack, spared = goal - outcome.tokens, set()
    for move in sorted(outcome.moves, key=savings.__getitem__):
        if move.risk > Risk.SAFE and savings[move] < slack:
            slack -= savings[move]
            spared.add(move)
    return [move for move in outcome.moves if move not in spared]


def _outcome(started: AgentLaunch, meter: Meter, moves: list[Move]) -> Outcome:
    project = started.visible.project
    contents = contents_after(project, moves)
    if contents:
        changed = project.with_changes(contents)
        started = launch_for(changed, started.cwd, meter.model, agent=started.agent)
    return Outcome(moves, contents, started, tokens_by_path(started, meter).total())


def _faults(project: Project) -> list[Finding]:
    analysis = analyse(project.afresh(), rules_named(_GUARDS))
    if analysis.failures:
        raise CtxlintError(f"nothing was moved, because {analysis.failures[0]}")
    return [finding for finding in analysis.findings if finding.level != "info"]


def _new_faults(outcome: Outcome, before: list[Finding]) -> list[Finding]:
    after = _faults(outcome.launch.visible.project) if outcome.moves else []
    risen = Counter(each.rule for each in after) - Counter(each.rule for each in before)
    return [finding for finding in after if finding.rule in risen]


def _harmful(
    started: AgentLaunch, meter: Meter, outcome: Outcome, before: list[Finding]
) -> set[Move]:
    """Return moves that would bring a new error or warning with them, if any would."""
    moves, new = outcome.moves, _new_faults(outcome, before)
    paths = {path for finding in new for path in (finding.span.path, *finding.problem.involves)}
    named = {move for move in moves if move.destination.path in paths}
    if named or not new:
        return named

    def is_harmful(last: int) -> bool:
        return bool(_new_faults(_outcome(started, meter, moves[: last + 1]), before))

    return {moves[bisect_left(range(len(moves) - 1), True, key=is_harmful)]}
