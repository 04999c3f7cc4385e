import json
import shutil
from html.parser import HTMLParser
from pathlib import Path

import pytest
from rich.cells import cell_len
from samples import CALLER, CLOCK_HELPER, KEY, STABLE_HELPER, long_instructions

from ctxlint.report.treemap import Box, label_lines

EXAMPLE = Path(__file__).parents[2] / "examples" / "support-bot"
HOSTILE = "<img src=x onerror=alert(1)> [/bold] @team | \x1b[31m"


def audit(tree, *options):
    return tree.run("audit", "--format", "json", *options).json


def test_the_bill_adds_up_and_agrees_with_context(tree):
    skill = "---\ndescription: Use when asked to ship.\n---\nShip it.\n"
    files = {"CLAUDE.md": "## A\n@a.md\n## B\nText.\n", "a.md": long_instructions(20)}
    tree.write(files | {".claude/skills/ship/SKILL.md": skill, "web/CLAUDE.md": "Use Vue.\n"})
    bill = audit(tree)
    layers = {layer["name"]: layer["tokens"] for layer in bill["launch"]["layers"]}
    assert next(iter(layers)) == "imports" and "skill listing" in layers
    assert sum(layers.values()) == bill["launch"]["tokens"]
    context = tree.run("context", "--format", "json").json
    assert bill["launch"]["tokens"] == pytest.approx(context["launch_tokens"], abs=2)
    assert bill["on_demand"]["heaviest_folder"]["path"] == "web"


def test_later_turns_are_priced_as_cached_and_assumptions_can_be_set(tree):
    tree.write({"CLAUDE.md": long_instructions(50), "ctxlint.toml": "[audit]\nturns = 11\n"})
    launch = audit(tree, "--model", "claude-opus-5", "--launches-per-day", "2")["launch"]
    session = launch["tokens"] * (5 * 1.25 + 10 * 0.5) / 1e6
    assert (launch["usd_per_session"], launch["usd_per_month"]) == pytest.approx(
        (session, session * 60)
    )


def test_an_unknown_model_gets_tokens_and_no_dollars(tree):
    tree.write({"CLAUDE.md": long_instructions(250)})
    assert "$" not in tree.run("audit", "--model", "house-model").out
    bill = audit(tree, "--model", "house-model")
    assert bill["launch"]["tokens"] > 0 and bill["launch"]["usd"] is None


def test_the_request_cut_on_the_example_saves_what_it_promised(tree):
    shutil.copytree(EXAMPLE, tree.root, dirs_exist_ok=True)
    before = audit(tree)
    prompts = Path("bot/prompts.py")
    prompts.write_text(prompts.read_text().replace("{datetime.now():%Y-%m-%d %H:%M}", ""))
    (cut,) = (cut for cut in before["cuts"] if cut["per"] == "request")
    saved = (
        before["requests"][0]["usd_per_1000_now"] - audit(tree)["requests"][0]["usd_per_1000_now"]
    )
    assert cut["rule"] == "volatile-prefix"
    assert saved * 30 == pytest.approx(cut["usd_per_month"], rel=0.01)


def test_overlapping_cuts_count_once(tree):
    listing = "".join(f"├── route_{n}.py\n" for n in range(60))
    tree.write({"CLAUDE.md": long_instructions(170) + listing})
    before = audit(tree)
    assert [cut["rule"] for cut in before["cuts"]] == ["derivable-content"]
    after = audit(tree.write({"CLAUDE.md": long_instructions(170)}))
    saved = before["launch"]["tokens"] - after["launch"]["tokens"]
    assert saved == pytest.approx(before["cuts"][0]["tokens"], rel=0.01)


def test_a_request_shows_its_first_change_and_its_cost_once_fixed(tree):
    (broken,) = audit(tree.write({"bot.py": CALLER, "helper.py": CLOCK_HELPER}))["requests"]
    (sound,) = audit(tree.write({"helper.py": STABLE_HELPER}))["requests"]
    assert (broken["first_change"]["path"], sound["first_change"]) == ("helper.py", None)
    assert [piece["breakpoint"] for piece in sound["segments"]] == [True, False]
    assert broken["usd_per_1000_fixed"] == pytest.approx(sound["usd_per_1000_now"], rel=0.01)


def test_base_follows_links_and_imports_and_leaves_the_work_tree_alone(tree):
    files = {"CLAUDE.md": Path("AGENTS.md"), "AGENTS.md": "@docs/a.txt\n"}
    tree.write(files | {"docs/a.txt": long_instructions(10)}).commit()
    status = tree.write({"docs/a.txt": long_instructions(30)}).git("status", "--short")
    change = audit(tree, "--base", "HEAD")["change"]
    assert [file["path"] for file in change["files"]] == ["docs/a.txt"]
    assert change["after"] > change["before"] > 100
    assert tree.git("status", "--short") == status
    assert "has grown" in tree.run("audit", "--base", "HEAD", "--format", "markdown").out
    assert "no commit `nowhere`" in tree.run("audit", "--base", "nowhere").err


def test_korean_fits_80_columns(tree):
    headings = "".join(
        f"## {'배송 규칙과 환불 절차 ' * 9}{n}\n\n절대 지우지 마세요.\n\n" for n in range(3)
    )
    shown = tree.write({"CLAUDE.md": headings * 30}).run("audit").out
    assert "배송" in shown and max(map(cell_len, shown.split("\n"))) <= 80


@pytest.mark.parametrize("output", ["text", "json", "markdown", "html"])
def test_users_text_stays_text(tree, output):
    text = f"## A\n\nCRITICAL: YOU MUST {HOSTILE}\n\n## Architecture {HOSTILE} {KEY}\n\n"
    text += long_instructions(250)
    shown = tree.write({".claude/rules/<b>@x.md": text}).run("audit", "--format", output).out
    assert "\x1b" not in shown and KEY[20:50] not in shown
    if output == "json":
        assert json.loads(shown)["cuts"]
    elif output != "text":
        assert "<img" not in shown and "<b>@" not in shown


def test_the_page_refers_to_nothing_outside_itself(tree):
    class Links(HTMLParser):
        found = ()

        def handle_starttag(self, tag, attrs):
            self.found += tuple(value for name, value in attrs if name in ("src", "href"))

    page, links = tree.run("audit", "--format", "html", str(EXAMPLE)).out, Links()
    links.feed(page)
    assert links.found == ("data:,",) and 'class="map"' in page and 'class="bar"' in page
    assert "<code>datetime.now()</code>" in page


def test_the_section_gets_the_saving_and_launch_cuts_come_first(tree):
    text = f"# Depot\n\n## Architecture\n\n{long_instructions(120)}\n## Tone\n\n"
    tree.write(
        {"CLAUDE.md": text + "Be brief.\n" * 90, "bot.py": CALLER, "helper.py": CLOCK_HELPER}
    )
    bill = audit(tree)
    first, *rest = bill["cuts"]
    assert (first["line"], first["end_line"], first["to"]) == (
        3,
        124,
        ".claude/docs/architecture.md",
    )
    assert (
        "oversize-instructions" not in [cut["rule"] for cut in rest]
        and rest[-1]["per"] == "request"
    )
    tree.run("trim", "--write")
    saved = bill["launch"]["tokens"] - audit(tree)["launch"]["tokens"]
    assert first["tokens"] == bill["saving"]["launch_tokens_by_trim"] == pytest.approx(saved, abs=4)


def test_sections_are_told_apart_under_two_titles(tree):
    text = f"# Depot\n\n## Build\n\n{long_instructions(9)}\n## Ship\n\nSoon.\n\n# Notes\n\nNone.\n"
    (file,) = audit(tree.write({"CLAUDE.md": text}))["launch"]["layers"][0]["files"]
    assert {"Build", "Ship", "Notes"} <= {section["title"] for section in file["sections"]}


def test_a_lock_file_is_not_priced_and_a_skip_list_says_what_it_adds(tree):
    bill = audit(tree.write({"CLAUDE.md": "# Depot\n", "uv.lock": "[[package]]\n" * 90_000}))
    assert bill["cuts"] == [] and "tokens to each launch" in bill["findings"][0]["message"]


def test_the_budget_is_on_the_headline_figure_and_the_hook_holds_it(tree):
    skill = "---\ndescription: Use when asked about depot {}, its bays or its lanes.\n---\nGo.\n"
    tree.write({"CLAUDE.md": "# Depot\n"})
    budget = audit(tree)["launch"]["tokens"]
    tree.write({"ctxlint.toml": f"[budget]\nlaunch = {budget}\n"}).commit()
    assert tree.run("check").status == 0
    tree.write({".claude/skills/a/SKILL.md": skill.format(1)}).git("add", "-A")
    outcome = tree.run("check", "--hook", ".claude/skills/a/SKILL.md")
    assert outcome.status == 1 and f"about {audit(tree)['launch']['tokens']} tokens" in outcome.out


def test_the_budget_of_a_read_is_for_one_file_and_not_its_folder(tree):
    rule = '---\npaths: "src/{}.py"\n---\n' + long_instructions(10)
    files = {f".claude/rules/{name}.md": rule.format(name) for name in "ab"}
    tree.write(files | {"src/a.py": "", "src/b.py": "", "ctxlint.toml": "[budget]\nread = 300\n"})
    assert tree.findings("over-budget") == []
    tree.write({".claude/rules/c.md": rule.format("b")})
    (finding,) = tree.findings("over-budget")
    assert "src/b.py" in finding["message"]


@pytest.mark.parametrize(
    ("files", "level"),
    [
        ({"CLAUDE.md": long_instructions(210)}, "info"),
        ({"CLAUDE.md": long_instructions(260)}, "warning"),
        ({"web/CLAUDE.md": long_instructions(400)}, "info"),
        ({"CLAUDE.md": "@spec.md\n", "spec.md": long_instructions(300)}, "info"),
        ({".cursor/rules/a.mdc": long_instructions(900)}, "info"),
        (
            {"CLAUDE.md": "a\n" * 22, "ctxlint.toml": "[thresholds]\ninstruction-lines = 20\n"},
            "warning",
        ),
    ],
)
def test_a_file_barely_over_the_limit_is_info(tree, files, level):
    assert [each["level"] for each in tree.write(files).findings("oversize-instructions")] == [
        level
    ]


def test_base_needs_no_right_to_make_links(tree, monkeypatch):
    tree.write({"CLAUDE.md": Path("AGENTS.md"), "AGENTS.md": long_instructions(10)}).commit()
    monkeypatch.delattr("os.symlink")
    change = audit(tree.write({"AGENTS.md": long_instructions(20)}), "--base", "HEAD")["change"]
    assert [file["path"] for file in change["files"]] == ["AGENTS.md"]


def test_the_page_leads_with_the_saving_beside_its_assumptions(tree):
    page = tree.run("audit", "--format", "html", str(EXAMPLE)).out
    assert page.index("Possible saving") < page.index("Assumes 20 sessions") < page.index("<h2>")


def test_the_page_marks_text_that_is_partly_unknown(tree):
    code = (
        "import anthropic, os\n"
        "anthropic.Anthropic().messages.create(model='claude-opus-5', messages=[],\n"
        f"    system={long_instructions(20)!r} + os.environ['SHOP'])\n"
    )
    assert "+ unknown" in tree.write({"bot.py": code}).run("audit", "--format", "html").out


def test_a_label_is_whole_or_absent():
    box = Box(0, 0, 12, 8)
    assert label_lines("Release steps for staging", "~900", box) == [
        "Release steps ",
        "for staging",
    ]
    assert label_lines("배송규칙과환불절차안내", "~900", box) is None
    assert label_lines("word " * 30, "~900", box) is None


@pytest.mark.parametrize("output", ["text", "json", "markdown", "html"])
def test_calls_in_another_language_are_named(tree, output):
    tree.write({"package.json": '{"dependencies": {"@anthropic-ai/sdk": "1.0.0"}}'})
    assert "TypeScript" in tree.run("audit", "--format", output).out


def test_each_plugin_is_billed_apart_from_the_launch(tree):
    skill = "---\ndescription: Use when asked about a depot, its bays or its lanes.\n---\nGo.\n"
    for name, count in (("bays", 1), ("depot", 3)):
        tree.write({f"{name}/.claude-plugin/plugin.json": json.dumps({"name": name})})
        tree.write({f"{name}/skills/s{n}/SKILL.md": skill for n in range(count)})
    bill = audit(tree)
    depot, bays = bill["plugins"]
    assert (depot["name"], bill["launch"]["tokens"]) == ("depot", 0)
    assert depot["tokens"] == pytest.approx(3 * bays["tokens"], abs=6)
    for output in ("text", "markdown", "html"):
        assert f"~{depot['tokens']}" in tree.run("audit", "--format", output).out


def test_user_gives_the_findings_that_check_gives(tree):
    (Path.home() / ".claude").mkdir()
    (Path.home() / ".claude/CLAUDE.md").write_text("Commit in English.\n\n@~/.claude/gone.md\n")
    found = audit(tree.write({"CLAUDE.md": long_instructions(210)}), "--user")["findings"]
    assert found == tree.findings(None, "--user") and "dead-import" in [f["rule"] for f in found]


def test_a_subfolders_own_settings_hold_as_in_check(tree):
    files = {"CLAUDE.md": long_instructions(210), "web/CLAUDE.md": "@gone.md\n"}
    tree.write(files | {"web/ctxlint.toml": 'ignore = ["dead-import"]\n'})
    assert audit(tree)["findings"] == tree.findings()
