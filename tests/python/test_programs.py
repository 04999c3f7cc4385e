"""Small programs as users write them: faulty ones, and their harmless twins."""

from collections import Counter

import pytest
from small_programs import MARK, PROGRAMS, runnable

from ctxlint.findings import at_least


@pytest.mark.parametrize("program", PROGRAMS.values(), ids=PROGRAMS)
def test_program(tree, program):
    marks = {
        (mark[1], path, text.count("\n", 0, mark.start()) + 1)
        for path, text in program["files"].items()
        for mark in MARK.finditer(text)
    }
    every = tree.write(runnable(program["files"])).findings()
    found = [each for each in every if at_least(each["level"], program.get("level", "warning"))]
    assert marks <= {
        (finding["rule"], span["path"], line)
        for finding in found
        for span in (finding, *finding["related"])
        for line in range(span["line"], span["end_line"] + 1)
    }
    counts = Counter(finding["rule"] for finding in found)
    assert all(counts[rule] <= most for rule, most in Counter(rule for rule, *_ in marks).items())
    assert set(program.get("expect", ())) <= set(counts)
    quiet = set(program.get("quiet", ()))
    assert [f["message"] for f in found if f["level"] != "info" and {"*", f["rule"]} & quiet] == []
    errors = [each["message"] for each in every if each["level"] == "error"]
    assert bool(errors) == bool(program.get("exit", errors))
    assert not any("This is a guess" in message for message in errors)
