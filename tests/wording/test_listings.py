import pytest

from ctxlint.markdown.document import Document
from ctxlint.markdown.listings import find_listings
from ctxlint.source import Source


def repeat(line, count=20):
    return "".join(line.format(n) + "\n" for n in range(count))


def listings(text):
    return [each[:3] for each in find_listings(Document(Source("CLAUDE.md", text)))]


TREE = "```\n" + repeat("├── zone_{}.py  # Prices") + "```\n"
TABLE = "| File | Job |\n|---|---|\n" + repeat("| `src/zone_{}.py` | Prices |")
RULES = repeat("Each zone has one price list, and zone {} is no exception.", 3)
CHANGES = repeat("- 2026-01-1{}: labels now print on A6 paper in every depot", 9)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"## Layout\n\n{TREE}\n## Next\n", [("tree", 1, 24)]),
        (f"## Layout\n\n{TREE}\n{RULES}", [("tree", 3, 24)]),
        (f"## Layout\n\n{RULES}\n{TABLE}", [("files", 7, 28)]),
        (f"## Recent changes\n\n{CHANGES}\n## Next\n", [("history", 1, 11)]),
        (f"## 변경 이력\n\n{CHANGES}", [("history", 1, 11)]),
        (f"## Changelog\n\nWrite entries so:\n\n```\n{CHANGES}```\n", []),
        ("```\n" + repeat("├── Is it zone {}?") + "```\n", []),
        (repeat("- `src/zone_{}.py`: " + "it has a trap. " * 12), []),
    ],
)
def test_a_listing_spans_what_can_be_cut(text, expected):
    assert listings(text) == expected


@pytest.mark.parametrize(
    ("path", "entries", "level"),
    [("CLAUDE.md", 30, "warning"), ("CLAUDE.md", 29, "info"), ("web/CLAUDE.md", 30, "info")],
)
def test_a_long_listing_at_launch_warns(tree, path, entries, level):
    (found,) = tree.write({path: repeat("├── zone_{}.py", entries)}).findings("derivable-content")
    assert found["level"] == level
