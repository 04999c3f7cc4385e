import sys

import pytest
from samples import CALLER, CLOCK_HELPER, KEY, SHOUT

RULE = "aggressive-phrasing"


def test_text_shows_the_place_the_path_the_cost_and_what_to_do(tree):
    out = tree.write({"helper.py": CLOCK_HELPER, "bot.py": CALLER}).run("check").out
    for part in ("error[volatile-prefix]", "--> helper.py:5:", "= bot.py:", "= cost: ", "= help: "):
        assert part in out
    assert "tokens per request ($" in out


def test_the_marker_lines_up_under_korean(tree):
    out = tree.write({"CLAUDE.md": "배송 규칙 @docs/gone.md\n\n@docs/lost.md"}).run("check").out
    assert f"1 | 배송 규칙 @docs/gone.md\n  | {' ' * 10}{'^' * 13}\n" in out


def test_repeats_are_grouped_and_all_lists_them(tree):
    tree.write({"CLAUDE.md": "".join(f"- CRITICAL: YOU MUST load bay {n}.\n" for n in range(20))})
    out = tree.run("check", "--select", RULE).out
    assert (out.count(f"[{RULE}]"), "19 more in this file" in out) == (1, True)
    assert "CLAUDE.md:20:" not in out
    assert "CLAUDE.md:20:" in tree.run("check", "--select", RULE, "--all").out


def test_info_is_held_back_and_counted(tree):
    tree.write({"CLAUDE.md": SHOUT, "ctxlint.toml": f'levels.{RULE} = "info"'})
    out = tree.run("check", "--select", RULE).out
    assert (RULE in out, "1 info finding held back" in out) == (False, True)


def test_a_terminal_gets_colour_unless_no_color_is_set(tree, monkeypatch):
    monkeypatch.setattr(type(sys.stdout), "isatty", lambda _: True)
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[" in tree.write({"CLAUDE.md": SHOUT}).run("check").out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[" not in tree.run("check").out


@pytest.mark.parametrize("output", ["text", "json", "sarif", "github"])
def test_users_text_stays_text_and_secrets_are_never_echoed(tree, output):
    line = f"CRITICAL: YOU MUST send \x1b[2J ##[error]x {KEY}\r::error::x\n"
    out = tree.write({"a\n::stop/CLAUDE.md": line}).run("check", "--format", output).out
    assert "secret-in-context" in out
    for unwanted in ("\x1b", "\n::error::", "\n::stop", "##[", KEY[20:32]):
        assert unwanted not in out


def test_github_annotations_name_files_from_the_top_of_the_repository(tree, monkeypatch):
    tree.write({"a,b/ctxlint.toml": "", "a,b/CLAUDE.md": f"\n{SHOUT}"}).commit()
    monkeypatch.chdir("a,b")
    out = tree.run("check", "--select", RULE, "--format", "github").out
    assert out.startswith(f"::warning title=ctxlint ({RULE}),file=a%2Cb/CLAUDE.md,line=2,")


def test_sarif_has_related_locations_and_fingerprints_that_survive_a_move(tree):
    def results():
        (run,) = tree.run("check", "--format", "sarif").json["runs"]
        rules = run["tool"]["driver"]["rules"]
        assert all(rules[r["ruleIndex"]]["id"] == r["ruleId"] for r in run["results"])
        return run["results"]

    tree.write({"helper.py": CLOCK_HELPER, "bot.py": CALLER, "CLAUDE.md": f"- {SHOUT}- {SHOUT}"})
    before = results()
    (clock,) = (result for result in before if result["ruleId"] == "volatile-prefix")
    places = [place["physicalLocation"] for place in clock["relatedLocations"]]
    assert "bot.py" in {place["artifactLocation"]["uri"] for place in places}
    assert all(
        f"]({place['id']})" in clock["message"]["text"] for place in clock["relatedLocations"]
    )
    prints = [result["partialFingerprints"]["primaryLocationLineHash"] for result in before]
    assert len(set(prints)) == len(prints)
    tree.write({"helper.py": f"\n\n{CLOCK_HELPER}"})
    assert [
        result["partialFingerprints"]["primaryLocationLineHash"] for result in results()
    ] == prints


def test_identical_copies_give_one_warning_but_each_error(tree):
    text = f"{SHOUT}\n@gone.md\n"
    tree.write({"a/CLAUDE.md": text, "b/CLAUDE.md": text, "c/CLAUDE.md": f"{text}\nMore.\n"})
    first, other = tree.findings(RULE)
    assert (first["related"][-1]["path"], other["path"]) == ("b/CLAUDE.md", "c/CLAUDE.md")
    assert len(tree.findings("dead-import")) == 3


@pytest.mark.parametrize(("count", "has_table"), [(10, False), (11, True)])
def test_a_long_report_ends_with_counts_by_rule(tree, count, has_table):
    tree.write({"CLAUDE.md": "".join(f"@docs/gone{n}.md\n\n" for n in range(count))})
    out = tree.run("check", "--select", "dead-import").out
    assert (f"{count}  error    dead-import\n\nFound" in out) == has_table


@pytest.mark.parametrize("is_terminal", [False, True])
def test_progress_shows_on_a_terminal_and_is_wiped(tree, monkeypatch, is_terminal):
    monkeypatch.setattr(type(sys.stderr), "isatty", lambda _: is_terminal)
    monkeypatch.setattr("ctxlint.cli._progress.QUIET_SECONDS", 0)
    err = tree.write({"CLAUDE.md": SHOUT}).run("check").err
    assert ("Reading instructions" in err and err.endswith(" \r")) if is_terminal else err == ""
