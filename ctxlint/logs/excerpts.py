"""The only text of a log that is ever shown: a few masked words around a change."""

import re

from ctxlint.credentials import redact
from ctxlint.logs.differences import Difference

LEAD, REST = 30, 36  # Characters before the change, and from it on.
_PERSONAL = re.compile(
    r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"  # An email address.
    r"|(?<![\w:.-])(?:\+\d[\d ()-]{7,18}\d"  # An international phone number.
    r"|\(?\d{2,4}\)?[ .-]\d{3,4}[ .-]\d{4}(?:[ -]\d{4})?"  # A local one, or a card in groups.
    r"|\d{3}-\d\d-\d{4}|\d{6}-\d{7}"  # An American or Korean personal number.
    r"|\d{14,19})(?![\w:-])",  # A card.
)


def excerpts(difference: Difference) -> tuple[str, str]:
    """Return the text around the change, before and after it, each on one line."""
    lead = difference.lead
    return _excerpt(lead, difference.before), _excerpt(lead, difference.after)


def _excerpt(lead: str, rest: str) -> str:
    # Masking comes before the cut, which could leave half a secret that no longer looks like one.
    text = _PERSONAL.sub(lambda match: "*" * len(match[0]), redact(lead + rest))
    start, end = max(len(lead) - LEAD, 0), len(lead) + REST
    shown = text[start:end].replace("\n", "\\n")
    return f"{'…' if start else ''}{shown}{'…' if end < len(text) else ''}"
