"""One piece of a launch that could load on demand."""

from collections.abc import Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from ctxlint.cuts.destinations import Destination, Form, Origin
from ctxlint.cuts.outline import Passage
from ctxlint.findings import Edit, plural, quote
from ctxlint.source import Span
from ctxlint.tokens.meter import Meter

SMALLEST = 140  # Tokens. Less would not pay for a pointer and a file of its own.


class Risk(IntEnum):
    SAFE = auto()
    DOUBTFUL = auto()  # Taken only toward a target.
    LAST_RESORT = auto()  # Taken only if the target is then reached.


class Kind(IntEnum):
    """What the text is, from the safest to move to the least safe."""

    HISTORY = auto()
    PROCEDURE = auto()
    TROUBLESHOOTING = auto()
    FOLDER = auto()
    IMPORT = auto()
    TUTORIAL = auto()
    LAYOUT = auto()
    REFERENCE = auto()
    GUIDANCE = auto()  # For one kind of work, such as tests.
    DESCRIPTION = auto()  # Facts, under a title that tells little.
    CONVENTIONS = auto()  # For all the code.
    OTHER = auto()  # Guidance on a subject that only its title names.

    @property
    def risk(self) -> Risk:
        if self < Kind.GUIDANCE:
            return Risk.SAFE
        return Risk.DOUBTFUL if self < Kind.CONVENTIONS else Risk.LAST_RESORT


UNSCOPED_RULE = "This rule is about some files only, and with no `paths:` it loads at every launch."
_NOUNS = {
    Kind.HISTORY: "history or plans",
    Kind.PROCEDURE: "about one occasional task",
    Kind.TROUBLESHOOTING: "needed only when something fails",
    Kind.FOLDER: "about one folder",
    Kind.TUTORIAL: "mostly sample code",
    Kind.LAYOUT: "a map of the files",
    Kind.REFERENCE: "reference text",
    Kind.GUIDANCE: "guidance for one kind of work",
    Kind.DESCRIPTION: "a description",
    Kind.CONVENTIONS: "conventions for writing code",
    Kind.OTHER: "about one subject",
}


class Move(NamedTuple):
    """Text that leaves the launch, where it goes and what is left in its place."""

    kind: Kind
    risk: Risk
    origin: Origin
    span: Span
    title: str
    destination: Destination
    text: str  # What the launch loses.
    pointer: str = ""  # The line that is left in its place.
    # For a section: its heading, and the passages that go. Others stay, such as hard rules.
    section: Passage | None = None
    leaving: tuple[Passage, ...] = ()
    staying: int = 0
    # For an import, or a rule that gains `paths:`. Each is in one line.
    edits: tuple[Edit, ...] = ()


def savings(moves: Sequence[Move], meter: Meter) -> dict[Move, int]:
    """Return the tokens that each move takes out of a launch, less those that it puts in."""
    added = {move: f"{move.pointer}\n{move.destination.listed}".strip() for move in moves}
    counts = meter.count([*added.values(), *(move.text for move in moves)])
    return {move: counts[move.text] - counts[added[move]] for move in moves}


def describe(move: Move) -> tuple[str, str]:
    """Return what the text is and what to do with it, a sentence each."""
    path, title = quote(move.destination.path, 200), quote(move.title)
    patterns = ", ".join(map(quote, move.destination.patterns))
    if not move.section and move.destination.form is Form.RULE:
        return UNSCOPED_RULE, f"Add `paths:` with {patterns}."
    if not move.section:
        summary = f"The import of {path} loads all of it at every launch."
        return summary, "Replace the import with a line that says when to read the file."
    place = {
        Form.DOC: f"{path}, with a line that says when to read it",
        Form.SKILL: f"the skill {path}, which loads when the task comes up",
        Form.RULE: f"the rule {path}, which loads with {patterns}",
        Form.NESTED: f"{path}, for work in that folder",
    }[move.destination.form]
    kept = f", and keep {plural(move.staying, 'passage')} that every task may need"
    summary = f"The section {title} is {_NOUNS[move.kind]}, and loads at every launch."
    return summary, f"Move it to {place}{kept if move.staying else ''}."
