import os
import re
from collections.abc import Iterator
from functools import cache

from ctxlint.agents.catalog import PlacedFile, claude_placement, placements
from ctxlint.agents.client_facts import facts
from ctxlint.agents.skills import subagent_fault
from ctxlint.checks.loading._headers import displaced_header, fix_by_renaming, without_comment
from ctxlint.checks.loading._shared_skills import dropped_by, other_readers
from ctxlint.checks.loading._subagent_headers import preload_problems, tool_problems
from ctxlint.findings import Edit, Fix, Level, Problem, quote
from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown.frontmatter import Field, Header
from ctxlint.markdown.header_yaml import quoted
from ctxlint.markdown.prompt_text import PromptText
from ctxlint.project.files import Project

KINDS = frozenset({"skill", "command", "subagent", "output-style", "memory-note"})
CONCERNS = KINDS
_OTHER_CLIENTS = lazy_regex(r"(?:^|/)\.(?!claude/)\w+/")
_DEFAULTS = {"user-invocable": "true", "disable-model-invocation": "false"}


def check_file(text: PromptText, project: Project) -> Iterator[Problem]:
    placed = claude_placement(project, text.path)
    places = [each.path for each in placements(project).get(text.path, ())] or [text.path]
    is_in_a_client = text.kind == "skill" and any("/." in f"/{place}" for place in places)
    readers = other_readers(project, places) if is_in_a_client else []
    # A file in no client's folder is most likely installed for Claude Code.
    is_claudes = bool(placed) or not _OTHER_CLIENTS.search(_from_its_folder(text.path))
    problems = list(_for_claude(text, placed, project)) if is_claudes else []
    if readers and not problems:
        problems += dropped_by(project, text.source, readers)
    if not is_claudes and not problems:
        problems += _comment_in_description(text.document.header)
        problems += () if readers else _for_any_client(text)
    return iter(problems)


def _from_its_folder(path: str) -> str:
    """Leave out the folders above an installed plugin or the home folder."""
    return "/".join(path.split("/")[-4:]) if os.path.isabs(path) else path


def _for_claude(text: PromptText, placed: PlacedFile | None, project: Project) -> Iterator[Problem]:
    header, is_plugin = text.document.header, bool(placed and placed.client == "plugin")
    if displaced := displaced_header(text.source, ("name", "description")):
        yield displaced
    elif header.fault and header.written:
        yield _unparsed(text, is_plugin)
    elif text.kind != "memory-note":
        yield from _cut_short(header)
        yield from _undescribed(text) if is_plugin else _missing(text, placed)
        yield from _look_alikes(text)
        if text.kind == "subagent" and placed:
            yield from tool_problems(header)
            yield from preload_problems(header, project)


def _for_any_client(text: PromptText) -> Iterator[Problem]:
    """Of a client that was never recorded, say only what holds for any YAML parser."""
    header = text.document.header
    if displaced := displaced_header(text.source, ("name", "description")):
        yield displaced
    elif header.fault and header.written and not _ends_mid_line(header):
        yield _unparsed(text, is_plugin=False)._replace(level="warning")


def _unparsed(text: PromptText, is_plugin: bool) -> Problem:
    header, source = text.document.header, text.source
    assert header.fault
    line = min(source.position(header.start)[0] + header.fault.line, len(source.lines))
    offset = source.line_starts[line - 1]
    field = next(
        (each for each in header.written.values() if each.start <= offset <= each.end), None
    )
    effect = "every key is lost"
    if text.kind == "subagent":
        effect = "this subagent is dropped"
        if is_plugin:
            effect = "this subagent is listed with a stock description and gets every tool"
    elif is_plugin and text.kind in ("skill", "command"):
        effect += f", and the model is not told of this {text.kind}"
    elif "disable-model-invocation" in header.written:
        effect += ", and the model can call it although `disable-model-invocation` is set"
    return Problem(
        source.line_span(line),
        f"This header is not valid YAML ({header.fault.cause}), so {effect}.",
        "Put the value in quotes, or write `|` after the key and indent the text under it.",
        level="warning" if text.kind == "memory-note" else None,
        fix=field and _quoting(header, field),
    )


def _quoting(header: Header, field: Field) -> Fix | None:
    is_prose = field.key in ("description", "when_to_use", "argument-hint")
    if (
        not is_prose
        or "\n" in field.written
        or field.written[:1] + field.written[-1:] in ('""', "''")
    ):
        return None
    # In `a b  # note` the comment is meant as one; in `issue #12` it is not.
    value, _ = without_comment(field.written)
    span = header.source.span(field.value_start, field.value_start + len(value))
    return Fix((Edit(span, quoted(value)),), safe=True)


def _ends_mid_line(header: Header) -> bool:
    return bool(header.end and header.source.text[: header.stop].rpartition("\n")[2].strip())


def _cut_short(header: Header) -> Iterator[Problem]:
    source, field = header.source, header.written.get("description")
    if _ends_mid_line(header):
        yield Problem(
            source.span(header.stop, header.stop + len("---")),
            "This `---` ends the header, so the rest of it is read as text.",
            "Use another mark.",
        )
    yield from _comment_in_description(header)
    if field and isinstance(header.fields.get("description"), list):
        yield Problem(
            header.span("description"),
            "This description is read as a list, "
            "so the first line of the body is used in its place.",
            "Put it in quotes.",
            fix=_quoting(header, field),
        )


def _comment_in_description(header: Header) -> Iterator[Problem]:
    field = header.written.get("description")
    kept, _, lost = field.written.partition(" #") if field else ("", "", "")
    if field and lost and header.text("description") == kept.rstrip() and lost[0] != " ":
        yield Problem(
            header.span("description"),
            f"` #` starts a comment, so the description loses {quote('#' + lost)}.",
            "Put it in quotes.",
            fix=_quoting(header, field),
        )


def _missing(text: PromptText, placed: PlacedFile | None) -> Iterator[Problem]:
    header = text.document.header
    if placed and text.kind == "subagent" and (key := subagent_fault(header)):
        yield Problem(
            header.span(key),
            "This subagent is dropped, "
            f"because it has no {'valid ' if key in header.written else ''}`{key}`.",
            "Give it a header with a `description` and a `name` that has no `:`, "
            "or move it out of `agents/`.",
            level=None if header.end else "warning",
        )


def _undescribed(text: PromptText) -> Iterator[Problem]:
    """A plugin's file does not get its first line for a description, as a project's does."""
    header = text.document.header
    is_described = header.fields.get("description") or header.fields.get("when_to_use")
    if is_described or text.kind == "output-style" or header.flag("disable-model-invocation"):
        return
    summary = (
        f"A plugin's {text.kind} with no `description` is not listed, so the model never calls it."
    )
    advice = "Give it a header with a `description`."
    if text.kind == "subagent":
        summary = "Every Markdown file here is listed as a subagent, and this has no `description`."
        advice = "Give it one, or move it out of `agents/`."
    levels: dict[str, Level] = {"subagent": "warning", "command": "info"}  # People call commands.
    yield Problem(header.span("description"), summary, advice, level=levels.get(text.kind))


def _look_alikes(text: PromptText) -> Iterator[Problem]:
    header = text.document.header
    for key in header.fields:
        proper = _keys_by_spelling(text.kind).get(_spelling(key), key)
        if proper != key and proper not in header.fields:
            effect = ", so this subagent gets every tool" if proper == "tools" else ""
            # A skill outside `.claude/` may be written for an agent that has this key.
            is_in_claude = ".claude/" in text.path
            level: Level | None = None if is_in_claude or text.kind != "skill" else "warning"
            is_harmless = header.text(key).lower() == _DEFAULTS.get(proper)
            # A permission is not for a fix to grant.
            may_fix = is_in_claude and proper != "allowed-tools"
            yield Problem(
                header.span(key),
                f"Claude Code ignores {quote(key)}{effect}.",
                f"Call it `{proper}`.",
                level="info" if is_harmless else level,
                fix=fix_by_renaming(header, key, proper) if may_fix else None,
            )


@cache
def _keys_by_spelling(kind: str) -> dict[str, str]:
    known = {_spelling(key): key for key in facts()["header-keys"][kind].split()}
    return known | {"allowedtools": "tools"} if kind == "subagent" else known


def _spelling(key: str) -> str:
    return re.sub("[-_ ]", "", key.lower()).replace("invokable", "invocable")
