"""A text that is sent to a model, whichever front end found it."""

from collections.abc import Callable
from functools import cached_property
from typing import Literal

from ctxlint.markdown.document import Document

Kind = Literal[
    "instructions",  # CLAUDE.md, AGENTS.md, GEMINI.md and Copilot's instructions.
    "import",  # What an instruction file or rule imports.
    "rule",  # Claude, Cursor and Copilot rules.
    "skill",
    "command",
    "subagent",
    "output-style",
    "memory-index",
    "memory-note",
    "python",  # A string or template file that Python code puts into a prompt.
]
INSTRUCTION_KINDS: frozenset[Kind] = frozenset({"instructions", "import", "rule"})
MEMORY_KINDS: frozenset[Kind] = frozenset({"memory-index", "memory-note"})


class PromptText:
    """A document, with the part that it plays in a prompt."""

    def __init__(
        self,
        kind: Kind,
        document: Document,
        specimen: bool = False,
        is_third_party: Callable[[], bool] = lambda: False,
    ) -> None:
        self.kind = kind
        self.document = document
        self.source = document.source
        self.path = document.source.path
        # A fixture, template or vendored copy, which no agent loads here. Its findings are info.
        self.specimen = specimen
        self._is_third_party = is_third_party

    @cached_property
    def third_party(self) -> bool:
        """An installer put it here, so its wording and size are not the owner's to change."""
        return self._is_third_party()
