"""An `@path` in a skill, command, subagent or output style, where imports work differently."""

import re
from collections.abc import Iterator
from itertools import islice
from posixpath import dirname, relpath

from ctxlint.agents.catalog import PlacedFile
from ctxlint.agents.paths import resolve
from ctxlint.agents.visible_files import checked_files
from ctxlint.findings import Edit, Fix, Problem, quote
from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown import stance
from ctxlint.markdown.prompt_text import PromptText
from ctxlint.project.files import Project

_REFERENCE = lazy_regex(r"@(?<!\S@)((?:\$\{?CLAUDE_\w+\}?/)?[\w./-]{1,300}\.\w+)")
_MOST = 200
_A_HABIT = 3


def body_import_problems(
    text: PromptText, placed: PlacedFile, project: Project
) -> Iterator[Problem]:
    """Many such words in sentences are the author's way to cite a file, and make one finding."""
    problems = list(_each(text, placed, project))
    in_sentences = [problem for problem in problems if problem.fix and problem.level]
    if len(in_sentences) > _A_HABIT:
        first, *others = in_sentences
        related = tuple(other.span._replace(label="nor does this") for other in others[:20])
        problems = [problem for problem in problems if not (problem.fix and problem.level)]
        problems.append(first._replace(related=related, level="info", fix=None))
    return iter(problems)


def _each(text: PromptText, placed: PlacedFile, project: Project) -> Iterator[Problem]:
    document = text.document
    judge = _from_own_folder if text.kind in ("skill", "command") else _never_expanded
    for found in islice(_REFERENCE.finditer(text.source.text, document.header.end), _MOST):
        # The Markdown is parsed last, since few of these words name a file.
        for problem in judge(text, placed, project, found):
            block = document.block_at(found.start())
            is_cited = not block or stance.is_example(document, block)
            if not is_cited and not stance.is_mention(document, found.start()):
                yield problem


def is_alone_on_its_line(text: str, start: int, end: int) -> bool:
    """Tell an import from a pointer in a sentence, which the model can follow by itself."""
    before, after = text[text.rfind("\n", 0, start) + 1 : start], text[end : end + 200]
    return not before.strip(" \t-*") and not after.partition("\n")[0].strip()


def _from_own_folder(
    text: PromptText, placed: PlacedFile, project: Project, found: re.Match[str]
) -> Iterator[Problem]:
    visible, written, folder = checked_files(project), found[1], dirname(placed.path)
    is_plugin = placed.client == "plugin"
    variable, _, rest = written.partition("/") if written[0] == "$" else ("", "", written)
    if variable.startswith("${") or (variable and "SKILL_DIR" not in variable):
        return
    # A project's own skill is called in the project; a plugin's is called somewhere else.
    if (
        not variable
        and not is_plugin
        and visible.has(visible.spelled(resolve(placed.folder, rest)))
    ):
        return
    bases = (folder, placed.folder) if is_plugin and placed.folder else (folder,)
    targets = (visible.spelled(resolve(base, rest)) for base in bases)
    target = next(filter(visible.has, targets), None)
    if not target or (is_plugin and "/" not in rest and dirname(target) != folder):
        return
    base, start = (placed.folder, "${CLAUDE_PLUGIN_ROOT}/") if is_plugin else (placed.folder, "")
    if text.kind == "skill":
        base, start = folder, "${CLAUDE_SKILL_DIR}/"
    proper, span = f"@{start}{relpath(target, base or '.')}", text.source.span(*found.span())
    cause = "the variable needs braces" if variable else "it is looked for in the working folder"
    yield Problem(
        span,
        f"{quote(found[0])} loads nothing because {cause}.",
        f"Write {quote(proper, 200)} to load it, or drop the `@` and say when to read it.",
        level=None if is_alone_on_its_line(text.source.text, *found.span()) else "warning",
        fix=Fix((Edit(span, proper),)),
        involves=(target,),
    )


def _never_expanded(
    text: PromptText, placed: PlacedFile, project: Project, found: re.Match[str]
) -> Iterator[Problem]:
    visible, rest = checked_files(project), re.sub(r"^\$[^/]*/", "", found[1])
    targets = (
        visible.spelled(resolve(base, rest)) for base in (placed.folder, dirname(placed.path))
    )
    if target := next(filter(visible.has, targets), None):
        kind = "a subagent" if text.kind == "subagent" else "an output style"
        yield Problem(
            text.source.span(*found.span()),
            f"{quote(found[0])} loads nothing because `@` is plain text in {kind}.",
            "Put the text here, or say in words when to read the file.",
            level="warning" if is_alone_on_its_line(text.source.text, *found.span()) else "info",
            involves=(target,),
        )
