import codecs
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import KEY

from ctxlint.trim import writing


def facts(name, count=14):
    return "".join(
        f"- The {name} of depot {n} keeps its parcels in bay {n}.\n" for n in range(count)
    )


def steps(count=9):
    return "".join(
        f"{n}. Tag region {n}, and wait until its checks are green.\n" for n in range(1, count)
    )


TOP = "# Depot\n\n## Commands\n\n- `make test`\n\n"
ARCHITECTURE = f"## Architecture\n\n{facts('router')}\n"
RELEASE = f"## Releasing\n\n{steps()}\n"
DOC = ".claude/docs/architecture.md"
CODE = {f"{folder}/{name}.py": "" for folder in ("src", "lib", "web") for name in "ab"}


def trim(tree, *options):
    outcome = tree.run("trim", "--format", "json", "--write", *options)
    assert outcome.status == 0, outcome.err
    return outcome.json


def targets(plan):
    return [move["to"] for move in plan["moves"]]


def read(path):
    return Path(path).read_text(encoding="utf-8")


def snapshot(tree):
    files = (path for path in tree.root.rglob("*") if ".git" not in path.parts)
    return {path: path.is_file() and path.read_bytes() for path in files}


def launch(tree):
    return tree.run("audit", "--format", "json").json["launch"]["tokens"]


def test_a_diff_is_shown_and_nothing_is_written(tree):
    before = snapshot(tree.write({"CLAUDE.md": TOP + ARCHITECTURE}))
    shown = tree.run("trim").out
    assert f"--- /dev/null\n+++ b/{DOC}" in shown and "-- The router of depot 3" in shown
    assert "CLAUDE.md:7-22" in shown and "--write" in shown
    assert snapshot(tree) == before


def test_reference_text_becomes_a_doc_and_the_figures_are_the_audits(tree):
    before = launch(tree.write({"CLAUDE.md": TOP + ARCHITECTURE + "## Tone\n\nBe brief.\n"}))
    plan = trim(tree)
    assert (plan["before"], plan["after"]) == (before, launch(tree))
    assert plan["moves"][0]["tokens"] == pytest.approx(before - plan["after"], abs=4)
    assert read(DOC) == f"# Architecture\n\n{facts('router')}"
    assert read("CLAUDE.md") == (
        f"{TOP}## Architecture\n\nRead `{DOC}` before you add to the code "
        "or change how it fits together.\n\n## Tone\n\nBe brief.\n"
    )
    assert trim(tree)["moves"] == []


def test_a_pointer_names_each_part_once_and_without_asides(tree):
    parts = "".join(f"### {t}\n\n{facts(t, 6)}\n" for t in ("Bays (north)", "Bays (south)", "Vans"))
    trim(tree.write({"CLAUDE.md": f"{TOP}## Glossary (abridged)\n\n{parts}"}))
    assert "when a task involves Glossary (Bays, Vans).\n" in read("CLAUDE.md")


def test_a_procedure_becomes_a_skill_that_is_listed(tree):
    plan = trim(tree.write({"CLAUDE.md": TOP + RELEASE}))
    assert targets(plan) == [".claude/skills/releasing/SKILL.md"]
    assert read(targets(plan)[0]).endswith(f"# Releasing\n\n{steps()}")
    assert plan["after"] == launch(tree) and tree.findings() == []


@pytest.mark.parametrize(
    "more",
    [
        {"CLAUDE.md": f"{TOP}{RELEASE}The date is !`date`.\n"},
        {".claude/settings.json": '{"skillListingBudgetFraction": 0.001}'},
    ],
)
def test_a_procedure_becomes_a_doc_where_a_skill_would_fail(tree, more):
    plan = trim(tree.write({"CLAUDE.md": TOP + RELEASE} | more))
    assert targets(plan) == [".claude/docs/releasing.md"]


def test_a_folders_section_loads_with_that_folder_alone(tree):
    tree.write(CODE | {"CLAUDE.md": f"{TOP}## The `web/` folder\n\n{facts('page')}"})
    (rule,) = targets(trim(tree))
    assert rule in tree.run("context", "--read", "web/a.py", "--format", "json").out
    assert '  - "/web/**"\n' in read(rule)


def test_a_topic_rule_gains_paths(tree):
    text = f"# Pages\n\nThey are in `web/pages/`, and `web/pages/a.py` is one.\n\n{facts('page')}"
    trim(tree.write(CODE | {".claude/rules/pages.md": text, "web/pages/a.py": ""}))
    assert read(".claude/rules/pages.md") == f'---\npaths:\n  - "web/pages/**"\n---\n\n{text}'


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("- @docs/api.md", "- Read `docs/api.md` when a task involves Endpoints."),
        (
            "See @docs/api.md.",
            "See `docs/api.md`. (Read `docs/api.md` when a task involves Endpoints.)",
        ),
    ],
)
def test_an_import_becomes_a_pointer(tree, line, expected):
    api = f"# Endpoints\n\n{facts('route')}"
    plan = trim(tree.write({"CLAUDE.md": f"{TOP}{line}\n", "docs/api.md": api}))
    assert (read("CLAUDE.md"), read("docs/api.md")) == (f"{TOP}{expected}\n", api)
    assert plan["after"] < plan["before"] / 2


def test_an_import_with_a_ban_stays_and_a_readme_is_not_taken_apart(tree):
    readme = f"# Depot\n\nNever restart the queue.\n\n{ARCHITECTURE}"
    assert trim(tree.write({"CLAUDE.md": "@README.md\n", "README.md": readme}))["moves"] == []


@pytest.mark.parametrize(
    "kept",
    [
        "\nOn hubs:\n\n- Never restart the queue.\n",
        "\nOn hubs:\n\n- Every handler must take a lease.\n",
        "\nOn hubs:\n\n- 운영 DB에 직접 쓰지 마세요.\n",
        "\nOn hubs:\n\n- 생성된 파일은 직접 수정하지 않는다.\n",
        "\nOn hubs:\n\n- **Important for hubs**: each has a namespace of its own.\n",
        "\nOn hubs:\n\n- Run `npm run build` to see it.\n",
        "\nDo not do this:\n\n```python\nqueue.restart()\n```\n",
        "\nNever restart the queue.\n\nThis drops every lease.\n",
        "\n**Never:**\n\n- restart the queue\n- drop a lease\n",
        "\n### Security\n\nLeases expire.\n",
        "\n<!-- BEGIN rulekit -->\n\nLeases expire.\n\n<!-- END rulekit -->\n",
        "\nThe zones are in @zones.txt as well.\n",
        "\nRun `./shims.sh` after editing any route.\n",
        "\n### Paths\n\nNever use a relative path.\n\nThe helper `root()` gives a whole one.\n",
        "\n### Tech stack\n\nRails 8.\n",
        "\nBefore you change a route, read `docs/routes.md`.\n",
    ],
)
def test_what_every_task_may_need_stays(tree, kept):
    files = {"CLAUDE.md": f"# Depot\n\n## Architecture\n\n{facts('router')}{kept}"}
    assert targets(trim(tree.write(files | {"zones.txt": "North\n"}))) == [DOC]
    assert kept.strip() in read("CLAUDE.md")
    assert read(DOC) == f"# Architecture\n\n{facts('router')}"


@pytest.mark.parametrize("title", ["Commands", "Critical notes", "Communication", "주의 사항"])
def test_some_titles_never_move(tree, title):
    plan = trim(
        tree.write({"CLAUDE.md": f"# Depot\n\n## {title}\n\n{facts('x', 40)}"}), "--target", "30%"
    )
    assert (plan["moves"], plan["reached"]) == ([], False)


def test_prose_in_a_language_without_phrases_stays(tree):
    text = "- Depo için yang untuk paketleri asla silmeyin.\n" * 30
    assert trim(tree.write({"CLAUDE.md": f"{TOP}## Architecture\n\n{text}"}))["moves"] == []


def test_korean_gets_a_korean_pointer(tree):
    text = "".join(f"- {n}번 창고는 소포를 {n}번 칸에 보관합니다.\n" for n in range(14))
    trim(tree.write({"CLAUDE.md": f"# 창고\n\n## 아키텍처\n\n{text}"}))
    assert "`.claude/docs/아키텍처.md` 파일을 읽으세요" in read("CLAUDE.md")


def test_links_still_resolve(tree):
    links = (
        "### Hubs\n\nSee [a](docs/a.txt#x), ![b](<docs/b c.png>), [c][ref], [up](#commands), "
        '[here](#hubs), <img src="docs/b.png"> and [web](https://example.com/a).'
        "\n\n[ref]: docs/a.txt\n"
    )
    files = {"CLAUDE.md": f"{TOP}[Hubs](#hubs)\n\n{ARCHITECTURE}{links}"}
    trim(tree.write(files | {"docs/a.md": "[h](../CLAUDE.md#hubs) [c](../CLAUDE.md#commands)\n"}))
    assert read(DOC).endswith(
        "See [a](../../docs/a.txt#x), ![b](<../../docs/b c.png>), [c][ref], "
        '[up](../../CLAUDE.md#commands), [here](#hubs), <img src="../../docs/b.png"> and '
        "[web](https://example.com/a).\n\n[ref]: ../../docs/a.txt\n"
    )
    assert f"[Hubs]({DOC}#hubs)" in read("CLAUDE.md")
    assert read("docs/a.md") == f"[h](../{DOC}#hubs) [c](../CLAUDE.md#commands)\n"


@pytest.mark.parametrize("claude", ["@AGENTS.md\n", Path("AGENTS.md"), None])
def test_a_shared_file_moves_only_to_places_that_every_agent_reaches(tree, claude):
    text = f"{TOP}{RELEASE}## The `web/` folder\n\n{facts('page')}"
    tree.write(CODE | {"AGENTS.md": text} | ({"CLAUDE.md": claude} if claude else {}))
    plan = trim(tree, "--agent", "claude")
    assert targets(plan) == [".agents/docs/releasing.md", "web/AGENTS.md"]
    assert all(f"`{path}`" in read("AGENTS.md") for path in targets(plan))
    assert Path("web/CLAUDE.md").exists() == bool(claude)
    assert Path("CLAUDE.md").is_symlink() == isinstance(claude, Path)


def test_identical_copies_stay_identical(tree):
    text = TOP + ARCHITECTURE
    plan = trim(tree.write({"CLAUDE.md": text, "AGENTS.md": text}))
    assert targets(plan) == [".agents/docs/architecture.md"]
    assert read("AGENTS.md") == read("CLAUDE.md") != text


def test_no_file_is_overwritten_and_no_ignored_place_is_used(tree):
    files = {"CLAUDE.md": TOP + ARCHITECTURE, ".gitignore": ".claude/\n"}
    plan = trim(tree.write(files | {".agents/docs/Architecture.md": "Mine.\n"}).commit())
    assert targets(plan) == [".agents/docs/architecture-2.md"]


def test_personal_and_silenced_text_stays(tree):
    silenced = f"{TOP}<!-- ctxlint: ignore[movable-instruction] -->\n{ARCHITECTURE}"
    assert trim(tree.write({"CLAUDE.md": silenced, "CLAUDE.local.md": RELEASE}))["moves"] == []


def test_a_target_takes_the_safest_moves_and_no_more(tree):
    text = f"{TOP}## Testing\n\n{facts('test', 30)}\n{ARCHITECTURE}## Changelog\n\n{facts('fix')}"
    tree.write({"CLAUDE.md": text})

    def kinds(*options):
        return [m["kind"] for m in tree.run("trim", "--format", "json", *options).json["moves"]]

    assert kinds("--target", "10%") == ["history"]
    assert kinds() == ["history", "reference"]
    assert (
        kinds("--target", "60%") == kinds("--target", "500") == ["history", "reference", "guidance"]
    )
    assert kinds("--target", "9,000") == []
    tree.write({"ctxlint.toml": "[budget]\nlaunch = 500\n"})
    assert kinds() == ["history", "reference", "guidance"]


def test_a_target_out_of_reach_is_said_and_costs_no_conventions(tree):
    tree.write(CODE | {"CLAUDE.md": f"{TOP}{ARCHITECTURE}## Code style\n\n{facts('name')}"})
    assert "cannot be reached" in tree.run("trim", "--target", "95%").out
    assert targets(trim(tree, "--target", "95%")) == [DOC]


@pytest.mark.parametrize("target", ["0%", "100%", "-5", "0", "lots", "0.3"])
def test_a_bad_target_is_refused(tree, target):
    outcome = tree.run("trim", f"--target={target}")
    assert outcome.status == 2 and "such as 30%" in outcome.err


def test_a_move_that_would_break_the_budget_of_a_read_is_left_out(tree):
    text = f"{TOP}{ARCHITECTURE}## The `web/` folder\n\n{facts('page')}"
    plan = trim(tree.write(CODE | {"CLAUDE.md": text, "ctxlint.toml": "[budget]\nread = 50\n"}))
    assert targets(plan) == [DOC]


def test_line_ends_and_the_byte_order_mark_are_kept(tree):
    text = TOP + ARCHITECTURE + RELEASE
    trim(tree.write({"CLAUDE.md": codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode()}))
    assert Path("CLAUDE.md").read_bytes().startswith(codecs.BOM_UTF8 + b"# Depot\r\n")
    files = [data for data in snapshot(tree).values() if data]
    assert len(files) == 3 and all(data.count(b"\n") == data.count(b"\r\n") for data in files)


def test_a_file_that_is_not_utf8_is_left_alone(tree):
    data = (TOP + ARCHITECTURE).encode() + "<!-- 창고 -->\n".encode("cp949")
    assert trim(tree.write({"CLAUDE.md": data}))["moves"] == []


def test_a_credential_stays_where_it_is_reported_and_is_never_shown(tree):
    tree.write({"CLAUDE.md": f"{TOP}{ARCHITECTURE}Our key is {KEY}\n"})
    assert KEY[20:40] not in tree.run("trim").out
    trim(tree)
    assert KEY in read("CLAUDE.md")


def test_nothing_is_written_if_one_file_cannot_be(tree, monkeypatch):
    rule = f"# Changelog\n\n{facts('fix')}"
    before = snapshot(tree.write({"CLAUDE.md": TOP + ARCHITECTURE, ".claude/rules/log.md": rule}))
    write, calls = writing.write_atomically, []

    def locked_on_windows(path, data):
        calls.append(path)
        if len(calls) == 2:
            raise PermissionError(13, "It is being used by another process")
        write(path, data)

    monkeypatch.setattr(writing, "write_atomically", locked_on_windows)
    outcome = tree.run("trim", "--write")
    assert outcome.status == 2 and "nothing was changed" in outcome.err
    assert snapshot(tree) == before


def test_a_read_only_file_is_respected(tree):
    before = snapshot(tree.write({"CLAUDE.md": TOP + ARCHITECTURE}))
    os.chmod("CLAUDE.md", 0o444)
    assert tree.run("trim", "--write").status == 2 and snapshot(tree) == before


PIECES = [
    "## Architecture\n", "## Releasing\n", "### Hubs\n", "# Changelog\n", "Testing\n---\n", "\n",
    "---\n", "For depot {n}:\n", "- Never drop bay {n}.\n", "  and lane {n}\n", "> Note {n}.\n",
    "```\n# bay {n}\n\n```\n", "| a{n} | b |\n|---|---|\n| c{n} | d |\n", "1. Step {n}.\n",
    "<details>\n", "</details>\n", "<!-- note {n} -->\n", "[r{n}]: https://example.com\n",
    facts("hub {n}"), facts("lane {n}"),
]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), min_size=5, max_size=40))
def test_no_line_is_lost_and_no_ban_leaves(tree, pieces):
    for path, data in snapshot(tree).items():
        if data is not False:
            path.unlink()
    text = TOP + "".join(piece.format(n=n) for n, piece in enumerate(pieces))
    plan = trim(tree.write({"CLAUDE.md": text}), "--target", "60%", "--no-cache")
    after = "".join(map(read, {"CLAUDE.md", *plan["files"]}))
    assert {line.lstrip("#") for line in text.split("\n")} <= {
        x.lstrip("#") for x in after.split("\n")
    }
    assert read("CLAUDE.md").count("Never") == text.count("Never")


def test_only_the_move_that_would_cause_a_warning_is_left_out(tree):
    """AGENTS.md is rightly hidden for as long as CLAUDE.md repeats it."""
    plan = trim(tree.write({"CLAUDE.md": TOP + ARCHITECTURE + RELEASE, "AGENTS.md": ARCHITECTURE}))
    assert targets(plan) == [".claude/skills/releasing/SKILL.md"]


def test_a_section_that_rules_run_all_through_is_a_last_resort(tree):
    parts = "".join(
        f"### Hub {n}\n\n- Never drop it.\n\n### Bay {n}\n\n{facts(n, 6)}\n" for n in range(5)
    )
    tree.write({"CLAUDE.md": f"{TOP}## Architecture\n\n{parts}"})
    assert trim(tree)["moves"] == [] and targets(trim(tree, "--target", "30%")) == [DOC]


def test_another_agent_gets_a_skill_in_its_own_folder(tree):
    tree.write({"GEMINI.md": TOP + RELEASE, "CLAUDE.md": TOP + ARCHITECTURE})
    plan = trim(tree, "--agent", "gemini")
    assert plan["files"] == [".agents/skills/releasing/SKILL.md", "GEMINI.md"]
    bill = tree.run("audit", "--agent", "gemini", "--format", "json").json
    assert (bill["agent"], bill["launch"]["tokens"]) == ("gemini", plan["after"])


def test_a_launch_in_a_subfolder_moves_its_text_within_that_folder(tree):
    tree.write({"CLAUDE.md": TOP, "web/CLAUDE.md": ARCHITECTURE}).commit()
    assert targets(trim(tree, "web")) == [f"web/{DOC}"] and f"`{DOC}`" in read("web/CLAUDE.md")


def test_commands_inside_a_task_stay(tree):
    running = "### Running the tests\n\n```sh\n./check.sh\n```\n"
    trim(tree.write({"CLAUDE.md": f"# Depot\n\n{RELEASE}{running}"}))
    assert running in read("CLAUDE.md") and "Tag region" not in read("CLAUDE.md")


@pytest.mark.parametrize(("extension", "folder"), [("py", "rules"), ("cobol", "docs")])
def test_conventions_are_scoped_only_to_code_that_is_recognised(tree, extension, folder):
    tree.write({f"src/{n}.{extension}": "" for n in range(5)} | {"tool.py": ""})
    tree.write({"CLAUDE.md": f"{TOP}## Code style\n\n{facts('name', 30)}"})
    assert targets(trim(tree, "--target", "30%")) == [f".claude/{folder}/code-style.md"]


def test_a_calm_must_goes_with_its_task(tree):
    plan = trim(tree.write({"CLAUDE.md": f"{TOP}{RELEASE}The tag must be signed.\n"}))
    assert "must be signed" in read(targets(plan)[0])


def test_what_the_project_is_and_a_list_of_documents_stay(tree):
    opening, index = "Depot routes parcels.\n", "### More\n\n- `docs/a.md`\n- `docs/b.md`\n"
    trim(tree.write({"CLAUDE.md": f"## Architecture\n\n{opening}\n{facts('hub')}\n{index}"}))
    assert read("CLAUDE.md").endswith(f"{opening}\n{index}")


def test_a_task_under_the_commands_moves_alone(tree):
    plan = trim(tree.write({"CLAUDE.md": f"{TOP}#{RELEASE}"}))
    assert [move["title"] for move in plan["moves"]] == ["Releasing"]


def test_an_html_element_is_never_split(tree):
    element = "<details>\n\n- Bays are dry.\n- Never wet one.\n\n</details>\n"
    trim(tree.write({"CLAUDE.md": TOP + ARCHITECTURE + element}))
    assert read("CLAUDE.md").endswith(element)


def test_a_file_that_agents_md_sends_others_to_is_shared(tree):
    tree.write({"CLAUDE.md": TOP + RELEASE, "AGENTS.md": "Read CLAUDE.md.\n"})
    assert targets(trim(tree)) == [".agents/docs/releasing.md"]


def test_nothing_is_written_through_a_link_or_under_a_name_that_windows_keeps(tree):
    text = f"{TOP}## Aux (reference)\n\n{facts('hub')}"
    tree.write({"CLAUDE.md": text, "site/a.txt": "", ".claude/docs": Path("../site")})
    assert targets(trim(tree)) == [".agents/docs/aux-2.md"]


def test_a_doubtful_move_is_dropped_when_a_larger_one_makes_it_needless(tree):
    text = f"{TOP}## Testing\n\n{facts('test', 9)}\n## Hubs\n\n{facts('hub', 60)}"
    plan = trim(tree.write({"CLAUDE.md": text}), "--target", "50%")
    assert [move["title"] for move in plan["moves"]] == ["Hubs"]


def test_an_edit_made_meanwhile_is_not_overwritten(tree, monkeypatch):
    tree.write({"CLAUDE.md": TOP + ARCHITECTURE})
    monkeypatch.setattr(writing.os, "fsync", lambda _: Path("CLAUDE.md").write_text("Mine.\n"))
    assert "has changed" in tree.run("trim", "--write").err
    assert read("CLAUDE.md") == "Mine.\n" and not Path(".claude").exists()


def test_a_large_cut_is_a_warning_and_an_import_that_must_stay_is_advice(tree):
    rules = f"# Depot rules\n\nNever drop a bay.\n\n{facts('bay', 90)}"
    text = f"{TOP}@docs/rules.md\n\n## Glossary\n\n{facts('hub', 90)}"
    found = tree.write({"CLAUDE.md": text, "docs/rules.md": rules}).findings("movable-instruction")
    assert [(each["path"], each["level"]) for each in found] == [
        ("CLAUDE.md", "warning"),
        ("docs/rules.md", "info"),
    ]
