"""What `trim` would do or has done: a diff, a summary and JSON."""

from collections.abc import Iterator
from difflib import unified_diff
from typing import Any

from ctxlint.cuts.move import Move, Risk, describe
from ctxlint.findings import plural
from ctxlint.project.files import Project
from ctxlint.report.display import inert, plain, shown_path, tokens
from ctxlint.report.json_report import span_json
from ctxlint.trim.plan import Plan


def trim_diff(project: Project, plan: Plan) -> Iterator[str]:
    """The diff is for reading: credentials and control characters are masked, as everywhere."""
    after = plan.outcome.launch.visible.project
    for path in sorted(plan.outcome.contents, key=lambda path: (not project.is_file(path), path)):
        name = shown_path(project, path)
        old_name = f"a/{name}" if project.is_file(path) else "/dev/null"
        old, new = (_lines(version, path) for version in (project, after))
        for line in unified_diff(old, new, old_name, f"b/{name}", lineterm=""):
            yield "\t".join(map(inert, line.split("\t")))
    if plan.outcome.contents:
        yield ""


def trim_summary(project: Project, plan: Plan, written: bool) -> Iterator[str]:
    moves, after = plan.outcome.moves, plan.outcome.tokens
    for number, move in enumerate(moves, 1):
        yield from map(plain, _entry(project, plan, move, f"{number}. "))
    sizes = f"from {tokens(plan.before, plan.exact)} to {tokens(after, plan.exact)} tokens"
    if moves:
        verb = "took" if written else "would take"
        share = f"{1 - after / plan.before:.0%}"
        yield f"\n{plural(len(moves), 'move')} {verb} the launch {sizes}, a cut of {share}."
    elif not plan.before:
        yield f"{plan.outcome.launch.title} loads nothing from this project at launch."
    elif plan.target is not None and plan.is_reached:
        yield f"The launch is {tokens(after, plan.exact)} tokens, within {plan.target:,} already."
    else:
        yield f"Nothing in the launch's {tokens(after, plan.exact)} tokens is safe to move."
    if not plan.is_reached:
        yield from _shortfall(plan)
    if moves and not written:
        yield "Nothing was changed. Add --write to make the moves."


def trim_json(project: Project, plan: Plan, written: bool) -> dict[str, Any]:
    return {
        "before": plan.before,
        "after": plan.outcome.tokens,
        "target": plan.target,
        "reached": plan.is_reached,
        "exact": plan.exact,
        "written": written,
        "moves": [
            {
                **span_json(project, move.span),
                "title": move.title,
                "kind": move.kind.name.lower(),
                "safe": move.risk is Risk.SAFE,
                "form": move.destination.form.value,
                "to": shown_path(project, move.destination.path),
                "pointer": move.pointer,
                "passages_left": move.staying,
                "tokens": plan.savings[move],
            }
            for move in plan.outcome.moves
        ],
        "files": [shown_path(project, path) for path in sorted(plan.outcome.contents)],
    }


def _entry(project: Project, plan: Plan, move: Move, label: str) -> Iterator[str]:
    span, indent = move.span, " " * len(label)
    lines = f"{span.line}-{span.end_line}" if span.end_line > span.line else span.line
    saved = tokens(plan.savings[move], plan.exact)
    doubt = "" if move.risk is Risk.SAFE else " (for the target only: review it)"
    yield f"{label}{shown_path(project, span.path)}:{lines}, {saved} tokens{doubt}"
    yield from (indent + sentence for sentence in describe(move))


def _shortfall(plan: Plan) -> Iterator[str]:
    launch = plan.outcome.launch
    yield f"The target of {plan.target:,} tokens cannot be reached by moving text."
    if plan.lowest < plan.outcome.tokens:
        yield f"The least safe moves were left out; `--target {plan.lowest}` makes them too."
    left = "The rest is hard rules, commands, what every task needs, or not the team's own text."
    yield left
    listed = sum(len(entry.text) for entry in launch.listed)
    if listed * 4 > sum(len(entry.text) for entry in launch.startup):
        entries = plural(len(launch.listed), "description")
        yield f"Skills and subagents add {entries}, which only shortening or removing cuts."


def _lines(project: Project, path: str) -> list[str]:
    source = project.read(path)
    return source.text.removesuffix("\n").split("\n") if source else []
