"""What the recordings cannot show: choices, personal files, other machines and odd input."""

import json
import os
from itertools import pairwise
from pathlib import Path
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxlint.agents.scope_patterns import ScopeIndex, in_scope, line_pattern, matches_any

SKILL = "---\nname: weigh\ndescription: Use when asked to weigh a parcel.\n---\nPut it on.\n"


def context(tree, *options):
    return tree.run("context", "--format", "json", *options).json


def paths(found, part):
    return [entry["path"] for entry in found[part]]


def session_start(*commands):
    actions = [{"type": "command", "command": command} for command in commands]
    return json.dumps({"hooks": {"SessionStart": [{"hooks": actions}]}})


def in_home(files):
    return {f"{os.environ['HOME']}/{name}": text for name, text in files.items()}


@pytest.mark.parametrize(
    ("names", "agent"),
    [
        (["AGENTS.md"], "claude"),
        (["GEMINI.md"], "gemini"),
        (["GEMINI.md", "AGENTS.md"], "claude"),
        (["GEMINI.md", "CLAUDE.md"], "claude"),
        (["AGENTS.md", ".codex/config.toml"], "codex"),
        (["AGENTS.md", ".agents/skills/weigh/SKILL.md"], "codex"),
        (["AGENTS.md", "opencode.json"], "opencode"),
        ([".cursor/rules/a.mdc"], "cursor"),
        ([".github/copilot-instructions.md"], "copilot"),
    ],
)
def test_the_agent_is_the_one_that_the_project_has(tree, names, agent):
    tree.write(dict.fromkeys(names, "\n"))
    assert context(tree)["agent"] == agent
    assert context(tree.write({"ctxlint.toml": 'agent = "opencode"\n'}))["agent"] == "opencode"


def test_cursor_rules_load_by_their_headers(tree):
    headers = {
        "always": "alwaysApply: true",
        "scoped": "globs: *.py, web/**/*.ts\nalwaysApply: false",
        "asked": "description: Migrations",
        "manual": "globs:",
    }
    tree.write({f".cursor/rules/{n}.mdc": f"---\n{h}\n---\n{n}\n" for n, h in headers.items()})
    found = context(tree, "--read", "web/app/a.ts")
    assert [entry["text"] for entry in found["startup"]] == ["always"]
    assert paths(found, "listed") == [".cursor/rules/asked.mdc"]
    assert paths(found, "on_read") == [".cursor/rules/scoped.mdc"]
    assert paths(context(tree, "--read", "a.ts"), "on_read") == []


def test_copilot_always_sends_what_applies_to_everything(tree):
    rules = {"all": '"**"', "go": "'**/*.go'"}
    folder = ".github/instructions"
    tree.write(
        {f"{folder}/{n}.instructions.md": f"---\napplyTo: {g}\n---\nx\n" for n, g in rules.items()}
    )
    found = context(tree.write({".github/copilot-instructions.md": "Use tabs.\n"}))
    assert paths(found, "startup") == [
        ".github/copilot-instructions.md",
        f"{folder}/all.instructions.md",
    ]


def test_codex_lists_a_skill_by_name_and_loads_nothing_of_an_untrusted_project(tree):
    tree.write({"AGENTS.md": "Use tabs.\n", ".agents/skills/weigh/SKILL.md": SKILL}).commit()
    distrust = f"[projects.'{tree.root.as_posix()}']\ntrust_level = 'untrusted'\n"
    found = context(tree.write(in_home({".codex/config.toml": distrust})), "--user")
    assert [entry["text"] for entry in found["listed"]] == ["- weigh: (file: r1/weigh/SKILL.md)"]
    assert [(e["path"], e["reason"]) for e in found["never"]] == [
        ("AGENTS.md", "the project is not trusted")
    ]


def test_imports_that_multiply_are_stopped_and_said_to_be(tree):
    names = ["GEMINI", *"abcde"]
    tree.write({f"{a}.md": f"@{b}.md\n" * 50 for a, b in pairwise(names)})
    assert (
        "5,000 imports"
        in tree.write({"e.md": "x"}).commit().findings("unchecked-file")[0]["message"]
    )


def test_what_takes_running_or_installing_is_named_as_not_counted(tree):
    settings = json.loads(session_start("cat notes.md", "git log -3", "cat ~/notes.md"))
    settings["enabledPlugins"] = {"depot@far": True, "off@far": False}
    tree.write({".claude/settings.json": json.dumps(settings), "notes.md": "Depot two is shut.\n"})
    found = context(tree.write({".mcp.json": '{"mcpServers": {"scales": {}}}'}))
    assert [(e["path"], e["layer"]) for e in found["startup"]] == [("notes.md", "hook")]
    named = " ".join(found["not_counted"])
    assert all(f"`{x}`" in named for x in ("git log -3", "cat ~/notes.md", "depot@far", "scales"))
    assert "off@far" not in named and "`cat notes.md`" not in named


@pytest.mark.parametrize("is_ignored", [True, False])
def test_skills_for_an_ignored_folder_are_not_counted_rather_than_never_loaded(tree, is_ignored):
    ignores = ".claude/skills/\n" if is_ignored else ""
    tree.write({"CLAUDE.md": "Use tabs.\n", "skills/weigh/SKILL.md": SKILL, ".gitignore": ignores})
    found = context(tree.commit())
    assert any("`skills/`" in phrase for phrase in found["not_counted"]) == is_ignored
    assert bool(found["never"]) != is_ignored


def test_each_plugin_is_sized_as_if_it_alone_were_installed(tree):
    entries = [{"name": name, "source": f"./{name}"} for name in ("depot", "broken")]
    market = {"name": "local", "owner": {"name": "team"}, "plugins": entries}
    files = {".claude-plugin/marketplace.json": json.dumps(market), "CLAUDE.md": "Use tabs. " * 200}
    files |= {f"{name}/skills/weigh/SKILL.md": SKILL for name in ("depot", "broken")}
    tree.write(files | {"broken/.claude-plugin/plugin.json": '{"name": "broken",}'})
    sizes = {p["name"]: p["tokens"] for p in tree.run("audit", "--format", "json").json["plugins"]}
    assert sizes["broken"] == 0 < sizes["depot"] < 40


def test_personal_files_are_checked_with_the_project_only_when_asked(tree):
    rule = "Always run the whole test suite with `pytest -x` before you commit anything.\n"
    tree.write({"CLAUDE.md": rule}).commit()
    personal = {
        ".claude/CLAUDE.md": f"{rule}\n@~/.claude/gone.md\n",
        ".claude/agents/clerk.md": "---\nname: clerk\n---\nCheck.\n",
        ".claude/rules/go.md": '---\npaths: "cmd/**"\n---\nWrap errors.\n',
        ".claude/skills/scales/weigh/SKILL.md": SKILL,
        ".claude/settings.json": '{"model": 5}',
    }
    tree.write(in_home(personal))
    assert {found["path"] for found in tree.findings()} <= {"CLAUDE.md"}
    rules = {f["rule"] for f in tree.findings(None, "--user") if f["level"] != "info"}
    assert rules == {
        "dead-import",
        "duplicate-instruction",
        "broken-frontmatter",
        "unloaded-file",
        "ineffective-setting",
    }


@pytest.mark.parametrize(("stored", "typed"), [("NFD", "NFC"), ("NFC", "NFD")])
@pytest.mark.parametrize("importer", ["CLAUDE.md", "GEMINI.md"])
def test_hangul_is_one_name_however_it_is_composed(tree, importer, stored, typed):
    rule = f'---\npaths: "{normalize(typed, "문서")}/**"\n---\n짧게 쓴다.\n'
    tree.write({importer: normalize(typed, "@./문서/규칙.md\n"), ".claude/rules/a.md": rule})
    tree.write({normalize(stored, "문서/규칙.md"): "테스트를 먼저 쓴다.\n"}).commit()
    assert [f["message"] for f in tree.findings() if f["level"] != "info"] == []


def test_an_import_in_the_wrong_case_is_dead_even_where_the_disk_ignores_case(tree):
    tree.write({"CLAUDE.md": "@Flow.md\n", "flow.md": "Branch.\n", ".gitignore": "/Flow.md\n"})
    if not (tree.root / "Flow.md").exists():  # An ignored link stands in for such a disk.
        tree.write({"Flow.md": Path("flow.md")})
    else:
        tree.write({".gitignore": ""})
    assert "case differs" in tree.commit().findings("dead-import")[0]["message"]


def test_a_worktree_is_recognised_by_a_pointer_with_backslashes(tree):
    pointer = f"gitdir: {tree.root}\\.git\\worktrees\\w\n"
    tree.write({"CLAUDE.md": "Main.\n", "w/CLAUDE.md": "Copy.\n", "w/.git": pointer})
    assert [entry["text"] for entry in context(tree, "w", "--user")["startup"]] == ["Copy."]


@pytest.mark.parametrize(
    ("written", "fixed"),
    [
        ("paths:\n  - **/*.ts  # TypeScript only", 'paths:\n  - "**/*.ts"  # TypeScript only'),
        ("paths:\n  - **/*.ts #only", 'paths:\n  - "**/*.ts" #only'),
        ("paths:\n  - **/a#b.ts\n  - **/*.ts", 'paths:\n  - "**/a#b.ts"\n  - "**/*.ts"'),
        ('paths: "*.ts", "*.js"', 'paths: ["*.ts", "*.js"]'),
    ],
)
def test_quoting_a_glob_leaves_its_comment_outside(tree, written, fixed):
    tree.write({".claude/rules/ts.md": f"---\n{written}\n---\nBe strict.\n", "src/a.ts": ""})
    tree.run("check", "--fix")
    assert (tree.root / ".claude/rules/ts.md").read_text() == f"---\n{fixed}\n---\nBe strict.\n"


PIECES = [
    "src",
    "A",
    "b.ts",
    "*",
    "**",
    "*.ts",
    "?",
    "[ab]",
    "x.d.ts",
    "\\[id\\]",
    "s*c",
    ".a",
    "한",
]
NAMES = ["src", "a", "b", "B.ts", "x.d.ts", "[id]", ".a", "한"]


def joined(pieces):
    return st.lists(st.sampled_from(pieces), min_size=1, max_size=3).map("/".join)


@given(st.lists(joined(PIECES), min_size=20, max_size=20), st.lists(joined(NAMES), min_size=10))
def test_the_shortcuts_never_miss_a_pattern_that_matches(patterns, files):
    index = ScopeIndex([((pattern,), pattern) for pattern in patterns])
    for path in files:
        assert {p for p in patterns if in_scope(path, [p])} <= set(index.candidates(path))
    listing = "\n".join(files).lower()
    for pattern in patterns:
        assert matches_any(pattern, listing) == bool(line_pattern(pattern).search(listing))


def test_a_read_tries_only_the_rules_that_could_match():
    index = ScopeIndex([((f"packages/p{n}/src/*.ts",), n) for n in range(500)])
    assert index.candidates("packages/p7/src/a.ts") == [7]


HOOKS = {"SessionStart": [{"matcher": "*", "hooks": [{"type": "command", "command": "cat a.md"}]}]}
PARTS = {"skills": ["./skills"], "commands": {"c": {"source": "./a.md"}}, "hooks": HOOKS}
SOUND = {
    ".claude-plugin/marketplace.json": {
        "name": "m",
        "owner": {"name": "team"},
        "metadata": {"pluginRoot": "./"},
        "plugins": [{"name": "p", "source": "./", "strict": True, "agents": ["./a.md"]}],
    },
    ".claude-plugin/plugin.json": {"name": "p", "dependencies": [{"name": "p"}], **PARTS},
    "hooks/hooks.json": {"hooks": HOOKS},
    ".claude/settings.json": {
        "enabledPlugins": {"p@m": True},
        "extraKnownMarketplaces": {"m": {"source": {"source": "directory", "path": "<root>"}}},
        "env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "900"},
        "hooks": HOOKS,
    },
    ".mcp.json": {"mcpServers": {"s": {}}},
    ".gemini/settings.json": {"context": {"fileName": ["a.md"]}, "skills": {"disabled": ["s"]}},
    "opencode.json": {
        "instructions": ["*.md"],
        "skills": {"paths": ["skills"]},
        "agent": {"a": {"description": "d"}},
    },
}
ODD = [
    None,
    True,
    1.5,
    "",
    "/no-such-folder",
    "~",
    "../none",
    "(",
    "\0",
    "{a}",
    [],
    [[]],
    [{}],
    {},
    {"a": {}},
]


def mutations(value):
    """Yield copies of some JSON, each with one value replaced by an odd one."""
    yield from ODD
    if isinstance(value, dict):
        yield from (value | {key: new} for key in value for new in mutations(value[key]))
    elif isinstance(value, list):
        yield from ([new] for new in mutations(value[0]))


@given(st.sampled_from([(path, new) for path in SOUND for new in mutations(SOUND[path])]))
def test_no_value_in_a_clients_json_is_a_crash(tree, mutation):
    for path, content in (*SOUND.items(), mutation):
        tree.write({path: json.dumps(content).replace("<root>", tree.root.as_posix())})
    tree.write({"a.md": "x", "skills/weigh/SKILL.md": SKILL})
    assert tree.run("check", "--no-cache", "--user").status in (0, 1)
    for agent in ("claude", "gemini", "opencode"):
        assert tree.run("context", "--no-cache", "--agent", agent).status == 0
