"""Which of the project's files an expression names."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from itertools import islice, product

from ctxlint.python.facts import model
from ctxlint.python.flow import calls, graph, limits, members, origins
from ctxlint.python.flow.nodes import Data, External, Node, Part, Ref, remembered
from ctxlint.python.flow.program import Program

ANY = "*"
_MOST = limits.PATHS.most  # Also the spellings of a path.
JINJA_ENDINGS = (".j2", ".jinja", ".jinja2")
_TEMPLATE_ENDINGS = (*JINJA_ENDINGS, ".prompt", ".md", ".txt")
_FILE_NAME = re.compile(r"[\w./-]{3,100}")


def files_named(node: Node | None, call: Ref) -> list[Data]:
    """Return the text of each file that a path, or an open file, may be."""
    found = (
        file for each in (spellings(node) if node else ()) for file in files_matching(each, call)
    )
    return list(limits.first(limits.PATHS, list(dict.fromkeys(found)), call))


def templates_named(node: Node, call: Ref) -> list[Data]:
    """Return the template that a constant such as `chat/system` names, in any folder."""
    name = graph.constant(node)
    if not isinstance(name, str) or not _FILE_NAME.fullmatch(name):
        return []
    if name.endswith(_TEMPLATE_ENDINGS):
        return files_matching(name, call)
    endings = _TEMPLATE_ENDINGS[:4] if "/" in name else ()
    return [file for ending in endings for file in files_matching(name + ending, call)]


def files_matching(pattern: str, call: Ref) -> list[Data]:
    """Return the files whose paths end most like a pattern, and of those the nearest."""
    program = call.scope.program
    *folders, name = posixpath.normpath(pattern.replace("\\", "/")).split("/")
    ending = name.rpartition(ANY)[2]
    if not ending.strip(".") or name.endswith(".py"):
        return []
    if (key := (files_matching, ending)) not in program.known:
        program.known[key] = program.project.paths_ending(ending)
    found: list[str] = program.known[key]
    is_named = bool(name.rpartition(".")[0].strip(ANY)) or ANY not in name
    found, depth = _ending_in(found, [name]), 0
    for depth in range(1, len(folders) + 1):
        closer = _ending_in(found, [*folders[-depth:], name]) if folders[-depth] != ANY else found
        if not closer:
            break
        found, is_named = closer, is_named or folders[-depth] != ANY
    here = call.scope.file.path.split("/")
    shared = {path: len(posixpath.commonprefix([path.split("/"), here])) for path in found}
    nearest = [path for path in found if shared[path] == max(shared.values())]
    is_specific = is_named and (
        not limits.exceeds(limits.PATHS, len(nearest), call)
        if ANY in name
        else len(nearest) <= 1 + depth
    )
    return list(filter(None, (file_text(program, path) for path in nearest))) if is_specific else []


def file_text(program: Program, path: str) -> Data | None:
    if (file_text, path) not in program.known:
        project = program.project
        is_usable = project.is_file(path) and not project.is_excluded(path)
        is_text = is_usable and b"\0" not in project.head(path, 512)
        if is_text and project.size(path) > limits.TEXT_BYTES.most:
            program.limits.note(limits.TEXT_BYTES, path)
            is_text = False
        source = project.read(path) if is_text else None
        program.known[file_text, path] = source and Data(source.text, source, 0, len(source.text))
    found: Data | None = program.known[file_text, path]
    return found


def _ending_in(paths: list[str], names: list[str]) -> list[str]:
    pattern = re.compile("(?:^|/)" + re.escape("/".join(names)).replace(r"\*", "[^/]*") + r"\Z")
    return [path for path in paths if pattern.search(path)]


@remembered((ANY,))
def spellings(node: Node) -> tuple[str, ...]:
    """Return what a path may be, with `*` for what is not known."""
    if isinstance(node, Ref) and type(node.fact) is model.Name and node.fact.name == "__file__":
        return (node.scope.file.path,)
    following = graph.step(node)
    if following is None:
        following = origins.origins(node) if graph.is_open(node) else ()
        if following in ((), (node,)):
            return _distinct(_of_leaf(node))
    return _distinct(each for other in following for each in spellings(other))


def _distinct(found: Iterable[str]) -> tuple[str, ...]:
    tidy = (re.sub(r"\*+", ANY, each) for each in found)
    return tuple(islice(dict.fromkeys(tidy), _MOST))


def _of_leaf(leaf: Node) -> Iterable[str]:
    if isinstance(value := members.literal(leaf), str):
        return (value,) if len(value) < 200 and "\n" not in value else ()
    if isinstance(leaf, Part) and leaf.key == "parent":
        return (posixpath.dirname(each) or ANY for each in spellings(leaf.base))
    if not isinstance(leaf, Ref) or isinstance(leaf, External):
        return (ANY,)
    if type(leaf.fact) is model.Const:
        return ()
    if type(leaf.fact) is model.Slice:
        return _without_start(leaf)
    if type(leaf.fact) is model.Operation and leaf.fact.operator in (
        "text",
        "Add",
        "Div",
        "format",
    ):
        operands = leaf.fact.operands[:1] if leaf.fact.operator == "format" else leaf.fact.operands
        return _joined(map(leaf.at, operands), "/" if leaf.fact.operator == "Div" else "")
    return _of_call(leaf) if type(leaf.fact) is model.Call else (ANY,)


def _without_start(cut: Ref) -> Iterable[str]:
    """Spell `name[7:]` or `name[len("file://"):]`."""
    if cut.fact.lower == model.ABSENT or cut.fact.upper != model.ABSENT:
        return (ANY,)
    lower, start = cut.at(cut.fact.lower), ""
    length = graph.constant(lower)
    if type(lower.fact) is model.Call and calls.last_name(lower) == "len":
        start = str(graph.constant(next(iter(calls.arguments(lower).positional), None)))
        length = len(start)
    if not isinstance(length, int):
        return (ANY,)
    whole = spellings(cut.at(cut.fact.base))
    return (each[length:] if each.startswith(start) else ANY for each in whole)


def _of_call(call: Ref) -> Iterable[str]:
    role, given, subject = calls.role(call), calls.arguments(call).positional, calls.subject(call)
    own = [subject] if subject and subject not in given else []
    if role == "path":
        return _joined([*own, *given], "/")
    if role in ("text", "open", "read") and subject:
        return spellings(subject)
    if role == "folder" and subject:
        return (posixpath.dirname(each) or ANY for each in spellings(subject))
    if role == "sibling" and subject and given:
        return (
            posixpath.join(posixpath.dirname(path), name)
            for path in spellings(subject)
            for name in spellings(given[0])
        )
    if role == "suffix" and subject and given:
        return (
            posixpath.splitext(path)[0] + name
            for path in spellings(subject)
            for name in spellings(given[0])
        )
    if role == "format" and subject:
        return (re.sub(r"\{[^}]*\}", ANY, each) for each in spellings(subject))
    return (ANY,)


def _joined(nodes: Iterable[Node], separator: str) -> Iterable[str]:
    *leading, last = [*nodes] or [Data("")]
    names = spellings(last) or (ANY,)
    # A whole file name is found by itself, without a search for the callers that give its folder.
    is_whole = separator and all("." in name and ANY not in name for name in names)
    known = (not (is_whole and any(map(graph.is_open, graph.leaves(node)))) for node in leading)
    options = [
        (spellings(n) if is_known else ()) or (ANY,)
        for n, is_known in zip(leading, known, strict=True)
    ]
    options.append(names)
    return (separator.join(each) for each in islice(product(*options), _MOST))
