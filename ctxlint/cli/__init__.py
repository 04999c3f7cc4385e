"""The command line: one module a command, and the only place that knows click."""

import gc
import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import click

from ctxlint import __version__, precompiled
from ctxlint.errors import DEBUG_HINT, CtxlintError, failure
from ctxlint.project.cache import user_cache
from ctxlint.project.listing import anticipate_listing


class _Commands(click.Group):
    """Imports only the command that is run: the `command` of the module with its name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="ctxlint")
def cli() -> None:
    """Lint what an AI agent is sent: instructions, skills, memory and Python prompts."""


def run(arguments: list[str]) -> int:
    """Run a command and return its exit status: 0 passed, 1 findings, 2 could not run."""
    try:
        return cli.main(arguments, prog_name="ctxlint", standalone_mode=False) or 0
    except click.ClickException as error:
        error.show()
        return 2
    except click.Abort:
        return 130
    except (CtxlintError, OSError) as error:
        from ctxlint.report.display import plain

        click.echo(f"ctxlint: {plain(str(error))}", err=True)
        return 2
    except Exception as error:  # Python's own status for a traceback is 1, which means findings.
        click.echo(f"ctxlint: {failure('the command', error)}. {DEBUG_HINT}", err=True)
        return 2


def main() -> None:
    # A run is short and keeps nearly all that it allocates, so collecting only costs time.
    gc.disable()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    if sys.argv[1:2] == ["check"]:
        anticipate_listing()
    if "--no-cache" not in sys.argv:
        precompiled.start(user_cache(""))
    status = run(sys.argv[1:])
    precompiled.save()
    with suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
    # Freeing every object one by one would add a fifth to a large run.
    os._exit(status)
