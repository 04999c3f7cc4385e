"""Where a changing value joins the main text of a prompt, which is the line to edit."""

from __future__ import annotations

from ctxlint.findings import quote
from ctxlint.prompt import Basis, Cause
from ctxlint.python.flow.nodes import Ref
from ctxlint.python.requests.context import Context, entry_of
from ctxlint.python.text.pieces import Hole, literal_text

_SECTION = 600  # Characters of its own. A helper that writes more is the prompt, not a part of it.


def at_its_section(cause: Cause, hole: Hole, context: Context) -> Cause:
    """Move a cause from inside a helper, such as `format_todos`, to the call of that helper."""
    entry = entry_of(hole)
    if cause.kind != "request" or not entry or not cause.entry:
        return cause
    section: Ref | None = None
    for call in entry.frame.callers():
        if call not in context.laid_out or len(literal_text(context.laid_out[call])) > _SECTION:
            break
        # The call that makes the whole prompt is no section of it.
        section = call if call.frame.call else section or call
    if section is None or section.span.is_whole_file:
        return cause
    inner = cause.entry._replace(label="it is put into words here")
    is_plain = cause.basis is not Basis.STATE
    what = quote(section.code) if is_plain else cause.what
    return cause._replace(what=what, entry=section.span, path=(inner, *cause.path))
