"""The text that a library call gives back: joins, replacements, files and templates."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ctxlint.python.facts import model
from ctxlint.python.flow import calls, classes, graph, origins
from ctxlint.python.flow.nodes import Arguments, Instance, Node, Part, Ref, fact_of
from ctxlint.python.text import paths, templates
from ctxlint.python.text.pieces import Hole, Literal, Piece, Pieces, literal_text, merge, weight

if TYPE_CHECKING:
    from ctxlint.python.text.evaluator import Evaluator

_PROSE = 10  # Characters. A library function that is given this much text is taken to return it.
_PLAIN = re.compile(r"(?:\\\W|[^\\.^$*+?()\[\]|])+")


def of_call(evaluator: Evaluator, call: Ref) -> Pieces:
    role, given, subject = calls.role(call), calls.arguments(call), calls.subject(call)
    first = next(iter(given.every), None)
    if role == "text" and subject:
        return evaluator.same_text(subject, call)
    if role == "template" and first:
        return evaluator.same_text(first, call)
    if role == "join" and subject and first:
        return evaluator.each(first, evaluator.text(subject))
    if role == "buffer":
        return evaluator.each(call, ())
    if role == "replace" and subject and len(given.positional) > 1:
        old = evaluator.text(given.positional[0])
        return _replaced(evaluator, call, evaluator.text(subject), literal_text(old), 1)
    if role == "substitute":
        return _substituted(evaluator, call)
    if role in ("format", "dollars", "render") and subject:
        return templates.fill(evaluator, call, evaluator.text(subject), role)
    if role in ("read", "template-file"):
        files = paths.files_named(subject if role == "read" else first, call)
        return merge((evaluator.text(each) for each in files), weight) or (Hole(call),)
    return (Hole(call),) if role else _of_unknown(evaluator, call)


def of_own_template(evaluator: Evaluator, call: Ref) -> Pieces:
    """Lay out a call of a project's own template class, which parses its text at run time."""
    if type(call.fact) is not model.Call:
        return ()
    if named := _of_named_template(evaluator, call):
        return named
    holder = calls.receiver(call)
    if not holder or not any("Template" in each.cls.name for each in classes.types_of(holder)):
        return ()
    made = (each for each in origins.origins(holder) if isinstance(each, Instance))
    text = merge(
        (evaluator.text(node) for each in made for node in each.arguments.every[:1]), weight
    )
    followed = merge(map(evaluator.text, graph.step(call) or ()), weight)
    if len(literal_text(followed)) * 2 >= len(known := literal_text(text)):
        return ()
    return templates.fill(evaluator, call, text, "render" if "{{" in known else "format")


def _of_named_template(evaluator: Evaluator, call: Ref) -> Pieces:
    """Lay out `load("chat.j2", name=...)`, where to follow the call does not fill the template."""
    given = calls.arguments(call)
    name = getattr(fact_of(given.positional[0]), "value", "") if given.positional else ""
    if not given.keywords or not isinstance(name, str) or not name.endswith(paths.JINJA_ENDINGS):
        return ()
    followed = merge(map(evaluator.text, graph.step(call) or ()), weight)
    if any(
        isinstance(piece, Hole) and piece.placeholder and type(piece.node) is Ref
        for piece in followed
    ):
        return ()
    text = merge(map(evaluator.text, paths.files_matching(name, call)), weight)
    return templates.fill(evaluator, call, text, "render") if text else ()


def piece_of_split(evaluator: Evaluator, leaf: Part) -> Pieces:
    """Lay out `text.split(mark)[n]`, or return nothing if the mark is not in the known text."""
    call = leaf.base
    if (
        not isinstance(call, Ref)
        or type(call.fact) is not model.Call
        or calls.role(call) != "split"
    ):
        return ()
    whole, given = calls.receiver(call), calls.arguments(call).positional
    mark = graph.constant(given[0]) if given else None
    if not whole or not isinstance(mark, str) or not mark.strip():
        return ()
    pieces = evaluator.text(whole)
    for at, piece in enumerate(pieces):
        if isinstance(piece, Literal) and mark in piece.text and isinstance(leaf.key, int):
            before, _, after = piece.text.partition(mark)
            if leaf.key == 0:
                return *pieces[:at], piece._replace(text=before)
            return piece._replace(text=after), *pieces[at + 1 :]
    # Such as what follows a file's header.
    return pieces if len(literal_text(pieces)) > 15 * _PROSE and leaf.key in (-1, 2) else ()


def _replaced(evaluator: Evaluator, call: Ref, pieces: Pieces, old: str, position: int) -> Pieces:
    new = calls.arguments(call).positional[position]
    if not any(isinstance(piece, Literal) for piece in pieces):
        # A template that is not known is taken to hold the placeholder that the code names.
        value = evaluator.text(new) if re.search(r"[{<\[$%@]", old) else ()
        return (*pieces, *value) if literal_text(value).strip() else (Hole(call),)
    found: list[Piece] = []
    for piece in pieces:
        if not old.strip() or not isinstance(piece, Literal) or old not in piece.text:
            found.append(piece)
            continue
        first, *others = piece.text.split(old)
        value = templates.placed(evaluator.value(new), call, piece, old)
        found.append(piece._replace(text=first))
        for each in others:
            found += (*value, piece._replace(text=each))
    return tuple(found)


def _substituted(evaluator: Evaluator, call: Ref) -> Pieces:
    """Lay out `re.sub(pattern, new, text)` and `compiled.sub(new, text)`."""
    given, pattern = calls.arguments(call).positional, None
    if calls.library_name(call) == "re.sub" and len(given) > 2:
        pattern, position = given[0], 1
    elif len(given) > 1 and (holder := calls.receiver(call)):
        made = calls.calls_among(graph.leaves(holder))
        pattern, position = next((e for m in made for e in calls.arguments(m).every), None), 0
    else:
        return (Hole(call),)
    written = graph.constant(pattern)
    is_plain = isinstance(written, str) and _PLAIN.fullmatch(written)
    old = re.sub(r"\\(\W)", r"\1", written) if is_plain else ""
    text = evaluator.text(given[position + 1])
    if not old and calls.callable_parts(graph.leaves(given[position])):
        return _filled_by_callback(evaluator, call, text, given[position])
    return _replaced(evaluator, call, text, old, position)


def _filled_by_callback(evaluator: Evaluator, call: Ref, text: Pieces, callback: Node) -> Pieces:
    """A function that looks each match up in one dict fills the text's placeholders from it."""
    reached = calls.callable_parts(graph.leaves(callback))
    frames = calls.enter_all(reached, Arguments(), call)
    lookups = (
        f.ref(fact.base)
        for f in frames
        for fact in f.body.facts
        if isinstance(fact, model.Index | model.Attribute) and getattr(fact, "name", "get") == "get"
    )
    tables = tuple(each for each in lookups if type(each.fact) is model.Name)
    return (
        templates.fill_by_name(evaluator, call, text, Arguments(spreads=tables)) if tables else text
    )


def _of_unknown(evaluator: Evaluator, call: Ref) -> Pieces:
    """A library's function may tidy a text, wrap it, or load a template by its name."""
    given = calls.arguments(call).every
    for each in given[:2]:
        if files := paths.templates_named(each, call):
            text = merge((evaluator.text(file) for file in files), weight)
            return templates.fill(evaluator, call, text, "render")
    callee = graph.leaves(call.at(call.fact.callee))
    is_function = len(callee) == 1 and "." in getattr(callee[0], "name", "")
    # Middleware hands its text to the next in line.
    is_next = type(call.at(call.fact.callee).fact) is model.Parameter
    for each in given if is_next else given[:1] if is_function else ():
        if len(known := literal_text(pieces := evaluator.text(each))) >= _PROSE and " " in known:
            return pieces
    return (Hole(call),)
