"""Options that several commands share."""

import os
from argparse import SUPPRESS, ArgumentTypeError
from collections.abc import Iterable

from ctxlint.cli._output import note
from ctxlint.cli._parsing import Parser
from ctxlint.errors import DEBUG_HINT, CtxlintError, unknown
from ctxlint.project.files import Project
from ctxlint.project.settings import agent_names
from ctxlint.tokens.meter import Meter

_COUNTERS = ("estimate", "api")


def add_folder(parser: Parser) -> None:
    parser.add_argument(
        "folder", nargs="?", default=".", type=existing_folder, metavar="DIR", help=SUPPRESS
    )


def add_format(parser: Parser, *formats: str) -> None:
    words = f"Default: {formats[0]}."
    parser.add_argument("--format", dest="output", choices=formats, default=formats[0], help=words)


def add_counting(parser: Parser) -> None:
    """Add the options that `open_meter` takes."""
    parser.add_argument("--model", help="The model to count and price for.")
    parser.add_argument(
        "--tokens",
        choices=_COUNTERS,
        type=_counter,  # Unlike `choices`, this also checks the default.
        default=os.environ.get("CTXLINT_TOKENS") or "estimate",
        help="Default: estimate. `api` sends the text to Anthropic's count_tokens to be exact.",
    )


def add_no_cache(parser: Parser) -> None:
    parser.add_flag("--no-cache", "Neither read nor write the cache.")


def add_user(parser: Parser) -> None:
    parser.add_flag("--user", "Add what loads from outside the project, such as ~/.claude.")


def add_agent(parser: Parser) -> None:
    words = "The agent whose launch is meant. Default: the one that the project has files for."
    parser.add_argument("--agent", choices=agent_names(), help=words)


def existing_folder(path: str) -> str:
    if not os.path.isdir(path):
        cause = "is a file, not a folder" if os.path.exists(path) else "does not exist"
        raise ArgumentTypeError(f"`{path}` {cause}")
    if not os.access(path, os.R_OK):
        raise ArgumentTypeError(f"`{path}` is not readable")
    return path


def _counter(name: str) -> str:
    if name not in _COUNTERS:
        raise ArgumentTypeError(str(unknown("value", name, _COUNTERS)))
    return name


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
        note(f"ctxlint: {cause}, so findings may be missing. {DEBUG_HINT}")
    return 2 if causes else otherwise
