"""Everything that another client loads when it is started in a folder, and what it loads later."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from posixpath import basename, dirname
from typing import NamedTuple

from ctxlint.agents.agent_launch import AgentLaunch
from ctxlint.agents.catalog import PlacedFile, catalog
from ctxlint.agents.editor_rules import globs_of, is_unconditional
from ctxlint.agents.entries import Entry, Skipped, once_each
from ctxlint.agents.json_files import table
from ctxlint.agents.other_clients.inline_imports import InlineImport
from ctxlint.agents.other_clients.instruction_files import InstructionFiles
from ctxlint.agents.other_clients.setup import ClientSetup
from ctxlint.agents.other_clients.skill_files import SkillFiles
from ctxlint.agents.paths import folders_between, is_within
from ctxlint.agents.scope_patterns import ScopeIndex, in_scope, scope_of
from ctxlint.agents.skills import body_of
from ctxlint.agents.visible_files import VisibleFiles
from ctxlint.findings import quote
from ctxlint.project.files import Project, per_project


class _Rule(NamedTuple):
    entry: Entry
    folder: str
    is_always: bool
    patterns: tuple[str, ...]  # With none, and not always, someone has to ask for it.
    description: str


class OtherLaunch(AgentLaunch):
    def __init__(self, agent: str, visible: VisibleFiles, cwd: str) -> None:
        super().__init__(agent, visible, cwd)
        self.window = self.facts["window"]
        self.setup = ClientSetup(agent, visible, cwd)
        self.instructions = InstructionFiles(self.setup)
        self.skills = SkillFiles(self.setup)

    @cached_property
    def startup(self) -> tuple[Entry, ...]:
        rules = (rule.entry for rule in self._rules if rule.is_always)
        return (*self.instructions.startup, *rules)

    @cached_property
    def listed(self) -> tuple[Entry, ...]:
        described = (rule for rule in self._on_request if rule.description)
        rules = (r.entry._replace(text=f"- {r.entry.path}: {r.description}") for r in described)
        return (*(each.line for each in self.skills.found if each.line), *rules)

    @cached_property
    def on_read(self) -> tuple[Entry, ...]:
        rules = (rule.entry for rule in self._rules if rule.patterns)
        return self._news((*self._nested(self._sites), *rules))

    @cached_property
    def on_call(self) -> tuple[Entry, ...]:
        bodies = (each.body for each in self.skills.found if each.body)
        return (*bodies, *(rule.entry for rule in self._on_request))

    def reading(self, paths: Iterable[str]) -> tuple[Entry, ...]:
        entries: list[Entry] = []
        for path in paths:
            entries += self._nested(folders_between(self.cwd, dirname(path)))
            for rule in self._scoped.candidates(path):
                inner = path.removeprefix(rule.folder).lstrip("/")
                if is_within(path, rule.folder) and in_scope(inner, rule.patterns):
                    entries.append(rule.entry)
        return self._news(entries)

    @cached_property
    def not_counted(self) -> tuple[str, ...]:
        phrases = [f"{self.title}'s own prompt, tools and skills"]
        for key, words in self.facts.get("settings", {}).get("not-counted", {}).items():
            names = {name for layer in self.setup.layers for name in table(layer.values, key)}
            phrases += (f"{words} {quote(name)}" for name in sorted(names))
        phrases += (f"what `{path}` sets, as it does not parse" for path in self.setup.unparsed)
        globs = self.instructions.globs
        phrases += (f"the instructions at {quote(glob)}" for _, glob in globs if "://" in glob)
        if "version" not in self.facts:
            phrases.append("skills, personal rules and what the client puts around each file")
        elif self.visible.project.outside:
            phrases.append("plugins and extensions")
        else:
            phrases.append("plugins and extensions; personal files, which --user adds")
        return tuple(phrases)

    @cached_property
    def skipped(self) -> tuple[Skipped, ...]:
        project = self.visible.project
        loading = {e.path for e in (*self.startup, *self.listed, *self.on_read, *self.on_call)}
        near = (p for p in catalog(project) if is_within(p.folder, self.cwd) or self._holds(p))
        found = {project.real(placed.path): self._reason(placed) for placed in near}
        found |= self.skills.skipped
        return tuple(Skipped(p, why) for p, why in sorted(found.items()) if p not in loading)

    def inline_imports(self) -> list[InlineImport]:
        """Return every `@word` that the client tries to import, at launch or after a read."""
        loaded = (*self.startup, *self.on_read)  # Loading the files is what meets them.
        return self.instructions.importer.met if loaded else []

    def _holds(self, placed: PlacedFile) -> bool:
        return is_within(self.cwd, placed.folder)

    def _reason(self, placed: PlacedFile) -> str:
        files, folder = self.instructions, dirname(placed.path)
        if basename(placed.path) not in files.names or folder != placed.folder:
            return f"{self.title} does not read it"
        if not self.setup.is_trusted:
            return "the project is not trusted"
        if not self._holds(placed) and not files.facts.get("on-read"):
            return "it loads only when the client is started in its folder or below"
        if placed.path in files.chain:
            return f"it is past the limit of {files.limit:,} bytes" if files.cut else "it is empty"
        first = next(iter(files.in_folder(folder)), placed.path)
        first = next(iter(files.chain), first) if first == placed.path else first
        return f"`{first}` is read in its place"

    @cached_property
    def _sites(self) -> list[str]:
        by_name = self.visible.project.by_name
        folders = {dirname(p) for name in self.instructions.names for p in by_name.get(name, ())}
        return sorted(folder for folder in folders - {self.cwd} if is_within(folder, self.cwd))

    def _nested(self, folders: list[str]) -> Iterator[Entry]:
        files = self.instructions
        if files.facts.get("on-read"):
            for path in files.ordered([p for folder in folders for p in files.in_folder(folder)]):
                yield from files.nested(path)

    def _news(self, entries: Iterable[Entry]) -> tuple[Entry, ...]:
        return once_each(entry for entry in entries if entry.path not in self._at_launch)

    @cached_property
    def _at_launch(self) -> set[str]:
        return {entry.path for entry in self.startup}

    @cached_property
    def _rules(self) -> list[_Rule]:
        placed = catalog(self.visible.project) if "rules" in self.facts else ()
        own = (p for p in placed if (p.kind, p.client) == ("rule", self.agent))
        near = (p for p in own if self._holds(p) or is_within(p.folder, self.cwd))
        return [rule for rule in map(self._rule, near) if rule]

    def _rule(self, placed: PlacedFile) -> _Rule | None:
        if (document := self.visible.document(placed.path)) is None:
            return None
        header, is_always = document.header, is_unconditional(self.agent, document.header)
        globs = [] if is_always else globs_of(self.agent, header)
        # A nested folder's rule that always applies does so only inside that folder.
        is_always, waits = is_always and self._holds(placed), is_always or bool(globs)
        patterns = (scope_of(globs) or ("*",)) if waits and not is_always else ()
        note = f"after reading {', '.join(globs) or f'{placed.folder}/'}" if patterns else ""
        entry = Entry("rule", document.source.path, body_of(document), note=note)
        return _Rule(entry, placed.folder, is_always, patterns, header.text("description"))

    @cached_property
    def _scoped(self) -> ScopeIndex[_Rule]:
        return ScopeIndex([(rule.patterns, rule) for rule in self._rules if rule.patterns])

    @cached_property
    def _on_request(self) -> list[_Rule]:
        return [rule for rule in self._rules if not rule.is_always and not rule.patterns]


def other_launch(project: Project, agent: str, cwd: str = "", *, shared: bool) -> OtherLaunch:
    launches, key = _launches(project), (agent, cwd, shared)
    if key not in launches:
        launches[key] = OtherLaunch(agent, VisibleFiles(project, shared), cwd)
    return launches[key]


@per_project
def _launches(project: Project) -> dict[tuple[str, str, bool], OtherLaunch]:
    return {}
