"""`ctxlint replay`."""

import os
import sys
from argparse import SUPPRESS, ArgumentTypeError
from contextlib import nullcontext

from ctxlint.cli._options import (
    add_format,
    existing_folder,
)
from ctxlint.cli._output import note
from ctxlint.cli._parsing import Parser
from ctxlint.cli._progress import showing_progress
from ctxlint.errors import CtxlintError
from ctxlint.logs.origins import locate_sources
from ctxlint.logs.replay import replay
from ctxlint.logs.summary import Summary
from ctxlint.project.opening import open_project
from ctxlint.report.replay_json import ReplayJson
from ctxlint.report.replay_text import replay_text

USAGE = "LOG..."


def _share(text: str) -> float:
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = -1
    if not 0 <= share <= 1:
        raise ArgumentTypeError("give a share such as 0.8 or 80%")
    return share


def add_arguments(parser: Parser) -> None:
    parser.add_argument("logs", metavar="LOG", nargs="+", help=SUPPRESS)
    parser.add_argument(
        "--min-hit-rate",
        metavar="SHARE",
        type=_share,
        help="Exit with 1 if less of the input than this, such as 80%%, is read from the cache.",
    )
    parser.add_argument(
        "--project",
        dest="folder",
        metavar="DIR",
        default=".",
        type=existing_folder,
        help="The project whose code wrote the text. Default: that of the working folder.",
    )
    parser.add_argument(
        "--model", help="The model behind a name with no known price, such as a deployment."
    )
    add_format(parser, "text", "json")


def command(
    logs: list[str], min_hit_rate: float | None, folder: str, model: str | None, output: str
) -> int:
    """Show why logged requests missed the prompt cache, and what that cost.

    A LOG is JSON lines, HAR, a VCR cassette, a batch file, LiteLLM payloads or the output of
    ANTHROPIC_LOG=debug, gzipped or not. `-` is standard input.
    """
    project = open_project([folder], use_cache=False, by_name=False)
    document = ReplayJson(sys.stdout)
    each = document.add if output == "json" else lambda request: None
    # JSON is printed as it is made, which would run into the line of progress.
    with nullcontext() if output == "json" and sys.stdout.isatty() else showing_progress():
        summary = replay(list(dict.fromkeys(logs)), model, each)
    if not summary.requests:
        raise CtxlintError(_why_empty(summary))
    own_paths = {project.real(os.path.realpath(log).replace(os.sep, "/")) for log in logs}
    locate_sources(project, summary.breaks, own_paths)
    if output == "json":
        document.finish(summary, project)
    else:
        print("\n".join(replay_text(summary, project)))
    if min_hit_rate is not None and summary.hit_rate < min_hit_rate:
        words = f"The hit rate, {summary.hit_rate:.1%}, is under {min_hit_rate:.1%}."
        note(words)
        return 1
    return 0


def _why_empty(summary: Summary) -> str:
    for reason, _ in summary.skipped.counts.most_common(1):
        path, line = summary.skipped.places[reason][0]
        return f"no request could be replayed; {path}:{line}: {reason}"
    return "the log is empty"
