"""Everything in a launch that could load on demand."""

import posixpath
import re
from collections import Counter

from ctxlint.agents.agent_launch import AgentLaunch
from ctxlint.agents.entries import Entry
from ctxlint.agents.imports import mentions_in, named_path, target_of
from ctxlint.agents.third_party import is_third_party
from ctxlint.agents.visible_files import document_at
from ctxlint.cuts.destinations import Destination, Destinations, Form, Origin, scoped_rule
from ctxlint.cuts.move import SMALLEST, Kind, Move, Risk
from ctxlint.cuts.pointers import wording
from ctxlint.cuts.reading import MOSTLY_ORDERS, Reading, reading_of
from ctxlint.cuts.scopes import folder_of, folder_patterns, language_patterns, patterns_of_tests
from ctxlint.cuts.sections import SectionFinder
from ctxlint.cuts.topics import Topic, topic_of
from ctxlint.findings import Edit
from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown.authorship import is_generated
from ctxlint.project.files import Project
from ctxlint.tokens.estimate import estimate

_LONGEST = 500_000  # Characters. A longer file is data, and would take many seconds to read.
_INSTRUCTION_FILE = lazy_regex(r"(?:^|/)(?:CLAUDE|AGENTS|GEMINI)[\w.]*\.md$")
_MANUAL = lazy_regex(r"(?i)(?:^|/)(?:readme|contributing|changelog|architecture|design)\.md$")
_LOOKED_UP = (
    Topic.HISTORY,
    Topic.TROUBLE,
    Topic.TASK,
    Topic.LAYOUT,
    Topic.SETUP,
    Topic.ARCHITECTURE,
    Topic.REFERENCE,
)


def find_moves(started: AgentLaunch, riskiest: Risk) -> list[Move]:
    """Return moves that do not overlap, the safest first and then the largest."""
    project = started.visible.project
    entries = {entry.path: entry for entry in started.startup if _is_ours(project, entry)}
    documents = {path: document_at(project, path) for path in entries}
    readings = {path: reading_of(document) for path, document in documents.items() if document}
    commands = {each for reading in readings.values() for each in reading.everyday_commands}
    importers = Counter(entry.importer for entry in started.startup)
    destinations = Destinations(started)
    moves: list[Move] = []
    for path, reading in readings.items():
        entry = entries[path]
        origin = destinations.origin(path)
        has_one_subject = entry.layer != "instructions" and not _INSTRUCTION_FILE.search(path)
        may_go_whole = has_one_subject and not importers[path] and estimate(entry.text) >= SMALLEST
        whole = None
        if may_go_whole and entry.importer in readings:
            whole = _without_import(started, entry, readings, destinations.origin(entry.importer))
        elif may_go_whole and entry.layer == "rule":
            whole = _with_paths(project, reading, origin)
        if whole and whole.risk <= riskiest:
            moves.append(whole)
        elif not whole and path.endswith(".md") and not _is_for_people(entry):
            moves += SectionFinder(
                project, reading, origin, destinations, commands, riskiest, has_one_subject
            ).moves()
    return sorted(
        moves, key=lambda move: (move.risk, move.kind, -len(move.text.encode(errors="replace")))
    )


def rule_patterns(project: Project, reading: Reading, base: str) -> tuple[str, ...]:
    """Return the `paths:` that a rule lacks, if it is about one folder, language or the tests."""
    title = _title_of(reading)
    if folder := folder_of(project, base, f"{title} {reading.root.title}", reading.text):
        return folder_patterns(folder)
    if topic_of(title) is Topic.TESTS:
        return patterns_of_tests(project)
    return language_patterns(project, reading.root.title)


def _title_of(reading: Reading) -> str:
    """Return a file's one top heading, or else the words of its name."""
    headings = [each for each in reading.root.children if each.is_section]
    is_markdown = reading.document.source.path.endswith(".md")
    return headings[0].title if is_markdown and len(headings) == 1 else reading.root.title


def _is_ours(project: Project, entry: Entry) -> bool:
    """Tell whether a text is the team's own, and would survive being written again."""
    path = entry.path
    return (
        entry.layer in ("instructions", "import", "rule")
        and entry.scope == "project"
        and path in project.files
        and len(entry.text) <= _LONGEST
        and not project.is_excluded(path)
        and not is_third_party(project, path)
        and (source := project.read(path)) is not None
        and "\N{REPLACEMENT CHARACTER}" not in source.text
    )


def _is_for_people(entry: Entry) -> bool:
    """An import from outside the agents' own folders leaves the launch whole or not at all."""
    is_for_agents = entry.path.startswith(".") or _INSTRUCTION_FILE.search(entry.path)
    return entry.layer == "import" and not is_for_agents


def _with_paths(project: Project, reading: Reading, origin: Origin) -> Move | None:
    source = reading.document.source
    if reading.document.header.end or not origin.is_claude_only:
        return None
    patterns = rule_patterns(project, reading, origin.base)
    if not patterns or not _may_go_whole(reading, has_occasion=False):
        return None
    destination = scoped_rule(source.path, patterns)
    return Move(
        Kind.FOLDER,
        Risk.SAFE,
        origin,
        source.line_span(1, source.text.rstrip("\n").count("\n") + 1),
        _title_of(reading),
        destination,
        source.text,
        edits=(Edit(source.span(0, 0), destination.header),),
    )


def _without_import(
    started: AgentLaunch, entry: Entry, readings: dict[str, Reading], origin: Origin
) -> Move | None:
    """The imported file stays where it is, and the `@` line becomes a pointer to it."""
    reading, document = readings[entry.path], readings[origin.path].document
    title = _title_of(reading)
    topic = topic_of(title) or topic_of(reading.root.title)
    kind: Kind | None
    if not entry.path.endswith((".md", ".txt", ".rst")):
        kind = Kind.IMPORT
    elif topic in _LOOKED_UP or _MANUAL.search(entry.path):
        kind = Kind.IMPORT if _may_go_whole(reading, has_occasion=True) else None
    elif topic in (None, Topic.TESTS, Topic.SUBJECT, Topic.COMMITS):
        is_plain = _may_go_whole(reading, has_occasion=False)
        describes = topic or reading.directive_share(reading.root.walk()) < MOSTLY_ORDERS
        kind = (Kind.GUIDANCE if topic else Kind.IMPORT) if is_plain and describes else None
    else:
        kind = None
    project = started.visible.project
    mentions = [
        (path, mention)
        for path, each in readings.items()
        for mention in mentions_in(project, each.document)
        if (target := target_of(started.visible, path, mention))
        and project.real(target) == entry.path
    ]
    if kind is None or len({(path, mention.start) for path, mention in mentions}) != 1:
        return None
    source, mention = document.source, mentions[0][1]
    if is_generated(document, mention.start) or mention.place != "text":
        return None
    path = posixpath.relpath(f"/{entry.path}", f"/{origin.base}")
    pointer = wording("other", source.text, path, title)
    number, column = source.position(mention.start)
    line, written = source.lines[number - 1], named_path(mention.word).replace(" ", "\\ ")
    word = source.span(mention.start, mention.start + 1 + len(written))
    line_end = source.line_starts[number - 1] + len(line.rstrip())
    if not re.search(r"[^\s>*+-]", line[: column - 1] + line[column + len(written) :]):
        edits: tuple[Edit, ...] = (Edit(word, pointer),)
    elif mention.block.kind == "paragraph":
        edits = (Edit(word, f"`{path}`"), Edit(source.span(line_end, line_end), f" ({pointer})"))
    else:
        return None
    return Move(
        kind,
        kind.risk,
        origin,
        source.line_span(number),
        path,
        Destination(Form.DOC, entry.path),
        entry.text,
        pointer,
        edits=edits,
    )


def _may_go_whole(reading: Reading, has_occasion: bool) -> bool:
    return not any(
        reading.is_hard_rule(passage, has_occasion)
        or (passage.is_section and not has_occasion and topic_of(passage.title) is Topic.BINDING)
        for passage in reading.root.walk()
    )
