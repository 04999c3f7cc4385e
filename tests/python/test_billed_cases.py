"""The `bill` of each case in `cases/bills.toml`: the largest request's tokens and their price."""

import tomllib
from pathlib import Path

import pytest
from small_programs import runnable

CASES = tomllib.loads((Path(__file__).parents[1] / "cases/bills.toml").read_text(encoding="utf-8"))
BILLED = {name: case for name, case in CASES.items() if "bill" in case}


@pytest.mark.parametrize("case", BILLED.values(), ids=BILLED)
def test_bill(tree, case):
    audit = tree.write(runnable(case["files"])).run("audit", "--no-cache", "--format", "json")
    largest = max(audit.json["requests"], key=lambda request: request["tokens"])
    if "tokens" in case["bill"]:
        least, most = case["bill"]["tokens"]
        assert least <= largest["tokens"] <= most
    if "per_million" in case["bill"]:
        paid = largest["usd_per_1000_now"] * 1000 / largest["tokens"]
        assert paid == pytest.approx(case["bill"]["per_million"], rel=0.1)
