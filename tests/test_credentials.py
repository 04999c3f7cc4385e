"""No credential leaves: not in a report, a stored file or a request."""

import ast
import base64
import io
import json
import random
import re
import string
import sys
from pathlib import Path

import pytest
from log_samples import POLICY, ask, lines, marked
from samples import CALLER, KEY

from ctxlint.credentials import find_credentials, mask

ALPHABET = string.ascii_letters + string.digits
PASSWORD = "q7Rk2" + "Vx9LmT4" + "bWz8Hc3N"
TOKEN = "ghp" + "_" + KEY[13:49]
# A credential goes in at each `§` that is drawn, and nothing at the others.
PROSE = (
    "# Depot §\n\nCRITICAL: YOU MUST § ALWAYS load the bays!!\n\nNever § restart the queue.\n\n"
    "@docs/gone.md §\n\nSee `src/gone/file.py` § for more.\n\n## Release §\n\n```sh\nship §\n```\n"
) + "".join(
    f"{n}. Load bay {n} before § noon.\n" if n == 7 else f"{n}. Check bay {n}.\n"
    for n in range(1, 300)
)
HEADER = "---\nname: pack\ndescription: Packs § parcels.\n---\n\n"
PROJECT = {
    "CLAUDE.md": PROSE,
    ".claude/rules/web.md": "---\npaths:\n  - **/*.py\nnote: §\n---\n\nIMPORTANT: § use tabs.\n",
    ".claude/skills/pack/SKILL.md": f"{HEADER}IMPORTANT: Pack § well.\n",
    ".claude/agents/packer.md": f"{HEADER}You pack §\n",
    ".claude/agent-memory/packer/MEMORY.md": "- [Bays §](bays.md) §\n- [Gone](gone.md) §\n",
    ".claude/agent-memory/packer/bays.md": f"{HEADER}- One §\n- Two §\n",
    "helper.py": (
        "from datetime import datetime\n\n\ndef greeting():\n"
        '    return f"CRITICAL: YOU MUST help § the shop. § {datetime.now()} §" + """\n§\n"""\n'
    ),
    "bot.py": CALLER.replace('POLICY = "', 'POLICY = "§ ').replace(
        "max_tokens=100,",
        'tools=[{"name": "push", "description": "Pushes. §", "input_schema": {"title": "§"}}],',
    ),
}
API = ("--tokens", "api")
COMMANDS = [
    *(("check", "--all", "--format", each) for each in ("text", "json", "sarif", "github")),
    *(("audit", "--format", each) for each in ("text", "json", "markdown", "html")),
    *((name, "--format", each) for name in ("context", "trim") for each in ("text", "json")),
    ("context", "--print"),
    ("trim", "--target", "50%"),
    ("requests", "--print"),
    ("requests", "--format", "json"),
    ("check", "--diff", "--unsafe-fixes"),
    ("check", "--hook", "CLAUDE.md"),
    ("check", *API),
    ("audit", *API),
    ("context", *API),
    ("tokens", *API, *PROJECT),
    ("explain",),
    ("explain", "secret-in-context"),
    ("baseline",),
]


def made_up(chance):
    """Return a credential as it is written, and its secret part."""
    length, form = chance.choice(
        [
            (36, "ghp" + "_{}"),
            (90, "sk-ant-" + "api03-{}"),
            (35, "AI" + "za{}"),
            (24, "password={}"),
        ]
    )
    secret = "".join(chance.choices(ALPHABET, k=length))
    return form.format(secret), secret


def planted(chance, path, written):
    around = [" ", "`", "'", "", "비밀"] + (["\\n", "\\t"] * 2 if path.endswith(".py") else [])

    def fill(_):
        before = chance.choice(around)
        return f"{before}{written}{before or ' '}" if chance.random() < 0.5 else ""

    return re.sub("§", fill, PROJECT[path])


def stored_files(tree):
    stored = [*Path.home().rglob("*"), *tree.root.glob(".ctxlint*"), *tree.root.glob("*.html")]
    return {path: path.read_bytes().decode("latin-1") for path in stored if path.is_file()}


def leaks(left, secret):
    """Return where any twelve characters of the secret were left."""
    parts = re.compile("|".join(secret[at : at + 12] for at in range(len(secret) - 11)))
    return [where for where, text in left.items() if parts.search(text)]


@pytest.mark.parametrize("seed", range(6))
def test_a_planted_credential_is_in_no_output_file_or_request(tree, counting_api, seed):
    chance = random.Random(seed)
    written, secret = made_up(chance)
    tree.write({path: planted(chance, path, written) for path in PROJECT}).commit()
    left = {}
    for command in COMMANDS:
        outcome = tree.run(*command)
        assert outcome.status in (0, 1), (command, outcome.err)
        left[command] = outcome.out + outcome.err
    left |= stored_files(tree)
    left["requests"] = json.dumps(counting_api.bodies)
    assert "secret-in-context" in left[COMMANDS[0]] and counting_api.bodies
    assert leaks(left, secret) == []


@pytest.mark.parametrize("seed", range(6))
def test_a_credential_in_an_edit_is_in_no_verdict_or_stored_file(tree, monkeypatch, seed):
    chance = random.Random(seed)
    written, secret = made_up(chance)
    tree.write({path: text.replace("§", "") for path, text in PROJECT.items()}).commit()
    left = {}
    for path in PROJECT:
        change = {"file_path": path, "content": planted(chance, path, written)}
        event = {"hook_event_name": "PreToolUse", "cwd": str(tree.root), "tool_name": "Write"}
        data = json.dumps(event | {"tool_input": change}).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        outcome = tree.run("guard")
        assert outcome.status == 0, outcome.err
        left[path] = outcome.out + outcome.err
    assert "secret-in-context" in "".join(left.values())
    assert leaks(left | stored_files(tree), secret) == []


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("text", ["{n}:00 {old}", "{old} at {n}:00", "Use {new} at noon."])
def test_a_credential_at_or_beside_a_logs_change_is_not_shown(tree, seed, text):
    chance = random.Random(seed)
    old, secret = made_up(chance)
    # A key that was rotated shares its start with the earlier one, so the change is inside it.
    rotated = [old[:-14] + "".join(chance.choices(ALPHABET, k=14)) for _ in range(3)]
    systems = [f"{text.format(n=n, old=old, new=new)} {POLICY}" for n, new in enumerate(rotated)]
    log = lines(ask(marked(system), f"Is {old} right?") for system in systems)
    tree.write({"log.jsonl": f'{log}{{"system": "{old}\n', "bot.py": f"S = {systems[0]!r}\n"})
    left = {}
    for output in ("text", "json"):
        outcome = tree.run("replay", "log.jsonl", "--format", output)
        assert (outcome.status, "***" in outcome.out) == (0, True), outcome.err
        left[output] = outcome.out + outcome.err
    left |= stored_files(tree)
    assert [leaks(left, each) for each in (secret, *(new[-20:] for new in rotated))] == [[]] * 4


@pytest.mark.parametrize("seed", range(6))
def test_a_credential_given_as_an_argument_is_not_echoed(tree, seed):
    written, secret = made_up(random.Random(seed))
    commands = [("explain", written), ("replay", written), ("check", "--select", written)]
    outcomes = {command: tree.run(*command) for command in commands}
    assert {outcome.status for outcome in outcomes.values()} == {2}
    assert leaks({c: each.out + each.err for c, each in outcomes.items()}, secret) == []


@pytest.mark.parametrize(
    "text",
    [
        f"password={PASSWORD}",
        f"DB_PASSWORD: '{PASSWORD}'",
        f"Log in with the password `{PASSWORD}`.",
        f'{{\\"api_key\\": \\"{PASSWORD}\\"}}',
        f"postgres://app:{PASSWORD}@db/app",
        f"비밀번호는 {PASSWORD} 입니다",
        f"a\\n{TOKEN}",
        f"a%20{KEY}",
        f"use{TOKEN}",
    ],
)
def test_a_credential_is_found_and_is_an_error_in_any_folder(tree, text):
    assert len(find_credentials(text)) == 1
    tree.write({"app/templates/CLAUDE.md": f"{text}\n"})
    assert [found["level"] for found in tree.findings("secret-in-context")] == ["error"]


@pytest.mark.parametrize(
    "text",
    [
        "password=your-password-here1",
        f"cache key: {PASSWORD}",
        f"next page token={PASSWORD}",
        "The password managers2FA3Codes are off.",
        f"task-{KEY[13:49]}",
        f"{KEY[13:49]}{TOKEN}",
        "ghp" + "_PasteThePersonalAccessTokenRightHerePlease",
    ],
)
def test_a_look_alike_is_not(text):
    assert find_credentials(text) == []


@pytest.mark.parametrize("value", [f"{PASSWORD}...", base64.b64encode(b"my-secret-key-1").decode()])
def test_a_sample_is_masked_and_not_reported(tree, value):
    text = f"jwt-secret: {value}\n"
    assert find_credentials(text) and not tree.write({"CLAUDE.md": text}).findings(
        "secret-in-context"
    )


def test_a_masked_private_key_is_gone_whole_and_its_python_still_parses():
    chance = random.Random(1)
    lines = ["".join(chance.choices(ALPHABET, k=length)) for length in (64, 64, 64, 20)]
    pem = ["-----BEGIN PRIVATE " + "KEY-----", *lines, "-----END PRIVATE KEY-----"]
    code = "PEM = (\n" + "".join(f'    "{line}\\n"\n' for line in pem) + ")\n"
    masked, _ = mask(code)
    assert not any(line[:12] in masked for line in lines)
    assert ast.parse(masked).body[0].value.value.count("\n") == len(pem)
