"""The tokens of a launch, by layer, file and section."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ctxlint.agents.agent_launch import AgentLaunch
from ctxlint.agents.entries import Entry, wrappers_of
from ctxlint.agents.launch_size import WRAPPERS
from ctxlint.agents.plugins.additions import plugin_additions
from ctxlint.cuts.outline import Passage, outline
from ctxlint.markdown.document import Document
from ctxlint.project.files import Project
from ctxlint.source import Source
from ctxlint.tokens.estimate import estimate
from ctxlint.tokens.meter import Meter

_LAYERS = {
    "instructions": "instructions",
    "import": "imports",
    "rule": "rules",
    "style": "output style",
    "hook": "hook output",
    "main-agent": "main agent",
    "memory": "memory index",
    "skill": "skill listing",
    "command": "skill listing",
    "subagent": "subagent listing",
}


class Part(NamedTuple):
    name: str
    tokens: int
    parts: tuple["Part", ...] = ()  # A layer's files, or a file's sections.


class OnDemand(NamedTuple):
    on_read: tuple[Part, ...]
    on_call: tuple[Part, ...]
    heaviest_folder: Part | None  # With what a read there adds.


class PluginBill(NamedTuple):
    """What installing a plugin adds to each launch."""

    name: str
    folder: str
    marketplace: str
    tokens: int
    layers: tuple[Part, ...]
    not_counted: tuple[str, ...]
    fault: str  # Why the client drops the whole plugin, or "".


def layers_of(launch: AgentLaunch, meter: Meter) -> tuple[Part, ...]:
    entries = (*launch.startup, *launch.listed)
    wrappers = [wrappers_of(launch.startup), wrappers_of(launch.listed)]
    counts = meter.count([*wrappers, *(entry.text for entry in entries)])
    layers = _by_layer(
        [
            *(
                (e, Part(e.path, counts[e.text], _sections(e, counts[e.text])))
                for e in launch.startup
            ),
            *((e, Part(e.path, counts[e.text])) for e in launch.listed),
        ]
    )
    around = Part(WRAPPERS, sum(counts[text] for text in wrappers))
    return (*layers, around) if around.tokens else layers


def _by_layer(files: Iterable[tuple[Entry, Part]]) -> tuple[Part, ...]:
    layers: dict[str, list[Part]] = {}
    for entry, part in files:
        layers.setdefault(_LAYERS[entry.layer], []).append(part)
    return _largest_first(
        [Part(n, total(parts), _largest_first(parts)) for n, parts in layers.items()]
    )


def on_demand(launch: AgentLaunch, meter: Meter) -> OnDemand:
    reads = launch.heaviest_reads()
    every = chain(launch.on_read, launch.on_call, *reads.values())
    counts = meter.count(entry.text for entry in every)

    def parts(entries: Sequence[Entry]) -> tuple[Part, ...]:
        return _largest_first([Part(entry.path, counts[entry.text]) for entry in entries])

    added = {folder or ".": parts(entries) for folder, entries in reads.items()}
    folders = _largest_first([Part(folder, total(each), each) for folder, each in added.items()])
    return OnDemand(parts(launch.on_read), parts(launch.on_call), next(iter(folders), None))


def plugin_bills(project: Project, meter: Meter) -> list[PluginBill]:
    additions = plugin_additions(project, meter.model)
    counts = meter.count(e.text + e.wrapper for each in additions for e in each.entries)
    bills = []
    for each in additions:
        layers = _by_layer((e, Part(e.path, counts[e.text + e.wrapper])) for e in each.entries)
        name = each.name, each.folder, each.marketplace
        bills.append(PluginBill(*name, total(layers), layers, each.not_counted, each.fault))
    return sorted(bills, key=lambda bill: -bill.tokens)


def total(parts: Sequence[Part]) -> int:
    return sum(part.tokens for part in parts)


def _largest_first(parts: Sequence[Part]) -> tuple[Part, ...]:
    return tuple(sorted(parts, key=lambda part: -part.tokens))


def _sections(entry: Entry, tokens: int) -> tuple[Part, ...]:
    """Share a file's tokens among its sections, in proportion to their estimates."""
    if not entry.path.endswith(".md") or "#" not in entry.text:
        return ()
    document = Document(Source(entry.path, entry.text))
    sizes = list(_section_sizes(outline(document), document.source.lines, tokens))
    scale = tokens / max(sum(size for _, size in sizes), 1)
    shares = [Part(title, round(size * scale)) for title, size in sizes if size]
    return _largest_first(shares) if len(shares) > 1 else ()


def _section_sizes(section: Passage, lines: list[str], whole: int) -> Iterator[tuple[str, int]]:
    """A title, or any section that is most of the file, is told apart by its subsections."""
    *_, last = section.walk()
    size = estimate("\n".join(lines[section.start : last.stop]))
    is_split = size * 2 > whole or not section.level
    subsections = [each for each in section.children if each.is_section and is_split]
    if subsections:
        size = estimate("\n".join(lines[section.start : subsections[0].start]))
    yield section.title if section.level else "(top)", size
    for each in subsections:
        yield from _section_sizes(each, lines, whole)
