"""What `trim` keeps together, and what its pointers say."""

import pytest
from test_trim import DOC, TOP, facts, read, steps, targets, trim

BAN = "- Never restart the queue.\n"
RULE = ".claude/rules/parsers.md"


def orders(count=14):
    return "".join(
        f"- Use bay {n} for the parcels that come from depot {n}.\n" for n in range(count)
    )


def test_an_inventory_stays_whole_with_its_one_rule(tree):
    tree.write({"CLAUDE.md": f"{TOP}## Architecture\n\n{facts('hub', 30)}{BAN}"})
    assert trim(tree, "--target", "30%")["moves"] == []


def test_a_list_of_orders_is_divided_only_as_a_last_resort(tree):
    tree.write({"CLAUDE.md": f"{TOP}## Testing\n\n{orders(30)}{BAN}"})
    assert trim(tree, "--target", "99%")["moves"] == []
    (doc,) = targets(trim(tree, "--target", "30%"))
    assert read("CLAUDE.md").endswith(f"tests.\n\n{BAN}")
    assert read(doc) == f"# Testing\n\n{orders(30)}"


def test_the_orders_of_a_procedure_are_never_divided(tree):
    tree.write({"CLAUDE.md": f"{TOP}## Releasing\n\n{orders(30)}{BAN}"})
    assert trim(tree, "--target", "30%")["moves"] == []


def test_a_subsection_stays_or_leaves_whole(tree):
    queues = f"### Queues\n\nThey hold parcels.\n\n{orders(2)}{BAN}\n"
    trim(tree.write({"CLAUDE.md": f"{TOP}## Architecture\n\n{queues}### Hubs\n\n{facts('hub')}"}))
    assert queues.strip() in read("CLAUDE.md")
    assert read(DOC) == f"# Architecture\n\n## Hubs\n\n{facts('hub')}"


def test_a_map_of_the_files_is_left_with_no_gaps(tree):
    body = f"In the north:\n\n{facts('hub')}\nIn the south:\n\n{facts('van', 2)}{BAN}"
    assert trim(tree.write({"CLAUDE.md": f"{TOP}## Project layout\n\n{body}"}))["moves"] == []


@pytest.mark.parametrize(
    ("title", "heading", "moves"),
    [
        ("Architecture", "Step {}: bays", False),
        ("Architecture", "{}단계 창고", False),
        ("Releasing", "{}) Bays", False),
        ("Architecture", "{}) Bays", True),
    ],
)
def test_steps_under_headings_stay_together(tree, title, heading, moves):
    first, second = (f"### {heading.format(n)}\n\n" for n in (1, 2))
    text = f"{TOP}## {title}\n\n{first}{facts('hub', 40)}\n{second}{BAN}"
    assert bool(trim(tree.write({"CLAUDE.md": text}), "--target", "30%")["moves"]) == moves


def test_a_short_part_of_a_procedure_that_stays_does_not_leave_alone(tree):
    text = f"{TOP}## Releasing\n\n{BAN * 120}\n### Afterwards\n\n{facts('tag')}"
    assert trim(tree.write({"CLAUDE.md": text}), "--target", "10%")["moves"] == []


def test_the_lesser_part_of_a_procedure_never_leaves(tree):
    tree.write({"CLAUDE.md": f"{TOP}## Releasing\n\n{facts('tag')}\nOn tags:\n\n{BAN * 60}"})
    assert trim(tree, "--target", "10%")["moves"] == []


def test_the_lesser_part_of_a_section_leaves_only_as_a_last_resort(tree):
    tree.write({"CLAUDE.md": f"{TOP}## Architecture\n\n{facts('hub')}\nOn hubs:\n\n{BAN * 60}"})
    assert trim(tree)["moves"] == [] and targets(trim(tree, "--target", "10%")) == [DOC]


def test_the_opening_stays_with_the_rules_that_it_introduces(tree):
    opening = "Hubs are state machines.\n"
    body = f"{opening}\n### Queues\n\n{BAN}\n### Hubs\n\n{facts('hub')}"
    trim(tree.write({"CLAUDE.md": f"{TOP}## Architecture\n\n{body}"}))
    assert opening in read("CLAUDE.md") and opening not in read(DOC)


@pytest.mark.parametrize("title", ["When to use", "적용 시점", "触发条件"])
def test_the_text_that_says_when_stays(tree, title):
    when = f"### {title}\n\nA depot has changed its bays.\n"
    plan = trim(tree.write({"CLAUDE.md": f"{TOP}## Releasing\n\n{steps()}\n{when}"}))
    assert plan["moves"] and when in read("CLAUDE.md")


def test_the_text_that_says_when_does_not_leave_alone(tree):
    text = f"{TOP}## Triggers\n\n{facts('hub', 30)}"
    assert trim(tree.write({"CLAUDE.md": text}), "--target", "30%")["moves"] == []


def test_an_imported_document_is_not_taken_apart(tree):
    charter = f"# Charter\n\n{BAN}\n## Architecture\n\n{facts('hub')}"
    tree.write({"CLAUDE.md": "@docs/charter.md\n", "docs/charter.md": charter})
    assert trim(tree, "--target", "30%")["moves"] == []


def test_a_heading_with_no_words_is_no_subject(tree):
    text = f"{TOP}## ====\n\n{facts('bay')}\n### Glossary\n\n{facts('hub')}"
    plan = trim(tree.write({"CLAUDE.md": text}), "--target", "90%")
    assert [move["title"] for move in plan["moves"]] == ["Glossary"]


@pytest.mark.parametrize(
    ("path", "title", "ending"),
    [
        (RULE, "File template", "when a task involves Parsers: File template."),
        (RULE, "Key files", "where something lives or belongs (Parsers)."),
        ("CLAUDE.md", "File template", "when a task involves File template."),
        ("CLAUDE.md", "Branches and PRs", "before you start a branch, commit or merge."),
        ("CLAUDE.md", "commit 컨벤션", "before you commit or open a pull request."),
    ],
)
def test_a_pointer_names_the_occasion(tree, path, title, ending):
    text = f"# Parsers\n\n{BAN * 130}\n## {title}\n\n{facts('hub')}"
    (move,) = trim(tree.write({path: text}), "--target", "10%")["moves"]
    assert move["pointer"].endswith(ending)


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("倉庫管理機能は配送情報の記録用。", "読んでください"),
        ("仓库管理功能记录配送信息和の字的来源以及其他内容。", "请阅读"),
    ],
)
def test_kanji_do_not_make_a_japanese_file_chinese(tree, line, word):
    text = "# Depot\n\n## Architecture\n\n" + f"- {line}\n" * 20
    (move,) = trim(tree.write({"CLAUDE.md": text}))["moves"]
    assert word in move["pointer"]
