"""What an analysis saw of a file, so that an edit to the rest of it can be told apart.

The analysis learns of a file only through searches, the names that it looks up, and the bodies that
it enters. If an edit leaves all of those as they were, it has at most moved some lines.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from hashlib import sha256
from typing import NamedTuple

from ctxlint.python.facts import model
from ctxlint.python.facts.files import SourceFile
from ctxlint.python.facts.model import MODULE, Body, Position
from ctxlint.python.facts.searches import Search, encoded, words_in

_HEAD = 2  # Lines. A comment among them may declare the encoding.


class Footprint(NamedTuple):
    digest: bytes  # Of all that was seen, without the numbers of its lines.
    lines: list[int]  # Those that were seen, in order.
    searches: list[Search]
    looked_up: set[str]
    entered: set[str]  # Dotted names, with "" for the module.


def footprint_of(file: SourceFile, asked: set[bytes]) -> Footprint:
    """Call it when the analysis is done. `asked` holds the words that it searched files for."""
    entered = set(_entered(file, None, "")) if file.is_entered(MODULE) else set()
    return _measured(file, asked, list(file.answers), file.looked_up, entered)


def moved_lines(file: SourceFile, asked: set[bytes], old: Footprint) -> dict[int, int] | None:
    """Return where each line that was seen now stands, or None if the analysis would differ."""
    for method, *arguments in old.searches:
        getattr(file, method)(*arguments)
    new = _measured(file, asked, old.searches, old.looked_up, old.entered)
    if new.digest != old.digest or file.is_broken:
        return None
    return dict(zip(old.lines, new.lines, strict=True))


def _measured(
    file: SourceFile,
    asked: set[bytes],
    searches: list[Search],
    looked_up: set[str],
    entered: set[str],
) -> Footprint:
    answers = [file.answers[search] for search in searches]
    seen: list[object] = [sorted(file.words & asked)]
    lines: list[int] = []
    if entered:
        hits = {line for answer in answers if type(answer) is list for line in answer}
        view = _View(file, entered)
        lines = view.lines_seen(hits, looked_up)
        ordinals = {line: at for at, line in enumerate(lines)}
        seen.append(b"\n".join([view.text[line] for line in lines]))
        seen += (view.owners[line] for line in sorted(hits))
        seen += ([ordinals[line] for line in a] if type(a) is list else a for a in answers)
    else:
        seen += (len(answer) if type(answer) is list else answer for answer in answers)
    digest = sha256(ascii(seen).encode()).digest()[:16]
    return Footprint(digest, lines, searches, looked_up, entered)


def _definitions(body: Body) -> Iterator[model.Define]:
    return (fact for fact in body.facts if type(fact) is model.Define and fact.name != "<lambda>")


def _entered(file: SourceFile, around: model.Define | None, name: str) -> Iterator[str]:
    """Yield a module or class and what was entered in it. A function counts as a whole."""
    yield name
    for define in _definitions(file.body(around)):
        if file.is_entered(define.key):
            inner = f"{name}.{define.name}"
            yield from _entered(file, define, inner) if define.is_class else [inner]


class _View:
    """A file's lines, without the functions that were not entered."""

    def __init__(self, file: SourceFile, entered: set[str]) -> None:
        self.file, self.entered = file, entered
        self.text = [b"", *file.data.split(b"\n")]  # By the line's number.
        self.owners = [""] * len(self.text)  # The class or function that each line is in.
        self.kept = set(range(1, len(self.text))[:_HEAD])
        # Imports, and the first lines of functions. They count only if one of their names is used.
        self.bindings: dict[range, list[str]] = {}
        self._add(None, "", range(1, len(self.text)))

    def lines_seen(self, hits: set[int], looked_up: Collection[str]) -> list[int]:
        used = set(words_in(b"\n".join([self.text[line] for line in self.kept])))
        used.update(map(encoded, looked_up))
        wanted = (
            lines
            for lines, names in self.bindings.items()
            if not used.isdisjoint(map(encoded, names)) or not hits.isdisjoint(lines)
        )
        return sorted(self.kept.union(hits, *wanted))

    def _add(self, around: model.Define | None, name: str, lines: range) -> None:
        """Keep the statements of a module or class, but not the comments between them."""
        body, own = self.file.body(around), set(lines)
        for fact, position in zip(body.facts, body.positions, strict=True):
            covered = range(position[0], position[2] + 1)
            if type(fact) is model.Import and fact.name != "*" and self._is_alone(position):
                code = b" ".join(self.text[covered.start : covered.stop])
                self.bindings[covered] = [w.decode(errors="replace") for w in _bound(code)]
                own.difference_update(covered)
            elif type(fact) is not model.Define or fact.name == "<lambda>":
                self.kept.update(covered if position[0] else ())
        for define in _definitions(body):
            covered = range(define.key[0], define.last_line + 1)
            own.difference_update(covered)
            self._add_definition(define, f"{name}.{define.name}", covered)
        self.kept.update(n for n in own if self.text[n].lstrip()[:1] not in (b"", b"#"))

    def _add_definition(self, define: model.Define, name: str, lines: range) -> None:
        self.owners[lines.start : lines.stop] = [name] * len(lines)
        if name in self.entered and define.is_class:
            self._add(define, name, lines)
        elif name in self.entered:
            self.kept.update(lines)
        elif define.is_class or define.decorators:
            self.kept.add(lines.start)
        else:
            self.bindings[lines[:1]] = [define.name]

    def _is_alone(self, statement: Position) -> bool:
        first, column, last, end = statement
        return not self.text[first][:column].strip() and not self.text[last][end:].strip()


def _bound(statement: bytes) -> set[bytes]:
    """Return the names that an import may bind."""
    return set(words_in(statement.partition(b"import")[2])) - {b"as", b"import"}
