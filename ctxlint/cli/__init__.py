"""The command line: one module a command.

A command's module has a `command` function, whose docstring is its help, an `add_arguments` that
declares that function's parameters, and a `USAGE` for the arguments that are not options.
"""

import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from types import ModuleType

from ctxlint import __version__, precompiled
from ctxlint.cli._output import note
from ctxlint.errors import DEBUG_HINT, CtxlintError, failure, unknown
from ctxlint.project.cache import user_cache

_HELP = """\
usage: ctxlint COMMAND [OPTIONS]

Lint what an AI agent is sent: instructions, skills, memory and Python prompts.

commands:
{commands}

options:
  -h, --help  Show this message, or after a command its own.
  --version   Show the version."""


def run(arguments: list[str]) -> int:
    """Run a command and return its exit status: 0 passed, 1 findings, 2 could not run."""
    try:
        status = _dispatch(arguments)
        print(end="", flush=True)  # A full disk must not pass for a report that was written.
        return status
    except SystemExit as stop:  # How argparse ends once it has shown the help.
        return 2 if stop.code else 0
    except KeyboardInterrupt:
        note("")
        return 130
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        return 1
    except (CtxlintError, OSError) as error:
        from ctxlint.report.display import plain

        note(f"ctxlint: {plain(str(error))}")
        return 2
    except Exception as error:  # Python's own status for a traceback is 1, which means findings.
        note(f"ctxlint: {failure('the command', error)}. {DEBUG_HINT}")
        return 2


def command_names() -> list[str]:
    names = os.listdir(os.path.dirname(__file__))
    return sorted(name[:-3] for name in names if name.endswith(".py") and name[0] != "_")


def _dispatch(arguments: list[str]) -> int:
    """Only the command that is run is imported."""
    from ctxlint.cli._parsing import Parser

    if not arguments:
        print(_help(), file=sys.stderr)
        return 2
    name, *words = arguments
    if name in ("-h", "--help", "--version"):
        print(f"ctxlint, version {__version__}" if name == "--version" else _help())
        return 0
    if name not in command_names():
        raise unknown("command", name, [*command_names(), "--help", "--version"])
    module = _module(name)
    parser = Parser(f"ctxlint {name}", _description(module), module.USAGE)
    module.add_arguments(parser)
    status: int = module.command(**parser.values(words))
    return status


def _module(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name}")


def _description(module: ModuleType) -> str:
    # Before Python 3.13, a docstring keeps its indentation.
    return str(module.command.__doc__).replace("\n    ", "\n").strip()


def _help() -> str:
    summaries = {name: _description(_module(name)).partition("\n")[0] for name in command_names()}
    rows = (f"  {name:<10}{summary}" for name, summary in summaries.items())
    return _HELP.format(commands="\n".join(rows))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    precompiled.start()
    if "--no-cache" not in sys.argv:
        precompiled.use_store(user_cache(""))
    status = run(sys.argv[1:])
    precompiled.save()
    with suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
    # Freeing every object one by one would add a fifth to a large run.
    os._exit(status)
