from collections.abc import Iterator

from ctxlint.agents.coloading import paid_per
from ctxlint.findings import Problem, Waste
from ctxlint.markdown.authorship import is_generated
from ctxlint.markdown.listings import ListingKind, find_listings
from ctxlint.markdown.prompt_text import INSTRUCTION_KINDS, MEMORY_KINDS, PromptText
from ctxlint.project.files import Project

KINDS = INSTRUCTION_KINDS | MEMORY_KINDS
STAYS_IN_FILE = True
_NOUNS: dict[ListingKind, str] = {
    "tree": "folder tree",
    "files": "list of files",
    "signatures": "API listing",
    "history": "history",
}
_KEEP_SURPRISES = "Keep only the entries that would surprise someone who can read the code."
_LONG_HISTORY = 1000  # Characters.


def check_file(text: PromptText, project: Project) -> Iterator[Problem]:
    source, least = text.source, project.settings.threshold("derivable-lines")
    for kind, first, last, entries in find_listings(text.document, least):
        if is_generated(text.document, source.line_starts[first - 1]):
            continue
        passage = "\n".join(source.lines[first - 1 : last]) + "\n"
        when = paid_per(project, text)
        is_history = kind == "history"
        is_long = len(passage) >= _LONG_HISTORY if is_history else entries >= 2 * least
        fault = "what git already records" if is_history else "what an agent can look up"
        yield Problem(
            source.line_span(first, last),
            f"The {_NOUNS[kind]} on lines {first} to {last} tells {fault}, and goes stale.",
            "Move it to a changelog, and keep only what still holds as a rule."
            if is_history
            else _KEEP_SURPRISES,
            # An import is a document in its own right, and the cut is not to import it.
            level=None if is_long and when == "launch" and text.kind != "import" else "info",
            waste=Waste((passage,), when),
        )
