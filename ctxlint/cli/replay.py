"""`ctxlint replay`."""

import os
import sys
from contextlib import nullcontext

import click

from ctxlint.cli._options import format_option
from ctxlint.cli._progress import showing_progress
from ctxlint.errors import CtxlintError
from ctxlint.logs.origins import locate_sources
from ctxlint.logs.replay import replay
from ctxlint.logs.summary import Summary
from ctxlint.project.opening import open_project
from ctxlint.report.replay_json import ReplayJson
from ctxlint.report.replay_text import replay_text


def _share(context: click.Context, option: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = -1
    if not 0 <= share <= 1:
        raise click.BadParameter("give a share such as 0.8 or 80%")
    return share


@click.command("replay")
@click.argument("logs", metavar="LOG...", nargs=-1, required=True)
@click.option(
    "--min-hit-rate",
    metavar="SHARE",
    callback=_share,
    help="Exit with 1 if less of the input than this, such as 80%, is read from the cache.",
)
@click.option(
    "--project",
    "folder",
    default=".",
    type=click.Path(exists=True, file_okay=False),
    help="Where to look for the lines that wrote the text. Default: the working folder's project.",
)
@click.option("--model", help="The model behind a name with no known price, such as a deployment.")
@format_option("text", "json")
def command(
    logs: tuple[str, ...], min_hit_rate: float | None, folder: str, model: str | None, output: str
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
        click.echo("\n".join(replay_text(summary, project)))
    if min_hit_rate is not None and summary.hit_rate < min_hit_rate:
        words = f"The hit rate, {summary.hit_rate:.1%}, is under {min_hit_rate:.1%}."
        click.echo(words, err=True)
        return 1
    return 0


def _why_empty(summary: Summary) -> str:
    for reason, _ in summary.skipped.counts.most_common(1):
        path, line = summary.skipped.places[reason][0]
        return f"no request could be replayed; {path}:{line}: {reason}"
    return "the log is empty"
