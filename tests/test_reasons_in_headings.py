import pytest

BAN = "- Never restart the queue.\n"


@pytest.mark.parametrize(
    ("heading", "count"), [("The queue", 1), ("Hands off, because a restart drops parcels", 0)]
)
def test_a_reason_in_the_heading_counts_for_the_rules_under_it(tree, heading, count):
    tree.write({"CLAUDE.md": f"# Depot\n\n## {heading}\n\n{BAN}"})
    assert len(tree.findings("rule-without-reason")) == count
