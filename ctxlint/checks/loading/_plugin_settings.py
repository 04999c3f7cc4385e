"""What makes the client drop a project's marketplace or plugin, or a part of one."""

from collections.abc import Iterator
from posixpath import dirname, join

from ctxlint.agents.client_facts import facts
from ctxlint.agents.json_files import read_json, strings_of
from ctxlint.agents.paths import resolve
from ctxlint.agents.plugins.additions import real_plugins
from ctxlint.agents.plugins.contents import hook_files, hooks_of
from ctxlint.agents.plugins.manifests import MANIFEST, Marketplace, Plugin, stays_inside
from ctxlint.agents.plugins.shipped import shipped_marketplaces
from ctxlint.agents.specimens import is_specimen
from ctxlint.agents.visible_files import VisibleFiles
from ctxlint.checks._path_index import path_index
from ctxlint.checks.loading._hooks import hook_problems
from ctxlint.checks.loading._json_spans import fault_span, json_span
from ctxlint.findings import Problem, quote
from ctxlint.project.files import Project


def plugin_problems(project: Project) -> Iterator[Problem]:
    found: list[Problem] = []
    for marketplace in shipped_marketplaces(project):
        if not is_specimen(project, marketplace.path):
            found += _of_marketplace(project, marketplace)
    for plugin in real_plugins(project):
        found += dropped(project, plugin) if plugin.fault else _of_parts(project, plugin)
    # Several entries of a marketplace may share one folder.
    yield from {(problem.span, problem.advice): problem for problem in found}.values()


def dropped(project: Project, plugin: Plugin) -> Iterator[Problem]:
    if plugin.fault:
        yield Problem(
            fault_span(project, plugin.fault_path, plugin.fault),
            f"Claude Code drops the whole plugin {quote(plugin.name)}: {plugin.fault.cause}.",
            "Correct it; none of the plugin's skills, commands or hooks load until then.",
            level="error",
        )


def _of_marketplace(project: Project, marketplace: Marketplace) -> Iterator[Problem]:
    if fault := marketplace.file.fault:
        yield Problem(
            fault_span(project, marketplace.path, fault),
            f"Claude Code drops this whole marketplace: {fault.cause}.",
            "Correct it; none of its plugins load until then.",
            level="error",
        )
    names = set()
    for entry in marketplace.entries:
        name, folder = str(entry.get("name")), marketplace.folder_of(entry)
        words, cause = ["plugins", name], ""
        if name in names:
            words, cause = [*words, name], "an earlier entry has the same name"
        elif folder is not None and _is_missing(project, folder):
            cause = f"its `source`, {quote(entry['source'])}, does not exist"
        elif folder is None and (fault := marketplace.entry_fault(entry)):
            cause = fault.cause
        names.add(name)
        if cause:
            yield Problem(
                json_span(project, marketplace.path, *words),
                f"The plugin {quote(name)} cannot be installed: {cause}.",
                "Correct the entry, or delete it.",
                level="error",
                involves=(folder,) if folder else (),
            )


def _of_parts(project: Project, plugin: Plugin) -> Iterator[Problem]:
    visible = VisibleFiles(project, shared=True)
    holders = [(join(plugin.folder, MANIFEST), plugin.manifest, "")]
    if plugin.marketplace:
        holders.append((plugin.marketplace.path, plugin.entry, str(plugin.entry["name"])))
    for path, values, opening in holders:
        for key in facts()["plugins"]["components"]:
            for written in strings_of(values.get(key)):
                if cause := _path_fault(project, plugin, key, written):
                    yield Problem(
                        json_span(project, path, opening, key, written),
                        f"{quote(written)} in `{key}` loads nothing, because {cause}.",
                        "Correct the path, or delete it.",
                        involves=(resolve(plugin.folder, written),),
                    )
    for path in hook_files(visible, plugin):
        file = read_json(project, path)
        is_bare = file.values.keys() & facts()["hooks"]["events"].split()
        if file.fault or (is_bare and "hooks" not in file.values):
            cause = file.fault.cause if file.fault else "its events are not inside `hooks`"
            span = fault_span(project, path, file.fault) if file.fault else json_span(project, path)
            yield Problem(
                span, f"No hook in this file runs: {cause}.", "Correct it.", level="error"
            )
    for table in hooks_of(visible, plugin):
        yield from hook_problems(project, table, "")


def _path_fault(project: Project, plugin: Plugin, key: str, written: str) -> str | None:
    place = resolve(plugin.folder, written)
    if "://" in written:
        return None
    if not stays_inside(written):
        return "a path may not leave the plugin's folder"
    if _is_missing(project, place):
        return "it does not exist"
    is_found_anyway = dirname(dirname(place)) == join(plugin.folder, "skills")
    if key == "skills" and project.is_file(place) and not is_found_anyway:
        return "it must name a skill's folder, not its file"
    return None


def _is_missing(project: Project, path: str) -> bool:
    known, real = path_index(project), project.real(path)
    is_there = real in project.folders or real in project.files
    return not (is_there or known.is_out_of_sight(path) or known.is_output(path))
