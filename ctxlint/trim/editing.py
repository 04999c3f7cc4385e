"""The contents of every file that a set of moves changes or makes."""

import codecs
import posixpath
import re
from collections import ChainMap, Counter
from collections.abc import Iterable, Iterator, Sequence

from ctxlint.agents.catalog import markdown_paths
from ctxlint.agents.visible_files import document_at
from ctxlint.cuts.move import Move
from ctxlint.cuts.outline import Passage, Shape, departing, with_labels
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
        document = document_at(project, path)
        source, data = project.unmasked(path), project.data(path)
        assert document and source and data is not None
        self.path, self.moves, self.lines = path, moves, source.lines
        self.document: Document = document
        self.bom = codecs.BOM_UTF8 if source.bom else b""
        self.ends = [end.decode() for end in re.findall(rb"\r\n?|\n", data)]
        self.newline = self.ends[0] if self.ends else "\n"
        self.definitions = definitions(document)
        # By line from 0: the columns to replace, and the text to put there.
        self.edits: dict[int, list[tuple[int, int, str]]] = {}
        for edit in (edit for move in moves for edit in move.edits):
            columns = edit.span.column - 1, edit.span.end_column - 1
            self.edits.setdefault(edit.span.line - 1, []).append((*columns, edit.text))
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
        bullets: set[int] = set()
        pointers: dict[int, str] = {}
        for move in self.moves:
            if move.section:
                gone.update(self._numbers(departing(move.section, move.leaving), move))
                bullets |= _bullet_lines(move.section)
                pointers[move.section.stop] = move.pointer
        output = _Output(bullets, self.newline)
        for number in range(len(self.lines)):
            if number in pointers:
                output.add_paragraph(pointers[number])
            if number not in gone:
                end = self.ends[number] if number < len(self.ends) else ""
                output.add(number, self._line(number, self.path, moved) + end)
        has_lost_its_end = not gone.isdisjoint(range(len(self.lines))[-2:])
        return self.bom + output.text(has_lost_its_end).encode()

    def extract(self, move: Move, section: Passage, moved: MovedAnchors) -> bytes:
        """Return the new file, whose top heading is the section's."""
        home = move.destination.path
        passages = with_labels(section, move.leaving)
        headings = {passage.start for passage in passages if passage.is_section}
        own = {(self.path, anchor_of(self.lines[number])): home for number in headings}
        anchors = ChainMap(own, moved)
        extra_marks = re.compile(f"^ {{0,3}}#{{{max(section.level - 1, 0)}}}(?=#)")
        output = _Output(_bullet_lines(section), self.newline)
        for number in self._numbers(passages, move):
            line = self._line(number, home, anchors)
            line = extra_marks.sub("", line) if number in headings else line
            output.add(number, line + self.newline)
        said = output.text(True).lower()
        for number, label in self.definitions.items():
            if f"[{label.lower()}]" in said:
                output.add_paragraph(self._line(number, home, anchors))
        return (move.destination.header.replace("\n", self.newline) + output.text(True)).encode()

    def _numbers(self, passages: Iterable[Passage], move: Move) -> list[int]:
        """Leave out link definitions, which serve the whole file, and a `---` after the section."""
        numbers = (n for passage in passages for n in range(passage.start, passage.stop))
        return [n for n in numbers if n < move.span.end_line and n not in self.definitions]

    def _line(self, number: int, home: str, moved: MovedAnchors) -> str:
        """Return a line as it is to be written in the file `home`."""
        line, edits = self.lines[number], list(self.edits.get(number, ()))
        for column, link in self.links.get(number, ()):
            if (path := new_path(link, self.path, home, moved)) != link.path:
                edits.append((column, column + len(link.path), path))
        for start, end, text in sorted(edits, reverse=True):
            line = line[:start] + text.replace("\n", self.newline) + line[end:]
        return line


class _Output:
    """Joins some of a file's lines, with one blank line where others have been left out."""

    def __init__(self, bullets: set[int], newline: str) -> None:
        self._bullets, self._newline = bullets, newline
        self._lines: list[str] = []
        self._previous: int | None = -1  # The number of the last line added; None for new text.

    def add(self, number: int, line: str) -> None:
        previous, self._previous = self._previous, number
        if previous == number - 1:
            self._lines.append(line)
        elif not line.strip():
            self._end_paragraph()
        else:
            # A blank line would loosen a list.
            if previous not in self._bullets or number not in self._bullets:
                self._end_paragraph()
            self._lines.append(line)

    def add_paragraph(self, line: str) -> None:
        self._end_paragraph()
        self._lines.append(line + self._newline)
        self._previous = None

    def text(self, without_blank_end: bool) -> str:
        while without_blank_end and self._lines and not self._lines[-1].strip():
            self._lines.pop()
        return "".join(self._lines)

    def _end_paragraph(self) -> None:
        if self._lines and self._lines[-1].strip():
            self._lines.append(self._newline)


def _bullet_lines(section: Passage) -> set[int]:
    listed = (each for each in section.walk() if each.shape in (Shape.BULLET, Shape.LEAD_IN))
    return {number for each in listed for number in range(each.start, each.stop)}
