"""The tokens of a launch, by layer, file and section."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from ctxlint.agents.entries import Entry, wrappers_of
from ctxlint.agents.launch import Launch
from ctxlint.markdown.document import Document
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
WRAPPERS = "client's wrappers"


class Part(NamedTuple):
    name: str
    tokens: int
    parts: tuple["Part", ...] = ()  # A layer's files, or a file's sections.


class OnDemand(NamedTuple):
    on_read: tuple[Part, ...]
    on_call: tuple[Part, ...]
    heaviest_folder: Part | None  # With what a read there adds.


def layers_of(launch: Launch, meter: Meter) -> tuple[Part, ...]:
    entries = (*launch.startup, *launch.listed)
    wrappers = [wrappers_of(launch.startup), wrappers_of(launch.listed)]
    counts = meter.count([*wrappers, *(entry.text for entry in entries)])
    files: dict[str, list[Part]] = {}
    for index, entry in enumerate(entries):
        sections = _sections(entry, counts[entry.text]) if index < len(launch.startup) else ()
        files.setdefault(_LAYERS[entry.layer], []).append(
            Part(entry.path, counts[entry.text], sections)
        )
    layers = [Part(name, total(parts), largest_first(parts)) for name, parts in files.items()]
    around = Part(WRAPPERS, sum(counts[text] for text in wrappers))
    return (*largest_first(layers), *([around] if entries else ()))


def on_demand(launch: Launch, meter: Meter) -> OnDemand:
    reads = launch.heaviest_reads()
    every = chain(launch.on_read, launch.on_call, *reads.values())
    counts = meter.count(entry.text for entry in every)

    def parts(entries: Sequence[Entry]) -> tuple[Part, ...]:
        return largest_first([Part(entry.path, counts[entry.text]) for entry in entries])

    added = {folder or ".": parts(entries) for folder, entries in reads.items()}
    folders = largest_first([Part(folder, total(each), each) for folder, each in added.items()])
    return OnDemand(parts(launch.on_read), parts(launch.on_call), next(iter(folders), None))


def total(parts: Sequence[Part]) -> int:
    return sum(part.tokens for part in parts)


def largest_first(parts: Sequence[Part]) -> tuple[Part, ...]:
    return tuple(sorted(parts, key=lambda part: -part.tokens))


def _sections(entry: Entry, tokens: int) -> tuple[Part, ...]:
    """Share a file's tokens among its top sections, in proportion to their estimates."""
    text = entry.text
    headings = Document(Source(entry.path, text)).headings if entry.path.endswith(".md") else []
    levels = [heading.level for heading in headings]
    top = next((level for level in range(1, 7) if levels.count(level) > 1), 0)
    cuts = [heading for heading in headings if heading.level <= top]
    names = ["(top)", *(text[each.start : each.end].strip("#=- \n")[:200] for each in cuts)]
    edges = [0, *(each.start for each in cuts), len(text)]
    sizes = [estimate(text[start:end]) for start, end in pairwise(edges)]
    scale = tokens / max(sum(sizes), 1)
    shares = [
        Part(name, round(size * scale)) for name, size in zip(names, sizes, strict=True) if size
    ]
    return largest_first(shares) if cuts else ()
