"""The nodes of the flow graph, and the frames in which code is read.

A node is made once and compared by identity, so what is worked out about it is kept on it.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from enum import IntEnum, auto
from functools import wraps
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ctxlint.python.facts import model
from ctxlint.source import Source, Span

if TYPE_CHECKING:
    from ctxlint.python.flow.program import Scope

T = TypeVar("T")
N = TypeVar("N")
UNKNOWN = object()


class Node:
    __slots__ = ("known",)

    def __init__(self) -> None:
        self.known: dict[Any, Any] = {}


Nodes = tuple[Node, ...]


def remembered(cycle_value: Any) -> Callable[[Callable[[N], T]], Callable[[N], T]]:
    """Work a thing out once for each node or scope. A cycle back to it gets `cycle_value`."""

    def decorate(work: Callable[[N], T]) -> Callable[[N], T]:
        @wraps(work)
        def once(subject: Any) -> T:
            known = subject.known
            result: T = known.get(work, UNKNOWN)
            if result is UNKNOWN:
                known[work] = cycle_value
                result = known[work] = work(subject)
            return result

        return once

    return decorate


class Ref(Node):
    """An expression, in one frame."""

    __slots__ = ("fact", "following", "frame", "index", "leaves", "scope")

    def __init__(self, frame: Frame, index: int) -> None:
        self.known = {}
        # `graph.py` keeps its two answers here. They are asked for too often to use `known`.
        self.following: Any = UNKNOWN
        self.leaves: Nodes | None = None
        self.frame, self.index, self.scope = frame, index, frame.scope
        self.fact: Any = frame.body.facts[index]

    def at(self, index: int) -> Ref:
        frame = self.frame
        found = frame.refs.get(index)
        if found is None:
            found = frame.refs[index] = frame.ref(index) if frame.loop else Ref(frame, index)
        return found

    @property
    def span(self) -> Span:
        return self.frame.scope.file.span(self.frame.body.positions[self.index])

    @property
    def code(self) -> str:
        return self.frame.scope.file.code(self.frame.body.positions[self.index])

    def __repr__(self) -> str:
        return f"<{type(self.fact).__name__} {self.span.path}:{self.span.line} {self.code[:50]}>"


class Access(IntEnum):  # Hashed far faster than a plain `Enum`.
    ATTRIBUTE = auto()
    KEY = auto()
    ANY_VALUE = auto()  # `x[k]` for an unknown `k`.
    EACH = auto()  # What a loop over it gives.


class Part(Node):
    """An attribute or item of another node."""

    __slots__ = ("access", "base", "depth", "following", "key", "leaves")

    def __init__(self, base: Node, access: Access, key: Any) -> None:
        self.known = {}
        self.following: Any = UNKNOWN
        self.leaves: Nodes | None = None
        self.base, self.access, self.key = base, access, key
        self.depth: int = base.depth + 1 if type(base) is Part else 1

    def __repr__(self) -> str:
        return f"{self.base!r}/{self.key if self.key is not None else self.access.name}"


class Field(Node):
    """All that is ever written to an attribute of a class, or to a module's or closure's variable.

    With `holder`, only what is written to that object after it has been made.
    """

    __slots__ = ("holder", "name", "owner")

    def __init__(self, owner: Scope, name: str, holder: Instance | None) -> None:
        self.known = {}
        self.owner, self.name, self.holder = owner, name, holder

    def __repr__(self) -> str:
        return f"<Field {self.owner.name}.{self.name}>"


class Carried(Node):
    """What an earlier pass of a loop left in a variable."""

    __slots__ = ("start",)

    def __init__(self, start: Ref) -> None:
        self.known = {}
        self.start = start


class Digest(Node):
    """What a loop over messages leaves in a variable.

    Adapters take messages apart and put them together in a provider's form. To follow them would
    join every message's text with every other's, so the graph stops here.
    """

    __slots__ = ("end", "is_system", "messages")

    def __init__(self, messages: Ref, end: Ref, is_system: bool) -> None:
        self.known = {}
        self.messages, self.end = messages, end
        self.is_system = is_system  # The loop picks out the system messages.


class Arguments(NamedTuple):
    positional: Nodes = ()
    keywords: Mapping[str, Node] = {}
    rest: Node | None = None  # `*rest`, after the positional ones.
    spreads: Nodes = ()  # Each `**spread`.

    def after(self, count: int) -> Arguments:
        return self._replace(positional=self.positional[count:])

    @property
    def every(self) -> Nodes:
        named = (node for name, node in self.keywords.items() if name[0] != model.CAPTURED)
        return (*self.positional, *named, *filter(None, [self.rest]), *self.spreads)


class Function(Node):
    __slots__ = ("cls", "is_guess", "outer", "preset", "receiver", "scope")

    def __init__(
        self,
        scope: Scope,
        outer: Frame | None = None,
        receiver: Node | None = None,
        preset: Arguments | None = None,
        is_guess: bool = False,
    ) -> None:
        self.known = {}
        self.scope, self.outer, self.receiver = scope, outer, receiver
        self.preset = preset  # What `functools.partial` has given it already.
        self.is_guess = is_guess  # Only its name says that a call reaches it.


class Class(Node):
    __slots__ = ("is_exact", "scope")

    def __init__(self, scope: Scope, is_exact: bool = True) -> None:
        self.known = {}
        self.scope, self.is_exact = scope, is_exact


class Instance(Node):
    """An object of a project's class: the one that `call` made, or else any of them."""

    __slots__ = ("arguments", "built", "call", "cls")

    def __init__(self, cls: Scope, call: Ref | None = None, arguments: Arguments = Arguments()):  # noqa: B008
        self.known = {}
        self.cls, self.call, self.arguments = cls, call, arguments
        self.built: Instance | None = None  # Set on the object as `__init__` first sees it.


class Super(Node):
    __slots__ = ("cls", "receiver")

    def __init__(self, cls: Scope, receiver: Node) -> None:
        self.known = {}
        self.cls, self.receiver = cls, receiver


class Module(Node):
    __slots__ = ("importer", "stem")

    def __init__(self, stem: str, importer: Scope) -> None:
        self.known = {}
        self.stem, self.importer = stem, importer


class External(Node):
    """Something of a library or the built-ins, by its dotted name. With none, anything at all."""

    __slots__ = ("name",)

    def __init__(self, name: str = "") -> None:
        self.known = {}
        self.name = name

    def __repr__(self) -> str:
        return f"<External {self.name}>"


class Extras(Node):
    """What `*args` or `**kwargs` collects."""

    __slots__ = ("arguments",)

    def __init__(self, arguments: Arguments) -> None:
        self.known = {}
        self.arguments = arguments


class View(Node):
    """`x.items()`, `x.values()` or `enumerate(x)`."""

    __slots__ = ("base", "kind")

    def __init__(self, kind: str, base: Node) -> None:
        self.known = {}
        self.kind, self.base = kind, base


class Pair(Node):
    __slots__ = ("items",)

    def __init__(self, *items: Node) -> None:
        self.known = {}
        self.items = items


class Data(Node):
    """A value in a data file, or one that the analysis worked out. Containers hold `Data`."""

    __slots__ = ("end", "source", "start", "value")

    def __init__(self, value: Any, source: Source | None = None, start: int = 0, end: int = 0):
        self.known = {}
        self.value, self.source, self.start, self.end = value, source, start, end


class Pass(NamedTuple):
    """One pass of a loop, or one that stands for them all."""

    outside: Frame
    number: int
    item: Node
    previous: Frame | None = None


class Frame:
    """One run of a body. A root frame has no call, so its parameters stand for any caller's."""

    __slots__ = (
        "arguments", "body", "call", "caller", "is_guess", "loop", "outer", "passes",
        "receiver", "refs", "repeats", "rivals", "root", "scope",
    )  # fmt: skip

    def __init__(
        self,
        scope: Scope,
        outer: Frame | None = None,
        call: Ref | None = None,
        arguments: Arguments | None = None,
        receiver: Node | None = None,
        is_guess: bool = False,
    ) -> None:
        self.scope, self.body, self.outer = scope, scope.body, outer
        self.call, self.arguments, self.receiver = call, arguments, receiver
        caller = self.caller = call.frame if call else None
        self.root: Frame = caller.root if caller else self
        # How many ways the calls that led here could have gone.
        self.rivals: int = caller.rivals if caller else 1
        # How many frames like this one the unrolled loops on the way here make.
        self.repeats: int = caller.repeats if caller else 1
        self.is_guess: bool = is_guess or bool(caller and caller.is_guess)
        self.loop: Pass | None = None
        self.refs: dict[int, Ref] = {}
        self.passes: dict[int, Frame] = {}
        scope.program.count_frame()

    def ref(self, index: int) -> Ref:
        found = self.refs.get(index)
        if found is None:
            current = self.loop
            if current and not (loop := self.body.loops[current.number]).first <= index < loop.end:
                found = self.refs[index] = current.outside.ref(index)
            else:
                found = self.refs[index] = Ref(self, index)
        return found

    def in_pass(self, loop: Pass, passes: int = 1) -> Frame:
        frame = Frame(self.scope, self.outer, self.call, self.arguments, self.receiver)
        frame.root, frame.is_guess, frame.rivals = self.root, self.is_guess, self.rivals
        frame.loop, frame.repeats = loop, self.repeats * passes
        return frame

    def pass_of(self, number: int) -> Pass | None:
        loop = self.loop
        while loop and loop.number != number:
            loop = loop.outside.loop
        return loop

    def callers(self) -> list[Ref]:
        """Return the calls that led here, from the innermost to the one in the root frame."""
        calls, call = [], self.call
        while call:
            calls.append(call)
            call = call.frame.call
        return calls


def part(base: Node, access: Access, key: Any = None) -> Part:
    found: Part | None = base.known.get((access, key))
    if found is None:
        found = base.known[access, key] = Part(base, access, key)
    return found


def anchor(node: Node) -> Node:
    """Return `x` for `x.a[b]`."""
    while type(node) is Part:
        node = node.base
    return node


def holders_of(node: Node) -> list[Node]:
    """Return `x.a.b`, `x.a` and `x`."""
    found = [node]
    while type(node) is Part:
        found.append(node := node.base)
    return found


def place_of(node: Node) -> object:
    """Return the code that a node stands for, whichever call has reached it."""
    made = node.call if isinstance(node, Instance) else None
    if isinstance(code := made or node, Ref):
        return code.scope, code.index
    return (place_of(node.base), node.key) if isinstance(node, Part) else node


def context_of(node: Node) -> object:
    """Like `place_of`, but one helper's uses stay apart: by the last calls that led to each."""
    start = node.call if isinstance(node, Instance) and node.call else anchor(node)
    calls = start.frame.callers()[:2] if isinstance(start, Ref) else ()
    item = start.frame.loop.item if isinstance(start, Ref) and start.frame.loop else None
    return place_of(node), item and place_of(item), *map(place_of, calls)


def scope_of(node: Node) -> Scope | None:
    """Return the function, class or module that an expression or a field belongs to."""
    start = anchor(node)
    return (
        start.scope if isinstance(start, Ref) else start.owner if isinstance(start, Field) else None
    )


def fact_of(node: Node | None) -> Any:
    return node.fact if type(node) is Ref else None
