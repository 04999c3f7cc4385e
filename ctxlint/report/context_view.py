"""A launch, counted and laid out in the parts that `ctxlint context` shows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ctxlint.agents.agent_launch import AgentLaunch
from ctxlint.agents.client_facts import facts, utf16_length
from ctxlint.agents.entries import Entry, wrappers_of
from ctxlint.credentials import redact
from ctxlint.report.display import shown_path
from ctxlint.tokens.estimate import estimate
from ctxlint.tokens.meter import Meter


class Row(NamedTuple):
    entry: Entry
    tokens: int
    compaction: str | None  # What compaction leaves of it, if known: `kept`, `cut` or `dropped`.


class Part(NamedTuple):
    rows: list[Row]
    wrapper_tokens: int

    @property
    def tokens(self) -> int:
        return sum(row.tokens for row in self.rows) + self.wrapper_tokens


class View(NamedTuple):
    launch: AgentLaunch
    reads: Sequence[str]
    parts: dict[str, Part]
    skipped_tokens: dict[str, int]  # For the files that never load and can be read.
    exact: bool

    @property
    def launch_tokens(self) -> int:
        return self.parts["startup"].tokens + self.parts["listed"].tokens

    def shown(self, path: str) -> str:
        return shown_path(self.launch.visible.project, path)


def view_of(launch: AgentLaunch, reads: Sequence[str], meter: Meter) -> View:
    added = launch.reading(reads)
    paths = {entry.path for entry in added}
    entries = {
        "startup": launch.startup,
        "listed": launch.listed,
        "on_read": added,
        "on_other_reads": tuple(entry for entry in launch.on_read if entry.path not in paths),
        "on_call": launch.on_call,
    }
    every = [entry.text for found in entries.values() for entry in found]
    counts = meter.count([*every, *map(wrappers_of, entries.values())])
    is_claude = launch.agent == "claude"
    parts = {
        name: Part(
            [Row(e, counts[e.text], _compaction(name, e) if is_claude else None) for e in found],
            counts[wrappers_of(found)],
        )
        for name, found in entries.items()
    }
    return View(launch, reads, parts, _skipped_tokens(launch, meter), meter.exact)


def _skipped_tokens(launch: AgentLaunch, meter: Meter) -> dict[str, int]:
    """Always an estimate: what the model is never sent does not go to the API either."""
    sources = {path: launch.visible.project.read(path) for path, _ in launch.skipped}
    return {path: estimate(source.text, meter.model) for path, source in sources.items() if source}


def _compaction(part: str, entry: Entry) -> str:
    if part in ("startup", "listed"):
        return "kept"
    if part != "on_call" or entry.layer == "subagent":
        return "dropped"
    return (
        "cut" if utf16_length(entry.text) > facts()["skill-characters-after-compaction"] else "kept"
    )


def context_json(view: View) -> dict[str, Any]:
    skipped = view.launch.skipped
    return {
        "agent": view.launch.agent,
        "client": view.launch.facts.get("version"),
        "window": view.launch.window,
        "launch_tokens": view.launch_tokens,
        "exact": view.exact,
        **{name: [_row_json(view, row) for row in part.rows] for name, part in view.parts.items()},
        "not_counted": list(view.launch.not_counted),
        "never": [
            {
                "path": view.shown(path),
                "reason": redact(why),
                "tokens": view.skipped_tokens.get(path),
            }
            for path, why in skipped
        ],
    }


def _row_json(view: View, row: Row) -> dict[str, Any]:
    entry = row.entry
    return {
        "path": view.shown(entry.path),
        "text": redact(entry.text),
        "tokens": row.tokens,
        "layer": entry.layer,
        "scope": entry.scope,
        "imported_by": entry.importer and view.shown(entry.importer),
        "note": redact(entry.note) or None,
        "compaction": row.compaction,
    }
