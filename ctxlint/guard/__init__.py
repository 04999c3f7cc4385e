"""A Claude Code `PreToolUse` hook that lints a file as a Write or Edit would leave it.

It runs before every edit, so this module and `scope` import next to nothing.
"""

import json
import os
import sys

from ctxlint.guard.scope import may_reach_the_model

# Claude Code blocks the tool call on status 2. On this one it only shows the user the error.
_FAILED = 1


def run_hook(arguments: list[str], *, owns_process: bool = True) -> int:
    """Answer the event on standard input, and return the exit status."""
    try:
        _answer(arguments, owns_process)
    except Exception as error:
        if os.environ.get("CTXLINT_DEBUG"):
            raise
        _report_failure(error)
        return _FAILED
    return 0


def _answer(arguments: list[str], owns_process: bool) -> None:
    if arguments or sys.stdin.isatty():
        raise ValueError("it takes no arguments, and reads a hook's event from standard input")
    try:
        event = json.loads(sys.stdin.buffer.read())
        if event["hook_event_name"] != "PreToolUse" or event["tool_name"] not in ("Write", "Edit"):
            return
        change = event["tool_input"]
        # `cwd` follows the agent's `cd`; the variable stays where the session was launched.
        launch_folder = os.environ.get("CLAUDE_PROJECT_DIR") or event["cwd"]
        path = os.path.abspath(os.path.join(event["cwd"], change["file_path"]))
    except (ValueError, LookupError, TypeError) as error:
        raise ValueError("standard input is not a `PreToolUse` event of Claude Code") from error
    if not may_reach_the_model(path, change.get("content", ""), launch_folder):
        return
    from ctxlint import precompiled
    from ctxlint.project.cache import user_cache

    if owns_process:  # This speeds the run up, and lasts as long as the process.
        precompiled.start()
        precompiled.use_store(user_cache(""))
    from ctxlint.guard.verdict import verdict_on

    if verdict := verdict_on(path, change, launch_folder):
        print(json.dumps(verdict))
    precompiled.save()


def _report_failure(error: Exception) -> None:
    from ctxlint.errors import CtxlintError
    from ctxlint.report.display import plain

    is_expected = isinstance(error, (CtxlintError, OSError, ValueError))
    cause = str(error) if is_expected else f"it failed with {error!r}"
    print(f"ctxlint guard did not check this edit: {plain(cause)}", file=sys.stderr)
