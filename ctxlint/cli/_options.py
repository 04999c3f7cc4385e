"""Options that several commands share."""

import os
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import click

from ctxlint.errors import DEBUG_HINT, CtxlintError
from ctxlint.project.files import Project
from ctxlint.project.settings import agent_names
from ctxlint.tokens.meter import Meter

Command = TypeVar("Command", bound=Callable[..., Any])


def format_option(*formats: str) -> Callable[[Command], Command]:
    choice = click.Choice(formats)
    return click.option("--format", "output", type=choice, default=formats[0], show_default=True)


model_option = click.option("--model", help="The model to count and price for.")
tokens_option = click.option(
    "--tokens",
    type=click.Choice(["estimate", "api"]),
    default="estimate",
    envvar="CTXLINT_TOKENS",
    show_default=True,
    help="`api` sends the text to Anthropic's count_tokens for exact counts.",
)
no_cache_option = click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
user_option = click.option(
    "--user", is_flag=True, help="Add what loads from outside the project, such as ~/.claude."
)


def agent_option(command: Command) -> Command:
    words = "The agent whose launch is meant. Default: the one that the project has files for."
    return click.option("--agent", type=click.Choice(agent_names()), help=words)(command)


def open_meter(project: Project, model: str | None, tokens: str) -> Meter:
    return Meter(model or project.settings.model, tokens == "api", project.cache)


def folder_within(project: Project, folder: str, given: str = "") -> str:
    """Return a folder that the user named as a path in the project."""
    real = project.real(os.path.realpath(folder).replace(os.sep, "/"))
    if os.path.isabs(real):
        raise CtxlintError(f"`{given or folder}` is outside the project, {project.root}")
    return real


def exit_status(failures: Iterable[str], otherwise: int = 0) -> int:
    """Tell of ctxlint's own failures, after which no result may pass for a clean one."""
    causes = sorted(set(failures))
    for cause in causes:
        click.echo(f"ctxlint: {cause}, so findings may be missing. {DEBUG_HINT}", err=True)
    return 2 if causes else otherwise
