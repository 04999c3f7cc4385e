"""Text that a project keeps in YAML, TOML and JSON files."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ctxlint.python.flow import calls, limits
from ctxlint.python.flow.nodes import (
    Data,
    Field,
    Node,
    Nodes,
    Part,
    Ref,
    anchor,
    remembered,
    scope_of,
)
from ctxlint.python.flow.program import Program
from ctxlint.python.text import paths
from ctxlint.source import Source

_ENDINGS = (".yaml", ".yml", ".toml", ".json")
_PROMPT_KEY = re.compile(r"(?i)(?:^|_)(?:system|prompt|instructions?|persona|backstory)(?:_|$)")
_PROSE = 40  # Characters.
# The parser would run out of stack on brackets this deep, which no real file has.
_NESTED = re.compile(r"(?:[\[{]\s*+){100}|(?:- ){100}")


def load(call: Ref) -> Nodes:
    """Return what a call such as `yaml.safe_load(file)` may read."""
    files = paths.files_named(next(iter(calls.arguments(call).every), None), call)
    return tuple(filter(None, map(parsed, files)))


def under_key(leaf: Node, in_any_table: bool) -> list[Data]:
    """Return the prose that data files hold under the key that a setting is read by."""
    start, keys = anchor(leaf), []
    while isinstance(leaf, Part):
        keys += [leaf.key] if isinstance(leaf.key, str) else []
        leaf = leaf.base
    keys += [start.name] if isinstance(start, Field) else []
    scope = scope_of(start)
    if not scope or not any(map(_PROMPT_KEY.search, keys[:2])):
        return []
    if len(keys) < 2 and not in_any_table:
        return []
    roots = filter(None, map(parsed, _files_with(scope.program, keys[0], start)))
    found = [each for root in roots for each in _prose_under(root, keys[0])]
    # The key above tells one prompt from another, where a file has many.
    closer = [data for above, data in found if above.lower() in map(str.lower, keys[1:2])]
    if not closer and in_any_table and _PROMPT_KEY.search(keys[0]):
        closer = [data for _, data in found]
    prose = [data for data in closer if len(data.value) >= _PROSE]
    return list(limits.first(limits.DATA_TEXTS, prose, start))


@remembered(None)
def parsed(file: Data) -> Data | None:
    source = file.source
    if not source or not source.path.endswith(_ENDINGS) or _NESTED.search(source.text):
        return None
    if source.path.endswith(".toml"):
        import tomllib

        try:
            return _from_toml(tomllib.loads(source.text), source)
        except tomllib.TOMLDecodeError:
            return None
    import yaml

    try:  # JSON is YAML too, and this parser tells where each value stands.
        return _from_yaml(yaml.compose(source.text, yaml.CSafeLoader), source, {})
    except yaml.YAMLError:
        return None


def _from_yaml(node: Any, source: Source, made: dict[int, Data]) -> Data | None:
    if node is None or id(node) in made:  # An alias.
        return made.get(id(node))
    start, end = node.start_mark.index, node.end_mark.index
    data = made[id(node)] = Data(node.value, source, start, end)
    if node.id == "mapping":
        data.value = {
            str(k.value) if k.id == "scalar" else "": _from_yaml(v, source, made)
            for k, v in node.value
        }
    elif node.id == "sequence":
        data.value = [_from_yaml(each, source, made) for each in node.value]
    elif node.style in ("|", ">"):
        data.start = source.text.find("\n", start, end) + 1 or end
    elif node.style:
        data.start, data.end = start + 1, end - 1
    elif not node.tag.endswith(":str"):
        data.value = None
    return data


def _from_toml(value: Any, source: Source) -> Data:
    if isinstance(value, dict):
        return Data({key: _from_toml(each, source) for key, each in value.items()}, source)
    if isinstance(value, list):
        return Data([_from_toml(each, source) for each in value], source)
    if not isinstance(value, str) or len(value) < _PROSE:
        return Data(value if isinstance(value, str) else None, source)
    # The parser keeps no places, so look for the text's start and the quotes that close it.
    start = source.text.find(value[:400])
    start = start if start >= 0 else source.text.find(value.strip().partition("\n")[0][:_PROSE])
    before = source.text[max(start - 4, 0) : max(start, 0)].rstrip("\n")
    quote = before[-3:] if before[-3:] in ('"""', "'''") else "\n"
    end = source.text.find(quote, max(start, 0))
    return Data(value, source, start, end) if 0 <= start < end else Data(value, source)


def _files_with(program: Program, key: str, place: Node) -> list[Data]:
    if (_files_with, key) not in program.known:
        project, needle = program.project, re.compile(rb"%b[\"']?\s*[:=]" % re.escape(key.encode()))
        listed = (path for ending in _ENDINGS[:3] for path in project.paths_ending(ending))
        own = (path for path in listed if not re.search(r"(?:^|/)(?:\.|tests?/|cassettes/)", path))
        holding = [
            path for path in own if needle.search(project.head(path, limits.TEXT_BYTES.most))
        ]
        read = limits.first(limits.DATA_FILES, holding, place)
        program.known[_files_with, key] = [paths.file_text(program, path) for path in read]
    return list(filter(None, program.known[_files_with, key]))


def _prose_under(root: Data, key: str) -> Iterator[tuple[str, Data]]:
    """Yield each text under a key, with the key above it."""
    pending, seen = [("", root)], {root}
    for above, data in pending:
        inner = data.value if isinstance(data.value, dict | list) else []
        for name, each in inner.items() if isinstance(inner, dict) else ((above, e) for e in inner):
            if each and each not in seen:
                seen.add(each)
                pending.append((name, each))
                if name == key and isinstance(each.value, str):
                    yield above, each
