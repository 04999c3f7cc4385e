"""What the passages of one file say: which must stay at launch, and which only describe."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property
from itertools import islice

from ctxlint.cuts.outline import Passage, Shape, outline
from ctxlint.cuts.topics import EVERYDAY, OCCASIONS, Topic, topic_of
from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown import phrases
from ctxlint.markdown.authorship import generated_ranges
from ctxlint.markdown.document import Block, Document, per_document
from ctxlint.markdown.mentions import find_mentions
from ctxlint.markdown.sentences import Sentence, sentences, words
from ctxlint.markdown.stance import force, without_ornaments
from ctxlint.tokens.estimate import estimate

_BUILD_COMMAND = lazy_regex(
    r"(?m)(?:^[ \t$]*|`|&& )(?:[A-Z_]+=\S+ )?("
    r"(?:npm|pnpm|yarn|bun|deno|make|just|task|cargo|go|dotnet|mvn|gradle|\./(?:gradlew|mvnw)|mix"
    r"|swift|flutter|rake|bin/rails|uv|poetry)(?: run| task)? "
    r"(?:build|test|lint|dev|start|check|type-?check|format|fmt|clippy|vet|bootRun)(?![\w:-])"
    r"|(?:uv run |poetry run |python -m )?(?:pytest|ruff|mypy|tox)(?=[ `]|$))"
)
_WARNING_SIGNS = ("❌", "🚫", "⛔", "🚨", "⚠")
MOSTLY_ORDERS = 0.25  # A share of a text. Below it, the text describes.
_SAMPLE = 300  # Blocks, which tell the share well enough.
_SHORT_PROSE = 120  # Tokens.
_GUIDING = (*OCCASIONS, Topic.GIT, Topic.SUBJECT, Topic.CONVENTIONS)
_BOLD_SENTENCE = lazy_regex(r"\*\*(?:[^*\s]+ ){3,20}[^*\s]+[.!]\*\*")
_URL = lazy_regex(r"https?://\S+")
_DOCUMENT_NAME = lazy_regex(r"\w\.mdc?\b(?!\.\w)")


class Reading:
    def __init__(self, document: Document) -> None:
        self.document, self.text = document, document.source.text
        self.root = outline(document)
        self._size = cache(lambda passage: estimate(self.own_text(passage)))
        self._rules: dict[tuple[Passage, bool], bool] = {}

    def own_text(self, passage: Passage) -> str:
        return "\n".join(self.document.source.lines[passage.start : passage.stop])

    def whole_text(self, section: Passage) -> str:
        *_, last = section.walk()
        return "\n".join(self.document.source.lines[section.start : last.stop])

    def size(self, passages: Iterable[Passage]) -> int:
        """Return the estimated tokens of the passages' own lines."""
        return sum(map(self._size, passages))

    @cached_property
    def everyday_commands(self) -> set[str]:
        """The build commands that the file's sections on commands give."""
        sections = (each for each in self.root.walk() if each.shape is Shape.HEADING)
        return {
            command
            for section in sections
            if topic_of(section.title) is Topic.COMMANDS
            for command in _BUILD_COMMAND.findall(self.whole_text(section))
        }

    def staying_passages(
        self, passages: Iterable[Passage], known_commands: Collection[str], topic: Topic | None
    ) -> Iterator[Passage]:
        """Yield what has to stay of a section on this topic, each with all that is under it."""
        for passage in passages:
            if passage.is_section:
                stays = (
                    _keeps_its_text(passage.title, topic)
                    or self.is_hard_rule(passage)
                    or (topic not in OCCASIONS and self.opens_with_a_rule(passage))
                )
            else:
                stays = self._stays(passage, known_commands, topic)
            if stays:
                yield passage
            else:
                yield from self.staying_passages(passage.children, known_commands, topic)

    def is_hard_rule(self, passage: Passage, has_occasion: bool = False) -> bool:
        """In a text for one occasion, such as a release, a calm "must" is one of its steps."""
        key = passage, has_occasion
        if key not in self._rules:
            self._rules[key] = any(self._binds(block, has_occasion) for block in passage.blocks)
        return self._rules[key]

    def opens_with_a_rule(self, section: Passage) -> bool:
        """If it does, the rest of the section tells how to keep that rule."""
        first = section.children[:1]
        return any(each.shape is Shape.TEXT and self.is_hard_rule(each) for each in first)

    def is_short_prose(self, passage: Passage) -> bool:
        return passage.is_prose and self.size([passage]) < _SHORT_PROSE

    def directive_share(self, passages: Iterable[Passage]) -> float:
        """Return how much of the passages, from 0 to 1, tells the agent what to do."""
        blocks = [block for passage in passages for block in passage.blocks]
        blocks = blocks[:: len(blocks) // _SAMPLE + 1]
        directing = (
            sentence.end - sentence.start
            for block in blocks
            for sentence in sentences(self.document, block)
            if force(sentence)
        )
        return sum(directing) / max(sum(block.end - block.start for block in blocks), 1)

    def _stays(
        self, passage: Passage, known_commands: Collection[str], topic: Topic | None
    ) -> bool:
        text, is_task = self.own_text(passage), topic is Topic.TASK
        if passage.shape is Shape.COMMENT or self._is_fixed(passage) or passage is self._opening:
            return True
        if _DOCUMENT_NAME.search(text) and phrases.has("cut-pointer", text):
            return not (is_task and passage.shape is Shape.STEPS)
        if topic not in (Topic.TASK, Topic.HISTORY) and self._is_in_an_index(passage):
            return True
        if not is_task and any(each not in known_commands for each in _BUILD_COMMAND.findall(text)):
            return True
        if topic in (Topic.LAYOUT, Topic.HISTORY) and self.directive_share([passage]) > 0.5:
            return True
        return self.is_hard_rule(passage, has_occasion=topic in OCCASIONS)

    def _is_in_an_index(self, passage: Passage) -> bool:
        """One bullet that names a document does not make its list an index."""
        if not _is_index(passage, self.own_text(passage)):
            return False
        if passage.shape is not Shape.BULLET or not passage.parent:
            return True
        bullets = (each for each in passage.parent.children if each.shape is Shape.BULLET)
        named = [_is_index(each, self.own_text(each)) for each in islice(bullets, 20)]
        return sum(named) * 2 >= len(named)

    def _binds(self, block: Block, has_occasion: bool) -> bool:
        if block.parent and block.parent.kind == "TableHead":
            return False
        written = self.text[block.start : block.end]
        if block.kind == "code":
            return phrases.has("cut-stress-cased", written)
        if block.parent and block.parent.kind == "Item" and written.startswith(_WARNING_SIGNS):
            return True
        if not block.parent and _BOLD_SENTENCE.match(written):
            return True
        if self._is_foreign or phrases.has("common-foreign-words", written):
            is_known = phrases.has("cut-foreign-known", self.text[:20_000])
            if phrases.has("cut-foreign-rule", written) if is_known else self._is_foreign:
                return True
        if not phrases.has("cut-rule-cue", written):
            return False
        said = words(self.document, block)
        if phrases.has("cut-stress-cased", said) or phrases.has(
            "directive-label", without_ornaments(said)
        ):
            return True
        # A table's "must" describes a field or a setting.
        is_lenient = has_occasion or block.kind == "cell"
        return any(_is_hard(sentence, is_lenient) for sentence in sentences(self.document, block))

    def _is_fixed(self, passage: Passage) -> bool:
        start, end = passage.blocks[0].start, passage.blocks[-1].end
        starts, ends = self._fixed
        return bisect_left(starts, end) > bisect_right(ends, start)

    @cached_property
    def _opening(self) -> Passage | None:
        """The paragraph that starts the first section, which tends to say what the project is."""
        first = next((each for each in self.root.walk() if each.level > 1 and each.children), None)
        if not first or topic_of(first.title) not in (None, Topic.ARCHITECTURE):
            return None
        return first.children[0] if self.is_short_prose(first.children[0]) else None

    @cached_property
    def _is_foreign(self) -> bool:
        """Whether most of the file is in a language that has no phrases."""
        sample = self.text[:20_000]
        foreign = len(phrases.find("common-foreign-words", sample))
        return foreign >= 5 and foreign * 10 > len(phrases.find("common-words", sample))

    @cached_property
    def _fixed(self) -> tuple[list[int], list[int]]:
        """The sorted starts and ends of what cannot move.

        An import would stop loading, a tool would write its text again, and a credential would be
        hidden from the check that reports it.
        """
        mentions = (each for each in find_mentions(self.document) if each.is_scanned)
        ranges = [
            *((each.start, each.end) for each in mentions if re.search("[./]", each.word)),
            *generated_ranges(self.document),
            *((each.start, each.end) for each in self.document.source.credentials),
        ]
        return sorted(start for start, _ in ranges), sorted(end for _, end in ranges)


def _keeps_its_text(title: str, above: Topic | None) -> bool:
    """Tell whether a subsection stays when the section above it moves."""
    topic = topic_of(title)
    if phrases.has("cut-occasion", title):  # Without it, the agent cannot tell when to read on.
        return True
    if above is Topic.TASK:  # A task has an overview and a workflow of its own.
        return topic in (Topic.BINDING, Topic.COMMANDS)
    is_ruling = topic is Topic.CONVENTIONS or phrases.has("cut-ruling", title)
    return (
        topic in EVERYDAY
        or (topic in (Topic.GIT, Topic.STACK) and topic is not above)
        or (is_ruling and above not in _GUIDING)
    )


def _is_index(passage: Passage, text: str) -> bool:
    """Tell whether a passage is mostly the names of documents, by which the agent finds them."""
    names = len(_DOCUMENT_NAME.findall(_URL.sub("", text)))
    if passage.blocks[-1].kind == "cell":
        return names * 2 > text.strip().count("\n")
    return passage.blocks[-1].kind != "code" and names * 250 > len(text)


def _is_hard(sentence: Sentence, is_lenient: bool) -> bool:
    strength = force(sentence)
    if strength == "obligation":
        return not is_lenient or phrases.has("cut-standing", sentence.own_words)
    if not is_lenient and phrases.has("cut-invariant", sentence.own_words):
        return True
    return strength == "prohibition" or phrases.has("cut-rule", sentence.own_words)


@per_document
def reading_of(document: Document) -> Reading:
    return Reading(document)
