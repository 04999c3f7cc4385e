import re
from collections.abc import Iterator
from itertools import groupby

from ctxlint.agents.coloading import per
from ctxlint.findings import Problem, Waste
from ctxlint.markdown.prompt_text import INSTRUCTION_KINDS, MEMORY_KINDS, PromptText
from ctxlint.project.files import Project

KINDS = INSTRUCTION_KINDS | MEMORY_KINDS
_SHAPES = {
    "tree": r"[ │|\t]*+[├└][─-]",
    "list": r"[ \t]*+(?:[-*] )?`?[\w.@\[\]-]++(?:/[\w.\[\]-]*+)++`?[ \t]*+$",
    "signatures": (
        r"[ \t]*+(?:[-*] `)?(?:(?:async |export |pub )*+(?:def|function|fn|func) "
        r"\w+\(|(?:GET|POST|PUT|PATCH|DELETE) ++/)"
    ),
}
_LINE = re.compile("|".join(f"(?P<{name}>{shape})" for name, shape in _SHAPES.items()))
_WHAT = {"tree": "folder tree", "list": "list of files", "signatures": "API listing"}
_REMARK = re.compile(r"(?:#|//|←|<-| [-—–] |\S {2,})\s*\w")


def check_file(text: PromptText, project: Project) -> Iterator[Problem]:
    source, least = text.source, project.settings.threshold("derivable-lines")
    if len(source.lines) < least:
        return
    shapes = ((n, m.lastgroup) for n, m in enumerate(map(_LINE.match, source.lines)) if m)
    # Lines of one shape that follow each other, give or take a spacer.
    runs: list[list[tuple[int, str | None]]] = []
    for shape, group in groupby(shapes, lambda pair: pair[1]):
        runs.append([])
        for number, _ in group:
            if runs[-1] and number - runs[-1][-1][0] > 2:
                runs.append([])
            runs[-1].append((number, shape))
    for run in (run for run in runs if len(run) >= least):
        first, last = run[0][0], run[-1][0]
        lines = source.lines[first : last + 1]
        remarks = sum(bool(_REMARK.search(line.lstrip(" │|├└─\t")[:200])) for line in lines)
        # A short map with a word on each entry saves a search. A long one is still a listing.
        if remarks * 2 < len(run) or len(run) >= 3 * least:
            yield Problem(
                source.line_span(first + 1, last + 1),
                f"This {_WHAT[run[0][1] or 'list']} of {len(lines)} lines tells what an agent can "
                "look up, and goes stale.",
                "Keep only the entries that would surprise someone who can read the code.",
                waste=Waste(("\n".join(lines) + "\n",), per(project, text)),
            )
