"""The contents of every file that a set of moves changes or makes."""

import codecs
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ctxlint.agents.catalog import markdown_paths
from ctxlint.agents.visible_files import document_at
from ctxlint.cuts.move import Move
from ctxlint.cuts.outline import Passage, Shape
from ctxlint.cuts.sections import departing, with_labels
from ctxlint.markdown.document import Document
from ctxlint.project.files import MAX_BYTES, Project
from ctxlint.trim.links import Link, MovedAnchors, anchor_of, definitions, new_path, relative_links


def contents_after(project: Project, moves: Sequence[Move]) -> dict[str, bytes]:
    by_origin: dict[str, list[Move]] = {}
    for move in moves:
        by_origin.setdefault(move.origin.path, []).append(move)
    files = {path: _File(project, path, own) for path, own in by_origin.items()}
    moved = {key: new for file in files.values() for key, new in file.moved_anchors()}
    for path in _linking_to(project, {old for old, _ in moved}):
        if path not in files:
            files[path] = _File(project, path, [])
    contents: dict[str, bytes] = {}
    for path, file in files.items():
        contents[path] = file.remainder(moved)
        for move in file.moves:
            contents |= dict.fromkeys(move.origin.copies, contents[path])
            if move.section:
                contents[move.destination.path] = file.extract(move, move.section, moved)
            if importer := move.destination.importer:
                contents[importer] = f"@{posixpath.basename(path)}{file.newline}".encode()
    return {path: data for path, data in contents.items() if data != project.data(path)}


def _linking_to(project: Project, origins: set[str]) -> Iterator[str]:
    """Yield the Markdown files that may link to a heading in one of these."""
    signs = {f"{posixpath.basename(path)}#".encode() for path in origins}
    for path in markdown_paths(project) if signs else ():
        if project.real(path) == path and not project.is_excluded(path):
            data = project.head(path, MAX_BYTES)
            source = project.read(path) if any(sign in data for sign in signs) else None
            if source and "\N{REPLACEMENT CHARACTER}" not in source.text:
                yield path


class _File:
    """One Markdown file, line by line, with its own line ends and any credentials as written."""

    def __init__(self, project: Project, path: str, moves: list[Move]) -> None:
        document, source, data = (
            document_at(project, path),
            project.unmasked(path),
            project.data(path),
        )
        assert document and source and data is not None
        self.path, self.moves, self.lines = path, moves, source.lines
        self.document: Document = document
        self.bom = codecs.BOM_UTF8 if source.bom else b""
        self.ends = [end.decode() for end in re.findall(rb"\r\n?|\n", data)]
        self.newline = self.ends[0] if self.ends else "\n"
        self.definitions = definitions(document)
        self.links: dict[int, list[tuple[int, Link]]] = {}
        for link in relative_links(document):
            line, column = source.position(link.start)
            self.links.setdefault(line - 1, []).append((column - 1, link))

    def moved_anchors(self) -> Iterator[tuple[tuple[str, str], str]]:
        source = self.document.source
        numbers = (source.position(heading.start)[0] - 1 for heading in self.document.headings)
        counts = Counter(anchor_of(source.lines[number]) for number in numbers)
        for move in self.moves:
            for passage in departing(move.section, move.leaving) if move.section else ():
                anchor = anchor_of(source.lines[passage.start]) if passage.is_section else None
                if anchor and counts[anchor] == 1:
                    yield (self.path, anchor), move.destination.path

    def remainder(self, moved: MovedAnchors) -> bytes:
        """Return the file without what leaves it, and with a pointer under each heading."""
        gone: set[int] = set()
        pointers: dict[int, str] = {}
        edits: dict[int, list[tuple[int, int, str]]] = {}
        bullets: set[int] = set()
        for move in self.moves:
            for edit in move.edits:
                span = edit.span
                edits.setdefault(span.line - 1, []).append(
                    (span.column - 1, span.end_column - 1, edit.text)
                )
            if move.section:
                gone.update(self._numbers(departing(move.section, move.leaving), move))
                bullets |= _bullet_lines(move.section)
                pointers[move.section.stop] = move.pointer
        written: list[str] = []
        previous = -1
        for number in range(len(self.lines)):
            if number in pointers:
                gap = [self.newline] * bool(written and written[-1].strip())
                written += [*gap, pointers[number] + self.newline]
                previous = -2
            if number not in gone:
                line = self._line(number, self.path, moved, edits.get(number, ()))
                end = self.ends[number] if number < len(self.ends) else ""
                _append(written, line, end, self._gap(previous, number, bullets))
                previous = number
        if previous < len(self.lines) - 1 or (not self.lines[-1] and previous - 1 in gone):
            while written and not written[-1].strip():
                written.pop()
        return self.bom + "".join(written).encode()

    def extract(self, move: Move, section: Passage, moved: MovedAnchors) -> bytes:
        """Return the new file, whose top heading is the section's."""
        home = move.destination.path
        passages = with_labels(section, move.leaving)
        headings = {passage.start for passage in passages if passage.is_section}
        own = {(self.path, anchor_of(self.lines[number])): home for number in headings}
        moved = {**moved, **own}
        extra_marks = re.compile(f"^ {{0,3}}#{{{max(section.level - 1, 0)}}}(?=#)")
        written, bullets = (
            [move.destination.header.replace("\n", self.newline)],
            _bullet_lines(section),
        )
        previous = passages[0].start - 1
        for number in self._numbers(passages, move):
            line = self._line(number, home, moved)
            line = extra_marks.sub("", line) if number in headings else line
            _append(written, line, self.newline, self._gap(previous, number, bullets))
            previous = number
        text = "".join(written).rstrip("\r\n") + self.newline
        used = [n for n, label in self.definitions.items() if f"[{label.lower()}]" in text.lower()]
        tail = "".join(self._line(number, home, moved) + self.newline for number in used)
        return (text + self.newline + tail if tail else text).encode()

    def _numbers(self, passages: Iterable[Passage], move: Move) -> list[int]:
        """Leave out link definitions, which serve the whole file, and a `---` after the section."""
        numbers = (n for passage in passages for n in range(passage.start, passage.stop))
        return [n for n in numbers if n < move.span.end_line and n not in self.definitions]

    def _line(
        self,
        number: int,
        home: str,
        moved: MovedAnchors,
        edits: Iterable[tuple[int, int, str]] = (),
    ) -> str:
        line, every = self.lines[number], list(edits)
        for column, link in self.links.get(number, ()):
            if (path := new_path(link, self.path, home, moved)) != link.path:
                every.append((column, column + len(link.path), path))
        for start, end, text in sorted(every, reverse=True):
            line = line[:start] + text.replace("\n", self.newline) + line[end:]
        return line

    def _gap(self, previous: int, number: int, bullets: set[int]) -> bool | None:
        """Tell whether two lines need a blank one between them. None if they were neighbours."""
        return None if number == previous + 1 else not {previous, number} <= bullets


def _append(written: list[str], line: str, end: str, needs_gap: bool | None) -> None:
    follows_text = bool(written and written[-1].strip())
    if needs_gap is not None and not line.strip() and not follows_text:
        return
    if needs_gap and follows_text and line.strip():
        written.append(end or "\n")
    written.append(line + end)


def _bullet_lines(section: Passage) -> set[int]:
    listed = (each for each in section.walk() if each.shape in (Shape.BULLET, Shape.LEAD_IN))
    return {number for each in listed for number in range(each.start, each.stop)}
