"""The line that is left where text has moved, which says when to read it."""

import posixpath
import re
from collections.abc import Collection, Sequence

from ctxlint.cuts.destinations import Destination, Form, Origin
from ctxlint.cuts.outline import Passage, with_labels
from ctxlint.cuts.topics import Topic, topic_of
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


def pointer(
    sample: str,
    origin: Origin,
    title: str,
    parts: Sequence[str],
    destination: Destination,
    folder: str | None,
) -> str:
    """Return the pointer to a section, in the language of the sample."""
    topic = topic_of(title)
    key = topic.value if topic in _OWN_POINTERS else "other"
    if topic is Topic.ARCHITECTURE and _names_a_part(title):
        key = "other"
    if destination.form is Form.RULE:
        key = "scoped"
    elif destination.form is Form.SKILL:
        parts = []  # Its description names them.
    elif folder:
        key, title = "folder", f"{folder}/"
    elif parts:
        title = _without_aside(title) or title  # The heading above has it, and the parts say more.
    path = posixpath.relpath(f"/{destination.path}", f"/{origin.base}")
    return wording(key, sample, path, title[:80], parts)


def wording(key: str, sample: str, path: str, title: str, parts: Sequence[str] = ()) -> str:
    """Return a pointer or a skill's description, in the language of the sample."""
    templates = dict(each.split(": ", 1) for each in phrases.as_written("cut-wording", sample))
    listed = f" ({', '.join(parts)})" if parts else ""
    # An `@` could make the pointer an import.
    title, listed = (re.sub("[@`]", "", each) for each in (title, listed))
    return templates[key].format(path=path, title=title, parts=listed)


def subsection_titles(section: Passage, leaving: Collection[Passage]) -> list[str]:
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
