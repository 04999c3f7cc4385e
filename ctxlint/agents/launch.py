"""Everything that Claude Code loads when it is started in a folder, and what it loads later."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from posixpath import dirname, join

from ctxlint.agents import listing
from ctxlint.agents.agent_launch import AgentLaunch
from ctxlint.agents.auto_memory import memory_entry
from ctxlint.agents.catalog import catalog
from ctxlint.agents.client_facts import wrapper
from ctxlint.agents.entries import Entry, Skipped, once_each
from ctxlint.agents.git_ignored import is_git_ignored
from ctxlint.agents.instructions import Instructions, LoadedFile
from ctxlint.agents.listing import Offer
from ctxlint.agents.offerings import Offerings
from ctxlint.agents.paths import folders_between, is_within
from ctxlint.agents.scope_patterns import ScopeIndex, written_patterns
from ctxlint.agents.settings import mcp_servers, read_settings, settings_files
from ctxlint.agents.skills import body_of
from ctxlint.agents.visible_files import VisibleFiles
from ctxlint.markdown.document import Document
from ctxlint.project.files import Project, per_project


class ClaudeLaunch(AgentLaunch):
    def __init__(self, visible: VisibleFiles, cwd: str, model: str | None) -> None:
        super().__init__("claude", visible, cwd)
        self.instructions = Instructions(visible, cwd)
        self.settings = self.instructions.settings
        self.offerings = Offerings(self.settings, cwd, model)
        self.window = self.offerings.window
        self._nested: dict[str, list[Offer]] = {}

    @cached_property
    def startup(self) -> tuple[Entry, ...]:
        entries: list[Entry] = []
        for loaded in self.instructions.startup:
            opening = "" if entries else wrapper("instructions")
            added = opening + wrapper(loaded.entry.scope, loaded.entry.path)
            entries.append(loaded.entry._replace(wrapper=added))
        entries += filter(None, [memory_entry(self.settings, self.cwd)])
        offerings = self.offerings
        return (*offerings.before_instructions(), *entries, *offerings.after_instructions())

    @property
    def listed(self) -> tuple[Entry, ...]:
        return self.offerings.listed

    @cached_property
    def lazy_instructions(self) -> list[LoadedFile]:
        nested = (loaded for folder in self._sites for loaded in self.instructions.nested(folder))
        return [*self.instructions.scoped, *nested]

    @cached_property
    def on_read(self) -> tuple[Entry, ...]:
        scoped = (offer for offer in self.offerings.offered if offer.patterns)
        skills = (*self._nested_for_the_model(self._sites), *scoped)
        entries = map(self._lazy_entry, self.lazy_instructions)
        return once_each((*entries, *map(self._lazy_line, skills)))

    @cached_property
    def on_call(self) -> tuple[Entry, ...]:
        offerings = self.offerings
        offers = [*offerings.skills, *self._nested_skills(self._sites), *offerings.subagents]
        bodies = [self._body(offer) for offer in offers if not self._is_off(offer)]
        memories = filter(None, map(offerings.memory_of, offerings.subagents))
        lost = offerings.clashes
        return once_each(entry for entry in (*bodies, *memories) if entry.path not in lost)

    def reading(self, paths: Iterable[str]) -> tuple[Entry, ...]:
        entries: list[Entry] = []
        for path in paths:
            entries += map(self._lazy_entry, self.instructions.reading(path))
            nested = self._nested_for_the_model(folders_between(self.cwd, dirname(path)))
            for offer in (*nested, *self._scoped_skills.candidates(path)):
                if not offer.patterns or self.instructions.applies(self.cwd, offer.patterns, path):
                    entries.append(self._lazy_line(offer))
        return once_each(entries)

    @cached_property
    def not_counted(self) -> tuple[str, ...]:
        phrases = ["Claude Code's own prompt, tools and skills"]
        servers = mcp_servers(self.settings, self.cwd)
        phrases += (f"the tools of the MCP server `{name}`" for name in servers)
        phrases += self.offerings.not_counted()
        if folders := sorted({dirname(dirname(path)) for path in self._awaiting_install}):
            named = ", ".join(f"`{folder}/`" for folder in folders)
            phrases.append(f"any skills of {named} that an install step links into `.claude/`")
        if not self.visible.project.outside:
            if self.visible.main_checkout(self.cwd):
                phrases.append("what this worktree takes from its main checkout, which --user adds")
            phrases.append("personal files and memory, which --user adds")
        return tuple(phrases)

    @cached_property
    def skipped(self) -> tuple[Skipped, ...]:
        from ctxlint.agents.skip_reasons import skip_reasons

        loading = self._loading
        clashes = {p: f"`{first}` has the same name" for p, first in self.offerings.clashes.items()}
        found = dict(skip_reasons(self.instructions)) | clashes | self.instructions.skipped
        for plugin in self.offerings.dropped_plugins:
            found[plugin.fault_path] = (
                f"its plugin is dropped: {plugin.fault and plugin.fault.cause}"
            )
        for _, path in settings_files(self.visible, self.cwd):
            if fault := read_settings(self.visible.project, path).fault:
                found[path] = f"the whole file is dropped: {fault.cause}"
        real, unsure = self.visible.project.real, set(self._awaiting_install)
        never = (Skipped(path, why) for path, why in sorted(found.items()) if path not in unsure)
        return tuple(each for each in never if real(each.path) not in loading)

    @cached_property
    def _loading(self) -> set[str]:
        return {e.path for e in (*self.startup, *self.listed, *self.on_read, *self.on_call)}

    @cached_property
    def _awaiting_install(self) -> list[str]:
        from ctxlint.agents.skip_reasons import skills_to_be_linked

        return [path for path in skills_to_be_linked(self.visible) if path not in self._loading]

    @cached_property
    def _sites(self) -> list[str]:
        """The folders below the working folder that have configuration of their own."""
        placed = (p for p in catalog(self.visible.project) if p.client in ("claude", "agents"))
        return sorted({p.folder for p in placed if is_within(p.folder, self.cwd)} - {self.cwd})

    @cached_property
    def _scoped_skills(self) -> ScopeIndex[Offer]:
        return ScopeIndex([(o.patterns, o) for o in self.offerings.offered if o.patterns])

    def _nested_skills(self, folders: Iterable[str]) -> Iterator[Offer]:
        for folder in folders:
            if folder not in self._nested:
                found = list(listing.skills_in(self.visible, "project", join(folder, ".claude")))
                is_ignored = found and is_git_ignored(self.visible.project, f"{folder}/")
                self._nested[folder] = [] if is_ignored else found
            yield from self._nested[folder]

    def _nested_for_the_model(self, folders: Iterable[str]) -> Iterator[Offer]:
        nested = self._nested_skills(folders)
        return (offer for offer in nested if listing.is_for_the_model(offer, self.settings))

    def _is_off(self, offer: Offer) -> bool:
        return offer.layer != "subagent" and listing.override_of(offer, self.settings) == "off"

    def _lazy_entry(self, loaded: LoadedFile) -> Entry:
        where = _patterns(loaded.document) if loaded.patterns else f"{loaded.folder}/"
        added = wrapper("nested", loaded.entry.path)
        return loaded.entry._replace(wrapper=added, note=f"after reading {where}")

    def _lazy_line(self, offer: Offer) -> Entry:
        folder = offer.place.rpartition(".claude/")[0]
        where = _patterns(offer.document) if offer.patterns else folder
        return listing.skill_line(offer, self.settings)._replace(note=f"after reading {where}")

    def _body(self, offer: Offer) -> Entry:
        added = wrapper("skill", dirname(offer.place)) if offer.layer == "skill" else ""
        by_hand = offer.layer != "subagent" and not listing.is_for_the_model(offer, self.settings)
        note = "only when a user calls it" if by_hand else ""
        return offer.entry(body_of(offer.document), added, note)


def launch(
    project: Project, cwd: str = "", model: str | None = None, *, shared: bool = False
) -> ClaudeLaunch:
    """Start the client in a folder of the project. With `shared`, ignored files are left out."""
    launches, key = _launches(project), (cwd, model, shared)
    if key not in launches:
        launches[key] = ClaudeLaunch(VisibleFiles(project, shared), cwd, model)
    return launches[key]


def checked_launch(project: Project) -> ClaudeLaunch:
    """Return the launch that checks judge: every checkout's, or with `--user` this person's."""
    return launch(project, model=project.settings.model, shared=not project.outside)


@per_project
def _launches(project: Project) -> dict[tuple[str, str | None, bool], ClaudeLaunch]:
    return {}


@per_project
def claude_files(project: Project) -> dict[str, LoadedFile]:
    """Return the checked launch's instruction files, rules and imports, by real path."""
    started = checked_launch(project)
    found: dict[str, LoadedFile] = {}
    for loaded in (*started.instructions.startup, *started.lazy_instructions):
        found.setdefault(loaded.entry.path, loaded)
    return found


def _patterns(document: Document) -> str:
    return ", ".join(written_patterns(document.header.fields.get("paths")))
