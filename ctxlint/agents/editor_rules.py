"""When a rule of Cursor or Copilot applies. Their headers need not be valid YAML."""

import re

from ctxlint.agents.client_facts import facts
from ctxlint.agents.scope_patterns import written_patterns
from ctxlint.markdown.frontmatter import Header


def is_unconditional(client: str, header: Header) -> bool:
    """Tell whether a rule is sent whatever file is being worked on."""
    always = facts(client)["rules"]["always"]
    return any(value in always["values"] for value in _values(header, always["key"]))


def globs_of(client: str, header: Header) -> list[str]:
    return _values(header, facts(client)["rules"]["globs"])


def _values(header: Header, key: str) -> list[str]:
    """Return a field that is a list or has commas, with or without quotes and brackets."""
    written = header.written[key].written if key in header.written else ""
    written = re.sub(r"(?m)(?:^|\s)#.*|^\s*- |[\"']", "", written).strip()
    items = written[1:-1] if written[:1] + written[-1:] == "[]" else written
    return [item for item in written_patterns(items.split("\n")) if item not in ("null", ">", "|")]
