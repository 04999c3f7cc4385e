"""A text that is sent to a model, whichever front end found it."""

from dataclasses import dataclass
from typing import Literal

from ctxlint.markdown.document import Document
from ctxlint.source import Source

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


@dataclass(frozen=True, eq=False, repr=False)
class PromptText:
    """A document, with the part that it plays in a prompt."""

    kind: Kind
    document: Document
    # A fixture, template or vendored copy, which no agent loads from here. Its findings are info.
    specimen: bool = False
    # An installer put it here, so its wording and size are not the owner's to change.
    third_party: bool = False

    @property
    def source(self) -> Source:
        return self.document.source

    @property
    def path(self) -> str:
        return self.document.source.path
