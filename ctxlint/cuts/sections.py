"""The sections of one launch file that only some tasks need."""

from collections.abc import Collection, Iterator, Sequence

from ctxlint.cuts.cohesion import divides_a_list, free_passages, is_step
from ctxlint.cuts.destinations import Destination, Destinations, Origin
from ctxlint.cuts.move import SMALLEST, Kind, Move, Risk
from ctxlint.cuts.outline import Passage, Shape, departing, last_line
from ctxlint.cuts.pointers import Subject, pointer, subject_of, wording
from ctxlint.cuts.reading import MOSTLY_ORDERS, Reading
from ctxlint.cuts.scopes import folder_of, folder_patterns, language_patterns, source_patterns
from ctxlint.cuts.topics import EVERYDAY, OCCASIONS, PROCEDURES, Topic, topic_of
from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown import phrases
from ctxlint.project.files import Project

_TINY = 100  # Tokens. Below `SMALLEST`, only a clear occasion is worth a move, as a last resort.
_LONG = 3 * SMALLEST
_LARGEST = 4000  # Tokens. A larger section is moved by its subsections, so that each is read alone.
_SHORTEST_TUTORIAL = 1500  # Characters.
_CHARACTERS_A_NAME = 200  # Technical prose has a name in backticks at least this often.
_MANY_PLACES = 5  # Subsections and lists.
_NUMBERED = lazy_regex(r"(?mi)^(?:#+ |\*\*|# )?(?:step )?\d+(?:[.):]|단계)")
_DONE = lazy_regex(r"✅|\[[xX]\]")
_KINDS = {
    Topic.HISTORY: Kind.HISTORY,
    Topic.TROUBLE: Kind.TROUBLESHOOTING,
    Topic.TASK: Kind.PROCEDURE,
    Topic.LAYOUT: Kind.LAYOUT,
    Topic.COMMITS: Kind.GUIDANCE,
    Topic.TESTS: Kind.GUIDANCE,
    Topic.SUBJECT: Kind.GUIDANCE,
    Topic.CONVENTIONS: Kind.CONVENTIONS,
    Topic.STACK: Kind.OTHER,
    Topic.GIT: Kind.OTHER,
}
_SELDOM = (
    Topic.GIT,
    Topic.HISTORY,
    Topic.TROUBLE,
    Topic.TASK,
    Topic.COMMITS,
    Topic.SETUP,
    Topic.REFERENCE,
)
_EXPLAINING = (None, Topic.ARCHITECTURE, Topic.REFERENCE, Topic.SUBJECT)


class SectionFinder:
    def __init__(
        self,
        project: Project,
        reading: Reading,
        origin: Origin,
        destinations: Destinations,
        known_commands: Collection[str],
        riskiest: Risk,
        has_one_subject: bool,
    ) -> None:
        self.project, self.reading, self.origin = project, reading, origin
        self.destinations, self.known_commands = destinations, known_commands
        self.riskiest, self.has_one_subject = riskiest, has_one_subject

    def moves(self) -> Iterator[Move]:
        """A rule or an import may go whole. CLAUDE.md's own title is only the project's name."""
        root = self.reading.root
        headings = [each for each in root.children if each.is_section]
        if self.has_one_subject:
            tops = headings or [root]
        elif headings and (headings[0].level == 1 or topic_of(headings[0].title) is None):
            tops = [*headings[0].children, *headings[1:]]
        else:
            tops = headings
        for section in tops:
            yield from self._within(section, None)

    def _within(self, section: Passage, above: Topic | None) -> Iterator[Move]:
        reading = self.reading
        if not section.is_section or len(reading.whole_text(section)) < _TINY:
            return
        topic = topic_of(section.title)
        if topic is Topic.BINDING or reading.is_hard_rule(section):
            return
        if is_step(reading, section, above) or phrases.has("cut-occasion", section.title):
            return
        # Under "Commands" or "Communication", a title has to name something that is seldom needed.
        if topic is None or (above in (Topic.COMMANDS, Topic.CONDUCT) and topic not in _SELDOM):
            topic = above
        subsections = [each for each in section.children if each.is_section]
        # A file that calls itself a reference may hold anything.
        is_vague = topic is Topic.INTRODUCTION or (topic is Topic.REFERENCE and section.level <= 1)
        inherited = None if is_vague else topic
        if topic is None and section.level > 1 and reading.opens_with_a_rule(section):
            inherited = Topic.CONDUCT  # What follows is how to keep that rule.
        apart: set[Passage] = set()
        move = None
        # With no title, a pointer would have nothing to name.
        may_move = topic not in EVERYDAY and any(map(str.isalpha, section.title))
        if may_move and (self.riskiest > Risk.SAFE or self._may_be_safe(section, topic)):
            is_large = reading.size(section.walk()) > _LARGEST
            apart = {each for each in subsections if self._stands_apart(each, topic, is_large)}
            move = self._move(section, topic, apart)
        yield from filter(None, [move])
        for subsection in subsections:
            # A short part of a procedure means little without the rest.
            is_scrap = topic in PROCEDURES and reading.size(subsection.walk()) <= _LONG
            if subsection in apart or not (move or is_scrap):
                yield from self._within(subsection, inherited)

    def _may_be_safe(self, section: Passage, topic: Topic | None) -> bool:
        """A quick test, which spares the hook from reading most sections' sentences."""
        if (topic in _KINDS and _KINDS[topic].risk is Risk.SAFE) or topic not in (None, *_KINDS):
            return True
        text = self.reading.whole_text(section)
        has_samples = (
            topic in _EXPLAINING and sum(map(len, text.split("```")[1::2])) * 2 > _SHORTEST_TUTORIAL
        )
        return has_samples or bool(folder_of(self.project, self.origin.base, section.title, text))

    def _stands_apart(self, section: Passage, above: Topic | None, is_large: bool) -> bool:
        """A release procedure among the coding rules gets a file and a pointer of its own."""
        if is_step(self.reading, section, above):
            return False
        topic, size = topic_of(section.title), self.reading.size(section.walk())
        if is_large and size > _LONG and above is not Topic.CONVENTIONS:
            return True
        is_other = topic not in (above, None) and size > _LONG
        return is_other and (topic is Topic.TASK or above in (None, Topic.CONVENTIONS))

    def _move(self, section: Passage, topic: Topic | None, apart: set[Passage]) -> Move | None:
        reading, source = self.reading, self.reading.document.source
        own = [each for each in section.children if each not in apart]
        fixed = reading.staying_passages(own, self.known_commands, topic)
        leaving = tuple(free_passages(reading, own, fixed, topic))
        gone = set(leaving)
        leaves = (p for each in own for p in each.walk() if not p.is_section and not p.children)
        staying = [passage for passage in leaves if passage not in gone]
        rules = [each for each in staying if not _is_under_everyday_title(each, section)]
        if not self._is_worth_splitting(section, topic, leaving, rules):
            return None
        body = "\n".join(map(reading.own_text, leaving))
        folder = None
        if topic not in (Topic.HISTORY, Topic.TASK, Topic.TESTS):
            folder = folder_of(self.project, self.origin.base, section.title, body)
        kind = Kind.FOLDER if folder else self._kind(section, topic, leaving)
        if kind is None:
            return None
        is_poor = (
            _is_interwoven(rules)
            or divides_a_list(leaving, staying)
            or reading.size(leaving) < max(SMALLEST, reading.size(rules))
        )
        risk = Risk.LAST_RESORT if is_poor else kind.risk
        if risk > self.riskiest:
            return None
        subject = subject_of(section, leaving, self.has_one_subject)
        destination = self._destination(kind, subject, body, folder)
        if destination is None:
            return None
        first = section.stop if section.shape is Shape.FILE else section.start
        return Move(
            kind,
            risk,
            self.origin,
            source.line_span(first + 1, last_line(reading.document, section)),
            section.title,
            destination,
            "\n".join(map(reading.own_text, departing(section, leaving))),
            pointer(reading.text, self.origin, subject, destination, folder),
            section,
            leaving,
            sum(passage.shape is not Shape.COMMENT for passage in staying),
        )

    def _is_worth_splitting(
        self,
        section: Passage,
        topic: Topic | None,
        leaving: Sequence[Passage],
        rules: list[Passage],
    ) -> bool:
        """Where much of a section binds, or it opens with a rule, the rest explains the rules."""
        reading, size = self.reading, self.reading.size(leaving)
        if size < (_TINY if topic in OCCASIONS else SMALLEST):
            return False
        ruling = reading.size(rules)
        if topic in PROCEDURES:
            return size >= ruling
        if topic:
            return size * 3 >= ruling
        return size >= ruling and (size > _LONG or not reading.opens_with_a_rule(section))

    def _kind(
        self, section: Passage, topic: Topic | None, leaving: Sequence[Passage]
    ) -> Kind | None:
        reading = self.reading
        blocks = [block for passage in leaving for block in passage.blocks]
        size = sum(block.end - block.start for block in blocks)
        code = sum(b.end - b.start for b in blocks if b.kind == "code" and b.language)
        is_ruling = phrases.has("cut-ruling", section.title)
        if topic in _EXPLAINING and not is_ruling and code * 2 > max(size, _SHORTEST_TUTORIAL):
            return Kind.TUTORIAL
        if topic is Topic.CONVENTIONS and language_patterns(self.project, section.title):
            return Kind.GUIDANCE
        if topic in _KINDS:
            return _KINDS[topic]
        if topic is Topic.ARCHITECTURE and is_ruling:
            return Kind.CONVENTIONS
        if topic is None and self.riskiest is Risk.SAFE:
            return None
        describes = not is_ruling and reading.directive_share(leaving) < MOSTLY_ORDERS
        if topic:
            return Kind.REFERENCE if describes else Kind.GUIDANCE
        if describes:
            return Kind.DESCRIPTION
        # Orders that name no code are about the agent's conduct, which has no occasion.
        names = sum(inline.kind == "Code" for block in blocks for inline in block.inlines)
        is_technical = code or names * _CHARACTERS_A_NAME > size
        is_long_file = section.level <= 1 and reading.size(leaving) > 2 * _LONG
        return Kind.OTHER if is_technical or is_long_file else None

    def _destination(
        self, kind: Kind, subject: Subject, body: str, folder: str | None
    ) -> Destination | None:
        offer, origin, title = self.destinations, self.origin, subject.title
        if folder:
            best = offer.rule(origin, title, folder_patterns(folder))
            best = best or offer.nested(origin, folder)
        elif kind is Kind.CONVENTIONS:
            best = offer.rule(origin, title, source_patterns(self.project))
        elif kind is Kind.PROCEDURE and _has_steps(body):
            description = wording("skill", self.reading.text, "", subject.name, subject.parts)
            best = offer.skill(origin, title, description, body)
        elif kind is Kind.GUIDANCE:
            best = offer.rule(origin, title, language_patterns(self.project, title))
        else:
            best = None
        return best or offer.doc(origin, title)


def _has_steps(text: str) -> bool:
    """A list whose items are ticked off is a plan, and not steps to follow again."""
    return len(_NUMBERED.findall(text)) >= 3 and len(_DONE.findall(text)) < 3


def _is_interwoven(rules: list[Passage]) -> bool:
    """Tell whether rules run all through a section, so that moving the rest leaves it in shreds."""
    return len({each.parent for each in rules}) >= _MANY_PLACES


def _is_under_everyday_title(passage: Passage, section: Passage) -> bool:
    while passage.parent and passage.parent is not section:
        passage = passage.parent
        if passage.is_section and topic_of(passage.title) in EVERYDAY:
            return True
    return False
