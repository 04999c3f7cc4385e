from collections.abc import Iterator

from ctxlint.findings import Problem, quote
from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown import phrases
from ctxlint.markdown.document import Document
from ctxlint.markdown.prompt_text import PromptText
from ctxlint.markdown.sentences import sentence_at
from ctxlint.markdown.stance import is_mention
from ctxlint.project.settings import Settings

KINDS = frozenset({"memory-note"})
_TYPES = ("user", "feedback", "project", "reference")
_ABSOLUTE_DATE = lazy_regex(r"20\d\d")
_MOST_DATES = 20


def check_text(text: PromptText, settings: Settings) -> Iterator[Problem]:
    document, header = text.document, text.document.header
    metadata = header.fields.get("metadata")
    kind = (metadata.get("type") if isinstance(metadata, dict) else None) or header.text("type")
    if header.fields or not text.source.text.lstrip().startswith("---"):  # Else broken-frontmatter.
        yield from _header_problems(document, kind)
    if kind == "feedback":
        yield from _feedback_problems(document)
    yield from _relative_dates(document)


def _header_problems(document: Document, kind: object) -> Iterator[Problem]:
    header = document.header
    lacking = [f"`{key}`" for key in ("name", "description") if not header.text(key).strip()]
    lacking += [] if kind else ["`type`"]
    types = f"{', '.join(_TYPES[:-1])} or {_TYPES[-1]}"
    if lacking and document.source.text.strip():
        yield Problem(
            document.source.line_span(1),
            f"This note has no {' or '.join(lacking)}, by which an agent tells when to recall it.",
            "Give it a header with `name`, "
            f"a one-line `description` and `metadata.type` ({types}).",
        )
    if kind and kind not in _TYPES:
        what = quote(kind) if isinstance(kind, str) else "This"
        yield Problem(
            header.span("type" if header.text("type") else "metadata"),
            f"{what} is not a type of memory that Claude Code knows.",
            f"Use {types}.",
        )


def _feedback_problems(document: Document) -> Iterator[Problem]:
    source, start = document.source, document.header.end
    body = source.text[start:]
    parts = {"**Why:**": ("memory-why", "reason"), "**How to apply:**": ("memory-how",)}
    lacking = [
        f"`{label}`" for label, keys in parts.items() if not any(phrases.has(k, body) for k in keys)
    ]
    if lacking and body.strip() and (body.isascii() or phrases.is_readable(body)):
        first = source.position(len(source.text) - len(body.lstrip()))[0]
        yield Problem(
            source.line_span(first),
            f"This feedback has no {' or '.join(lacking)}, "
            "so an agent cannot judge a new case by it.",
            "Add what led to it, and when it applies.",
        )


def _relative_dates(document: Document) -> Iterator[Problem]:
    source = document.source
    for start, end in phrases.find("memory-relative-date", source.text)[:_MOST_DATES]:
        sentence = sentence_at(document, start)
        if (
            sentence
            and not is_mention(document, start)
            and not _ABSOLUTE_DATE.search(sentence.text)
        ):
            yield Problem(
                source.span(start, end),
                f"{quote(source.text[start:end])} will mean another day each time that "
                "this note is read.",
                "Write the date.",
            )
