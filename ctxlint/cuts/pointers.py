"""The line that is left where text has moved, which says when to read it."""

import posixpath
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ctxlint.cuts.destinations import Destination, Form, Origin
from ctxlint.cuts.outline import Passage, with_labels
from ctxlint.cuts.topics import EVERYDAY, Topic, topic_of
from ctxlint.markdown import phrases

_LONGEST_LIST = 160  # Characters of the titles in a pointer.
# Topics with a wording of their own under `cut-wording`.
_OWN_POINTERS = (
    Topic.HISTORY,
    Topic.TROUBLE,
    Topic.LAYOUT,
    Topic.COMMITS,
    Topic.TESTS,
    Topic.CONVENTIONS,
    Topic.ARCHITECTURE,
    Topic.GIT,
)


class Subject(NamedTuple):
    """What a section is about, in the words of its headings."""

    title: str
    parts: list[str]  # The titles of the subsections that leave.
    within: str  # The title above it that narrows it, if one does.

    @property
    def name(self) -> str:
        """A bare "Template" names no occasion, and "Parsers: Template" does."""
        return f"{self.within}: {self.title}" if self.within else self.title


def subject_of(section: Passage, leaving: Collection[Passage], has_one_subject: bool) -> Subject:
    """Return what a section is about. Only a file on one subject has a telling top title."""
    within, above = "", section.parent
    while above and not within:
        is_top = above.level <= 1
        title = _without_aside(above.title)[:60]
        if (has_one_subject or not is_top) and _narrows(title, section.title):
            within = title
        above = None if is_top else above.parent
    parts = _subsection_titles(section, leaving)
    return Subject(section.title, parts, "" if section.level <= 1 else within)


def pointer(
    sample: str, origin: Origin, subject: Subject, destination: Destination, folder: str | None
) -> str:
    """Return the pointer to a section, in the language of the sample."""
    key, title, parts = _wording_for(subject.title), subject.name, subject.parts
    if destination.form is Form.RULE:
        key = "scoped"
    elif destination.form is Form.SKILL:
        parts = []  # Its description names them.
    elif folder:
        key, title = "folder", f"{folder}/"
    elif key == Topic.LAYOUT.value:
        parts = [subject.within] if subject.within else []
    elif parts:
        title = _without_aside(title) or title  # The heading above has it, and the parts say more.
    path = posixpath.relpath(f"/{destination.path}", f"/{origin.base}")
    return wording(key, sample, path, title[:140], parts)


def wording(key: str, sample: str, path: str, title: str, parts: Sequence[str] = ()) -> str:
    """Return a pointer or a skill's description, in the language of the sample."""
    templates = dict(each.split(": ", 1) for each in phrases.as_written("cut-wording", sample))
    listed = f" ({', '.join(parts)})" if parts else ""
    # An `@` could make the pointer an import.
    title, listed = (re.sub("[@`]", "", each) for each in (title, listed))
    return templates[key].format(path=path, title=title, parts=listed)


def _wording_for(title: str) -> str:
    """Return the key under `cut-wording` that names the first moment when a section is needed."""
    topic = topic_of(title)
    if topic is Topic.COMMITS and phrases.has("cut-git", title):
        return Topic.GIT.value
    if topic is Topic.ARCHITECTURE and _names_a_part(title):
        return "other"
    return topic.value if topic in _OWN_POINTERS else "other"


def _narrows(above: str, title: str) -> bool:
    """Tell whether the title above a section says something that its own does not."""
    is_wide = topic_of(above) in (*EVERYDAY, Topic.CONVENTIONS, Topic.REFERENCE, Topic.LAYOUT)
    return not is_wide and _names_a_part(above) and above.casefold() not in title.casefold()


def _subsection_titles(section: Passage, leaving: Collection[Passage]) -> list[str]:
    """Return the titles of the subsections, by which the agent can tell when it needs them."""
    subsections = (p for p in with_labels(section, leaving) if p.is_section and p.parent is section)
    shown: list[str] = []
    for title in dict.fromkeys(_without_aside(each.title)[:60] for each in subsections):
        is_telling = title and topic_of(title) is not Topic.INTRODUCTION
        if is_telling and sum(map(len, shown)) < _LONGEST_LIST:
            shown.append(title)
    return shown


def _without_aside(title: str) -> str:
    return re.sub(r"\s*[(（].*", "", title)


def _names_a_part(title: str) -> bool:
    """Tell "Billing architecture" from "System architecture"."""
    rest = phrases.replace("cut-filler", phrases.replace("cut-architecture", title, ""), "")
    return any(map(str.isalpha, rest))
