import posixpath
import re
from collections.abc import Iterator

from ctxlint.agents.catalog import INSTRUCTION_NAMES
from ctxlint.agents.texts import prompt_texts
from ctxlint.findings import Problem, plural, quote
from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown.authorship import is_generated
from ctxlint.markdown.prompt_text import PromptText
from ctxlint.project.files import Project
from ctxlint.source import Span

# The first of these in a folder is taken for the original.
_NAMES = (*INSTRUCTION_NAMES, "copilot-instructions.md")
# A copy is usually made by putting one agent's name for another's, which is no drift.
_AGENT = lazy_regex(
    r"(?:claude|codex)\.ai/code|claude(?: code)?|(?:openai )?codex|gemini(?: cli)?"
    r"|(?:github )?copilot|(?:ai )?(?:coding )?(?:agent|assistant)s?|anthropic|openai"
)
_PUNCTUATION = lazy_regex(r"[\W_]+")
_SHORTEST_LINE = 20  # Bytes.
_LEAST_SHARED = 8  # Lines.
_LEAST_DRIFT = 3  # Lines. One or two are usually a title or a note for one agent.
_SHOWN = 5


def check_project(project: Project) -> Iterator[Problem]:
    by_folder: dict[str, list[PromptText]] = {}
    for text in prompt_texts(project):
        folder, name = posixpath.split(text.path)
        if name in _NAMES and not text.specimen:
            by_folder.setdefault(re.sub(r"/?\.(?:claude|github)\Z", "", folder), []).append(text)
    for texts in by_folder.values():
        original, *copies = sorted(texts, key=lambda t: _NAMES.index(posixpath.basename(t.path)))
        for copy in copies:
            if problem := _drift(original, copy):
                yield problem


def _drift(original: PromptText, copy: PromptText) -> Problem | None:
    if original.source.text == copy.source.text:
        return None
    ours, theirs = _lines(original), _lines(copy)
    only_original = [line for words, line in ours.items() if words not in theirs]
    only_copy = [line for words, line in theirs.items() if words not in ours]
    shared = len(ours) - len(only_original)
    shorter, longer = sorted((len(ours), len(theirs)))
    is_a_copy = shared >= _LEAST_SHARED and shared * 2 > shorter and shared * 4 > longer
    if not is_a_copy or len(only_original) + len(only_copy) < _LEAST_DRIFT:
        return None
    return Problem(
        Span(copy.path),
        f"This file and {quote(original.path)} share {plural(shared, 'line')} and have drifted "
        f"apart ({len(only_copy):,} more only here, {len(only_original):,} only there), "
        "so agents follow different rules.",
        "Merge them into one file, and make the other import it with `@` or link to it.",
        related=(
            *(copy.source.line_span(line, label="only here") for line in only_copy[:_SHOWN]),
            *(original.source.line_span(n, label="only there") for n in only_original[:_SHOWN]),
        ),
        involves=(original.path,),
        size=(len(only_original) + len(only_copy), "lines apart"),
    )


def _lines(text: PromptText) -> dict[str, int]:
    """Return the number of each line that the owner wrote, by its words alone."""
    found: dict[str, int] = {}
    source, document = text.source, text.document
    for index, line in enumerate(source.lines):
        words = _PUNCTUATION.sub("", _AGENT.sub("", line.lower()))
        is_long = len(words.encode(errors="replace")) >= _SHORTEST_LINE
        if is_long and not is_generated(document, source.line_starts[index]):
            found.setdefault(words, index + 1)
    return found
