import pytest

RULES = "".join(f"- Parcels for zone {n} leave from the north dock.\n" for n in range(10))
MORE = "".join(f"- {{0}} asks before it closes bay {n} for the night.\n" for n in range(4))


@pytest.mark.parametrize(
    ("copy", "count"),
    [
        (RULES + MORE.format("Codex"), 0),
        (f"{RULES}{MORE.format('Claude')}\n<!-- kit:start -->\n{MORE}<!-- kit:end -->\n", 0),
        (RULES.replace("north", "south"), 0),
        (RULES + MORE.format("Nobody"), 1),
    ],
)
def test_only_the_owners_own_differences_are_drift(tree, copy, count):
    tree.write({"CLAUDE.md": RULES + MORE.format("Claude"), "AGENTS.md": copy})
    assert len(tree.findings("drifted-copy")) == count
