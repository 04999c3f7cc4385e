import os
import posixpath
import re
from collections.abc import Iterator

from ctxlint.agents.listing import first_line
from ctxlint.agents.paths import folders_above, resolve
from ctxlint.agents.skills import description, model_may_invoke
from ctxlint.agents.specimens import is_example
from ctxlint.agents.texts import prompt_texts
from ctxlint.checks._authorship import is_the_owners, left_to_its_source
from ctxlint.findings import Problem, quote
from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown import phrases
from ctxlint.markdown.prompt_text import PromptText
from ctxlint.markdown.stance import without_ornaments
from ctxlint.project.files import Project

KINDS = frozenset({"skill", "subagent"})
STAYS_IN_FILE = True
_HEADING = lazy_regex(r"^#{1,4} (.*)", re.MULTILINE)
_PART_BREAK = lazy_regex(r"[.:] |[。—–]| - | (?:that|who|which) ")
_READ = 2_000  # The listing shows no more of a description.


def check_file(text: PromptText, project: Project) -> Iterator[Problem]:
    header = text.document.header
    said = " ".join(description(text)[:_READ].split())
    is_readable = header.end or not text.source.text.lstrip().startswith("---")
    if not said and text.kind == "skill" and is_readable and not header.fault:
        said = first_line(text.document)  # It stands in for a missing description.
    if not said or _says_when(said) or not phrases.is_readable(said):
        return
    # `paths` says when by itself, and `when_to_use` does so in whatever words.
    if not model_may_invoke(text) or header.fields.get("paths") or header.text("when_to_use"):
        return
    problem = Problem(
        header.span("description"),
        f"The description {quote(said)} never says when to use this {text.kind}, "
        "and it is all that the model sees when it chooses.",
        _advice(text),
    )
    if not is_the_owners(text):
        yield left_to_its_source(problem)
    elif _names_a_task(said) or not _is_offered(text, project) or _is_called_by_name(text, project):
        yield problem._replace(level="info")
    else:
        yield problem


def _says_when(said: str) -> bool:
    return phrases.has("trigger", phrases.replace("trigger-negative", said, ""))


def _names_a_task(said: str) -> bool:
    """A request for that very task is an occasion, which a bare topic does not give."""
    return any(
        phrases.has("trigger-task", without_ornaments(part)) for part in _PART_BREAK.split(said)
    )


def _is_offered(text: PromptText, project: Project) -> bool:
    """Tell whether a client lists it from here. An application may choose its skills otherwise."""
    if is_example(text.path):
        return False
    in_plugin = (
        resolve(folder, ".claude-plugin") in project.folders for folder in folders_above(text.path)
    )
    return "/." in f"/{text.path}" or os.path.isabs(text.path) or any(in_plugin)


def _is_called_by_name(text: PromptText, project: Project) -> bool:
    """Tell whether people pass it arguments, or another text sends the model to it."""
    header = text.document.header
    if "argument-hint" in header.fields or "$ARGUMENTS" in text.source.text:
        return True
    name = header.text("name") or posixpath.basename(posixpath.dirname(text.path))
    encoded = name.encode(errors="replace")
    callers = (
        other.source.text
        for other in prompt_texts(project)
        if other.path != text.path and project.contains(other.path, encoded)
        if other.document.header.text("name") != name
    )
    # A name such as `testing` is also a plain word, and a folder in a path calls nothing.
    word = re.escape(name)
    as_a_name = rf"(?<![\w./-])(?:/{word}|@(?:agent-)?{word}|{word}[`*]* (?:sub)?(?:agent|skill))"
    if "-" in name or "_" in name:
        as_a_name += rf"|(?<![\w./-]){word}"
    elif text.kind == "subagent":
        as_a_name += rf"|[`*\"]{word}[`*\"]"
    call = lazy_regex(rf"(?:{as_a_name})(?![\w/-])", re.ASCII)
    # A search would try the look-behinds at every character of every text.
    return any(
        call.match(each, max(at - len(before), 0))
        for each in callers
        for at in _places_of(name, each)
        for before in ("", "/", "@agent-")
    )


def _places_of(name: str, text: str) -> Iterator[int]:
    at = -1
    while (at := text.find(name, at + 1)) >= 0:
        yield at


def _advice(text: PromptText) -> str:
    for key in map(str, text.document.header.fields):
        if phrases.has("trigger-place", key.replace("_", " ").replace("-", " ")):
            return f"Move the cases from {quote(key)}, which the client ignores, into it."
    for heading in _HEADING.finditer(text.source.text, text.document.header.end):
        if phrases.has("trigger-place", heading[1][:80]):
            return f"Move the cases from {quote(heading[1])}, which is read too late, into it."
    manual = ", or set `disable-model-invocation: true` if only people call it"
    return f"Add `Use when …` with what users ask for{manual if text.kind == 'skill' else ''}."
