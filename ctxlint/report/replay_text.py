"""A replay for a person to read."""

from collections.abc import Iterator
from itertools import groupby

from ctxlint.findings import plural
from ctxlint.logs.breaks import Break
from ctxlint.logs.excerpts import excerpts
from ctxlint.logs.skips import Place, Tally
from ctxlint.logs.summary import Summary
from ctxlint.project.files import Project
from ctxlint.report.display import dollars, inert, plain, shown_path, tokens
from ctxlint.report.replay_words import words_for
from ctxlint.report.wrapping import wrapped
from ctxlint.tokens.models import prices_date

_MOST_BREAKS = 10
_MOST_MODELS = 3


def replay_text(summary: Summary, project: Project) -> Iterator[str]:
    yield from _headline(summary)
    for number, found in enumerate(summary.breaks[:_MOST_BREAKS], 1):
        yield ""
        yield from _break(number, found, project)
    if rest := summary.breaks[_MOST_BREAKS:]:
        yield f"\n{plural(len(rest), 'smaller cause')} more; `--format json` lists all."
    if not summary.breaks:
        yield "\nNo request missed text that an earlier one could have cached."
    yield from _tally("Skipped", summary.skipped, "record")
    yield from _tally("Notes", summary.remarks, "request")
    yield ""
    yield from wrapped(" ".join(_assumptions(summary)))


def _headline(summary: Summary) -> Iterator[str]:
    models, exact = sorted(summary.models), summary.recorded == summary.requests
    named = ", ".join(models) if 0 < len(models) <= _MOST_MODELS else plural(len(models), "model")
    yield from wrapped(
        f"{plural(summary.requests, 'request')} to {named}: {tokens(summary.tokens, exact)} input "
        f"tokens, {tokens(summary.read, exact)} read from the cache and "
        f"{tokens(summary.write, exact)} written to it."
    )
    rows = [("Hit rate", f"{summary.hit_rate:.0%}", f"{summary.hit_rate_fixed:.0%}")]
    if summary.usd is not None and summary.usd_fixed is not None:
        costs = (summary.usd, summary.usd_fixed)
        now, fixed = map(dollars, costs)
        rows.append(("Input cost", now, fixed))
        now, fixed = (dollars(usd * 1000 / summary.requests) for usd in costs)
        rows.append(("Per 1,000 requests", now, fixed))
    can_improve = any(found.tokens_saved for found in summary.breaks)
    yield ""
    for label, now, fixed in [("", "now", "once fixed")] * can_improve + rows:
        yield f"  {label:<18}{now:>14}{fixed if can_improve else '':>14}".rstrip()


def _break(number: int, found: Break, project: Project) -> Iterator[str]:
    miss, (summary, advice) = found.example, words_for(found)
    yield from wrapped(f"{number}. {summary} [{miss.kind}]", "", "   ")
    saving = f"; a fix saves {dollars(found.usd)}" if found.usd else ""
    yield f"   {plural(found.count, 'request')} missed ~{found.tokens:,} tokens{saving}."
    if miss.difference:
        before, after = map(inert, excerpts(miss.difference))
        if miss.difference.before or miss.difference.after:
            yield from (f"   before  {before}", f"   after   {after}")
        else:
            yield f"   shared  {after}"
    yield f"   in log  {_place(found.earlier)}, then {_place(found.place)}"
    if found.source:
        yield f"   source  {plain(shown_path(project, found.source.path))}:{found.source.line}"
    yield from wrapped(advice, "   ", "   ")


def _tally(title: str, tally: Tally, noun: str) -> Iterator[str]:
    if tally.counts:
        yield f"\n{title}"
    for reason, count in tally.counts.most_common():
        files = groupby(dict.fromkeys(tally.places[reason]), lambda place: place.path)
        places = (f"{path}:{', '.join(str(each.line) for each in run)}" for path, run in files)
        more = ", …" if count > len(tally.places[reason]) else ""
        words = f"{plural(count, noun)}: {reason} ({'; '.join(places)}{more})"
        yield from wrapped(words, "  ", "    ")


def _assumptions(summary: Summary) -> Iterator[str]:
    predicted = summary.requests - summary.recorded
    if not predicted:
        yield "Usage is as the provider recorded it."
    elif summary.recorded:
        yield f"Usage is as recorded, but predicted for {plural(predicted, 'request')} with none."
    else:
        yield "The log has no usage, so it is predicted from a cold cache."
    if predicted and summary.is_sampled:
        yield "In a log this long, later texts are sized from samples."
    if summary.unsure:
        yield "Automatic caches do not always hit, so their predicted reads are a best case."
    if predicted and summary.timed < summary.requests:
        yield "With no times in the log, nothing expires."
    if summary.usd is not None:
        yield f"Prices are those of {prices_date()}; output tokens are not counted."


def _place(place: Place) -> str:
    return f"{plain(place.path)}:{place.line}"
