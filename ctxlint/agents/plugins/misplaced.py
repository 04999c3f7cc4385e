"""The files of a project's plugins that do not reach the people who install them."""

from collections.abc import Iterator
from posixpath import basename, dirname, join, splitext

from ctxlint.agents import listing
from ctxlint.agents.catalog import paths_under
from ctxlint.agents.client_facts import facts
from ctxlint.agents.json_files import read_json, table
from ctxlint.agents.listing import Offer
from ctxlint.agents.misplaced import Misplaced, advice_to_move, clashing_files, is_described
from ctxlint.agents.plugins.contents import Component, hook_files, offers_of, picks_skills
from ctxlint.agents.plugins.manifests import HOOKS, MANIFEST, Plugin
from ctxlint.agents.plugins.shipped import shipped_components
from ctxlint.agents.settings import ClientSettings
from ctxlint.agents.skills import written_name
from ctxlint.agents.specimens import is_in_skill
from ctxlint.agents.visible_files import VisibleFiles
from ctxlint.findings import Level, quote
from ctxlint.project.files import Project

_OTHER_MANIFESTS = (".cursor-plugin/plugin.json", ".codex-plugin/plugin.json", "plugin.json")


def misplaced_in_plugins(project: Project) -> Iterator[Misplaced]:
    visible, shipped = VisibleFiles(project, shared=True), shipped_components(project)
    offered = {project.real(each.path) for _, components in shipped for each in components}
    hooks = {path for plugin, _ in shipped for path in hook_files(visible, plugin)}
    # A plugin that is dropped whole is reported once, for that.
    dropped = {plugin.folder for plugin, _ in shipped if plugin.fault}
    by_folder = {p.folder: (p, found) for p, found in shipped if p.folder not in dropped}
    loaded = offered | hooks
    for plugin, components in by_folder.values():
        strays = _strays(project, plugin, components, loaded)
        for each in (*strays, *_never_shipped(project, plugin, components)):
            if project.real(each.path) not in loaded:
                yield each
        yield from _source_too_high(project, plugin, components)
    for plugin, components in shipped:
        if not plugin.fault and _may_clash(visible, components):
            yield from _clashes(visible, list(offers_of(visible, plugin, components)))


def _may_clash(visible: VisibleFiles, components: list[Component]) -> bool:
    """Tell, without parsing any header, whether two files could have one name."""
    names: list[tuple[bool, str]] = []
    for each in components:
        document = visible.document(each.path) if each.is_named_by_header else None
        own = {each.name.rpartition(":")[2]}
        if document:
            own.add(written_name(visible.project, document))
        names += ((each.layer == "subagent", name) for name in own)
    return len(set(names)) < len(names)


def _clashes(visible: VisibleFiles, offers: list[Offer]) -> Iterator[Misplaced]:
    settings, clashes = ClientSettings(visible, ()), dict[str, str]()
    callable_ = (offer for offer in offers if offer.layer in ("skill", "command"))
    listing.first_of_each((o for o in callable_ if listing.is_for_the_model(o, settings)), clashes)
    listing.first_of_each((offer for offer in offers if offer.layer == "subagent"), clashes)
    return clashing_files(visible.project, clashes)


def _strays(
    project: Project, plugin: Plugin, components: list[Component], loaded: set[str]
) -> Iterator[Misplaced]:
    def unloaded_under(folder: str) -> Iterator[str]:
        return (p for p in paths_under(project, folder) if p.endswith(".md") and p not in loaded)

    for path in unloaded_under(skills := join(plugin.folder, "skills")):
        yield from _in_skills(project, plugin, skills, path)
    for key in ("commands", "agents"):
        for path in unloaded_under(join(plugin.folder, key)) if key in plugin.manifest else ():
            if is_described(project, path):
                cause = f"the manifest's `{key}` replaces the default folder, and does not list it"
                yield Misplaced(path, cause, f"List it there, or delete `{key}`.", "warning")
    for path in paths_under(project, inner := join(plugin.folder, ".claude-plugin")):
        rest = path[len(inner) + 1 :]
        is_part = rest.startswith(("commands/", "agents/")) and rest.endswith(".md")
        if is_part or rest == HOOKS or (rest.startswith("skills/") and rest.endswith("/SKILL.md")):
            cause = "only the manifests are read in `.claude-plugin/`"
            yield Misplaced(path, cause, advice_to_move(join(plugin.folder, rest)))
    yield from _root_skill(project, plugin, components)
    yield from _hook_file(project, plugin)


def _in_skills(project: Project, plugin: Plugin, skills: str, path: str) -> Iterator[Misplaced]:
    *folders, name = path[len(skills) + 1 :].split("/")
    if folders and (name != "SKILL.md" or is_in_skill(project, dirname(path), plugin.folder)):
        return  # A skill's own files are read when it asks for them.
    # Whoever lists skills one by one has probably left the others out on purpose.
    lists_skills = any(place != skills for place in plugin.paths("skills"))
    level: Level = "info" if lists_skills or path.startswith(f"{skills}/_") else "error"
    if not folders and name != "SKILL.md" and is_described(project, path):
        proper = f"{skills}/{splitext(name)[0]}/SKILL.md"
        if proper not in project.files:
            cause = "a skill is a SKILL.md in a folder of its own"
            yield Misplaced(path, cause, advice_to_move(proper), level)
    elif len(folders) > 1:
        cause = "a plugin's skills are looked for only one folder below `skills/`"
        group = "/".join((".", "skills", *folders[:-1]))
        yield Misplaced(path, cause, f"Add {quote(group)} to `skills` in the manifest.", level)
    elif folders and picks_skills(plugin):
        cause = "no entry of the marketplace lists it under `skills`"
        yield Misplaced(path, cause, "List it, if it is meant to be installed.", "info")


def _root_skill(
    project: Project, plugin: Plugin, components: list[Component]
) -> Iterator[Misplaced]:
    document = VisibleFiles(project, shared=True).document(path := join(plugin.folder, "SKILL.md"))
    name = document and (document.header.text("name") or plugin.name)
    if name and name not in {each.name for each in components}:
        cause = "a SKILL.md in a plugin's own folder is ignored once the plugin has `skills/`"
        yield Misplaced(path, cause, 'Add `"./"` to `skills` in the manifest.', "warning")


def _hook_file(project: Project, plugin: Plugin) -> Iterator[Misplaced]:
    path, proper = join(plugin.folder, "hooks.json"), join(plugin.folder, HOOKS)
    is_shared = any(join(plugin.folder, name) in project.files for name in _OTHER_MANIFESTS)
    if path in project.files and not (
        is_shared or proper in project.files or plugin.declared("hooks")
    ):
        events = table(read_json(project, path).values, "hooks")
        if events.keys() & facts()["hooks"]["events"].split():
            yield Misplaced(
                path, f"a plugin's hooks are read from `{HOOKS}`", advice_to_move(proper)
            )


def _never_shipped(
    project: Project, plugin: Plugin, components: list[Component]
) -> Iterator[Misplaced]:
    """These load for someone who works in the plugin's folder, so that may be all they are for."""
    advice = "If it is meant for the plugin's users, make it a skill in `skills/`."
    if plugin.folder and (path := join(plugin.folder, "CLAUDE.md")) in project.files:
        yield Misplaced(path, "installing a plugin does not load its CLAUDE.md", advice, "info")
    rules = [p for p in paths_under(project, join(plugin.folder, "rules")) if p.endswith(".md")]
    if rules:
        # An installer may copy them, or a skill may tell the model to read them.
        top = (join(plugin.folder, name) for name in project.entries(plugin.folder))
        near = (*top, join(plugin.folder, HOOKS), *(each.path for each in components))
        is_used = any(
            b"rules/" in project.head(path, 200_000) for path in near if path in project.files
        )
        cause = "installing a plugin does not load its `rules/`"
        yield from (
            Misplaced(path, cause, advice, "info" if is_used else "warning") for path in rules
        )
    for path in () if components else paths_under(project, join(plugin.folder, ".claude/skills")):
        if basename(path) == "SKILL.md":
            cause = "installing a plugin does not load its `.claude/`, and this one has no skill"
            yield Misplaced(path, cause, advice, "warning")


def _source_too_high(
    project: Project, plugin: Plugin, components: list[Component]
) -> Iterator[Misplaced]:
    own = (join(plugin.folder, name) for name in (MANIFEST, HOOKS, ".mcp.json"))
    is_declared = plugin.entry.keys() & facts()["plugins"]["components"].keys()
    if components or is_declared or not plugin.marketplace or any(p in project.files for p in own):
        return
    below = (p for p in paths_under(project, plugin.folder) if p.endswith(f"/{MANIFEST}"))
    if manifest := min(below, key=len, default=None):
        source = manifest.removeprefix(plugin.marketplace.folder).removesuffix(MANIFEST).strip("/")
        cause = f"the marketplace's `source` for {quote(plugin.name)} is a folder above it"
        yield Misplaced(manifest, cause, f"Write {quote(f'./{source}')} there.")
