from collections.abc import Iterator
from typing import NamedTuple

from ctxlint.agents.coloading import load_together, paid_per
from ctxlint.agents.texts import prompt_texts
from ctxlint.checks._authorship import is_the_owners
from ctxlint.findings import Problem, Waste, plural, quote
from ctxlint.markdown import phrases
from ctxlint.markdown.document import Block
from ctxlint.markdown.prompt_text import INSTRUCTION_KINDS, PromptText
from ctxlint.markdown.sentences import sentences
from ctxlint.markdown.stance import force, is_example
from ctxlint.project.files import Project
from ctxlint.source import Span

CONCERNS = INSTRUCTION_KINDS | {"memory-note"}
_SHORTEST = 60  # Bytes. Shorter lines repeat by chance, and cost next to nothing.
_COMPARED = 8  # Earlier copies of a passage that a new one is tried against.
_SHOWN = 10
_A_SECTION = 500  # Bytes.
_MARKUP = b"*_`."


class Passage(NamedTuple):
    text: PromptText
    block: Block

    @property
    def words(self) -> str:
        return self.text.source.text[self.block.start : self.block.end].rstrip()

    def span(self, label: str = "") -> Span:
        return self.text.source.span(self.block.start, self.block.start + len(self.words), label)


def check_project(project: Project) -> Iterator[Problem]:
    texts = [t for t in prompt_texts(project) if t.kind in CONCERNS]
    # What always loads is the original, and what loads later the copy.
    texts.sort(key=lambda text: (paid_per(project, text) != "launch", text.path.count("/")))
    earlier: dict[bytes, list[Passage]] = {}
    pairs: dict[tuple[str, str], list[tuple[Passage, Passage]]] = {}
    for copy in _paragraphs(texts):
        # Bytes are translated many times quicker than text.
        said = copy.words.lower().encode(errors="replace").translate(None, _MARKUP).decode()
        key = " ".join(said.split()).encode()
        if len(key) < _SHORTEST:
            continue
        known = earlier.setdefault(key, [])
        if first := next((each for each in known if _repeats(project, each, copy)), None):
            pairs.setdefault((copy.text.path, first.text.path), []).append((first, copy))
        elif len(known) < _COMPARED:
            known.append(copy)
    yield from (_problem(project, found) for found in pairs.values())


def _paragraphs(texts: list[PromptText]) -> Iterator[Passage]:
    for text in texts:
        for block in () if text.specimen else text.document.blocks:
            # A letter of prose takes three bytes at most.
            if block.kind == "paragraph" and block.end - block.start >= _SHORTEST // 3:
                yield Passage(text, block)


def _repeats(project: Project, first: Passage, copy: Passage) -> bool:
    document = copy.text.document
    if not load_together(project, first.text, copy.text) or copy.words.endswith((":", "：")):
        return False
    if first.text is not copy.text:
        # Notes are read one at a time, so only a note's main statement counts.
        is_note = "memory-note" in (first.text.kind, copy.text.kind)
        return not is_note or copy.block.index == 0
    # Within a file, parallel sections rightly share lines; only a repeated rule is waste.
    is_parallel = (
        first.block.heading
        and copy.block.heading
        and first.block.heading is not copy.block.heading
        and first.block.heading.level > 2
    )
    is_rule = any(
        force(each) in ("prohibition", "obligation") for each in sentences(document, copy.block)
    )
    return is_rule and not is_parallel and not is_example(document, copy.block)


def _problem(project: Project, found: list[tuple[Passage, Passage]]) -> Problem:
    first, copy = found[0]
    place = (
        "earlier in this file"
        if first.text is copy.text
        else f"in {quote(first.text.path)}, which loads with this file"
    )
    more = (
        f" So {'is' if len(found) == 2 else 'are'} {plural(len(found) - 1, 'more passage')}."
        if found[1:]
        else ""
    )
    return Problem(
        copy.span(),
        f"{quote(copy.words)} is also {place}.{more}",
        "Keep one copy: two are paid for twice, and drift apart.",
        (first.span("the first copy"), *(each.span("repeated too") for _, each in found[1:_SHOWN])),
        level=None if _is_worth_an_edit(project, found) else "info",
        waste=Waste(tuple(each.words for _, each in found), paid_per(project, copy.text)),
    )


def _is_worth_an_edit(project: Project, found: list[tuple[Passage, Passage]]) -> bool:
    """A line that is said again where it matters is a reminder, unless each launch pays twice."""
    first, copy = found[0]
    if not is_the_owners(copy.text, copy.block.start):
        return False
    rules = [each.words for _, each in found if not phrases.has("duplicate-pointer", each.words)]
    if sum(len(words.encode(errors="replace")) for words in rules) >= _A_SECTION:
        return True
    # An imported document must also stand on its own.
    is_apart = first.text is not copy.text and copy.text.kind != "import"
    return bool(rules) and is_apart and paid_per(project, copy.text) == "launch"
