"""`ctxlint trim`."""

import re

from ctxlint.agents.agent_choice import launch_for
from ctxlint.agents.launch_size import tokens_by_path
from ctxlint.cli._options import (
    add_agent,
    add_counting,
    add_folder,
    add_format,
    add_no_cache,
    folder_within,
    open_meter,
)
from ctxlint.cli._parsing import Parser
from ctxlint.cli._progress import showing_progress
from ctxlint.errors import CtxlintError
from ctxlint.project.opening import open_project
from ctxlint.report.json_report import dump
from ctxlint.report.trim_report import trim_diff, trim_json, trim_summary
from ctxlint.trim.plan import plan_trim
from ctxlint.trim.writing import write_all

USAGE = "[DIR]"


def add_arguments(parser: Parser) -> None:
    add_folder(parser)
    parser.add_argument(
        "--target",
        metavar="30%|TOKENS",
        help="The share of the launch to cut, or the tokens to get down to. "
        "Default: every safe move.",
    )
    parser.add_flag("--write", "Make the changes, instead of showing their diff.")
    add_agent(parser)
    add_format(parser, "text", "json")
    add_counting(parser)
    add_no_cache(parser)


def command(
    folder: str,
    target: str | None,
    write: bool,
    agent: str | None,
    output: str,
    model: str | None,
    tokens: str,
    no_cache: bool,
) -> int:
    """Move text that a launch in DIR loads to where it loads on demand."""
    project = open_project([folder], use_cache=not no_cache, by_name=False)
    meter = open_meter(project, model, tokens)
    started = launch_for(project, folder_within(project, folder), meter.model, agent=agent)
    goal = None if target is None else _goal(target, tokens_by_path(started, meter).total())
    with showing_progress():
        plan = plan_trim(started, meter, goal)
    if write:
        write_all(project, plan.outcome.contents)
    if output == "json":
        print(dump(trim_json(project, plan, write)))
    else:
        diff = () if write else trim_diff(project, plan)
        print("\n".join([*diff, *trim_summary(project, plan, write)]))
    return 0


def _goal(target: str, before: int) -> int:
    """Return the most tokens that the launch may have."""
    if (share := re.fullmatch(r"([0-9]{1,2}(?:\.[0-9]+)?) ?%", target)) and float(share[1]):
        return int(before * (1 - float(share[1]) / 100))
    if re.fullmatch(r"[1-9][0-9,_]{0,11}", target):
        return int(re.sub("[,_]", "", target))
    hint = "give a share between 0% and 100%, such as 30%, or a number of tokens, such as 4000"
    raise CtxlintError(f"argument --target: {hint}")
