"""The instruction files, rules and imports that one run of Claude Code loads."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from posixpath import dirname, join
from typing import NamedTuple

from ctxlint.agents.client_facts import facts
from ctxlint.agents.entries import Entry, Layer, Scope
from ctxlint.agents.imports import is_importable, mentions_in, target_of
from ctxlint.agents.paths import folders_between, is_within
from ctxlint.agents.scope_patterns import ScopeIndex, in_scope, matches_whole, scope_of
from ctxlint.agents.settings import is_approved, settings_for
from ctxlint.agents.visible_files import VisibleFiles, document_at
from ctxlint.markdown.document import Document
from ctxlint.markdown.stripping import sent_text
from ctxlint.project.files import MAX_BYTES

AGENTS_FILES = ("AGENTS.md", ".claude/AGENTS.md")
CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
EXCLUDED = "`claudeMdExcludes` matches it"
DENIED = "`permissions.deny` forbids reading it"
TOO_LARGE = "it is over 4 MiB"


class LoadedFile(NamedTuple):
    entry: Entry
    document: Document
    origin: str  # The file that the client looked for, which is this one or imports it.
    folder: str  # Whose configuration it is part of.
    hops: int
    patterns: tuple[str, ...] = ()  # If any, it waits for a read of a matching file in `folder`.


class Instructions:
    def __init__(self, visible: VisibleFiles, cwd: str) -> None:
        self.visible, self.cwd = visible, cwd
        self.settings = settings_for(visible, cwd)
        self.skipped: dict[str, str] = {}  # Files that were found and turned down, and why.
        self._excludes = self.settings.strings("claudeMdExcludes")
        self._denied = self.settings.denied_reads
        self._nested: dict[str, list[LoadedFile]] = {}
        self._indexes: dict[str, ScopeIndex[LoadedFile]] = {}
        self._main_checkout = visible.main_checkout(cwd)
        # The first CLAUDE.md at or above the working folder, which hides every AGENTS.md.
        self.hider = self._first_claude_file(visible.down_to(cwd))
        self._seen_at_launch: set[str] = set()
        found = list(self._at_launch())
        self.startup = [loaded for loaded in found if not loaded.patterns]
        self.scoped = [loaded for loaded in found if loaded.patterns]

    @cached_property
    def is_off(self) -> bool:
        return self.settings.is_set("CLAUDE_CODE_DISABLE_CLAUDE_MDS")

    @cached_property
    def mode(self) -> str:
        """The choice between CLAUDE.md and AGENTS.md, which a project cannot make."""
        for plugin in facts()["agents-md-plugins"]:
            keys = ("pluginConfigs", plugin, "options", "instructionFiles")
            if chosen := self.settings.each(*keys, scopes=("user", "managed")):
                return str(chosen[-1])
        return ""

    def nested(self, folder: str) -> list[LoadedFile]:
        """Return what a folder below the working folder holds, for when a file in it is read."""
        if folder not in self._nested:
            is_worktree = "/.claude/worktrees/" in f"/{folder.removeprefix(self.cwd)}"
            found = () if is_worktree else self._folder(folder, set(), self.hider_of(folder))
            self._nested[folder] = sorted(found, key=_nested_order)
        return self._nested[folder]

    def hider_of(self, folder: str) -> str | None:
        return self.hider or self._first_claude_file([folder])

    def reading(self, path: str) -> Iterator[LoadedFile]:
        """Yield, in order, what a read of this file brings in. A file can come up twice."""
        whole = self.visible.absolute(path)
        scoped = self._index(self.cwd).candidates(whole)
        personal = [rule for rule in scoped if rule.entry.scope in ("managed", "user")]
        folders = folders_between(self.cwd, dirname(path))
        nested = (loaded for folder in folders for loaded in self._index(folder).candidates(whole))
        for loaded in (*personal, *nested, *scoped):
            if not loaded.patterns or self.applies(loaded.folder, loaded.patterns, path):
                yield loaded

    def _index(self, folder: str) -> ScopeIndex[LoadedFile]:
        if folder not in self._indexes:
            found = self.scoped if folder == self.cwd else self.nested(folder)
            self._indexes[folder] = ScopeIndex([(loaded.patterns, loaded) for loaded in found])
        return self._indexes[folder]

    def applies(self, folder: str, patterns: tuple[str, ...], path: str) -> bool:
        base, whole = self.visible.absolute(folder).rstrip("/"), self.visible.absolute(path)
        return whole.startswith(f"{base}/") and in_scope(whole[len(base) + 1 :], patterns)

    def refusal(self, path: str) -> str | None:
        """Return why the client turns down a file that exists."""
        real = self.visible.project.real(path)
        names = {self.visible.absolute(name) for name in (path, real) if self._excludes}
        if any(matches_whole(name, pattern) for name in names for pattern in self._excludes):
            return EXCLUDED
        if self._denied and is_within(real, "") and in_scope(real, self._denied):
            return DENIED
        status = self.visible.project.status(path)
        return TOO_LARGE if status and status.st_size > MAX_BYTES else None

    def _at_launch(self) -> Iterator[LoadedFile]:
        visible, seen = self.visible, self._seen_at_launch
        if self.is_off:
            return
        if managed := visible.managed_folder:
            yield from self._file(f"{managed}/CLAUDE.md", "managed", self.cwd, seen)
            yield from self._rules(f"{managed}/.claude/rules", "managed", self.cwd, seen)
        if visible.user_folder and self.mode != "managed-only":
            yield from self._file(f"{visible.user_folder}/CLAUDE.md", "user", self.cwd, seen)
            yield from self._rules(f"{visible.user_folder}/rules", "user", self.cwd, seen)
        for folder in visible.down_to(self.cwd):
            yield from self._folder(folder, seen, self.hider)

    def _folder(self, folder: str, seen: set[str], hider: str | None) -> Iterator[LoadedFile]:
        if self.mode == "managed-only" or self.is_off:
            return
        *shared, local = (join(folder, name) for name in CLAUDE_FILES)
        if self._is_main_checkout(folder):
            yield from self._file(local, "local", folder, seen)
            return
        for path in shared:
            yield from self._file(path, "project", folder, seen)
        yield from self._rules(join(folder, ".claude/rules"), "project", folder, seen)
        yield from self._file(local, "local", folder, seen)
        if self.mode == "claude-md-and-agents-md" or not (hider or self.mode == "claude-md"):
            for name in AGENTS_FILES:
                yield from self._file(join(folder, name), "project", folder, seen)

    def _rules(self, rules: str, scope: Scope, folder: str, seen: set[str]) -> Iterator[LoadedFile]:
        for path in self.visible.markdown_under(rules):
            real = self.visible.project.real(path)
            linked = real != join(
                self.visible.project.real(folder), path.removeprefix(folder).lstrip("/")
            )
            if not is_importable(real):
                self.skipped[path] = "it links to a kind of file that the client skips"
            elif not linked or self._may_leave(real, scope):
                for loaded in self._file(path, scope, folder, seen, "rule"):
                    header = loaded.document.header
                    paths = None if header.is_typed("paths") else header.fields.get("paths")
                    yield loaded._replace(patterns=scope_of(paths))

    def _file(
        self,
        path: str,
        scope: Scope,
        folder: str,
        seen: set[str],
        layer: Layer = "instructions",
        importer: LoadedFile | None = None,
    ) -> Iterator[LoadedFile]:
        """Yield a file and then, depth first, what it imports."""
        project = self.visible.project
        if not self.visible.has(path):
            return
        real = project.real(path)
        if real in seen or real in self._seen_at_launch:
            return
        if scope != "managed" and (reason := self.refusal(path)):
            self.skipped[real] = reason
            return
        seen.add(real)
        document = document_at(project, path)
        if not document or not (text := sent_text(document)):
            return
        entry = Entry(layer, real, text, "", scope, importer and importer.entry.path)
        origin, hops = (importer.origin, importer.hops + 1) if importer else (path, 0)
        loaded = LoadedFile(entry, document, origin, folder, hops)
        yield loaded
        for target in self._imports(loaded):
            yield from self._file(target, scope, folder, seen, "import", loaded)

    def _imports(self, loaded: LoadedFile) -> Iterator[str]:
        visible, hops = self.visible, facts()["import-hops"]
        mentions = mentions_in(visible.project, loaded.document)
        for target in dict.fromkeys(target_of(visible, loaded.entry.path, m) for m in mentions):
            if not target or not visible.has(target):
                continue
            real = visible.project.real(target)
            if not is_importable(target):
                self.skipped[real] = "the client does not import this kind of file"
            elif loaded.hops == hops:
                self.skipped[real] = f"it is more than {hops} imports away"
            elif self._may_leave(real, loaded.entry.scope):
                yield target

    def _may_leave(self, real: str, scope: Scope) -> bool:
        if scope in ("managed", "user") or is_within(real, self.cwd) or self._is_approved:
            return True
        self.skipped[real] = "it is outside the launch folder, and has not been approved"
        return False

    @cached_property
    def _is_approved(self) -> bool:
        return is_approved(self.visible, self.cwd, "hasClaudeMdExternalIncludesApproved")

    def _is_main_checkout(self, folder: str) -> bool:
        """A worktree has its own copies of what is checked in, so these are not loaded again."""
        main = self._main_checkout
        if not main or not is_within(whole := self.visible.absolute(folder), main):
            return False
        return not is_within(
            whole, self.visible.absolute(self.visible.repository_root(self.cwd) or "")
        )

    def _first_claude_file(self, folders: Iterable[str]) -> str | None:
        personal = f"{self.visible.user_folder}/CLAUDE.md"
        names = {
            f: CLAUDE_FILES[-1:] if self._is_main_checkout(f) else CLAUDE_FILES for f in folders
        }
        for path in (join(folder, name) for folder in names for name in names[folder]):
            if self.visible.has(path) and self.visible.absolute(path) != personal:
                document = None if self.refusal(path) else self.visible.document(path)
                if document and sent_text(document):
                    return path
        return None


def _nested_order(loaded: LoadedFile) -> tuple[bool, bool, bool]:
    """Below the working folder, CLAUDE.local.md comes before the rules."""
    is_rule = ".claude/rules/" in loaded.origin.removeprefix(loaded.folder)
    return not is_rule and loaded.origin.endswith("AGENTS.md"), is_rule, bool(loaded.patterns)
