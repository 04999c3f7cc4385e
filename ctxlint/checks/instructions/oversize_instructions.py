import math
from collections.abc import Iterator

from ctxlint.agents.coloading import load_contexts, paid_per
from ctxlint.agents.instructions import TOO_LARGE
from ctxlint.agents.launch import claude_files, launch
from ctxlint.checks.instructions._client_limits import cut_by_clients
from ctxlint.findings import Problem, Waste, quote
from ctxlint.markdown.prompt_text import INSTRUCTION_KINDS, PromptText
from ctxlint.markdown.stripping import sent_text
from ctxlint.project.files import Project
from ctxlint.source import Span
from ctxlint.tokens.estimate import estimate

KINDS = INSTRUCTION_KINDS
STAYS_IN_FILE = True
_LAUNCH_MARGIN = 1.5
_MOVE = "Move what only some tasks need to skills, docs or scoped rules, as `ctxlint trim` does"


def check_file(text: PromptText, project: Project) -> Iterator[Problem]:
    limit = project.settings.threshold("instruction-lines")
    if text.source.text.count("\n") < limit:
        return
    lines = sent_text(text.document).split("\n")
    if len(lines) > limit:
        often = paid_per(project, text)
        is_standing = often == "launch" or text.kind == "instructions"
        advice = _MOVE if is_standing else "Cut it, or split it by topic"
        yield Problem(
            Span(text.path),
            f"This file sends {len(lines):,} lines, and `instruction-lines` is {limit:,}.",
            f"{advice}. The cost is that of the excess.",
            level=None if len(lines) > limit * _margin(project, text) else "info",
            waste=Waste(("\n".join(lines[limit:]),), often),
            size=(len(lines), "lines"),
        )


def _margin(project: Project, text: PromptText) -> float:
    """Return how many times the limit a file may be before its owner would act."""
    contexts = load_contexts(project).get(text.path, ())
    if text.third_party or not any(
        each.client == "claude" or not each.occasion for each in contexts
    ):
        return math.inf
    if "instruction-lines" in project.settings.thresholds:
        return 1  # The team chose this limit.
    if text.kind == "import":
        return math.inf  # The mend is to drop the import, which `movable-instruction` says.
    if paid_per(project, text) != "launch":
        return 2.5 if text.kind == "instructions" else 3
    # The finding on the whole launch says it already.
    is_told = (
        estimate(text.source.text) > project.settings.threshold("launch-tokens") * _LAUNCH_MARGIN
    )
    return math.inf if is_told and text.path in claude_files(project) else 1.25


def check_project(project: Project) -> Iterator[Problem]:
    instructions = launch(project, shared=True).instructions
    for path, reason in instructions.skipped.items():
        if reason == TOO_LARGE:
            yield Problem(
                Span(path),
                f"Claude Code skips this file, because {reason}.",
                f"{_MOVE}.",
                level="error",
            )
    yield from _over_at_launch(
        project, {each.entry.path: each.entry.text for each in instructions.startup}
    )
    yield from cut_by_clients(project)


def check_sources(project: Project) -> Iterator[Problem]:
    from ctxlint.checks.instructions._mcp_texts import cut_mcp_texts

    return cut_mcp_texts(project)


def _over_at_launch(project: Project, texts: dict[str, str]) -> Iterator[Problem]:
    limit, whole = project.settings.threshold("launch-tokens"), "\n".join(texts.values())
    # No text has more tokens than bytes, so a short one needs no estimate.
    if len(whole.encode(errors="replace")) <= limit:
        return
    sizes = {path: estimate(text, project.settings.model) for path, text in texts.items()}
    if (total := sum(sizes.values())) > limit:
        largest = sorted(sizes, key=sizes.__getitem__, reverse=True)
        first = next(iter(texts))
        is_barely_over = (
            total <= limit * _LAUNCH_MARGIN and "launch-tokens" not in project.settings.thresholds
        )
        yield Problem(
            Span(first),
            f"Each launch loads about {total:,} tokens of instructions, imports included, "
            f"and `launch-tokens` is {limit:,}; the largest part is {quote(largest[0])}.",
            f"{_MOVE}. The cost is that of the excess.",
            tuple(
                Span(path, label=f"about {sizes[path]:,} tokens")
                for path in largest[:5]
                if path != first
            ),
            level="info" if is_barely_over else None,
            waste=Waste((whole[len(whole) * limit // total :],), "launch"),
            involves=tuple(texts),
            size=(total, "tokens"),
        )
