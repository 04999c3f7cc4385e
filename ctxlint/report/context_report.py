"""`ctxlint context` for a person to read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from ctxlint.agents.agent_choice import agents_of
from ctxlint.credentials import redact
from ctxlint.report.context_view import Part, View
from ctxlint.report.display import inert, plain, tokens

MAX_WIDTH = 100
_FIGURE_WIDTH = 10
_HEADINGS = {
    "startup": ("Loaded at launch", "comes back after compaction"),
    "listed": ("Listed at launch, a line each", "comes back after compaction"),
    "on_read": ("Added by reading {reads}", "compaction can drop it"),
    "on_other_reads": ("Added when a file is read", "compaction can drop it"),
    "on_call": ("Added when called", "the latest skills come back after compaction"),
}


@dataclass
class _Node:
    label: str
    figure: str = ""
    style: str = ""
    children: list["_Node"] = field(default_factory=list)


def print_tree(view: View) -> None:
    console = Console(highlight=False)
    console.width = max(40, min(console.width, MAX_WIDTH))
    trees = [_part_tree(view, name, part) for name, part in view.parts.items() if part.rows]
    if view.reads and not view.parts["on_read"].rows:
        trees.append(_Node(f"Reading {_reads(view)} adds nothing.", style="bold"))
    if view.launch.skipped:
        trees.append(_skipped_tree(view))
    lines = [line for tree in trees for line in (*_lines(console, tree, "", ""), Text())]
    console.print(Text("\n").join(lines), soft_wrap=True, end="\n" if lines else "")
    console.print(Text("\n".join(map(plain, _summary(view)))))


def print_texts(view: View) -> None:
    """Print what is sent at launch and for the files read, each under its path."""
    for name in ("startup", "listed", "on_read"):
        for row in view.parts[name].rows:
            heading = f"==> {view.shown(row.entry.path)}{' (listed)' * (name == 'listed')} <=="
            lines = redact(row.entry.text).expandtabs(4).split("\n")
            print(plain(heading), *map(inert, lines), "", sep="\n")


def _summary(view: View) -> list[str]:
    launch, total = view.launch, view.launch_tokens
    bill = f"{tokens(total, view.exact)} tokens, {total / launch.window:.1%} of the window,"
    place = launch.visible.absolute(launch.cwd).rpartition("/")[2]
    client = f"{launch.title} {launch.facts.get('version', '(by its documentation)')}"
    lines = [f"Started in {place}/, {client} loads {bill} from these files."]
    if not total:
        lines = [f"Started in {place}/, {client} loads nothing from here."]
    lines.append(f"Not counted: {'; '.join(launch.not_counted)}.")
    if others := [agent for agent in agents_of(launch.visible.project) if agent != launch.agent]:
        lines.append(f"The project also has files for {', '.join(others)}: see --agent.")
    return lines


def _reads(view: View) -> str:
    return ", ".join(map(view.shown, view.reads))


def _part_tree(view: View, name: str, part: Part) -> _Node:
    title, compaction = _HEADINGS[name]
    # What loads on demand never loads all at once, so it has no total.
    is_paid = name in ("startup", "listed", "on_read")
    total = tokens(part.tokens, view.exact) if is_paid else ""
    aside = f" ({compaction})" if part.rows[0].compaction else ""
    tree = _Node(title.format(reads=_reads(view)) + aside, total, "bold")
    nodes: dict[str | None, _Node] = {}
    occasions: dict[str, _Node] = {}
    for entry, count, left in part.rows:
        parent, note = nodes.get(entry.importer, tree), entry.note
        if name == "on_other_reads":
            if parent is tree:
                parent = _group(tree, occasions, note)
            note = "listed" if entry.layer == "skill" else ""
        notes = "; ".join(filter(None, (note, "cut at compaction" if left == "cut" else "")))
        label = f"{_short(view, entry.path)}  ({notes})" if notes else _short(view, entry.path)
        nodes[entry.path] = _Node(label, tokens(count, view.exact))
        parent.children.append(nodes[entry.path])
    if is_paid and part.wrapper_tokens:
        added = tokens(part.wrapper_tokens, view.exact)
        tree.children.append(_Node("what the client puts around them", added, "dim"))
    return tree


def _skipped_tree(view: View) -> _Node:
    tree, reasons = _Node("Never loaded", style="bold"), dict[str, _Node]()
    for path, reason in view.launch.skipped:
        figure = (
            tokens(view.skipped_tokens[path], exact=False) if path in view.skipped_tokens else ""
        )
        _group(tree, reasons, reason).children.append(_Node(_short(view, path), figure))
    return tree


def _group(tree: _Node, groups: dict[str, _Node], label: str) -> _Node:
    if label not in groups:
        groups[label] = _Node(label, style="cyan")
        tree.children.append(groups[label])
    return groups[label]


def _short(view: View, path: str) -> str:
    home = view.launch.visible.home
    return f"~{path[len(home) :]}" if home and path.startswith(f"{home}/") else view.shown(path)


def _lines(console: Console, node: _Node, branch: str, trunk: str) -> Iterator[Text]:
    """Yield a node after `branch`, and all that is under it after `trunk`."""
    room = console.width - _FIGURE_WIDTH * bool(node.figure) - len(branch)
    first, *rest = _wrapped(console, plain(node.label), room)
    figure = node.figure and " " * (room - cell_len(first)) + node.figure.rjust(_FIGURE_WIDTH)
    yield Text.assemble(branch, (first + figure, node.style))
    yield from (Text.assemble(trunk, (line, node.style)) for line in rest)
    fork, bend, stem = (
        ("|- ", "`- ", "|  ") if console.options.ascii_only else ("├─ ", "└─ ", "│  ")
    )
    for child in node.children:
        guides = (bend, "   ") if child is node.children[-1] else (fork, stem)
        yield from _lines(console, child, *(trunk + guide for guide in guides))


def _wrapped(console: Console, label: str, room: int) -> Sequence[str]:
    if cell_len(label) <= room:
        return [label]
    return [line.plain.rstrip() for line in Text(label).wrap(console, room)]
