"""Fills placeholders: those of `str.format`, `%`, `string.Template` and Jinja."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import count
from typing import TYPE_CHECKING

from ctxlint.python.facts import model
from ctxlint.python.flow import calls, graph, members, origins
from ctxlint.python.flow.nodes import Access, Arguments, Node, Nodes, Ref, fact_of, part
from ctxlint.python.libraries import clocks
from ctxlint.python.text import paths
from ctxlint.python.text.pieces import (
    Hole,
    Literal,
    Piece,
    Pieces,
    Probe,
    TemplateExpression,
    merge,
    weight,
)

if TYPE_CHECKING:
    from ctxlint.python.text.evaluator import Evaluator

_BRACES = re.compile(r"\{\{|\}\}|\{(?P<name>\w*)(?P<rest>[.\[!:][^{}\n]*)?\}")
_DOLLARS = re.compile(r"\$\$|\$\{?(?P<name>[A-Za-z_]\w*)\}?")
_ANY_BRACKETS = re.compile(r"[{<\[%$@]{1,3} ?(?P<name>[A-Za-z_]\w*) ?[}>\]%@]{0,2}")
_PERCENT = re.compile(r"%%|%(?:\((?P<name>\w+)\))?[-+#0\d.]*[sdrf]")
# Some projects give Jinja the shell's `${name}` for its brackets.
_JINJA = re.compile(
    r"\{#[^#]*+#\}|\{\{-?(?P<code>[^{}]{1,400}?)-?\}\}|\$\{(?P<shell>\w+)\}"
    r"|\{%[-+]?\s*(?P<tag>\w+)(?P<rest>[^%]*+(?:%(?!\})[^%]*+){0,9})%\}"
)
_VARIABLE = re.compile(r"""(?<![\w.|"'])([A-Za-z_]\w*)((?:\.\w+)*)""")
_QUOTED = re.compile(r""""([^"]*)"|'([^']*)'""")
Lookup = Callable[[re.Match[str], Literal], Pieces]


def fill(evaluator: Evaluator, call: Ref, template: Pieces, style: str) -> Pieces:
    """Lay out a call that gives a template its values."""
    if not any(isinstance(piece, Literal) for piece in template):
        return (Hole(call),)
    given = calls.arguments(call)
    if style != "format" or calls.method_name(call) != "format":
        given = Arguments((), given.keywords, None, (*given.positional, *given.spreads))
    if style == "render":
        return _Jinja(evaluator, call, given).render(template)
    numbers = count()

    def look_up(match: re.Match[str], piece: Literal) -> Pieces:
        name, rest = match["name"], match.groupdict().get("rest") or ""
        position = int(name) if name.isdecimal() else None if name else next(numbers)
        found = calls.argument(given, name, position)
        found = _attributes(found, re.split(r"[\[!:]", rest)[0])
        return _value(evaluator, found, call, piece, match[0])

    return _filled(template, _BRACES if style == "format" else _DOLLARS, look_up)


def fill_chat(evaluator: Evaluator, call: Ref, template: Pieces) -> Pieces:
    """Lay out a message of a chat template, which a later call gives its values."""
    return (
        fill(evaluator, call, template, "format")
        if any(isinstance(p, Literal) for p in template)
        else template
    )


def with_holes(near: Ref, template: Pieces) -> Pieces:
    """Make a hole of each placeholder that no call in sight has filled."""

    def look_up(match: re.Match[str], piece: Literal) -> Pieces:
        if not match["name"].isidentifier():
            return (piece._replace(text=match[0]),)
        span = piece.span_of(match[0]) or near.span
        return (Hole(TemplateExpression(match["name"], span), placeholder=span),)

    return _filled(template, _BRACES, look_up)


def fill_by_name(evaluator: Evaluator, call: Ref, template: Pieces, given: Arguments) -> Pieces:
    """Lay out a template whose brackets are the project's own, as in `<<name>>` or `[[name]]`."""

    def look_up(match: re.Match[str], piece: Literal) -> Pieces:
        found = calls.argument(given, match["name"])
        known = tuple(e for e in found if not all(map(graph.is_open, graph.leaves(e))))
        return _value(evaluator, known, call, piece, match[0])

    return _filled(template, _ANY_BRACKETS, look_up)


def fill_percent(evaluator: Evaluator, whole: Ref, template: Ref, values: Ref) -> Pieces:
    numbers, pieces = count(), evaluator.text(template)

    def look_up(match: re.Match[str], piece: Literal) -> Pieces:
        is_tuple = type(values.fact) is model.Sequence
        key = match["name"] or (next(numbers) if is_tuple else None)
        found = values if key is None else part(values, Access.KEY, key)
        return _value(evaluator, (found,), whole, piece, match[0])

    is_text = any(isinstance(piece, Literal) and "%" in piece.text for piece in pieces)
    return _filled(pieces, _PERCENT, look_up) if is_text else (Hole(whole),)


def placed(pieces: Pieces, call: Ref, template: Literal, token: str) -> Pieces:
    """Return a value's pieces as they stand in a template."""
    span = template.span_of(token) if any(isinstance(piece, Hole) for piece in pieces) else None
    found = [
        p._replace(entry=call, placeholder=span, finest=clocks.of_code(token))
        if isinstance(p, Hole) and not p.entry
        else p
        for p in pieces
    ]
    return tuple(p._replace(is_other_branch=True) if template.is_other_branch else p for p in found)


def _value(evaluator: Evaluator, found: Nodes, call: Ref, piece: Literal, token: str) -> Pieces:
    if not found:  # It may be filled by a later call.
        return (piece._replace(text=token),)
    evaluator.joins.update((each, call) for each in found)
    return placed(merge(map(evaluator.value, found), weight), call, piece, token)


def _attributes(found: Nodes, path: str) -> Nodes:
    for name in filter(None, path.split(".")):
        by_key = (part(each, Access.KEY, name) for each in found if _is_dict(each))
        by_name = (
            m for each in found if not _is_dict(each) for m in members.attribute(each, name, None)
        )
        found = (*by_key, *by_name)
    return found


def _is_dict(node: Node) -> bool:
    return any(type(fact_of(leaf)) is model.Mapping for leaf in graph.leaves(node))


def _filled(template: Pieces, pattern: re.Pattern[str], look_up: Lookup) -> Pieces:
    found: list[Piece] = []
    for piece in template:
        if not isinstance(piece, Literal):
            found.append(piece)
            continue
        text, done = "", 0
        for match in pattern.finditer(piece.text):
            text, done = text + piece.text[done : match.start()], match.end()
            if match[0] in ("{{", "}}", "$$", "%%"):
                text += match[0][0]
            else:
                found += (piece._replace(text=text), *look_up(match, piece))
                text = ""
        found.append(piece._replace(text=text + piece.text[done:]))
    return tuple(each for each in found if not isinstance(each, Literal) or each.text)


class _Jinja:
    """Keeps the text of every branch, and of one pass of each loop."""

    def __init__(self, evaluator: Evaluator, call: Ref, given: Arguments) -> None:
        self.evaluator, self.call, self.given = evaluator, call, given
        self.own: dict[str, Nodes] = {}  # What the template's loops and `set` tags bind.
        self.included: set[Node] = set()

    def render(self, template: Pieces) -> Pieces:
        return _filled(template, _JINJA, self._tag)

    def _tag(self, match: re.Match[str], piece: Literal) -> Pieces:
        if code := match["code"] or match["shell"]:
            return self._shown(code.strip(), piece, match[0])
        tag, rest = match["tag"], (match["rest"] or "").rstrip("-+ ")
        if tag in ("include", "extends") and (name := _QUOTED.search(rest)):
            files = paths.files_matching(name[1] or name[2] or "", self.call)
            new = [each for each in files if each not in self.included][:1]
            self.included.update(new)
            return tuple(p for each in new for p in self.render(self.evaluator.text(each)))
        names, sign, code = rest.partition(" in " if tag == "for" else "=")
        if tag not in ("for", "set") or not sign:
            return ()
        values = tuple(self._variables(code))
        bound = tuple(part(each, Access.EACH) for each in values) if tag == "for" else values
        self.own |= dict.fromkeys(re.findall(r"\w+", names), bound)
        if tag == "set" or "sort" in code:
            return ()
        return placed(tuple(Hole(each, Probe.ORDER) for each in values), self.call, piece, match[0])

    def _shown(self, code: str, piece: Literal, token: str) -> Pieces:
        found = tuple(self._variables(code))
        if "(" in code.partition("|")[0] and not _is_supplied(found):
            span = piece.span_of(token) or self.call.span
            return (Hole(TemplateExpression(code, span), entry=self.call, placeholder=span),)
        if not found:
            return placed(
                (Hole(TemplateExpression(code, self.call.span)),), self.call, piece, token
            )
        return _value(self.evaluator, found, self.call, piece, token)

    def _variables(self, code: str) -> Iterator[Node]:
        shown = re.split(r"\bif\b|\|", _QUOTED.sub('""', code))[0]
        for match in _VARIABLE.finditer(shown):
            name, path = match.groups()
            if shown[match.end() :].startswith("("):  # A method: take what it is called on.
                path = path.rpartition(".")[0]
            found = self.own.get(name) or calls.argument(self.given, name)
            yield from _attributes(found, path)


def _is_supplied(found: Nodes) -> bool:
    return any(not graph.is_open(each) for node in found for each in origins.origins(node))
