"""What Claude Code makes of the header of a skill, command or subagent."""

import re

from ctxlint.agents.json_files import strings_of
from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown.document import Document
from ctxlint.markdown.frontmatter import Header, read_header
from ctxlint.markdown.prompt_text import PromptText
from ctxlint.project.files import Project

_NAME = lazy_regex(r"(?m)^\W?name\W+([\w:-]+)")


def model_may_invoke(text: PromptText) -> bool:
    header = text.document.header
    if text.kind == "subagent":
        return not subagent_fault(header)
    return not header.flag("disable-model-invocation")


def description(text: PromptText) -> str:
    """Return what the header gives the model to choose by; "" if it has no description."""
    header = text.document.header
    stated = header.text("description").strip()
    return with_occasion(stated, header) if stated and text.kind != "subagent" else stated


def with_occasion(summary: str, header: Header) -> str:
    when = header.fields.get("when_to_use")
    if isinstance(when, list):
        when = ",".join(item for item in when if isinstance(item, str))
    return f"{summary} - {when}" if when and isinstance(when, str) else summary


def subagent_fault(header: Header) -> str | None:
    """Return the field for which the client drops a subagent."""
    for key in ("name", "description"):
        if not header.text(key) or header.is_typed(key):
            return key
    return "name" if ":" in header.text("name") or header.text("name")[0] == "-" else None


def tools_of(header: Header) -> tuple[list[str], list[str]]:
    """Return the tools that a subagent is allowed and denied."""
    return names_in(header, "tools"), names_in(header, "disallowedTools")


def names_in(header: Header, key: str) -> list[str]:
    """Return a field that is a list, or text in which commas or spaces part the names."""
    items = strings_of(header.fields.get(key))
    return [name for item in items for name in re.findall(r"(?:\([^()]*+\)|[^,\s])+", item)]


def body_of(document: Document) -> str:
    """Return a skill's, subagent's or style's text, in which comments stay."""
    return document.source.text[document.header.end :].strip()


def written_name(project: Project, document: Document) -> str:
    """Return the first word of a header's `name`, which needs no YAML parser. Never show it."""
    header = read_header(project.peek(document.source.path))
    found = _NAME.search(header.source.text, header.start, header.stop)
    return found[1] if found else document.source.path
