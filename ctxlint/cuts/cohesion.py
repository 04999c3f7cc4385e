"""Where a section may be divided, so that what stays and what leaves both still make sense."""

from collections.abc import Collection, Iterable, Iterator
from itertools import groupby

from ctxlint.cuts.outline import Passage, Shape
from ctxlint.cuts.reading import MOSTLY_ORDERS, Reading
from ctxlint.cuts.topics import PROCEDURES, Topic
from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown import phrases

_ENUMERATED = lazy_regex(r"(?:\d+|[A-Za-z])[.)）]")
# Their text is read as a whole: a map with gaps misleads, and so does half a procedure.
_READ_WHOLE = (Topic.LAYOUT, Topic.HISTORY, *PROCEDURES)


def free_passages(
    reading: Reading, parts: list[Passage], staying: Iterable[Passage], topic: Topic | None
) -> list[Passage]:
    """Return what may leave of a section's parts, but for headings and lead-ins.

    A passage that has to stay holds back all that belongs together with it.
    """
    held = set(_all_of(each for each in staying if each.shape is not Shape.COMMENT))
    own = [each for each in parts if not each.is_section]
    for unit in (*_units_of_text(reading, own, topic), *_units_below(reading, parts, topic)):
        if not held.isdisjoint(unit):
            held.update(unit)
    if held and own and reading.is_short_prose(own[0]):
        held.add(own[0])  # It says what the rest is about.
    leaves = (each for each in _all_of(parts) if not each.is_section and not each.children)
    return [each for each in leaves if each not in held and each.shape is not Shape.COMMENT]


def divides_a_list(leaving: Collection[Passage], staying: Iterable[Passage]) -> bool:
    """Tell whether a bullet leaves while the one next to it stays."""
    gone = [each for each in leaving if each.shape is Shape.BULLET]
    starts, stops = {each.start for each in gone}, {each.stop for each in gone}
    bullets = (each for each in staying if each.shape is Shape.BULLET)
    return any(each.stop in starts or each.start in stops for each in bullets)


def is_step(reading: Reading, section: Passage, above: Topic | None) -> bool:
    """Tell whether a heading is that of one step. Outside a task, a bare number is a chapter's."""
    if section.shape is not Shape.HEADING:
        return False
    heading = reading.document.source.lines[section.start].lstrip("#* ")
    return phrases.has("cut-step", heading) or (
        above in PROCEDURES and bool(_ENUMERATED.match(heading))
    )


def _units_of_text(
    reading: Reading, own: list[Passage], topic: Topic | None
) -> Iterator[list[Passage]]:
    """Yield the groups that stay or leave as one, in the text right under the moving heading."""
    if topic is Topic.LAYOUT:
        yield [each for each in _all_of(own) if not each.is_prose]
    for _, group in groupby(own, lambda each: each.shape is Shape.BULLET or each):
        run = _all_of(group)
        is_list = run[0].shape is Shape.BULLET
        # Orders make sense one by one, unlike an inventory or what a lead-in introduces.
        if not is_list or topic in _READ_WHOLE or reading.directive_share(run) < MOSTLY_ORDERS:
            yield run


def _units_below(
    reading: Reading, parts: list[Passage], topic: Topic | None
) -> Iterator[list[Passage]]:
    """Yield each subsection's own text, and then the subsections that are steps of one thing."""
    subsections = [each for each in parts if each.is_section]
    for subsection in subsections:
        yield _all_of(each for each in subsection.children if not each.is_section)
        yield from _units_below(reading, subsection.children, topic)
    yield _all_of(each for each in subsections if is_step(reading, each, topic))


def _all_of(passages: Iterable[Passage]) -> list[Passage]:
    return [each for passage in passages for each in passage.walk()]
