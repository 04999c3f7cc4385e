"""How every report shows users' text, paths and costs."""

import os

from ctxlint.credentials import redact
from ctxlint.findings import Cost, Finding, plural
from ctxlint.lazy_regex import lazy_regex
from ctxlint.project.files import Project, per_project

# Control characters, lone surrogates, line separators and marks that reorder a line.
_UNPRINTABLE = lazy_regex("[\0-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """Return one line that a terminal or log shows and does not act on, credentials masked."""
    return inert(redact(text))


def inert(text: str) -> str:
    """Replace, character for character, what a terminal or a CI runner would act on."""
    line = _UNPRINTABLE.sub("\ufffd", text.replace("\t", " "))
    # GitHub and Azure obey these anywhere in a line, and GitHub obeys `::` at its start.
    line = line.replace("##[", "#\ufffd[").replace("##vso[", "#\ufffdvso[")
    return line.replace("::", "\ufffd:", 1) if line.lstrip().startswith("::") else line


def shown_path(project: Project, path: str) -> str:
    """Return a project's path as seen from the working folder."""
    if os.path.isabs(path) or os.getcwd() == str(project.root):
        return path
    try:
        return os.path.relpath(project.locate(path)).replace(os.sep, "/")
    except ValueError:  # On another Windows drive.
        return project.locate(path)


def repository_path(project: Project, path: str) -> str:
    """Return a project's path from the top of its repository, as code hosts name files."""
    return path if os.path.isabs(path) else _repository_prefix(project) + path


@per_project
def _repository_prefix(project: Project) -> str:
    root = project.root
    top = next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), root)
    return "".join(f"{part}/" for part in root.relative_to(top).parts)


def dollars(usd: float) -> str:
    if 0 < usd < 0.0001:
        return "under $0.0001"
    return f"${usd:,.2f}" if usd >= 0.1 or not usd else f"${usd:.4f}"


def tokens(count: int, exact: bool) -> str:
    return f"{'' if exact else '~'}{count:,}"


def describe_cost(cost: Cost) -> str:
    """Return words such as "at least ~1,840 tokens per request ($10.58 per 1,000 requests)"."""
    size = f"{'' if cost.exact else '~'}{plural(cost.tokens, 'token')}"
    words = f"{'at least ' * cost.at_least}{size} per {cost.per}"
    if cost.usd is None:
        return words
    return (
        f"{words} ({dollars(cost.usd * 1000)} per 1,000 "
        f"{cost.per}{'es' if cost.per in ('miss', 'launch') else 's'})"
    )


def full_message(finding: Finding) -> str:
    """Return what is wrong, what to do and what it costs, for a report with one field for all."""
    cost = finding.cost
    return f"{finding.message} Cost: {describe_cost(cost)}." if cost else finding.message
