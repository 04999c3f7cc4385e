"""Matches findings with a baseline, or with those of an earlier state of the project."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial

from ctxlint.credentials import redact, without_generated_words
from ctxlint.engine import fingerprints
from ctxlint.engine.fingerprints import context_hash, fingerprint, flagged_lines, is_about_a_file
from ctxlint.findings import LEVELS, Finding, at_least, plural, quote
from ctxlint.pages import pages
from ctxlint.project.baseline import Accepted
from ctxlint.project.files import Project

SECRETS = "secret-in-context"
# How far from a Python finding the lines of a version 1 entry may lie, and how many they may be.
NEAR_LINES = 10
# A path, or None for any file that is gone, and a hash.
Place = tuple[str | None, str]


def accept(project: Project, findings: Iterable[Finding]) -> list[Accepted]:
    """Return the entries that accept these findings and no others."""
    counts = Counter(
        Accepted(
            finding.span.path,
            finding.rule,
            fingerprint(project, finding),
            context=context_hash(project, finding),
            level=finding.level,
            size=finding.problem.size[0] if finding.problem.size else None,
            requests=len(finding.problem.requests) or None,
            text=_reminder(project, finding),
        )
        for finding in findings
    )
    return [entry._replace(count=count) for entry, count in counts.items()]


def accepted_by(
    project: Project,
    findings: Sequence[Finding],
    baseline: Sequence[Accepted],
) -> list[tuple[Finding, bool]]:
    """Return each finding and whether it is accepted. One that has got worse says how."""
    left: Counter[Accepted] = Counter()
    by_place: dict[tuple[str, Place], list[Accepted]] = {}
    for entry in sorted(baseline, key=_strictest_first):
        left[entry] += entry.count
        for place in _places_of_entry(project, entry):
            by_place.setdefault((entry.rule, place), []).append(entry)
    pending = dict(sorted(enumerate(findings), key=lambda pair: -LEVELS.index(pair[1].level)))
    outgrown: dict[int, Accepted] = {}
    # Every close match is made before any looser one, so that no finding takes another's entry.
    for places_of, is_of_version_1 in _MATCHERS:
        rules = {e.rule for e in left if left[e] and (e.level is None) == is_of_version_1}
        for number, finding in [pair for pair in pending.items() if pair[1].rule in rules]:
            places = places_of(project, finding)
            entries = (e for place in places for e in by_place.get((finding.rule, place), ()))
            for entry in entries:
                if not left[entry] or (entry.level is None) != is_of_version_1:
                    continue
                if _growth(finding, entry):
                    outgrown.setdefault(number, entry)
                    continue
                left[entry] -= 1
                del pending[number]
                break
    answers = [(finding, number not in pending) for number, finding in enumerate(findings)]
    for number, entry in outgrown.items():
        if number in pending and left[entry]:
            answers[number] = (
                _with_note(pending[number], _growth(pending[number], entry)),
                False,
            )
    return answers


def _strictest_first(entry: Accepted) -> tuple[int, int, int]:
    return LEVELS.index(entry.level or "error"), entry.size or 0, entry.requests or 0


def _places_of_entry(project: Project, entry: Accepted) -> Iterator[Place]:
    hashes = [entry.fingerprint, entry.context]
    if entry.level is None and entry.size is None and entry.text[-1:] not in ("", "…"):
        hashes.append(fingerprints.words_digest(entry.text))
    for each in filter(None, hashes):
        yield entry.path, each
        if not project.status(entry.path):  # It may be met again under a new name.
            yield None, each


def _by_lines(project: Project, finding: Finding, renamed: bool = False) -> Iterator[Place]:
    if not (renamed and is_about_a_file(finding)):
        yield None if renamed else finding.span.path, fingerprint(project, finding)


def _by_context(project: Project, finding: Finding, renamed: bool = False) -> Iterator[Place]:
    yield None if renamed else finding.span.path, context_hash(project, finding)


def _by_exact_lines(project: Project, finding: Finding) -> Iterator[Place]:
    """Version 1 hashed the lines as they were written, but for white space."""
    if is_about_a_file(finding):
        yield from _by_lines(project, finding)
    else:
        old_hash = _version_1_hash(flagged_lines(project, finding.span))
        yield from ((finding.span.path, old_hash), (None, old_hash))


def _by_nearby_lines(project: Project, finding: Finding, reach: int) -> Iterator[Place]:
    """The release that wrote version 1 could point at another step of the same flow."""
    for span in finding.spans if pages()[finding.rule].group == "python" else ():
        source = project.unmasked(span.path)
        lines = source.lines if source else []
        for first in range(max(span.line - 1 - reach, 0), min(span.line + reach, len(lines))):
            for count in range(1, NEAR_LINES + 1):
                text = "\n".join(lines[first : first + count])
                if text.strip():
                    yield span.path, _version_1_hash(text)
                    yield span.path, fingerprints.words_digest(text)


@cache
def _version_1_hash(lines: str) -> str:
    return fingerprints.digest(fingerprints.one_line(lines))


# Each way to find a finding's entry, closest first, and whether it is for entries of version 1.
_MATCHERS: tuple[tuple[Callable[[Project, Finding], Iterator[Place]], bool], ...] = (
    (_by_lines, False),
    (_by_context, False),
    (partial(_by_lines, renamed=True), False),
    (partial(_by_context, renamed=True), False),
    (_by_exact_lines, True),
    (_by_lines, True),
    (partial(_by_nearby_lines, reach=0), True),
    (partial(_by_nearby_lines, reach=NEAR_LINES), True),
)


def _growth(finding: Finding, entry: Accepted) -> str:
    """Say how a finding is worse than its entry, if it is."""
    size, requests = finding.problem.size, len(finding.problem.requests)
    if size and entry.size is not None and size[0] > entry.size:
        return f"It has grown from {entry.size:,} {size[1]} in the baseline to {size[0]:,}."
    if entry.level and not at_least(entry.level, finding.level):
        return f"Its level was {entry.level} in the baseline."
    if entry.requests is not None and requests > entry.requests:
        return (
            f"It reached {plural(entry.requests, 'request')} in the baseline, and now {requests:,}."
        )
    return ""


def _with_note(finding: Finding, note: str) -> Finding:
    summary = f"{finding.problem.summary} {note}"
    return finding._replace(problem=finding.problem._replace(summary=summary))


def _reminder(project: Project, finding: Finding) -> str:
    """Return a few words for whoever reviews the baseline, which is committed."""
    span, size = finding.span, finding.problem.size
    if size:
        return size[1]
    source = None if span.is_whole_file or finding.rule == SECRETS else project.source(span.path)
    if source is None or span.line > len(source.lines):
        return ""
    words = fingerprints.one_line(source.lines[span.line - 1][:300])
    return quote(without_generated_words(redact(words)), 60)[1:-1]
