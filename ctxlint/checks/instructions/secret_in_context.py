import re
from collections.abc import Iterator

from ctxlint.credentials import Credential, is_placeholder
from ctxlint.findings import Problem
from ctxlint.markdown import phrases
from ctxlint.markdown.prompt_text import MEMORY_KINDS, PromptText
from ctxlint.markdown.stance import is_example
from ctxlint.project.files import Project
from ctxlint.source import Span

FULL_LEVEL_IN_SPECIMENS = True  # A live key is a leak in any folder.
STAYS_IN_FILE = True
_MOST = 100
# How keys start that vendors print in their manuals: Azurite, the Cosmos DB emulator, Hardhat's
# first two accounts, and the examples of RFC 6749 and RFC 7617.
_PUBLISHED = ("Eby8vdM0", "C2y6yDjf", "0xac0974", "0x59c699", "2YotnFZF", "tGzv3JOk", "QWxhZGRp")
_OPEN_CLAIMS = re.compile(rb'"anon"|supabase-demo|1234567890|John Doe|example')
_BROWSER_KEY = re.compile(r"firebase|authdomain|public_|vite_|maps\.googleapis", re.IGNORECASE)
_PERSONAL = {
    "an e-mail address": r"@(?<=\w@)(?:gmail|naver|hanmail|daum|kakao|outlook|hotmail|yahoo|icloud"
    r"|proton|qq|163)\.[a-z]+",
    "a phone number": r"0(?<![\w.-]0)[1789]0-(?!1234|0000|1111)\d{4}-\d{4}(?![\w-])",
    "a resident registration number": r"-(?<=\b\d\d[01]\d[0-3]\d-)[1-4]\d{6}(?![\w-])",
}


def check_file(text: PromptText, project: Project) -> Iterator[Problem]:
    yield from _credentials(text, project)
    yield from _personal_data(text, project)


def _credentials(text: PromptText, project: Project) -> Iterator[Problem]:
    masked, piece = project.source(text.path), text.source
    file = project.unmasked(text.path) if masked and masked.credentials else None
    if not masked or not file:
        return
    start = file.line_starts[piece.line - 1] + piece.column - 1
    end = start + len(piece.text)
    for credential in [c for c in masked.credentials if start <= c.start < end][:_MOST]:
        if not _is_harmless(text, file.text, credential, start):
            yield Problem(
                file.span(credential.start, credential.end),
                f"This is {credential.kind}, and it goes to the model with the rest of the text.",
                "Revoke it, "
                "and name the environment variable or vault entry that holds the new one.",
            )


def _personal_data(text: PromptText, project: Project) -> Iterator[Problem]:
    if text.kind not in MEMORY_KINDS or not _is_tracked(project, text.path):
        return
    for what, pattern in _PERSONAL.items():
        if match := re.search(pattern, text.source.text, re.ASCII):
            yield Problem(
                text.source.span(*match.span()),
                f"This memory is committed, and holds {what}.",
                "Remove it, or keep the folder out of git: everyone with a clone can read it.",
                level="info",
            )


def check_project(project: Project) -> Iterator[Problem]:
    for path in project.by_name.get("CLAUDE.local.md", ()):
        if _is_tracked(project, path):
            yield Problem(
                Span(path),
                "This file is for one person's notes, but git tracks it, so everyone loads it.",
                "Run `git rm --cached` on it and add it to `.gitignore`.",
                level="info",
            )


def _is_tracked(project: Project, path: str) -> bool:
    listing = project.listing
    return path not in listing.untracked and path in listing.paths


def _is_harmless(text: PromptText, file: str, credential: Credential, offset: int) -> bool:
    """Tell whether a real-looking value is public by design, or shown as an example.

    The credential's place is in the whole file, where the text starts at `offset`.
    """
    value = file[credential.start : credential.end]
    content, start, end = text.source.text, credential.start - offset, credential.end - offset
    before, after = content[max(start - 300, 0) : start], content[end : end + 300]
    if value.startswith(_PUBLISHED) or "_test_" in value:
        return True
    if value.startswith("AIza") and _BROWSER_KEY.search(before + after):
        return True
    if value.startswith("eyJ") and not _is_private_token(value):
        return True
    lines = " ".join([*before.split("\n")[-2:], after.partition("\n")[0]])
    if phrases.has("secret-made-up", lines):
        return True
    if credential.by_format:  # A key that works is often pasted into a usage example.
        return False
    if after.startswith(("...", "…")) or _encodes_a_placeholder(value):
        return True
    block = text.document.block_at(start)
    return phrases.has("secret-sample", before + after.partition("\n")[0]) or bool(
        block and is_example(text.document, block)
    )


def _encodes_a_placeholder(value: str) -> bool:
    """Samples of Kubernetes secrets hold words such as `my-secret-key` in base64."""
    import base64

    try:
        return is_placeholder(base64.b64decode(value, validate=True).decode("ascii"))
    except ValueError:
        return False


def _is_private_token(token: str) -> bool:
    import base64

    parts = token.split(".")
    try:
        return len(parts) == 3 and not _OPEN_CLAIMS.search(
            base64.urlsafe_b64decode(f"{parts[1]}==")
        )
    except ValueError:
        return False
