"""Hooks that never run, or print a file that is not there."""

from collections.abc import Iterator

from ctxlint.agents.hooks import HookTable, hook_faults, start_hooks
from ctxlint.agents.visible_files import checked_files
from ctxlint.checks._path_index import path_index
from ctxlint.checks.loading._json_spans import fault_span, json_span
from ctxlint.findings import Problem, quote
from ctxlint.project.files import Project

_SHAPE = (
    'Write an entry as `{"hooks": [{"type": "command", "command": "…"}]}`, under a known event.'
)


def hook_problems(project: Project, table: HookTable, cwd: str) -> Iterator[Problem]:
    if table.events and not isinstance(table.events, dict):
        summary = "These hooks never run: `hooks` must be an object, with a key for each event."
        yield Problem(json_span(project, table.path, "hooks"), summary, _SHAPE)
    for _, fault in hook_faults(table.events):
        span = fault_span(project, table.path, fault)
        yield Problem(span, f"A hook never runs, because {fault.cause}.", _SHAPE)
    visible = checked_files(project)
    for hook in start_hooks(visible, cwd, [table]):
        # Only a path from the plugin's own folder, or the project's, is sure to be about it.
        is_own = table.scope != "user" and (
            table.plugin_folder is None or "PLUGIN_ROOT" in hook.command
        )
        for path in hook.printed if is_own and not hook.forgives else ():
            if not visible.has(path) and not path_index(project).is_output(path):
                yield Problem(
                    json_span(project, table.path, hook.event, hook.command),
                    f"This hook sends nothing, because it prints {quote(path)}, which is missing.",
                    "Correct the path, or delete the hook.",
                    involves=(path,),
                )
