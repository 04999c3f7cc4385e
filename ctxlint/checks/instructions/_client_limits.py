"""Text that a client cuts without a word: Codex's instructions, and what a hook prints."""

from collections.abc import Iterator
from posixpath import join

from ctxlint.agents.agent_choice import agents_of
from ctxlint.agents.catalog import catalog, has_plugins
from ctxlint.agents.client_facts import facts, utf16_length
from ctxlint.agents.launch import checked_launch
from ctxlint.agents.offerings import Offerings
from ctxlint.agents.paths import folders_between
from ctxlint.agents.texts import text_at
from ctxlint.findings import Level, Problem, quote
from ctxlint.project.files import Project
from ctxlint.source import Span

_CODEX_SETTINGS = ".codex/config.toml"
_SMALL = 8 * 1024  # No usual limit is lower, so a smaller chain needs no model of the client.


def cut_by_clients(project: Project) -> Iterator[Problem]:
    yield from {problem.span: problem for problem in _cut_by_codex(project)}.values()
    yield from _previewed(checked_launch(project).offerings)
    if has_plugins(project):
        from ctxlint.agents.plugins.additions import installed_alone, real_plugins

        for plugin in real_plugins(project):
            yield from () if plugin.fault else _previewed(installed_alone(project, plugin, None))


def _cut_by_codex(project: Project) -> Iterator[Problem]:
    sizes = {"": 0}
    for placed in catalog(project):
        if placed.client == "agents":
            size = project.size(project.real(placed.path))
            sizes[placed.folder] = sizes.get(placed.folder, 0) + size
    for folder in sizes:
        above = ("", *folders_between("", folder))
        is_configured = any(join(each, _CODEX_SETTINGS) in project.files for each in above)
        if is_configured or _may_be_too_long(project, sum(sizes.get(each, 0) for each in above)):
            yield from _cut_in(project, folder)


def _may_be_too_long(project: Project, size: int) -> bool:
    """Under `--user`, personal settings may have lowered the client's own limit."""
    return size > _SMALL and (project.outside or size > facts("codex")["instructions"]["bytes"])


def _cut_in(project: Project, folder: str) -> Iterator[Problem]:
    from ctxlint.agents.other_clients.launch import other_launch

    files = other_launch(project, "codex", folder, shared=not project.outside).instructions
    cut, limit = files.cut, files.limit
    text = cut and text_at(project, cut.path)
    # Deeper folders lose more, but the cut stays where it is, so the folder that holds it tells it.
    if not (cut and limit and text) or text.specimen or cut.path != files.chain[-1]:
        return
    where = f", started in {quote(folder)}," if cut.bytes_before else ""
    # Most sessions start in the root, where a nested file is not read at all.
    level: Level = "warning" if "/" in cut.path else "error"
    is_for_another = "opencode" in agents_of(project) and "codex" not in agents_of(project)
    yield Problem(
        text.source.line_span(min(cut.line, len(text.source.lines))),
        f"Codex{where} stops reading here, at {limit / 1024:g} KiB of instructions, "
        f"and never sees the last {cut.bytes_in_all - limit:,} bytes.",
        "Shorten the file, or raise `project_doc_max_bytes`.",
        level="info" if is_for_another else level,
        involves=(*files.chain, _CODEX_SETTINGS),
        size=(cut.bytes_in_all, "bytes"),
    )


def _previewed(offerings: Offerings) -> Iterator[Problem]:
    limits, visible = facts()["hooks"], offerings.visible
    for hook in offerings.start_hooks:
        from ctxlint.agents.hooks import printed_text

        # A plugin's hook that prints a file of the user's project is not about this one's.
        is_elsewhere = hook.table.plugin_folder is not None and "PLUGIN_ROOT" not in hook.command
        size = 0 if is_elsewhere else utf16_length(printed_text(visible, hook)[0])
        if size > limits["output-units"]:
            yield Problem(
                Span(visible.project.real(next(filter(visible.has, hook.printed)))),
                f"A SessionStart hook prints {size:,} characters from here. Past "
                f"{limits['output-units']:,}, the model gets only the first "
                f"{limits['preview-units']:,} and a path.",
                "Shorten it, or import it from CLAUDE.md, which has no such limit.",
                (Span(hook.table.path, label="the hook is here"),),
                level="error",
                involves=hook.printed,
                size=(size, "characters"),
            )
