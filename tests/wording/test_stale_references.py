from pathlib import Path

import pytest

SKILL = "---\nname: weigh\ndescription: Use when weighing.\n---\n"
CODE = {"src/api/app.py": "", "src/api/rates.py": "", "docs/guide.md": ""}


def messages(tree, files):
    return [finding["message"] for finding in tree.write(files).findings("stale-reference")]


@pytest.mark.parametrize(
    ("text", "stale"),
    [
        ("- `src/`: code\n- `docs/`: manual\n- `client/`: the app\n", "client/"),
        ("| A | B |\n|-|-|\n| `src/api/export.py` | Creates and deletes files |\n", "export.py"),
        ("See `src/api/app.py` and `docs/guide.md`. Start in `web/a.ts`, `web/b.ts`.", "web/a.ts"),
        ("Services are in `src/api` and `src/worker`.\n", "src/worker"),
    ],
)
def test_a_path_that_is_gone_is_found(tree, text, stale):
    assert stale in messages(tree, CODE | {"CLAUDE.md": text})[0]


@pytest.mark.parametrize(
    "text",
    [
        "- `feat/`: a feature\n- `fix/`: a fix\n- `docs/`: the manual\n",
        "| A | B |\n|-|-|\n| `src/api/export.py` | Removed in May |\n",
        "- `src/api/export.py` (generated)\n",
        "Name the branch `docs/typo`.\n",
        'Write "The loop in `src/api/x1.py` never ends", not "It is slow".\n',
        "Suggest `src/api/zones.py` in reviews.\n",
        "1. Write the safety tests (`src/api/test_safety.py`)\n",
        "See `src/[name]/app.py`.\n",
    ],
)
def test_a_path_that_is_not_claimed_to_exist_is_quiet(tree, text):
    assert messages(tree, CODE | {"CLAUDE.md": text}) == []


def test_a_routes_folder_is_no_placeholder(tree):
    files = {"CLAUDE.md": "See `src/[id]/page.tsx`.\n", "src/[id]/route.ts": ""}
    assert "page.tsx" in messages(tree, CODE | files)[0]


@pytest.mark.parametrize(
    ("present", "is_named"),
    [
        ("src/old/pricing/tariff.py", True),
        ("src/tariff.py", True),
        ("src/shop/tariff.py", True),
        ("src/shop/cart/tariff.py", False),
        ("src/old/tariff.ts", True),
        ("src/old/tariff/zones.py", False),
        ("src/old/tariff.css", False),
        ("tools/tariff.py", False),
        ("src/tests/tariff.py", False),
    ],
)
def test_only_a_likely_place_is_suggested(tree, present, is_named):
    files = {"CLAUDE.md": "Prices are in `src/old/tariff.py`.\n", "src/a.py": "", present: ""}
    (message,) = messages(tree, files)
    assert (f"probably `{present}`" in message) == is_named


def test_a_module_that_became_a_folder_is_suggested(tree):
    files = {"CLAUDE.md": "Prices are in `src/tariff.py`.\n", "src/tariff/zones.py": ""}
    assert "probably `src/tariff`" in messages(tree, files)[0]


def test_a_path_from_before_a_move_is_found_but_not_one_with_a_prefix(tree):
    text = "Tests are in `labs/ship/test/java`. Import `acme/backend/ship/test/java`.\n"
    (message,) = messages(tree, {"CLAUDE.md": text, "backend/ship/test/java/A.java": ""})
    assert "`labs/ship/test/java`" in message and "probably `backend/ship/test/java`" in message


def test_a_link_that_climbs_too_little_is_given_as_it_should_be(tree):
    skill = {".claude/skills/weigh/SKILL.md": f"{SKILL}See [it](../../docs/guide.md).\n"}
    assert "probably `../../../docs/guide.md`" in messages(tree, CODE | skill)[0]


@pytest.mark.parametrize(
    ("variable", "folder"), [("CLAUDE_SKILL_DIR", "p/skills/weigh"), ("CLAUDE_PLUGIN_ROOT", "p")]
)
def test_a_variable_stands_for_its_folder(tree, variable, folder):
    body = f"```sh\npython ${{{variable}}}/here.py\npython ${{{variable}}}/gone.py\n```\n"
    files = {"p/.claude-plugin/plugin.json": '{"name": "p"}', f"{folder}/here.py": ""}
    (message,) = messages(tree, files | {"p/skills/weigh/SKILL.md": SKILL + body})
    assert f"`{folder}/gone.py`" in message


@pytest.mark.parametrize(("elsewhere", "count"), [("", 1), ("class PriceJob: ...", 0)])
def test_a_listed_class_must_be_somewhere_in_the_code(tree, elsewhere, count):
    text = "- `SyncJob` pulls feeds.\n- `PriceJob` loads prices.\n"
    files = {"CLAUDE.md": text, "sync_job.py": "class SyncJob: ...", "jobs.py": elsewhere}
    assert len(messages(tree, files)) == count


@pytest.mark.parametrize(("heading", "count"), [("Tables", 1), ("Metrics", 0)])
def test_a_listed_table_must_be_in_the_schema(tree, heading, count):
    text = f"## {heading}\n\n- `parcels`: sent\n- `order_items`: sold\n- `tariffs`: prices\n"
    files = {"CLAUDE.md": text, "schema.prisma": "model Parcel {}\nmodel OrderItem {}\n"}
    found = messages(tree, files)
    assert len(found) == count and all("`tariffs`" in each for each in found)


@pytest.mark.parametrize(("user", "count"), [("minji", 1), ("yourname", 0), ("runner", 0)])
def test_one_persons_home_folder_is_noted(tree, user, count):
    assert len(messages(tree, {"CLAUDE.md": f"Work in `/home/{user}/depot`.\n"})) == count


def test_a_personal_file_answers_only_for_its_own_links(tree):
    folder = Path.home() / ".claude" / "skills" / "weigh"
    (folder / "references").mkdir(parents=True)
    (folder / "references" / "here.md").write_text("Grams.\n")
    (folder / "SKILL.md").write_text(f"{SKILL}See [a](references/here.md), [b](gone.md).\n")
    (Path.home() / ".claude" / "CLAUDE.md").write_text("See `src/api/gone.py`. Run `make x`.\n")
    tree.write(CODE | {"Makefile": "test:\n"}).commit()
    (found,) = tree.findings("stale-reference", "--user")
    assert "`gone.md`" in found["message"]


@pytest.mark.parametrize(("recipe", "count"), [("sphinx-build -M $@", 0), ("@:", 1)])
def test_a_catch_all_target_counts_only_if_it_hands_the_name_on(tree, recipe, count):
    files = {"CLAUDE.md": "Run `make html`.\n", "Makefile": f"help:\n%: Makefile\n\t{recipe}\n"}
    assert len(messages(tree, files)) == count
