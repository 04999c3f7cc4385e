"""A replay as JSON, written while the log is read so that no log is too long for it."""

from typing import Any, TextIO

from ctxlint.caching.usage import Usage
from ctxlint.credentials import redact
from ctxlint.logs.breaks import Break
from ctxlint.logs.excerpts import excerpts
from ctxlint.logs.replay import Replayed
from ctxlint.logs.skips import Tally
from ctxlint.logs.summary import Summary
from ctxlint.project.files import Project
from ctxlint.report.display import shown_path
from ctxlint.report.json_report import dump
from ctxlint.report.replay_words import words_for


class ReplayJson:
    def __init__(self, out: TextIO) -> None:
        self._out = out
        self._separator = '{"requests": ['

    def add(self, request: Replayed) -> None:
        entry = {
            **request.place._asdict(),
            "model": redact(request.model),
            **_usage(request.predicted),
            "recorded": request.recorded and _usage(request.recorded),
            "miss": request.miss,
        }
        self._out.write(self._separator + dump(entry))
        self._separator = ", "

    def finish(self, summary: Summary, project: Project) -> None:
        rest = {
            "breaks": [_break(each, project) for each in summary.breaks],
            **_usage(Usage(summary.tokens, summary.read, summary.write)),
            "hit_rate": summary.hit_rate,
            "hit_rate_fixed": summary.hit_rate_fixed,
            "usd": summary.usd,
            "usd_fixed": summary.usd_fixed,
            "skipped": _tally(summary.skipped),
            "remarks": _tally(summary.remarks),
        }
        self._out.write(f"], {dump(rest).removeprefix('{')}\n")


def _usage(usage: Usage) -> dict[str, int]:
    return {"tokens": usage.tokens, "cache_read": usage.read, "cache_write": usage.write}


def _break(found: Break, project: Project) -> dict[str, Any]:
    miss, source = found.example, found.source
    before, after = excerpts(miss.difference) if miss.difference else (None, None)
    return {
        "kind": miss.kind,
        "part": miss.part,
        "count": found.count,
        "message": redact(" ".join(words_for(found))),
        "before": before,
        "after": after,
        "source": source and {"path": shown_path(project, source.path), "line": source.line},
        "example": {"before": found.earlier._asdict(), "after": found.place._asdict()},
        "tokens": found.tokens,
        "usd": found.usd,
    }


def _tally(tally: Tally) -> list[dict[str, Any]]:
    return [
        {"reason": reason, "count": count, "first": [p._asdict() for p in tally.places[reason]]}
        for reason, count in tally.counts.most_common()
    ]
