import posixpath
import re
from collections.abc import Iterator

from ctxlint.checks._evidence import evidence
from ctxlint.findings import Problem, Waste, quote
from ctxlint.lazy_regex import lazy_regex
from ctxlint.markdown import phrases
from ctxlint.markdown.document import Block, Document
from ctxlint.markdown.prompt_text import PromptText
from ctxlint.markdown.sentences import Sentence, sentences_at, words
from ctxlint.markdown.surroundings import row, section, sub_blocks
from ctxlint.project.files import Project

KINDS = frozenset({"skill", "command", "subagent"})
_NAME = lazy_regex(r"[\w./-]*+(?:\*\.md)?", re.ASCII)
_UP_FRONT = 6000  # Characters. Further down, a read belongs to a step.
_LIST_REACH = 2000  # How far the list of files may run on after that.
_MOST_SENTENCES = 20
_MOST_FILES = 50


def check_file(text: PromptText, project: Project) -> Iterator[Problem]:
    content, document = text.source.text, text.document
    opening = content[: _UP_FRONT + _LIST_REACH]
    if opening.count(".md") < 2 and "references" not in opening:
        return
    head = content[:_UP_FRONT]
    if not phrases.has("eager-read", head):
        return
    hits = phrases.find("eager", head)[:_MOST_SENTENCES]
    # Most texts have both words, but few in one paragraph, and only those need parsing.
    offsets = [at for at, _ in hits if phrases.has("eager-read", _paragraph_at(content, at))]
    for sentence in sentences_at(document, offsets):
        if not phrases.has("eager-read", sentence.words) or _is_conditional(sentence.words):
            continue
        paths = list(dict.fromkeys(_named_files(text, project, sentence)))[:_MOST_FILES]
        texts = tuple(evidence(project, path) for path in paths)
        if len(paths) > 1 and sum(map(len, texts)) >= project.settings.threshold(
            "eager-characters"
        ):
            names = ", ".join(quote(posixpath.basename(path)) for path in paths[:3])
            yield Problem(
                sentence.span(),
                f"Every call reads {len(paths)} files ({names}{', …' if paths[3:] else ''}) up "
                "front, whether or not the task reaches them.",
                "Name each file at the step that needs it, and say when to read it.",
                # Whatever the task, it is likely to need one of them.
                waste=Waste(tuple(sorted(texts, key=len)[:-1]), "call"),
                involves=tuple(paths),
            )
            return


def _paragraph_at(content: str, offset: int) -> str:
    """Return the text between two blank lines, without the `_` that may stress a word."""
    start, end = content.rfind("\n\n", 0, offset) + 1, content.find("\n\n", offset)
    return content[start : end if end >= 0 else None].replace("_", " ")


def _named_files(text: PromptText, project: Project, sentence: Sentence) -> Iterator[str]:
    document = text.document
    passages = [sentence.text, *_unconditional(document, sentence.block)]
    is_all = phrases.has("eager-all", sentence.words)
    for name in _NAME.findall(" ".join(passages)[:20_000]):
        name = name.rstrip(".").removesuffix("*.md")
        for base in (posixpath.dirname(text.path), "") if name.strip("./") else ():
            path = posixpath.normpath(posixpath.join(base, name.lstrip("/")))
            if path in project.files and _is_guide(path):
                yield path
                break
            if is_all and "/" in name and path in project.folders and "reference" in name:
                yield from (p for p in project.paths if p.startswith(f"{path}/") and _is_guide(p))
                break


def _unconditional(document: Document, block: Block) -> Iterator[str]:
    """Yield the items that a block introduces, without those that say when they apply."""
    items = section(document, block) if block.kind == "heading" else sub_blocks(document, block)
    for item in items[:100]:
        if item.kind == "heading":
            return
        if not any(
            _is_conditional(words(document, each)) for each in row(document, item) or [item]
        ):
            yield document.source.text[item.start : item.end]


def _is_conditional(text: str) -> bool:
    return phrases.has("eager-condition", text)


def _is_guide(path: str) -> bool:
    """An instruction file is already in the window, and a skill is loaded by its name."""
    name = posixpath.basename(path)
    return name.endswith(".md") and name not in ("SKILL.md", "CLAUDE.md", "AGENTS.md")
