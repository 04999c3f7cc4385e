import posixpath
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache

from ctxlint.agents.catalog import INSTRUCTION_NAMES
from ctxlint.agents.coloading import launch_texts
from ctxlint.agents.settings import denied_reads
from ctxlint.agents.texts import prompt_texts
from ctxlint.checks.instructions._bulky_paths import Bulk, Sort, bulky_paths
from ctxlint.findings import Edit, Fix, Problem, Waste, quote
from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown import phrases
from ctxlint.markdown.document import Document
from ctxlint.markdown.prompt_text import INSTRUCTION_KINDS, PromptText
from ctxlint.markdown.sentences import sentences_at
from ctxlint.markdown.surroundings import column_head, row, section, sub_blocks
from ctxlint.project.files import Project
from ctxlint.project.globs import matches
from ctxlint.tokens.estimate import estimate

_MOST_LISTED = 12  # A longer list would itself be a cost at every launch.
_MOST_PASSAGES = 200
_BYTES_A_TOKEN = 4  # On the low side: data and minified code take more tokens than that.
_LONGEST_READ = 25_000  # Tokens. Claude Code's Read tool returns no more at a time.
_PATH = lazy_regex(r"[\w.*/@\[\]-]+", re.ASCII)
_LOOSE_ENDS = lazy_regex(r"\A\*\*(?=\w)|\.\Z")  # The start of bold text, and a full stop.
_CODE = lazy_regex(r"`([^`\n]+)`")


def check_project(project: Project) -> Iterator[Problem]:
    home = _home(project)
    if home is None:
        return
    threshold = project.settings.threshold
    least = threshold("bulky-kilobytes") * 1000
    bulks = bulky_paths(project, least)[:_MOST_LISTED]
    bulks = _not_ruled_out(project, bulks) if bulks else []
    if not bulks:
        return
    # Agents seldom open a lock file or a drawing, and then only to search it.
    opened = [
        (size, bulk.sort)
        for bulk in bulks
        for path, size in bulk.sizes.items()
        if bulk.sort != "lock" and not path.endswith(".svg")
    ]
    weight = sum(_weight(size, sort, least) for size, sort in opened)
    one_read = min(max((size for size, _ in opened), default=0) // _BYTES_A_TOKEN, _LONGEST_READ)
    named = ", ".join(f"{quote(bulk.pattern)} ({_amount(bulk.size)})" for bulk in bulks[:3])
    more = f" and {len(bulks) - 3} more" if len(bulks) > 3 else ""
    text = _section(home, bulks)
    yield Problem(
        home.source.line_span(1),
        f"Nothing tells the agent to skip {named}{more}, "
        "so a read or a search can flood its window.",
        "Deny the reads under `permissions.deny`, or name them in a section on files to skip, "
        f"which adds about {estimate(text, project.settings.model):,} tokens to each launch.",
        level=None if weight >= threshold("flood-kilobytes") * 1000 else "info",
        waste=Waste((), "read", unread_tokens=one_read) if one_read else None,
        fix=_appending(home, text),
        detail=text,
        involves=tuple(bulk.pattern.partition("*")[0].rstrip("/") for bulk in bulks),
        size=(len(bulks), "paths"),
    )


def _weight(size: int, sort: Sort, least: int) -> float:
    """Generated code shares its names with the real code, so searches hit it most."""
    if sort == "data":  # An agent samples a data set, and its searches for code miss it.
        return 0
    # A small file floods nothing when it is read, and adds only its hits to a search.
    return size * (1 if sort == "generated" else 0.25) * (1 if size * 2 >= least else 0.5)


def _home(project: Project) -> PromptText | None:
    """Return the shared root file with most in it: a CLAUDE.md may only import AGENTS.md."""
    texts = [text for text in launch_texts(project) if "CLAUDE.local" not in text.path]
    named = [text for text in texts if posixpath.basename(text.path) in INSTRUCTION_NAMES]
    full = [text for text in named if len(text.source.lines) > 10]
    return next(iter(full or named or texts), None)


def _not_ruled_out(project: Project, bulks: list[Bulk]) -> list[Bulk]:
    texts = [t for t in prompt_texts(project) if t.kind in INSTRUCTION_KINDS and not t.specimen]
    denied = denied_reads(project)
    left = []
    passages_of = cache(lambda text: list(_skip_passages(text.document)))
    tokens_in = cache(_tokens)
    for bulk in bulks:
        words = {word for word in bulk.pattern.lower().split("/") if word}
        # A package's own instructions count for that package.
        relevant = [t for t in texts if _may_cover(t, bulk)]
        said = "\n".join(passage for text in relevant for passage in passages_of(text))
        named = [token for token, is_path in tokens_in(said) if is_path or token.lower() in words]
        heaviest = sorted(bulk.sizes, key=bulk.sizes.__getitem__, reverse=True)[:50]
        open_size = sum(
            bulk.sizes[path]
            for path in heaviest
            if not any(_covers(token, f"/{path}/") for token in named) and not matches(path, denied)
        )
        is_open = open_size * 2 > sum(bulk.sizes[path] for path in heaviest)
        if (
            is_open
            and not phrases.has(f"skip-{bulk.sort}", _CODE.sub("`", said))
            and not _is_working_data(bulk, relevant)
        ):
            left.append(bulk)
    return left


def _may_cover(text: PromptText, bulk: Bulk) -> bool:
    folder = re.sub(r"(?:^|(?<=/))(?:\.[^/]+/.*|[^/]*)$", "", text.path, count=1)
    return text.kind == "import" or bulk.pattern.startswith(folder)


def _is_working_data(bulk: Bulk, texts: Sequence[PromptText]) -> bool:
    """Tell whether the instructions send the agent to this very file, to read or edit it."""
    name = posixpath.basename(bulk.pattern)
    if bulk.sort != "data" or not name:
        return False
    for text in texts:
        offsets = (match.start() for match in re.finditer(re.escape(name), text.source.text))
        if any(phrases.has("skip-needed", s.words) for s in sentences_at(text.document, offsets)):
            return True
    return False


def _skip_passages(document: Document) -> Iterator[str]:
    """Yield each instruction not to read something, with the list or section that it heads."""
    text = document.source.text
    offsets = [hit.start for hit in phrases.find("skip", text)[:_MOST_PASSAGES]]
    for sentence in sentences_at(document, offsets):
        if phrases.has("skip-lookalike", sentence.words):
            continue
        block = sentence.block
        if block.kind == "heading":
            blocks = section(document, block)
        elif block.kind == "cell" and block.parent and not column_head(document, block):
            yield text[block.start : (block.parent.parent or block).end]
            continue
        else:
            blocks = row(document, block) or sub_blocks(document, block)
        # "`data/` holds dumps. Never read them." names the path a sentence early.
        yield "\n".join(text[each.start : each.end] for each in (block, *blocks))


def _tokens(passages: str) -> list[tuple[str, bool]]:
    """Return what may name a file or folder, and whether it is written as a path or a glob."""
    tokens = (
        _LOOSE_ENDS.sub("", token).removeprefix("./").rstrip("*").strip("/")
        for token in {*_PATH.findall(passages), *_CODE.findall(passages)}
    )
    return [(token, not set(token).isdisjoint("./*")) for token in tokens if token.strip("*/.")]


def _covers(token: str, path: str) -> bool:
    """Match a name or a glob at any depth of a path that starts and ends with `/`."""
    if "*" not in token and "?" not in token:
        return f"/{token}/" in path
    return fnmatchcase(path, "*/{}/*".format(token.replace("**/", "*").replace("[", "[[]")))


def _section(home: PromptText, bulks: Sequence[Bulk]) -> str:
    heading, advice = phrases.as_written("skip-section", home.source.text)
    sorts = dict(each.split(": ") for each in phrases.as_written("skip-sorts", home.source.text))
    items = "".join(f"- `{bulk.pattern}` ({sorts[bulk.sort]})\n" for bulk in bulks)
    return f"## {heading}\n\n{advice}\n\n{items}"


def _appending(home: PromptText, section: str) -> Fix | None:
    """Return the edit, unless the file is written by a tool or ends inside a fence or comment."""
    text = home.source.text
    in_fence = len(re.findall(r"(?m)^ {0,3}(?:```|~~~)", text)) % 2
    in_comment = text.rfind("<!--") > text.rfind("-->")
    if in_fence or in_comment or phrases.has("skip-generated-file", text[:300]) or "\ufffd" in text:
        return None
    gap = "\n" * (2 - min(len(text) - len(text.rstrip("\n")), 2)) if text else ""
    return Fix((Edit(home.source.span(len(text), len(text)), gap + section),))


def _amount(size: int) -> str:
    return f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{size // 1000} KB"
