"""Every example on a rule's page is a project, and must give exactly the findings it marks."""

import ast
import inspect
import re
import sys
from pathlib import Path
from types import ModuleType

import pytest

import ctxlint.checks
from ctxlint.engine.running import check_module
from ctxlint.errors import CtxlintError
from ctxlint.findings import LEVELS, at_least
from ctxlint.pages import Page, pages

FILE = re.compile(
    r"^`(?P<path>[^`\n]+)`(?:, (?P<how>[^:\n]+))?:\n\n"
    r"(?P<fence>`{3,})\w*\n(?P<text>.*?)^(?P=fence)$",
    re.MULTILINE | re.DOTALL,
)
MARK = re.compile(r"[ \t]*<<< [a-z-]+$", re.MULTILINE)
SHORTCUTS = {"CONCERNS", "STAYS_IN_FILE", "names_existing_files"}
LONG_TEXT = " ".join(
    f"Orders from region {n} are packed on the day they arrive." for n in range(100)
)
MADE_UP_SECRET = "q7Rk2" + "Vx9LmT4" + "bWz8Hc3N"


def examples():
    for page in pages().values():
        section = page.body.partition("\n## Examples\n")[2].partition("\n## Sources")[0]
        for example in re.split(r"\n### (?=Bad|Good)", section)[1:]:
            yield pytest.param(page.id, example, id=f"{page.id}: {example.splitlines()[0]}")


def expand(path, how, text):
    """Yield the files of a block: one, a link, one of repeated text, or many copies."""
    count = int(how.split()[0]) if how[:1].isdigit() else 1
    numbered = [(path.replace("{n}", str(n)), text.replace("{n}", str(n))) for n in range(count)]
    if how.endswith("copies"):
        yield from numbered
    elif how.endswith("times"):
        first, *rest = (text for _, text in numbered)
        yield path, first + MARK.sub("", "".join(rest))
    else:
        yield path, text


@pytest.mark.parametrize(("rule", "example"), list(examples()))
def test_example(tree, rule, example):
    expected = []
    blocks = list(FILE.finditer(example))
    for block in blocks:
        for path, text in expand(block["path"], block["how"] or "", block["text"]):
            expected += [(path, text.count("\n", 0, m.start()) + 1) for m in MARK.finditer(text)]
            text = MARK.sub("", text).replace("<long text>", LONG_TEXT)
            text = text.replace("<secret>", MADE_UP_SECRET)
            content = text.encode("cp949" if block["how"] == "in cp949" else "utf-8")
            tree.write({path: Path(text.strip()) if block["how"] == "a link" else content})
    found = [(finding["path"], finding["line"]) for finding in tree.commit().findings(rule)]
    assert sorted(found) == sorted(expected)
    assert bool(expected) == example.startswith("Bad")
    if found and not SHORTCUTS.isdisjoint(vars(check_module(rule))):
        assert_each_file_alone_has_its_findings(tree, rule)


def assert_each_file_alone_has_its_findings(tree, rule):
    """With the whole result cached, naming a file only filters it, and skips no check."""
    command = ("check", "--all", "--select", rule, "--format", "json")
    tree.run(*command)
    for path in tree.git("ls-files", "-z").split("\0")[:-1][:4]:
        assert tree.run(*command, path, "--no-cache").json == tree.run(*command, path).json


@pytest.mark.parametrize("page", pages().values(), ids=pages())
def test_page_is_complete(page):
    for part in (
        f"# {page.id}\n",
        "## Why it matters",
        "## When it stays quiet",
        "### Bad",
        "### Good",
    ):
        assert part in page.body


def test_every_check_has_a_page_in_its_group():
    checks = Path(ctxlint.checks.__file__).parent.glob("*/[a-z]*.py")
    found = {(path.parent.name, path.stem.replace("_", "-")) for path in checks}
    assert found == {(page.group, page.id) for page in pages().values()}


@pytest.mark.parametrize(
    "page", [p for p in pages().values() if p.group != "python"], ids=lambda p: p.id
)
def test_a_check_that_can_pass_its_pages_level_says_so_there(page):
    """The hook looks beyond the commit's files only with rules that can fail."""
    code = ast.parse(inspect.getsource(check_module(page.id)))
    given = (k.value for k in ast.walk(code) if isinstance(k, ast.keyword) and k.arg == "level")
    levels = {getattr(node, "value", None) for value in given for node in ast.walk(value)}
    if any(getattr(node, "value", None) == "error" for node in ast.walk(code)):
        levels.add("error")
    top = page.highest or page.level
    assert all(at_least(top, level) for level in LEVELS if level in levels), "add `highest:`"


@pytest.mark.parametrize(
    ("header", "message"),
    [
        (
            "group: memory\nlevel: warn\nsummary: S",
            "unknown level `warn`; the nearest is `warning`",
        ),
        ("group: memory\nlevle: info\nsummary: S", "unknown key `levle`"),
        ("group: memory\nlevel: info", "the header needs the key `summary`"),
        ("summary: a: b", "mapping values"),
    ],
)
def test_a_wrong_header_is_a_clear_error(tmp_path, monkeypatch, header, message):
    (tmp_path / "toy.md").write_text(f"---\n{header}\n---\n\n# toy\n")
    monkeypatch.setattr("ctxlint.pages.RULES", tmp_path)
    with pytest.raises(CtxlintError, match=f"rules/toy.md: {message}"):
        pages.__wrapped__()


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def check_txt(text, settings): ...", "`check_txt`; the nearest is `check_text`"),
        ("def chek_text(text, settings): ...", "needs one of the functions"),
        (None, "has no check at ctxlint/checks/memory/toy.py"),
    ],
)
def test_a_check_that_would_never_run_is_a_clear_error(monkeypatch, code, message):
    monkeypatch.setitem(pages(), "toy", Page("toy", "memory", "info", "S"))
    if code:
        module = ModuleType("ctxlint.checks.memory.toy")
        exec(code, vars(module))
        monkeypatch.setitem(sys.modules, module.__name__, module)
    with pytest.raises(CtxlintError, match=message):
        check_module("toy")
