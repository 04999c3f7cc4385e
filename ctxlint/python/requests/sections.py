"""Where a changing value joins the main text of a prompt, which is the line to edit."""

from __future__ import annotations

from ctxlint.findings import quote
from ctxlint.prompt import Basis, Cause
from ctxlint.python.flow.nodes import Ref
from ctxlint.python.requests.context import Context, entry_of, first_line
from ctxlint.python.text.pieces import Hole, literal_text

_SECTION = 600  # Characters of its own. A helper that writes more is the prompt, not a part of it.
_OUTERMOST = 2  # Joins that are shown.


def located(cause: Cause, hole: Hole, context: Context) -> Cause:
    """Return a cause with the places at which its value joins the prompt's main text."""
    if cause.kind not in ("request", "volatile"):
        return cause
    start = hole.node if hole.placeholder or not hole.entry else hole.entry
    spans = (each.span for each in context.evaluator.joins_of(start)[-_OUTERMOST:])
    label = "it joins the prompt here"
    joins = (first_line(each)._replace(label=label) for each in spans if not each.is_whole_file)
    cause = cause._replace(joins=tuple(joins))
    return _at_its_section(cause, hole, context) if cause.kind == "request" else cause


def _at_its_section(cause: Cause, hole: Hole, context: Context) -> Cause:
    """Move a cause from inside a helper, such as `format_todos`, to the call of that helper."""
    entry, laid_out = entry_of(hole), context.evaluator.laid_out
    if not entry or not cause.entry:
        return cause
    section: Ref | None = None
    for call in entry.frame.callers():
        if call not in laid_out or len(literal_text(laid_out[call])) > _SECTION:
            break
        # The call that makes the whole prompt is no section of it.
        section = call if call.frame.call else section or call
    if section is None or section.span.is_whole_file:
        return cause
    inner = cause.entry._replace(label="it is put into words here")
    what = cause.what if cause.basis is Basis.STATE else quote(section.code)
    return cause._replace(what=what, entry=section.span, path=(inner, *cause.path))
