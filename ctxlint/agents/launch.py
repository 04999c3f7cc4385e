"""Everything that Claude Code loads when it is started in a folder, and what it loads later."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from posixpath import basename, dirname, join

from ctxlint.agents import listing
from ctxlint.agents.agent_launch import AgentLaunch
from ctxlint.agents.auto_memory import memory_entry
from ctxlint.agents.catalog import catalog
from ctxlint.agents.client import wrapper
from ctxlint.agents.entries import Entry, Skipped
from ctxlint.agents.instructions import Instructions, Loaded
from ctxlint.agents.listing import Offer
from ctxlint.agents.patterns import written_patterns
from ctxlint.agents.settings import mcp_servers
from ctxlint.agents.visible_files import VisibleFiles, folders_between, is_within
from ctxlint.markdown.document import Document
from ctxlint.project.files import Project, per_project


class Launch(AgentLaunch):
    def __init__(self, visible: VisibleFiles, cwd: str, model: str | None) -> None:
        super().__init__("claude", visible, cwd)
        self.instructions = Instructions(visible, cwd)
        self.settings = self.instructions.settings
        self.window, self.listing_budget = listing.model_limits(self.settings, model)
        self._folders = listing.configuration_folders(visible, cwd)
        self._clashes: dict[str, str] = {}

    @cached_property
    def startup(self) -> tuple[Entry, ...]:
        """The texts that are sent whole with the first message, in order."""
        entries: list[Entry] = []
        for loaded in self.instructions.startup:
            opening = "" if entries else wrapper("instructions")
            added = opening + wrapper(loaded.entry.scope, loaded.entry.path)
            entries.append(loaded.entry._replace(wrapper=added))
        return (*entries, *filter(None, (memory_entry(self.settings, self.cwd), self._style())))

    @cached_property
    def listed(self) -> tuple[Entry, ...]:
        """The line that each subagent, skill and command gets in the first message."""
        skills = listing.skill_lines(self.listed_skills, self.settings, self.listing_budget)
        return (*map(listing.subagent_line, self._subagents), *skills)

    @cached_property
    def listed_skills(self) -> list[Offer]:
        return [offer for offer in self._offered if not offer.patterns]

    @cached_property
    def lazy_instructions(self) -> list[Loaded]:
        nested = (loaded for folder in self._sites for loaded in self.instructions.nested(folder))
        return [*self.instructions.scoped, *nested]

    @cached_property
    def on_read(self) -> tuple[Entry, ...]:
        """Everything that a read of some file can add."""
        entries = [self._lazy_entry(loaded) for loaded in self.lazy_instructions]
        entries += (self._lazy_line(offer) for offer in self._lazy_skills(self._sites))
        return _once_each(entries)

    @cached_property
    def on_call(self) -> tuple[Entry, ...]:
        """The bodies of skills, commands and subagents."""
        offers = [*self._skills, *self._nested_skills(self._sites), *self._subagents]
        entries = (self._body(offer) for offer in offers if not self._is_off(offer))
        return _once_each(entry for entry in entries if entry.path not in self._clashes)

    def reading(self, paths: Iterable[str]) -> tuple[Entry, ...]:
        """Return what reading these files, one after another, adds."""
        entries: list[Entry] = []
        for path in paths:
            entries += map(self._lazy_entry, self.instructions.reading(path))
            for offer in self._lazy_skills(folders_between(self.cwd, dirname(path))):
                if not offer.patterns or self.instructions.applies(self.cwd, offer.patterns, path):
                    entries.append(self._lazy_line(offer))
        return _once_each(entries)

    @cached_property
    def not_counted(self) -> tuple[str, ...]:
        project = self.visible.project
        servers = (f"the tools of the MCP server `{name}`" for name in mcp_servers(project))
        personal = () if project.outside else ("personal files and memory, which --user adds",)
        return ("Claude Code's own prompt, tools and skills", *servers, *personal)

    @cached_property
    def skipped(self) -> tuple[Skipped, ...]:
        from ctxlint.agents.unloaded import reasons

        loading = {e.path for e in (*self.startup, *self.listed, *self.on_read, *self.on_call)}
        found = dict(reasons(self.instructions)) | self._clashes | self.instructions.skipped
        real = self.visible.project.real
        return tuple(Skipped(p, why) for p, why in sorted(found.items()) if real(p) not in loading)

    @cached_property
    def styles(self) -> dict[str, Offer]:
        found: dict[str, Offer] = {}
        for scope, folder in sorted(self._folders, key=lambda pair: pair[0] == "user"):
            for path in self.visible.markdown_under(f"{folder}/output-styles"):
                if document := self.visible.document(path):
                    name = document.header.text("name") or basename(path).removesuffix(".md")
                    found.setdefault(name, Offer("style", name, document, scope, path))
        return found

    def _style(self) -> Entry | None:
        name = self.settings.get("outputStyle")
        style = self.styles.get(name) if name else None
        return style and style.entry(body_of(style.document), wrapper("style", name=name))

    @cached_property
    def _sites(self) -> list[str]:
        """The folders below the working folder that have configuration of their own."""
        placed = (p for p in catalog(self.visible.project) if p.client in ("claude", "agents"))
        return sorted({p.folder for p in placed if is_within(p.folder, self.cwd)} - {self.cwd})

    @cached_property
    def _skills(self) -> list[Offer]:
        finders = (listing.skills_in, listing.commands_in)
        return [o for find in finders for pair in self._folders for o in find(self.visible, *pair)]

    @cached_property
    def _offered(self) -> list[Offer]:
        offers = (offer for offer in self._skills if listing.is_for_the_model(offer, self.settings))
        return listing.first_of_each(offers, self._clashes)

    @cached_property
    def _subagents(self) -> list[Offer]:
        folders = sorted(self._folders, key=lambda pair: pair[0] == "user")
        offers = (offer for pair in folders for offer in listing.subagents_in(self.visible, *pair))
        return sorted(listing.first_of_each(offers, self._clashes), key=lambda offer: offer.name)

    @cached_property
    def _scoped_skills(self) -> list[Offer]:
        return [offer for offer in self._offered if offer.patterns]

    def _nested_skills(self, folders: Iterable[str]) -> Iterator[Offer]:
        for folder in folders:
            yield from listing.skills_in(self.visible, "project", join(folder, ".claude"))

    def _lazy_skills(self, folders: Iterable[str]) -> Iterator[Offer]:
        nested = self._nested_skills(folders)
        yield from (offer for offer in nested if listing.is_for_the_model(offer, self.settings))
        yield from self._scoped_skills

    def _is_off(self, offer: Offer) -> bool:
        return (
            offer.layer != "subagent" and self.settings.get("skillOverrides", offer.name) == "off"
        )

    def _lazy_entry(self, loaded: Loaded) -> Entry:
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
        return offer.entry(body_of(offer.document), added, "only when a user calls it" * by_hand)


def launch(
    project: Project, cwd: str = "", model: str | None = None, *, shared: bool = False
) -> Launch:
    """Start the client in a folder of the project. With `shared`, ignored files are left out."""
    launches, key = _launches(project), (cwd, model, shared)
    if key not in launches:
        launches[key] = Launch(VisibleFiles(project, shared), cwd, model)
    return launches[key]


@per_project
def _launches(project: Project) -> dict[tuple[str, str | None, bool], Launch]:
    return {}


@per_project
def claude_files(project: Project) -> dict[str, Loaded]:
    """Return the shared instruction files, rules and imports that can load, by real path."""
    started = launch(project, shared=True)
    found: dict[str, Loaded] = {}
    for loaded in (*started.instructions.startup, *started.lazy_instructions):
        if is_within(loaded.entry.path, ""):
            found.setdefault(loaded.entry.path, loaded)
    return found


def body_of(document: Document) -> str:
    """Return a skill's, subagent's or style's text, in which comments stay."""
    return document.source.text[document.header.end :].strip()


def _patterns(document: Document) -> str:
    return ", ".join(written_patterns(document.header.fields.get("paths")))


def _once_each(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    first: dict[str, Entry] = {}
    for entry in entries:
        first.setdefault(entry.path, entry)
    return tuple(first.values())
