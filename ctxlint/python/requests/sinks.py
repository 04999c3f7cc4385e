"""The calls that send a prompt, found in syntax and resolved through imports."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from ctxlint.python.facts import model
from ctxlint.python.facts.files import SourceFile
from ctxlint.python.flow import calls, classes, graph, limits, local, origins, spellings
from ctxlint.python.flow.callers import uses, uses_in
from ctxlint.python.flow.nodes import (
    Access,
    Arguments,
    Class,
    External,
    Function,
    Node,
    Nodes,
    Part,
    Ref,
    part,
)
from ctxlint.python.flow.program import Program
from ctxlint.python.libraries import tables
from ctxlint.python.libraries.tables import Sink
from ctxlint.python.requests.drafts import Draft

_LONGEST_CALL = 600  # Characters between the name of a call and one of its keywords.
_INCIDENTAL = re.compile(r"\.(?:__init__|with_\w+_response)\b")
_PAYLOAD_KEYS = ("model", "anthropic_version")  # Bedrock takes the model beside the body.
_HTTP = Sink(
    "http", (), tools=("tools",), system=("system", "instructions"), messages=("messages",)
)


def sdk_drafts(program: Program) -> list[Draft]:
    found: dict[Ref, Draft] = {}
    every = tables.sinks(program.project.settings.python)
    for sink in every:
        importers = _importers(program, sink, every)
        for name in sink.calls if importers or sink.signs or not sink.packages else ():
            for call, callee, given in _uses(program, sink, name, importers):
                if call not in found and _is_sink(
                    sink, name, callee, given, call.scope.file in importers or name.count(".") > 1
                ):
                    found[call] = _draft(call, sink, given)
    return [*found.values(), *_payloads(program)]


def _importers(program: Program, sink: Sink, every: list[Sink]) -> list[SourceFile]:
    """Return the files that may import a sink's library. A framework's own repository has none."""
    found: list[SourceFile] = []
    for package in sink.packages:
        files = program.files_with(package)
        names = (name for each in every if package in each.packages for name in each.calls)
        classes = [f"class {name}{end}" for name in names if name[0].isupper() for end in ":(["]
        own = (file for file in files if f"/{package}/" in f"/{file.path}")
        if not any(file.holds(each) for file in own for each in classes):
            found += (file for file in files if file.lines_using(package, spellings.IMPORTED))
    return found


def place(given: Arguments, where: str) -> Nodes:
    """Return an argument by its keyword or position, or a dotted path into one."""
    first, *path = where.split(".")
    found = calls.argument(given, first, int(first) if first.isdecimal() else None)
    for name in path:
        inner = (part(each, how, name) for each in found for how in (Access.KEY, Access.ATTRIBUTE))
        known = (leaf for each in inner for leaf in graph.leaves(each))
        found = tuple(
            dict.fromkeys(e for e in known if getattr(e, "key", None) != name or graph.is_open(e))
        )
    return found


def _draft(call: Ref, sink: Sink, given: Arguments) -> Draft:
    def parts(places: tuple[str, ...]) -> Nodes:
        kept = (each for each in places if sink.displaced.get(each) not in given.keywords)
        return tuple(dict.fromkeys(node for each in kept for node in place(given, each)))

    return Draft(
        call,
        "sdk",
        parts(sink.system),
        parts(sink.messages),
        parts(sink.tools),
        sink,
        given,
        sink.agent or "previous_response_id" in given.keywords,
    )


def _uses(
    program: Program, sink: Sink, name: str, importers: list[SourceFile]
) -> Iterator[tuple[Ref, Node, Arguments]]:
    *path, last = name.split(".")
    files = program.files_with(last)
    if path and path[-1].islower():
        # The client can come from anywhere, so the search is for the method.
        pattern = rf"{re.escape(path[-1])}\s*\.\s*(?:with_\w+\s*\.\s*)?{last}\b"
        files = [file for file in files if file.has(path[-1])]
        for scope in program.scopes_matching(files, pattern):
            yield from uses_in(scope, last)
        return
    if sink.needs:
        call = rf"{last}\((?=(?s:.{{0,{_LONGEST_CALL}}}?)\b(?:{'|'.join(sink.needs)})\s*=[^=])"
        files = [file for file in files if importers and file.has(*sink.needs)]
        for scope in program.scopes_matching(files, call):
            yield from uses_in(scope, last)
        return
    signs = [each for each in sink.signs if each.isidentifier()]
    if signs and sink.packages:
        files = [file for file in files if file.has(*signs)]
    elif sink.packages:
        # The client may be made in one file and used in another, which then names the first.
        stems = {file.path[:-3].removesuffix("/__init__").rpartition("/")[2] for file in importers}
        near = [file for file in files if file in importers or file.has(*stems)]
        files = (
            near if len(near) <= limits.CLIENT_FILES.most else [f for f in near if f in importers]
        )
        for unread in (file for file in near if file not in files):
            program.limits.note(limits.CLIENT_FILES, unread.path)
    yield from uses(program, last, files)
    if last[0].isupper():
        yield from _by_subclasses(program, [file for file in files if file in importers])


def _by_subclasses(
    program: Program, files: list[SourceFile]
) -> Iterator[tuple[Ref, Node, Arguments]]:
    """Yield each `super().__init__(...)` of a class that extends a library's."""
    for scope in program.scopes_matching(files, r"super\(\)\s*\.\s*__init__"):
        if scope.owner and classes.library_bases(scope.owner):
            yield from uses_in(scope, "__init__")


def _is_sink(sink: Sink, name: str, callee: Node, given: Arguments, is_imported: bool) -> bool:
    written, options = local.dotted(callee) if isinstance(callee, Ref) else "", graph.leaves(callee)
    if not sink.sdk:  # One that the settings name.
        return _ends_with(written, name)
    if options and all(isinstance(each, Function | Class) for each in options):
        return False
    if sink.needs and not any(_has(given, keyword, False) for keyword in sink.needs):
        return False
    known = list(filter(None, map(calls.qualified_name, options)))
    if _is_from_package(known, sink, name):
        return True
    is_named = any(_ends_with(each, name) for each in (written, *known))
    if is_named and any(_has(given, keyword, is_imported) for keyword in sink.signs):
        return True
    far = () if known else map(calls.qualified_name, origins.near_origins(callee))
    return _is_from_package(far, sink, name)


def _is_from_package(names: Iterable[str], sink: Sink, name: str) -> bool:
    own = (each for each in names if each.partition(".")[0].removesuffix("_core") in sink.packages)
    return any(_ends_with(each, name) for each in own)


def _ends_with(dotted: str, name: str) -> bool:
    return f".{_INCIDENTAL.sub('', dotted)}".endswith(f".{name}")


def _has(given: Arguments, keyword: str, is_likely: bool) -> bool:
    """With `is_likely`, a `**kwargs` that is only passed on is taken to hold the keyword."""
    if keyword in given.keywords or (is_likely and given.spreads):
        return True
    found = (leaf for node in place(given, keyword) for leaf in graph.leaves(node))
    return any(
        not isinstance(e, Part | External) or getattr(e, "key", keyword) != keyword for e in found
    )


def _payloads(program: Program) -> Iterator[Draft]:
    """Yield the bodies that are posted without an SDK."""
    files = [file for file in program.files_with("messages") if file.has(*_PAYLOAD_KEYS)]
    for scope in program.scopes_matching(files, r"""["']messages["']\s*:"""):
        for ref in scope.refs(model.Mapping):
            keys = {getattr(ref.at(at).fact, "value", None) for at in ref.fact.keys if at >= 0}
            # A record of a conversation has the same two keys, and an id of its own.
            if (
                "messages" in keys
                and not keys.isdisjoint(_PAYLOAD_KEYS)
                and keys.isdisjoint(("id", "_id"))
            ):
                final = last_version(ref)
                if not _is_spread(final):
                    yield _draft(ref, _HTTP, Arguments(spreads=(final,)))._replace(evidence="shape")


def last_version(ref: Ref) -> Ref:
    """Return an object after the changes that its own function makes to it."""
    versions = {ref.index}
    for at in range(ref.index + 1, len(facts := ref.frame.body.facts)):
        fact = facts[at]
        if isinstance(fact, model.Choice):
            is_version = not versions.isdisjoint(fact[1:])
        else:
            is_version = getattr(fact, "before", None) in versions or (
                isinstance(fact, model.Update | model.Passed | model.Touched)
                and fact.base in versions
            )
        if is_version:
            versions.add(at)
    return ref.at(max(versions))


def _is_spread(payload: Ref) -> bool:
    """A dict that becomes a call's keywords is found through that call."""
    every = (fact for fact in payload.frame.body.facts if type(fact) is model.Call)
    return any(("**", payload.index) in zip(f.names, f.arguments, strict=True) for f in every)
