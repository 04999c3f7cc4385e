import posixpath
import re
from collections.abc import Collection, Iterator

from ctxlint.agents.agent_choice import agents_of, recorded_others
from ctxlint.agents.catalog import has_plugins
from ctxlint.agents.client_facts import facts
from ctxlint.agents.entries import Scope
from ctxlint.agents.json_files import dig, read_json, table
from ctxlint.agents.launch import checked_launch, launch
from ctxlint.agents.listing import Offer
from ctxlint.agents.settings import LOCAL, SHARED, read_settings, settings_files
from ctxlint.agents.specimens import is_specimen
from ctxlint.agents.visible_files import checked_files
from ctxlint.checks.loading._json_spans import fault_span, json_span
from ctxlint.findings import Problem, quote
from ctxlint.project.files import Project
from ctxlint.source import Span


def check_project(project: Project) -> Iterator[Problem]:
    for path in project.by_name.get(".claudeignore", ()):
        if not is_specimen(project, path):
            yield Problem(
                Span(path),
                "Claude Code does not read `.claudeignore`, so these files are still open to it.",
                "List them as `Read(...)` entries under `permissions.deny` in "
                "`.claude/settings.json`.",
            )
    for path, folder, scope in _settings_files(project):
        yield from _of_file(project, path, folder, scope)
    yield from _of_servers(project)
    if has_plugins(project) or project.outside:
        from ctxlint.checks.loading._plugin_settings import dropped, plugin_problems

        yield from plugin_problems(project)
        for plugin in checked_launch(project).offerings.dropped_plugins:
            yield from dropped(project, plugin) if project.is_outside(plugin.fault_path) else ()
    for started in recorded_others(project):
        from ctxlint.checks.loading._other_settings import other_setting_problems

        yield from other_setting_problems(project, started)


def _settings_files(project: Project) -> Iterator[tuple[str, str, Scope]]:
    """Yield each file with the folder that it is for."""
    for ending in (SHARED, LOCAL):
        for path in project.by_name.get(posixpath.basename(ending), ()):
            if f"/{path}".endswith(f"/{ending}") and not is_specimen(project, path):
                yield path, path.removesuffix(ending).rstrip("/"), "project"
    for scope, path in settings_files(checked_files(project), "") if project.outside else ():
        if project.real(path) not in project.files:
            yield path, "", scope


def _of_servers(project: Project) -> Iterator[Problem]:
    if ".mcp.json" not in project.files:
        return
    file = read_json(project, ".mcp.json")
    if file.fault:
        span = fault_span(project, ".mcp.json", file.fault)
        yield Problem(
            span, f"Claude Code drops this whole file: {file.fault.cause}.", "Correct it."
        )
    elif "servers" in file.values and "mcpServers" not in file.values:
        # Visual Studio reads a file of this name too, and wants `servers`.
        has_solution = any(name.endswith((".sln", ".slnx")) for name in project.by_name)
        if "claude" not in agents_of(project) and (has_solution or agents_of(project)):
            return
        summary = "Claude Code does not read `servers`, so none of these start."
        yield Problem(json_span(project, ".mcp.json", "servers"), summary, "Call it `mcpServers`.")


def _of_file(project: Project, path: str, folder: str, scope: Scope) -> Iterator[Problem]:
    file = read_settings(project, path)

    def place(word: str) -> Span:
        return json_span(project, path, word)

    if file.fault:
        yield Problem(
            fault_span(project, path, file.fault),
            f"Claude Code drops this whole file: {file.fault.cause}.",
            "Correct it; no permission or hook in it applies until then.",
        )
        return
    if "hooks" in file.values:
        from ctxlint.agents.hooks import HookTable
        from ctxlint.checks.loading._hooks import hook_problems

        yield from hook_problems(project, HookTable(file.values["hooks"], path, scope), folder)
    if file.values.get("mcpServers"):
        yield Problem(
            place("mcpServers"),
            "Claude Code does not read `mcpServers` in settings, so these servers do not start.",
            f"Move them to `{'~/.claude.json' if scope == 'user' else '.mcp.json'}`.",
        )
    for pattern in file.values.get("claudeMdExcludes", ()):
        if not re.match(r"\*\*|/|[A-Za-z]:|\{", pattern):
            proper = "**/" + re.sub(r"^(?:\.{1,2}/|~/)+", "", pattern)
            yield Problem(
                place(pattern),
                f"{quote(pattern)} excludes nothing, because it is matched against absolute paths.",
                f"Write {quote(proper)}.",
            )
    memory = file.values.get("autoMemoryDirectory")
    if memory and not re.match(r"/|~/|[A-Za-z]:", memory):
        yield Problem(
            place("autoMemoryDirectory"),
            "A relative `autoMemoryDirectory` is ignored.",
            "Give an absolute path, or one that starts with `~/`.",
        )
    if scope in ("project", "local") and any(
        dig(file.values, "pluginConfigs", name, "options", "instructionFiles")
        for name in facts()["agents-md-plugins"]
    ):
        yield Problem(
            place("instructionFiles"),
            "`instructionFiles` is ignored in a project's settings.",
            "Import the file with `@AGENTS.md`, which works for everyone.",
        )
    if "outputStyle" in file.values or "agent" in file.values:
        offerings = launch(project, folder, shared=not project.outside).offerings
        yield from _near_miss(
            project, path, file.values.get("outputStyle"), offerings.styles.values()
        )
        if not offerings.main_agent:
            yield from _near_miss(project, path, file.values.get("agent"), offerings.subagents)
        elif "agent" in file.values:
            yield from _preloads_of_main_agent(offerings.main_agent, place("agent"))
    for name, marketplace in table(file.values, "extraKnownMarketplaces").items():
        source = table(marketplace, "source")
        if source.get("source") == "directory" and str(source.get("path")).startswith("."):
            yield Problem(
                json_span(project, path, "extraKnownMarketplaces", name, "path"),
                f"With a relative path, {quote(name)} loads nothing until a person adds it.",
                "Tell people to run `/plugin marketplace add`, or give a git source.",
                level="info",
            )


def _near_miss(
    project: Project, path: str, chosen: str | None, offers: Collection[Offer]
) -> Iterator[Problem]:
    """A name that is like none of the project's may be a personal one or a plugin's."""
    if not chosen or chosen in {offer.name for offer in offers}:
        return
    for offer in offers:
        stem = posixpath.basename(offer.place).removesuffix(".md")
        if chosen.lower().removesuffix(".md") in (offer.name.lower(), stem.lower()):
            kind = "output style" if offer.layer == "style" else "subagent"
            yield Problem(
                json_span(project, path, chosen),
                f"No {kind} is named exactly {quote(chosen)}, so none loads.",
                f"Write {quote(offer.name)}.",
            )


def _preloads_of_main_agent(offer: Offer, setting: Span) -> Iterator[Problem]:
    if offer.document.header.fields.get("skills"):
        yield Problem(
            setting,
            f"As the main agent, {quote(offer.name)} does not get its `skills` preloaded.",
            "Put what it needs in its own text.",
            (offer.document.header.span("skills"),),
        )
