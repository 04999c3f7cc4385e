"""`ctxlint context`."""

import os

import click

from ctxlint.agents.agent_choice import launch_for
from ctxlint.cli._options import (
    agent_option,
    folder_within,
    format_option,
    model_option,
    no_cache_option,
    open_meter,
    tokens_option,
    user_option,
)
from ctxlint.errors import CtxlintError
from ctxlint.project.files import Project
from ctxlint.project.opening import open_project
from ctxlint.report.context_view import context_json, view_of
from ctxlint.report.json_report import dump


@click.command("context")
@click.argument("folder", metavar="[DIR]", default=".")
@click.option(
    "--read",
    "reads",
    multiple=True,
    metavar="FILE",
    help="Show what reading this file adds. Repeatable.",
)
@click.option("--print", "show_text", is_flag=True, help="Show the text that the model gets.")
@user_option
@agent_option
@format_option("text", "json")
@model_option
@tokens_option
@no_cache_option
def command(
    folder: str,
    reads: tuple[str, ...],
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
        click.echo(dump(context_json(view)))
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
