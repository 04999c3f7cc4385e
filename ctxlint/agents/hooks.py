"""Claude Code's hooks: which of them run, and what they put into the first request."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from posixpath import join, normpath
from typing import Any, NamedTuple

from ctxlint.agents.client_facts import facts, utf16_length, utf16_prefix, wrapper
from ctxlint.agents.entries import Entry, Scope
from ctxlint.agents.json_files import Fault, dig, is_positive, items_of
from ctxlint.agents.visible_files import VisibleFiles
from ctxlint.findings import quote

PREVIEW = "too long: only a preview is sent"
_CAT = r"(?:/usr)?(?:/bin/)?cat +(?P<files>[^|;&<>`()*?\n]+?)"
_FORGIVING = r"(?: +2> */dev/null)?(?P<forgives> *\|\| *(?:true|:|exit 0))?"


class HookTable(NamedTuple):
    """The `hooks` object of a settings file or a plugin."""

    events: Any
    path: str  # The file that it is written in.
    scope: Scope
    plugin_folder: str | None = None


class StartHook(NamedTuple):
    """A hook whose output joins the first request."""

    table: HookTable
    event: str
    command: str
    printed: tuple[str, ...]  # The files, if all that it does is print them.
    forgives: bool  # It succeeds even if a file is missing.


def hook_faults(events: Any) -> Iterator[tuple[str, Fault]]:
    """Yield each event that has a hook which never runs, with the reason."""
    for event, entries in events.items() if isinstance(events, dict) else ():
        if event not in facts()["hooks"]["events"].split():
            if entries and isinstance(entries, list):
                yield event, Fault(f"`{event}` is not a hook event", (event,))
        elif not isinstance(entries, list | None):
            yield event, Fault(f"`{event}` must be a list", (event,))
        elif cause := next(filter(None, map(_any_fault, entries or ())), None):
            yield event, Fault(f"a `{event}` {cause}", (event,))


def voiding_fault(events: Any) -> Fault | None:
    """The client drops a whole file sooner than go on without a hook that could refuse a tool."""
    guards = facts()["hooks"]["guards"]
    is_one_entry = isinstance(dig(events, "hooks"), list)
    if is_one_entry or (isinstance(events, list) and any(type(item) is dict for item in events)):
        return Fault("`hooks` must be an object, with a key for each event", ("hooks",))
    if nested := next((event for event in guards if dig(events, "hooks", event)), None):
        return Fault(f"`{nested}` is inside a second `hooks`", (nested,))
    return next((fault for event, fault in hook_faults(events) if event in guards), None)


def _entry_fault(entry: Any) -> str | None:
    if not isinstance(dig(entry, "hooks"), list):
        return "entry has no `hooks` list"
    if not isinstance(entry.get("matcher", ""), str):
        return "`matcher` is not a string"
    return None


def _any_fault(entry: Any) -> str | None:
    return _entry_fault(entry) or next(filter(None, map(_action_fault, entry["hooks"])), None)


def _action_fault(action: Any) -> str | None:
    kind, required = dig(action, "type"), facts()["hooks"]["types"]
    if not isinstance(kind, str) or kind not in required:
        return f"hook has no `type` among {', '.join(required)}"
    if not isinstance(action.get(required[kind]), str):
        return f"hook has no `{required[kind]}`"
    if not is_positive(action.get("timeout", 1)):
        return "hook's `timeout` is not a number above 0"
    return None


def start_hooks(visible: VisibleFiles, cwd: str, tables: Iterable[HookTable]) -> list[StartHook]:
    """Return the hooks that run before the first request. The same command runs once."""
    found: dict[tuple[str, str, str | None], StartHook] = {}
    for table in tables:
        for event, command in _commands(table.events):
            is_start = event == "SessionStart"
            cat = re.fullmatch(_CAT + _FORGIVING, command.strip()) if is_start else None
            files = _files(visible, cwd, table, cat["files"]) if cat else ()
            hook = StartHook(table, event, command, files, bool(cat and cat["forgives"]))
            found.setdefault((event, command, table.plugin_folder), hook)
    return list(found.values())


def _commands(events: Any) -> Iterator[tuple[str, str]]:
    for event in ("SessionStart", "UserPromptSubmit"):
        entries = dig(events, event)
        for entry in entries if isinstance(entries, list) else ():
            if _entry_fault(entry) or (event == "SessionStart" and not _matches_startup(entry)):
                continue
            for action in entry["hooks"]:
                if not _action_fault(action) and action.get("async") is not True:
                    words = (action.get("command", action["type"]), *items_of(action.get("args")))
                    yield event, " ".join(map(str, words))


def _matches_startup(entry: dict[str, Any]) -> bool:
    matcher = entry.get("matcher") or "*"
    if re.fullmatch(r"[\w|, ]+", matcher):
        return "startup" in re.findall(r"\w+", matcher)
    try:
        return matcher == "*" or bool(re.search(matcher[:200], "startup"))
    except (re.error, OverflowError):
        return False


def _files(visible: VisibleFiles, cwd: str, table: HookTable, arguments: str) -> tuple[str, ...]:
    """Return the files that `cat` is given, or none if it takes a shell to tell."""
    import shlex

    places = {"CLAUDE_PROJECT_DIR": cwd, "CLAUDE_PLUGIN_ROOT": table.plugin_folder}
    places |= dict.fromkeys(("HOME", "~"), visible.home)
    try:
        words = [] if "'$" in arguments else shlex.split(arguments)
    except ValueError:
        return ()
    files = []
    for word in words:
        start = re.match(r"(?:\$\{?(\w+)(?::-[^}]*)?\}?|(~))/", word)
        base = places.get(start[1] or start[2]) if start else cwd
        rest = word[start.end() :] if start else word
        if base is None or rest.startswith("-") or re.search(r"[$\[{]", rest):
            return ()
        files.append(normpath(join(base, rest)))
    is_hidden = any(os.path.isabs(visible.project.real(path)) for path in files)
    return () if is_hidden and not visible.is_personal else tuple(files)


def printed_text(visible: VisibleFiles, hook: StartHook) -> tuple[str, str]:
    """Return what a hook that prints files has for the model, and the name of its wrapper."""
    documents = [visible.document(path) for path in hook.printed]
    if not all(documents) and not hook.forgives:
        return "", "hook"
    text = "".join(document.source.text for document in documents if document).strip()
    try:
        output = dig(json.loads(text), "hookSpecificOutput") if text.startswith("{") else text
    except (ValueError, RecursionError):
        output = text
    if output is text:
        return text, "hook"
    context = dig(output, "additionalContext")
    is_addressed = dig(output, "hookEventName") == hook.event and isinstance(context, str)
    return context if is_addressed else "", "hook-json"


def hook_entries(visible: VisibleFiles, hooks: Iterable[StartHook]) -> Iterator[Entry]:
    """Yield what the hooks that only print files send, each under its first file."""
    limits = facts()["hooks"]
    for hook in hooks:
        text, kind = printed_text(visible, hook)
        added, note = wrapper(kind), "printed by a SessionStart hook"
        if utf16_length(text) > limits["output-units"]:
            text = utf16_prefix(text, limits["preview-units"])
            whole_lines = text.rpartition("\n")[0]
            text = whole_lines if len(whole_lines) > len(text) / 2 else text
            added, note = added + wrapper("hook-preview"), PREVIEW
        if text:
            path = visible.project.real(next(filter(visible.has, hook.printed)))
            yield Entry("hook", path, text, added, hook.table.scope, note=note)


def uncounted_hooks(hooks: Iterable[StartHook]) -> Iterator[str]:
    """Yield a phrase for each hook whose output is known only by running it."""
    for hook in hooks:
        if not hook.printed:
            yield f"the output of the {hook.event} hook {quote(hook.command)}"
