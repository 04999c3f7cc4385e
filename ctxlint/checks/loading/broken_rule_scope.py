import os
import posixpath
import re
from collections.abc import Iterator
from unicodedata import normalize

from ctxlint.agents.catalog import PlacedFile, catalog, paths_under
from ctxlint.agents.client_facts import facts
from ctxlint.agents.instructions import LoadedFile
from ctxlint.agents.launch import claude_files
from ctxlint.agents.scope_patterns import matches_any, may_match_under, scope_of, written_patterns
from ctxlint.agents.texts import text_at
from ctxlint.checks.loading._headers import displaced_header, fix_by_renaming, without_comment
from ctxlint.findings import Edit, Fix, Problem, Waste, quote
from ctxlint.markdown.frontmatter import Field
from ctxlint.markdown.header_yaml import quoted
from ctxlint.markdown.prompt_text import PromptText
from ctxlint.markdown.stripping import sent_text
from ctxlint.project.files import Project, per_project

_OTHER_KEYS = ("globs", "glob", "path", "Paths", "applyTo", "apply_to", "files")
_NO_FIELD = Field("", "", 0, 0)
_ALWAYS = "so this rule loads at every launch"
# What is wrong with a pattern, how to see it, and what replaces that.
_SLIPS = (
    ("it starts with `./`", r"^\./", ""),
    ("it has backslashes", r"\\(?![\[\]])", "/"),
    (
        "brackets match one character unless they are escaped",
        r"(?<!\\)\[([\w.]{2,})\]",
        r"\\[\1\\]",
    ),
    ("spaces do not separate patterns", r"(?<=\S) +(?=\S*[*/])", ", "),
    (
        "extended globs are not supported",
        r"[@+]\(([\w|.]+)\)",
        lambda m: "{" + m[1].replace("|", ",") + "}",
    ),
)


def check_project(project: Project) -> Iterator[Problem]:
    problems = [
        problem for placed, text in _scopable(project) for problem in _of(placed, text, project)
    ]
    # Several rules for languages that the project lacks are a pack, which costs nothing unused.
    waiting = [p for p in problems if p.level == "warning" and p.involves and not any(p.involves)]
    in_a_pack = set(map(id, waiting)) if len(waiting) > 1 else set()
    yield from (p._replace(level="info") if id(p) in in_a_pack else p for p in problems)


def _scopable(project: Project) -> Iterator[tuple[PlacedFile, PromptText]]:
    seen = set()
    for placed in catalog(project):
        can_be_scoped = placed.kind == "rule" or placed[1:3] == ("skill", "claude")
        text = text_at(project, placed.path) if can_be_scoped else None
        if text and not text.specimen and (text.path, placed.client) not in seen:
            seen.add((text.path, placed.client))
            yield placed, text


def _of(placed: PlacedFile, text: PromptText, project: Project) -> Iterator[Problem]:
    header = text.document.header
    if placed.client != "claude":
        yield from _of_editor(placed, text, project)
    elif "paths" in header.written and scope_of(header.fields.get("paths")):
        patterns = written_patterns(header.fields["paths"])
        for problem in _never(text, "paths", patterns, project, placed.folder):
            # A personal rule is for other projects too, which may have the files.
            if problem.level != "warning" or not os.path.isabs(placed.path):
                yield problem
        yield from _eager_imports(text, project)
    elif placed.kind == "rule":
        yield from _always(text)


def _of_editor(placed: PlacedFile, text: PromptText, project: Project) -> Iterator[Problem]:
    """Cursor and Copilot were not recorded, so nothing said of them is an error."""
    from ctxlint.agents.editor_rules import globs_of, is_unconditional

    header, client = text.document.header, facts(placed.client)
    key, globs = client["rules"]["globs"], globs_of(placed.client, header)
    if is_unconditional(placed.client, header):
        return
    if scope_of(globs):
        # How they treat `./` is not documented, so it is taken as meant.
        patterns = [glob.removeprefix("./") for glob in globs]
        for problem in _never(text, key, patterns, project, placed.folder):
            yield problem._replace(level="warning", fix=None)
    elif not globs and not header.written.get("description", _NO_FIELD).written.strip("\"'"):
        other = next((name for name in ("paths", *_OTHER_KEYS) if name in header.written), key)
        is_misnamed = other != key and bool(header.written[other].written)
        yield Problem(
            header.span(other),
            f"{client['title']} never applies this rule by itself: "
            f"it has no `{key}` or `description`.",
            f"Call `{other}` `{key}`."
            if is_misnamed
            else "Add one, unless people attach it by hand.",
            level="warning" if is_misnamed else "info",
        )


def _listing(project: Project, folder: str) -> str:
    """Return the paths from a folder, a line each, in lower case."""
    listings = _listings(project)
    if folder not in listings:
        paths = (path[len(folder) :].lstrip("/") for path in paths_under(project, folder))
        listings[folder] = normalize("NFC", "\n".join(paths).lower())
    return listings[folder]


@per_project
def _listings(project: Project) -> dict[str, str]:
    return {}


def _always(text: PromptText) -> Iterator[Problem]:
    header, source = text.document.header, text.source
    waste = Waste((sent_text(text.document),), "launch")
    if displaced := displaced_header(source, ("paths",)):
        yield displaced._replace(summary=f"{displaced.summary[:-1]}, {_ALWAYS}.", waste=waste)
    elif header.fault and "paths" in header.written:
        field = header.written["paths"]
        mended = re.sub(r"(?m)(?<=- )[*{\[!].*", _quoted_item, field.written)
        value, comment = without_comment(mended)
        if re.fullmatch(r'"[^"]*"(?:, *"[^"]*")+', value):
            mended = f"[{value}]{comment}"
        edit = Edit(source.span(field.value_start, field.end), mended)
        yield Problem(
            source.line_span(source.position(header.start)[0] + header.fault.line),
            f"This header is not valid YAML, {_ALWAYS}.",
            'Write each pattern as a quoted list item, as in `- "**/*.ts"`.',
            waste=waste,
            fix=Fix((edit,), safe=True) if mended != field.written else None,
        )
    elif "paths" not in header.written and not header.flag("alwaysApply"):
        for key in [key for key in _OTHER_KEYS if scope_of(header.fields.get(key))][:1]:
            # Another agent may read the same file through a link, and need its own key.
            is_shared = ".claude/rules/" not in text.path
            yield Problem(
                header.span(key),
                f"Claude Code ignores `{key}`, {_ALWAYS}.",
                "Add `paths` with the same patterns." if is_shared else "Call the key `paths`.",
                waste=waste,
                fix=None if is_shared else fix_by_renaming(header, key, "paths"),
            )


def _quoted_item(item: re.Match[str]) -> str:
    """In YAML any `#` after a space starts a comment, which stays outside the quotes."""
    pattern = re.split(r"[ \t]#", item[0])[0].rstrip()
    return quoted(pattern) + item[0][len(pattern) :]


def _never(
    text: PromptText, key: str, patterns: list[str], project: Project, folder: str
) -> Iterator[Problem]:
    header, listing = text.document.header, _listing(project, folder)

    def matches(pattern: object) -> bool:
        wanted = (each for each in scope_of(pattern) if not each.startswith("!"))
        return any(matches_any(normalize("NFC", each), listing) for each in wanted)

    patterns = patterns[:50]
    unmatched = [each for each in patterns if not each.startswith("!") and not matches(each)]
    is_dead = not any(not each.startswith("!") and each not in unmatched for each in patterns)
    effect = f"so this {text.kind} {'never loads' if is_dead else 'does not load for those files'}"
    slips = [
        (pattern, cause, mended)
        for pattern in unmatched
        for cause, slip, new in _SLIPS
        if (mended := re.sub(slip, new, pattern)) != pattern and matches(mended)
    ]
    field = header.written.get(key)
    for pattern, cause, mended in slips:
        at = text.source.text.find(pattern, field.value_start, field.end) if field else -1
        span = text.source.span(at, at + len(pattern)) if at >= 0 else header.span(key)
        # Inside double quotes a backslash would need an escape of its own.
        is_plain = (
            at >= 0
            and "\\" not in mended
            and (mended[0] not in "*{" or text.source.text[at - 1] in "\"'")
        )
        fix = Fix((Edit(span, mended),), safe=True) if is_plain else None
        yield Problem(
            span,
            f"{quote(pattern)} matches nothing because {cause}, {effect}.",
            f"Write {quote(mended)}.",
            fix=fix,
        )
    if is_dead and not slips and not _may_match_in_a_submodule(unmatched, project, folder):
        is_impossible = not unmatched or all(
            re.match(r"[A-Z]:|~|/(?:Users|home)/|\[", p) for p in unmatched
        )
        yield Problem(
            header.span(key),
            f"No file matches {quote(', '.join(patterns))}, {effect}.",
            "Give patterns that start from the folder which holds the client's own, or delete it.",
            level=None if is_impossible else "warning",
            involves=tuple(re.sub(r"/?[^/]*[*{\[].*", "", each).strip("/") for each in unmatched),
        )


def _may_match_in_a_submodule(patterns: list[str], project: Project, folder: str) -> bool:
    """A submodule's files are not listed, so any pattern that can reach into one may be right."""
    prefix = posixpath.join(folder, "")
    submodules = [
        each.removeprefix(prefix) for each in project.listing.submodules if each.startswith(prefix)
    ]
    return any(
        may_match_under(pattern, submodule)
        for pattern in scope_of(patterns)
        for submodule in submodules
    )


@per_project
def _imported_at_launch(project: Project) -> dict[str | None, list[LoadedFile]]:
    """Return the files that load at every launch, by the file that imports each."""
    found: dict[str | None, list[LoadedFile]] = {}
    for loaded in claude_files(project).values():
        if not loaded.patterns and not loaded.folder:
            found.setdefault(loaded.entry.importer, []).append(loaded)
    return found


def _eager_imports(text: PromptText, project: Project) -> Iterator[Problem]:
    for loaded in _imported_at_launch(project).get(text.path, ()):
        yield Problem(
            text.document.header.span("paths"),
            f"This scope does not cover the import of {quote(loaded.entry.path)}, "
            "which loads at every launch.",
            "Give that file the same `paths`, or move its text here.",
            level="warning",
            waste=Waste((loaded.entry.text,), "launch"),
        )
