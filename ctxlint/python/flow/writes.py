"""Everything that is written to a field, a module's variable or a closure's."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ctxlint.python.facts import model
from ctxlint.python.facts.model import ABSENT
from ctxlint.python.flow import classes, graph, limits, spellings, variables
from ctxlint.python.flow.nodes import Field, Ref, fact_of, remembered
from ctxlint.python.flow.program import Scope

CONSTRUCTORS = ("__init__", "__post_init__", "model_post_init")


class Write(NamedTuple):
    value: Ref
    guard: int
    is_guess: bool = False  # Only the attribute's name says that it is written to this class.

    @property
    def is_first(self) -> bool:
        """Tell whether it happens while the object is made."""
        return self.value.scope.name in CONSTRUCTORS or not self.value.scope.is_function


@remembered(())
def writes(field: Field) -> tuple[Write, ...]:
    if field.owner.is_class:
        every = field.owner.field(field.name)
        if field is not every:
            return tuple(each for each in writes(every) if not each.is_first)
        return *_by_methods(field), *_from_outside(field)
    return tuple(_to_variable(field))


def first_values(field: Field) -> list[Ref]:
    """Return what a field starts as, without a search of the project."""
    if not field.owner.is_class:
        return [each.value for each in writes(field)]
    makers = (
        classes.method(cls, name) for cls in classes.ancestry(field.owner) for name in CONSTRUCTORS
    )
    found = (w.value for scope in dict.fromkeys(makers) if scope for w in _own(scope, field.name))
    return list(found) or list(filter(None, [classes.declared(field.owner, field.name)]))


def _stores(scope: Scope, name: str) -> Iterator[tuple[model.Store, Write]]:
    for store in scope.body.stores:
        if store.name == name:
            yield store, Write(scope.root.ref(store.value), store.guard)


def _own(scope: Scope, name: str) -> Iterator[Write]:
    for store, write in _stores(scope, name):
        if store.owner != ABSENT and _is_on_self(scope.root.ref(store.owner)):
            yield write


def _is_on_self(owner: Ref) -> bool:
    return variables.is_any_self(owner) or getattr(owner.fact, "name", "") == "self"


def _by_methods(field: Field) -> Iterator[Write]:
    family = [each for each in classes.relatives(field.owner) if each.file.has(field.name)]
    files = dict.fromkeys(each.file for each in family)
    for scope in field.owner.program.scopes_using(files, field.name, spellings.FIELD_WRITTEN):
        around: Scope | None = scope
        while around and not around.is_class:
            around = around.parent
        if around in family:
            yield from _own(scope, field.name)


def _from_outside(field: Field) -> Iterator[Write]:
    program, family = field.owner.program, classes.relatives(field.owner)
    files = program.files_with(field.name)
    is_rare = not limits.exceeds(limits.WRITER_FILES, len(files), field)
    if not is_rare:
        names = [each.name for each in family]
        files = [file for file in files if file.has(*names)]
    for scope in program.scopes_using(files, field.name, spellings.OTHERS_FIELD_WRITTEN):
        for store, write in _stores(scope, field.name):
            if store.owner == ABSENT or _is_on_self(owner := scope.root.ref(store.owner)):
                continue
            known = classes.types_of(owner)
            if any(each.cls in family for each in known):
                yield write
            elif is_rare and not known and any(map(graph.is_open, graph.leaves(owner))):
                yield write._replace(is_guess=True)


def _to_variable(field: Field) -> Iterator[Write]:
    owner, name = field.owner, field.name
    if owner.is_function:
        scopes = list(owner.inner)
        for each in scopes:
            scopes += each.inner
    else:
        first = owner.body.facts[owner.body.variables[name]]
        # Other modules fill a registry, but seldom replace a constant.
        is_empty = isinstance(first, model.Sequence | model.Mapping) and not first[1]
        files = owner.program.files_with(name) if is_empty else [owner.file]
        scopes = owner.program.scopes_using(files, name, spellings.VARIABLE_WRITTEN)
    for scope in scopes:
        is_imported = type(fact_of(scope.module.variable(name))) is model.Import
        if scope.module is owner.module or is_imported:
            yield from (write for store, write in _stores(scope, name) if store.owner == ABSENT)
