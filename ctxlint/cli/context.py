"""`ctxlint context`."""

import os
from argparse import SUPPRESS

from ctxlint.agents.agent_choice import launch_for
from ctxlint.cli._options import (
    add_agent,
    add_counting,
    add_format,
    add_no_cache,
    add_user,
    folder_within,
    open_meter,
)
from ctxlint.cli._parsing import Parser
from ctxlint.errors import CtxlintError
from ctxlint.project.files import Project
from ctxlint.project.opening import open_project
from ctxlint.report.context_view import context_json, view_of
from ctxlint.report.json_report import dump

USAGE = "[DIR]"


def add_arguments(parser: Parser) -> None:
    parser.add_argument("folder", nargs="?", default=".", help=SUPPRESS)
    parser.add_argument(
        "--read",
        dest="reads",
        action="append",
        default=[],
        metavar="FILE",
        help="Show what reading this file adds. Repeatable.",
    )
    parser.add_flag("--print", "Show the text that the model gets.", dest="show_text")
    add_user(parser)
    add_agent(parser)
    add_format(parser, "text", "json")
    add_counting(parser)
    add_no_cache(parser)


def command(
    folder: str,
    reads: list[str],
    show_text: bool,
    user: bool,
    agent: str | None,
    output: str,
    model: str | None,
    tokens: str,
    no_cache: bool,
) -> int:
    """Show what an agent loads when started in DIR, and what it does not."""
    project = open_project([folder], outside=user, use_cache=not no_cache, by_name=False)
    if not os.path.isdir(folder):
        raise CtxlintError(f"`{folder}` is not a folder; to see what reading it adds, use --read")
    cwd = folder_within(project, folder)
    started = launch_for(project, cwd, model or project.settings.model, agent=agent)
    files = [_file_to_read(project, path) for path in reads]
    view = view_of(started, files, open_meter(project, model, tokens))
    if output == "json":
        print(dump(context_json(view)))
        return 0
    from ctxlint.report.context_report import print_texts, print_tree

    (print_texts if show_text else print_tree)(view)
    return 0


def _file_to_read(project: Project, path: str) -> str:
    """The file need not exist: writing a new one loads the same."""
    if os.path.isdir(path):
        raise CtxlintError(f"`{path}` is a folder; --read takes a file in it")
    folder, name = os.path.split(os.path.abspath(path))
    return f"{folder_within(project, folder, path)}/{name}".lstrip("/")
