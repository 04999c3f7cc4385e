from collections.abc import Iterator

from ctxlint.agents.agent_choice import launch_for
from ctxlint.agents.coloading import paid_per
from ctxlint.agents.entries import Entry
from ctxlint.agents.visible_files import document_at
from ctxlint.cuts.move import SMALLEST, UNSCOPED_RULE, Kind, Move, Risk, describe
from ctxlint.cuts.reading import reading_of
from ctxlint.cuts.search import find_moves, rule_patterns
from ctxlint.cuts.topics import Topic, topic_of
from ctxlint.findings import Problem, Waste, quote
from ctxlint.markdown import phrases
from ctxlint.markdown.prompt_text import INSTRUCTION_KINDS, PromptText
from ctxlint.markdown.sentences import sentences_with
from ctxlint.project.files import Project
from ctxlint.source import Span
from ctxlint.tokens.estimate import estimate

KINDS = INSTRUCTION_KINDS
STAYS_IN_FILE = True
_MOST_WARNINGS = 3
# `derivable-content` warns of these, with the better advice to delete them.
_DERIVABLE = (Kind.HISTORY, Kind.LAYOUT)


def check_project(project: Project) -> Iterator[Problem]:
    started = launch_for(project, model=project.settings.model, shared=True)
    moves = find_moves(started, Risk.SAFE)
    limit = project.settings.threshold("movable-tokens")
    # No text has more tokens than bytes, so a short one needs no estimate.
    long = (move for move in moves if len(move.text.encode(errors="replace")) >= limit)
    sizes = {move: estimate(move.text) for move in long if _may_warn(move)}
    largest = sorted(sizes, key=sizes.__getitem__, reverse=True)[:_MOST_WARNINGS]
    for move in moves:
        yield _of_move(move, is_warning=move in largest and sizes[move] >= limit)
    moved_whole = {move.destination.path for move in moves}
    for entry in started.startup:
        if entry.path not in moved_whole and entry.path in project.files:
            yield from _of_whole_file(project, entry, limit)


def check_file(text: PromptText, project: Project) -> Iterator[Problem]:
    if paid_per(project, text) != "launch":
        return
    for sentence in sentences_with(text.document, "movable-hook-cue"):
        if phrases.has("movable-hook", sentence.words) and not _has_hooks(project):
            yield Problem(
                sentence.span(),
                f"{quote(sentence.plain_text)} must happen every time, "
                "and an instruction only makes that likely.",
                "Run it from a git hook or a Claude Code hook, and delete the line.",
            )


def _may_warn(move: Move) -> bool:
    # Owners put an account of the architecture at launch on purpose.
    is_orientation = move.kind is Kind.REFERENCE and topic_of(move.title) is Topic.ARCHITECTURE
    return move.kind not in _DERIVABLE and not is_orientation


def _of_move(move: Move, is_warning: bool) -> Problem:
    summary, advice = describe(move)
    return Problem(
        move.span,
        summary,
        f"{advice} `ctxlint trim` does it.",
        level="warning" if is_warning else None,
        waste=Waste((move.text,), "launch"),
        involves=(move.destination.path,),
    )


def _of_whole_file(project: Project, entry: Entry, limit: int) -> Iterator[Problem]:
    """Yield advice on a file that `trim` leaves, since only its owner can judge its rules."""
    document = document_at(project, entry.path)
    if not document or entry.layer not in ("rule", "import"):
        return
    if entry.path.endswith(("AGENTS.md", "CLAUDE.md")):
        return
    size, waste = estimate(entry.text), Waste((entry.text,), "launch")
    if entry.layer == "rule" and size >= SMALLEST:
        if patterns := rule_patterns(project, reading_of(document), ""):
            yield Problem(
                Span(entry.path),
                UNSCOPED_RULE,
                f"Add `paths:` with {', '.join(map(quote, patterns))}, "
                "unless its hard rules must be known before any such file is read.",
                waste=waste,
            )
    elif entry.importer and size >= limit:
        yield Problem(
            Span(entry.path),
            f"{quote(entry.importer)} imports this file, so all of it loads at every launch.",
            "Keep at launch the rules that every task needs, and replace the import with a line "
            "that says when to read the rest.",
            waste=waste,
            involves=(entry.importer,),
        )


def _has_hooks(project: Project) -> bool:
    is_set_up = not project.files.isdisjoint(
        (".pre-commit-config.yaml", "lefthook.yml", ".husky/pre-commit")
    )
    return is_set_up or b'"hooks"' in project.head(".claude/settings.json", 100_000)
