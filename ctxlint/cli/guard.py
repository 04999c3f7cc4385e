"""`ctxlint guard`. The hook itself starts from `__main__`, which spares it these imports."""

from argparse import SUPPRESS

from ctxlint.cli._parsing import Parser
from ctxlint.guard import run_hook

USAGE = "< EVENT"


def add_arguments(parser: Parser) -> None:
    parser.add_argument("arguments", nargs="*", help=SUPPRESS)


def command(arguments: list[str]) -> int:
    """Judge an agent's Write or Edit before it is made, as a Claude Code PreToolUse hook.

    A new error refuses the edit, and the agent is told of a new warning. Add this to
    ~/.claude/settings.json:

    {"hooks": {"PreToolUse": [{"matcher": "Write|Edit",
      "hooks": [{"type": "command", "command": "ctxlint guard"}]}]}}
    """
    return run_hook(arguments, owns_process=False)
