"""The paths that a text presents as part of this project, and that it does not have."""

import os
import posixpath
from collections.abc import Iterable, Iterator
from functools import cached_property
from urllib.parse import unquote

from ctxlint.agents.paths import folders_above, resolve, without_dots
from ctxlint.checks._moved_paths import likely_place, moved_to
from ctxlint.checks._path_index import PathIndex, names_a_file, path_index
from ctxlint.checks.instructions import _claims
from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown.prompt_text import INSTRUCTION_KINDS, MEMORY_KINDS, PromptText
from ctxlint.markdown.references import PathReference, links, path_references
from ctxlint.project.files import Project

MOST_PATHS = 200
MOST_MENTIONS = 20
_MOST_COMPARED = 2000
PLACEHOLDER = lazy_regex(
    r"\.\.\.|path/to|(?<![A-Za-z])(?:[Xx]{2,}|v?[XN]|Y|N+|YYYY\w*|yyyy|[Ff]oo|[Bb]ar|[Bb]az)(?![a-z])"
    r"|Xxx|(?:\A|[/_-])(?:[Mm]y|[Yy]our|[Ss]ome)(?:[A-Z_-])|(?:[_-]|tool|file|module)name\b|[a-z]Name(?:Here)?\b"
    r"|(?:\A|[/_])(?:file(?:name)?|name|example|specific\w*|feature|x|new[-_]\w+)[./]"
)
_BRACKETED = lazy_regex(r"(?<![^/])\[[\w-]+\](?=/)")
_BUNDLED = ("references", "reference", "scripts", "assets", "templates", "resources", "examples")
# Folders that any project keeps its own work in, so that a path there is not another's.
_USUAL_TOPS = frozenset(
    {"src", "lib", "app", "apps", "packages", "crates", "cmd", "internal", "pkg", "scripts"}
    | {"test", "tests", "docs", "frontend", "backend", "server", "client", "web"}
)
_CLASS_NAME = lazy_regex(r"/[A-Z][a-z]+[A-Z]\w*\Z")
_AGENT_FOLDERS = (".claude/", ".agents/", ".codex/", ".cursor/", ".github/", ".gemini/")


def is_about_this_project(text: PromptText) -> bool:
    """A skill in a plugin, or a personal file, speaks of whatever project it is used in."""
    if os.path.isabs(text.path):
        return text.kind in MEMORY_KINDS  # Auto memory is kept for one project.
    return _is_standing(text) or any(f"/{folder}" in f"/{text.path}" for folder in _AGENT_FOLDERS)


def _is_standing(text: PromptText) -> bool:
    return text.kind in INSTRUCTION_KINDS or text.kind in MEMORY_KINDS


def has_broken_link(text: PromptText, project: Project) -> bool:
    index, bases = path_index(project), folders_above(text.path)
    return not all(_leads_somewhere(index, bases, link.path) for link in links(text.source.text))


def _leads_somewhere(index: PathIndex, bases: list[str], link: str) -> bool:
    """A plain link may be meant from the root, but one that climbs starts where the file is."""
    starts = bases[:1] if link.startswith("../") else bases
    return any(index.has(resolve(base, unquote(link))) for base in starts)


class TextPaths:
    """The paths in one text, split into those that the project has and those that it lacks."""

    def __init__(self, text: PromptText, project: Project) -> None:
        self.text = text
        self.document = text.document
        self.project = project
        self.index = path_index(project)
        self.bases = folders_above(text.path)
        self.present: list[PathReference] = []
        self.missing: dict[str, list[PathReference]] = {}
        known: dict[tuple[str, bool], bool] = {}
        for reference in path_references(text.source.text):
            key = (reference.path, reference.form == "link")
            if key not in known:
                known[key] = self._exists(*key)
            if known[key]:
                self.present.append(reference)
            elif not self._is_placeholder(reference.path):
                self.missing.setdefault(without_dots(reference.path), []).append(reference)

    def stale(self) -> Iterator[list[PathReference]]:
        """Yield the mentions of each stale path. The cheap tests come first."""
        suspects = (each for each in self.missing.values() if any(map(self._may_be_ours, each[:5])))
        for _, every in zip(range(MOST_PATHS), suspects, strict=False):
            mentions = sorted(every, key=lambda mention: mention.start)[:MOST_MENTIONS]
            claimed = [m for m in mentions if self._may_be_ours(m) and self._is_claimed(m)]
            if (
                claimed
                and not any(_claims.is_said_absent(self.document, m.start, m.end) for m in mentions)
                and not self._is_never_listed(claimed[0])
                and not self._has_a_template(claimed[0])
            ):
                yield claimed

    def meanings(self, reference: PathReference) -> list[str]:
        """Return the paths from the root that a reference may stand for."""
        return [resolve(base, unquote(reference.path)) for base in self.bases]

    @cached_property
    def is_mostly_right(self) -> bool:
        """A text whose paths mostly exist describes this project, and not some other or any."""
        right = {reference.path for reference in self.present if "/" in reference.path.strip("/")}
        return len(right) >= max(self._count_causes(t for t in self.missing if "/" in t), 2)

    def _count_causes(self, tails: Iterable[str]) -> int:
        """Count missing paths, and as one all those below a top folder that is gone."""
        return len({tail if self._is_anchored(tail) else tail.partition("/")[0] for tail in tails})

    def _exists(self, path: str, is_link: bool) -> bool:
        if is_link:
            return _leads_somewhere(self.index, self.bases, path)
        tail = without_dots(path)
        return not tail or self.index.has(tail) or self.index.has_tail(tail)

    def _is_placeholder(self, path: str) -> bool:
        """`[id]` is a route's folder where the project has one so named, and otherwise a blank."""
        blanks = (each for each in _BRACKETED.findall(path) if not self.index.named(each))
        return bool(PLACEHOLDER.search(path)) or any(blanks)

    def _may_be_ours(self, reference: PathReference) -> bool:
        """Judge by the path and the project alone, without reading the text around it."""
        path, tail = reference.path, without_dots(reference.path)
        is_file = names_a_file(tail)
        if reference.form == "link":
            return self.text.kind != "memory-index" and (is_file or path.endswith("/"))
        if not is_about_this_project(self.text) and not self._is_bundled(tail):
            return False
        if reference.form == "name":
            return self.text.kind in INSTRUCTION_KINDS and self.is_mostly_right
        if "/" not in tail:
            # A rule is often copied in, with the folders that any project of its kind might have.
            is_folder = path.endswith("/") and self.text.kind == "instructions"
            return is_folder or (reference.form == "run" and is_file and _is_standing(self.text))
        if self._is_bundled(tail):
            return is_file
        if not is_file and not path.endswith("/"):  # Perhaps a branch, package or module.
            return "." not in tail[1:] and not _CLASS_NAME.search(tail) and self._is_a_folder(tail)
        if self._is_anchored(tail):
            return True
        # A path that starts with the repository's own name, which a clone need not keep.
        if self.index.has(tail.partition("/")[2]) and not tail.startswith("src/"):
            return False
        return _is_standing(self.text) and reference.form != "word"

    def _is_a_folder(self, tail: str) -> bool:
        """Tell whether the project shows that a name with slashes is meant as a folder."""
        parent = posixpath.dirname(tail)
        if not self._is_below_a_base(parent):
            return self._has_moved(tail)
        if "/" in parent:
            return True
        # `apps/web` may be an import or a branch, unless it is named beside a real `apps/api`.
        named = (each.path.rstrip("/") for each in self.present[:_MOST_COMPARED])
        return self.text.kind in INSTRUCTION_KINDS and any(
            posixpath.dirname(path) == parent and path in self.project.folders for path in named
        )

    def _has_moved(self, tail: str) -> bool:
        """A path that only has more in front, such as a module's prefix, is still right."""
        place = moved_to(self.project, tail)
        return place is not None and not tail.endswith(f"/{place}")

    def _is_claimed(self, reference: PathReference) -> bool:
        document, (path, start, end, form) = self.document, reference
        if not (
            _claims.in_prose(document, start)
            or (form == "run" and _claims.in_shell_block(document, start))
        ):
            return False
        in_code = _claims.code_span_start(document, start) is not None
        if in_code and form in ("link", "word"):
            return False
        return (
            form == "link" or self._is_supported(without_dots(path), reference)
        ) and not _claims.is_illustration(document, start, end)

    def _is_supported(self, tail: str, reference: PathReference) -> bool:
        """Ask for more evidence the less the path itself ties the text to this project."""

        def is_pointed_at() -> bool:
            return _claims.is_pointed_at(self.document, reference.start, reference.end)

        if reference.form == "name":
            return self._is_among_real_paths(reference) or (
                tail.endswith(".md") and is_pointed_at()
            )
        if self._is_bundled(tail):
            return (
                reference.form == "run" or is_pointed_at() or self._is_among_real_paths(reference)
            )
        if not _is_standing(self.text):
            is_guide = tail.endswith(".md") and is_pointed_at()
            return is_guide or (self.is_mostly_right and reference.form != "word")
        if "/" not in tail:
            return reference.form == "run" or self._is_among_real_paths(reference)
        if self._is_anchored(tail) or self._has_moved(tail):
            return True
        if names_a_file(tail) and likely_place(self.project, tail):
            return True
        if self._is_among_real_paths(reference):
            return True
        return self.is_mostly_right and (
            (tail.partition("/")[0] in _USUAL_TOPS and self.text.kind in INSTRUCTION_KINDS)
            or (names_a_file(tail) and self.index.has_namesake(tail))
            or (tail.endswith(".md") and is_pointed_at())
            or _claims.is_entry(self.document, reference.start, reference.end)
        )

    def _is_among_real_paths(self, reference: PathReference) -> bool:
        """Tell whether the path is an entry in a list or table of paths, most of which exist."""
        block = self.document.block_at(reference.start)
        group = block.parent.parent if block and block.parent else None
        if not group or not _claims.is_entry(self.document, reference.start, reference.end):
            return False
        right = sum(group.start <= each.start < group.end for each in self.present[:_MOST_COMPARED])
        wrong = (t for t, each in self.missing.items() if group.start <= each[0].start < group.end)
        return right >= max(2 * self._count_causes(wrong), 2)

    def _is_anchored(self, tail: str) -> bool:
        return self._is_below_a_base(tail.partition("/")[0]) or (
            tail.count("/") > 1 and self.index.has_tail(posixpath.dirname(tail))
        )

    def _is_below_a_base(self, folder: str) -> bool:
        return any(resolve(base, folder) in self.project.folders for base in self.bases)

    def _is_bundled(self, tail: str) -> bool:
        """Tell whether the path is in one of the folders that a skill brings with it."""
        first = tail.partition("/")[0]
        return (
            self.text.kind == "skill"
            and first in _BUNDLED
            and (first == "references" or self.index.has(resolve(self.bases[0], first)))
        )

    def _has_a_template(self, reference: PathReference) -> bool:
        """A skill that brings a file of the same name is telling the agent to make this one."""
        name = posixpath.basename(reference.path)
        copies = (resolve(self.bases[0], f"{folder}/{name}") for folder in ("assets", "templates"))
        is_elsewhere = "/" in reference.path and not self._is_bundled(without_dots(reference.path))
        return self.text.kind == "skill" and is_elsewhere and any(map(self.index.has, copies))

    def _is_never_listed(self, reference: PathReference) -> bool:
        meanings = self.meanings(reference)
        if reference.path.startswith("../"):
            meanings = meanings[:1]
        tail = without_dots(reference.path)
        return any(self.index.is_out_of_sight(p) or self.index.is_output(p) for p in meanings) or (
            reference.form != "link" and self.index.is_ignored_anywhere(tail)
        )
