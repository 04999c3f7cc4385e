"""The paths under `${CLAUDE_SKILL_DIR}` and `${CLAUDE_PLUGIN_ROOT}` that lead to nothing."""

import posixpath
from collections.abc import Iterator

from ctxlint.agents.paths import folders_above, resolve
from ctxlint.checks._path_index import names_a_file, path_index
from ctxlint.checks.instructions import _claims
from ctxlint.checks.instructions._missing_paths import (
    MOST_MENTIONS,
    MOST_PATHS,
    PLACEHOLDER,
)
from ctxlint.markdown.prompt_text import PromptText
from ctxlint.markdown.references import RootedReference, rooted_references
from ctxlint.project.files import Project


def missing_rooted_paths(
    text: PromptText, project: Project
) -> Iterator[tuple[str, list[RootedReference]]]:
    """Yield each missing file's path from the root, with its mentions."""
    known = path_index(project)
    missing: dict[str, list[RootedReference]] = {}
    present = 0
    for reference in rooted_references(text.source.text):
        folder = _folder_of(reference.variable, text, project)
        if folder is None or not names_a_file(reference.path):
            continue
        target = resolve(folder, reference.path)
        if known.has(target):
            present += 1
        elif not PLACEHOLDER.search(reference.path):
            missing.setdefault(target, []).append(reference)
    document = text.document
    for target, every in list(missing.items())[:MOST_PATHS]:
        mentions = every[:MOST_MENTIONS]
        # A guide to writing plugins shows such paths in samples, none of which exists.
        claimed = [
            each
            for each in mentions
            if _claims.in_prose(document, each.start)
            or (
                _claims.in_shell_block(document, each.start)
                and (present or len(missing) == 1 or known.has(posixpath.dirname(target)))
            )
            if not _claims.is_illustration(document, each.start, each.end)
        ]
        if (
            claimed
            and not any(_claims.is_said_absent(document, m.start, m.end) for m in mentions)
            and not known.is_out_of_sight(target)
            and not known.is_output(target)
        ):
            yield target, claimed


def _folder_of(variable: str, text: PromptText, project: Project) -> str | None:
    """Return the folder that the client puts for a variable in this text, if that is known."""
    above = folders_above(text.path)
    if variable == "CLAUDE_SKILL_DIR":
        return above[0] if text.kind == "skill" else None
    if text.kind not in ("skill", "command", "subagent"):
        return None
    return next(
        (f for f in above if resolve(f, ".claude-plugin/plugin.json") in project.files), None
    )
