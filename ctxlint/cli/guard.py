"""`ctxlint guard`. The hook itself starts from `__main__`, which spares it importing click."""

import click

from ctxlint.guard import run_hook


@click.command("guard", context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, metavar="< EVENT")
def command(arguments: tuple[str, ...]) -> int:
    """Judge an agent's Write or Edit before it is made, as a Claude Code PreToolUse hook.

    A new error refuses the edit, and the agent is told of a new warning. Add this to
    ~/.claude/settings.json:

    \b
    {"hooks": {"PreToolUse": [{"matcher": "Write|Edit",
      "hooks": [{"type": "command", "command": "ctxlint guard"}]}]}}
    """
    return run_hook(list(arguments), owns_process=False)
