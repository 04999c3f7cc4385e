"""What is recorded about a body of code: a graph of its expressions, in single-assignment form.

Facts name each other by their index in `Body.facts`. A local variable is not a fact: each use
points straight at the value that it holds there. A change in place, such as `parts.append(x)`,
makes a new fact that points at the one before.
"""

from typing import Any, Literal, NamedTuple

ABSENT = -1
RECEIVER = -1  # The slot of `x` in `x.method()`.
CAPTURED = "^"  # Starts the name of an argument that stands for a closure's variable.
# The first line and column, and the last. Columns count UTF-8 bytes from 0, as the parser does.
Position = tuple[int, int, int, int]
Key = tuple[int, int]  # The line and column at which a definition starts.
MODULE: Key = (0, 0)
# The methods of built-in containers and buffers that change them.
MUTATORS = frozenset({
    "append", "appendleft", "extend", "insert", "add", "update", "setdefault", "write", "sort",
    "reverse", "pop", "popleft", "remove", "discard", "clear",
})  # fmt: skip


class Const(NamedTuple):
    value: str | float | None


class Parameter(NamedTuple):
    name: str
    kind: Literal["plain", "keyword", "*", "**"]
    default: int


class Name(NamedTuple):
    """A variable of an enclosing function, the module or the built-ins."""

    name: str


class Import(NamedTuple):
    module: str
    level: int
    name: str  # "" stands for the module itself.


class Define(NamedTuple):
    name: str
    key: Key
    last_line: int
    is_class: bool
    decorators: tuple[str, ...]  # Their dotted names, as written.
    bases: tuple[int, ...]


class Attribute(NamedTuple):
    base: int
    name: str


class Index(NamedTuple):
    base: int
    key: int


class Slice(NamedTuple):
    base: int
    lower: int
    upper: int
    stride: int
    guard: int


class Call(NamedTuple):
    callee: int
    arguments: tuple[int, ...]
    names: tuple[str, ...]  # For each argument: its keyword, "", "*" or "**".
    guard: int


class Operation(NamedTuple):
    """An operator, by the name of its `ast` class, or `text`, `format`, `unpack` or `unknown`."""

    operator: str
    operands: tuple[int, ...]


class Sequence(NamedTuple):
    kind: Literal["list", "tuple", "set"]
    items: tuple[int, ...]


class Mapping(NamedTuple):
    keys: tuple[int, ...]  # ABSENT for `**other`.
    values: tuple[int, ...]


class Choice(NamedTuple):
    test: int  # ABSENT where nothing in the code decides, as after `try`.
    then: int
    otherwise: int


class Guard(NamedTuple):
    """A condition under which code runs. With no test, it marks the start of a loop's body."""

    test: int
    holds: bool
    outer: int


class Returns(NamedTuple):
    guards: tuple[int, ...]
    values: tuple[int, ...]


class LoopItem(NamedTuple):
    loop: int


class LoopStart(NamedTuple):
    """A variable at the start of a pass."""

    loop: int
    name: str
    before: int


class LoopEnd(NamedTuple):
    """A variable after the last pass."""

    loop: int
    name: str
    before: int


class Update(NamedTuple):
    """An object after `base.key = value`, `base[key] = value` or `del base[key]`."""

    base: int
    how: Literal["attribute", "item", "delete"]
    key: int
    value: int
    guard: int


class Passed(NamedTuple):
    """An object after a call that was given it, and may have changed it."""

    base: int
    call: int
    slot: int  # The argument's index, or RECEIVER.


class Touched(NamedTuple):
    """A list after a loop has changed one of its items."""

    base: int
    change: int


Fact = (
    Const | Parameter | Name | Import | Define | Attribute | Index | Slice | Call | Operation
    | Sequence | Mapping | Choice | Guard | Returns | LoopItem | LoopStart | LoopEnd | Update
    | Passed | Touched
)  # fmt: skip
_FACTS: tuple[Any, ...] = Fact.__args__
_NUMBERS = {kind: number for number, kind in enumerate(_FACTS)}


class Loop(NamedTuple):
    """A `for`, `while` or comprehension. Its facts are those from `first` up to `end`."""

    iterable: int
    test: int
    first: int
    end: int
    ends: dict[str, int]  # Each variable at the end of a pass.
    breaks: tuple[int, ...]  # The guard of each `break`.
    line: int


class Store(NamedTuple):
    """A write that outlives the call: to a field, or with no owner to an outer variable."""

    owner: int
    name: str
    value: int
    guard: int


class Body(NamedTuple):
    """The facts of one module, class or function."""

    facts: list[Fact]
    positions: list[Position]
    parameters: tuple[int, ...]
    result: int
    variables: dict[str, int]  # What each holds at the end.
    changed: dict[str, int]  # Each parameter or outer variable that is changed in place.
    annotations: dict[
        str, tuple[str, ...]
    ]  # Dotted names; `*` starts those of a container's items.
    loops: list[Loop]
    stores: list[Store]
    docstring: int


EMPTY = Body([], [], (), ABSENT, {}, {}, {}, [], [], ABSENT)


def pack(body: Body) -> tuple[Any, ...]:
    """Return a body as built-in types, which `marshal` can store."""
    kinds = bytes(_NUMBERS[type(fact)] for fact in body.facts)
    loops, stores = list(map(tuple, body.loops)), list(map(tuple, body.stores))
    return kinds, list(map(tuple, body.facts)), body[1:7], loops, stores, body.docstring


def unpack(packed: tuple[Any, ...]) -> Body:
    kinds, facts, middle, loops, stores, docstring = packed
    built = list(map(tuple.__new__, map(_FACTS.__getitem__, kinds), facts))
    return Body._make(
        (built, *middle, list(map(Loop._make, loops)), list(map(Store._make, stores)), docstring)
    )
