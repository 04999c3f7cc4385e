"""A request before it is laid out: where its parts are, and the wrappers that it comes through."""

from __future__ import annotations

from types import MappingProxyType
from typing import NamedTuple

from ctxlint.prompt import Evidence
from ctxlint.python.flow.nodes import Arguments, Nodes, Ref
from ctxlint.python.flow.origins import Route
from ctxlint.python.flow.program import Scope
from ctxlint.python.libraries.tables import Sink
from ctxlint.python.requests.blocks import Marker


class Draft(NamedTuple):
    anchor: Ref  # The call, or else the message or name that shows this to be a prompt.
    evidence: Evidence
    system: Nodes = ()
    messages: Nodes = ()
    tools: Nodes = ()
    sink: Sink | None = None
    given: Arguments = Arguments()
    is_conversation: bool = False  # A history follows, which the code here does not show.
    hook: Scope | None = None  # The function that a framework calls to make or edit the prompt.
    builder: Scope | None = None  # The function that the anchor defines.
    is_template: bool = False  # Each `{name}` in its text is filled when it is sent.
    fillers: tuple[Ref, ...] = ()  # The calls that give a chat template its values.
    route: Route = MappingProxyType({})
    sent: Nodes = ()  # The messages as the anchor has them, after every wrapper.
    is_loose: bool = False  # It is a wrapper whose callers are out of sight.
    system_marker: Marker | None = None  # What an adapter puts on the system messages.

    @property
    def sites(self) -> list[Ref]:
        """The anchor, then the call of each wrapper around it."""
        return [self.anchor, *(frame.call for frame in self.route.values() if frame.call)]
