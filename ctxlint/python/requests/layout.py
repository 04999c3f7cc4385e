"""A draft's text, before the causes in it are looked for."""

from __future__ import annotations

from typing import NamedTuple

from ctxlint.python.requests.blocks import Block, blocks, pieces_of
from ctxlint.python.requests.drafts import Draft
from ctxlint.python.requests.records import is_of_a_message
from ctxlint.python.requests.turns import Turns, turns_of
from ctxlint.python.text import templates
from ctxlint.python.text.evaluator import Evaluator
from ctxlint.python.text.pieces import Hole, Literal, Piece, Probe


class Layout(NamedTuple):
    draft: Draft
    evaluator: Evaluator
    system: list[Block]
    turns: Turns

    @property
    def pieces(self) -> list[Piece]:
        every = (*self.system, *(block for turn in self.turns.others for block in turn.blocks))
        return [piece for block in every for piece in block.pieces]


def lay_out(draft: Draft) -> Layout:
    evaluator = Evaluator(draft.route)
    turns = turns_of(draft, evaluator)
    given = [block for node in draft.system for block in blocks(evaluator, node)]
    seen = {piece.key for piece in pieces_of(given)}
    leading = [b for b in turns.system if not seen.issuperset(p.key for p in b.pieces)]
    system = [*given, *(map(_without_relays, leading) if len(leading) > 1 else leading)]
    if system and draft.system_marker and not any(block.marker for block in system):
        system[-1] = system[-1]._replace(marker=draft.system_marker)
    for call in draft.fillers:
        system = [b._replace(pieces=templates.fill_chat(evaluator, call, b.pieces)) for b in system]
    if draft.is_template:
        system = [b._replace(pieces=templates.with_holes(draft.anchor, b.pieces)) for b in system]
    return Layout(draft, evaluator, [block for block in system if block.pieces], turns)


def _without_relays(block: Block) -> Block:
    kept = tuple(p for p in block.pieces if not (isinstance(p, Hole) and is_of_a_message(p.node)))
    is_blank = all(
        (isinstance(p, Literal) and not p.text.strip())
        or (isinstance(p, Hole) and p.probe is not Probe.VALUE)
        for p in kept
    )
    return block._replace(pieces=() if is_blank else kept)
