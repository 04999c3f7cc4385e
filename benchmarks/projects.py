"""The projects to time: made-up ones of any size, and copies of real ones."""

import random
import shutil
import subprocess
from pathlib import Path

NOUNS = [
    "route",
    "parcel",
    "depot",
    "driver",
    "invoice",
    "refund",
    "carrier",
    "label",
    "pallet",
    "manifest",
    "scanner",
    "dock",
]
VERBS = [
    "checks",
    "loads",
    "records",
    "updates",
    "merges",
    "splits",
    "prices",
    "tracks",
    "archives",
    "exports",
]


def sentence(rng: random.Random) -> str:
    first, second, third = rng.sample(NOUNS, 3)
    return (
        f"The {first} service {rng.choice(VERBS)} each {second} for {third} {rng.randrange(10**6)}."
    )


def prose(rng: random.Random, sections: int, module: str) -> str:
    parts = []
    for _ in range(sections):
        items = [sentence(rng) for _ in range(6)]
        items.append(f"The code is in `{module}`. {rng.choice(NOUNS)} 기록은 매일 정리됩니다.")
        if rng.random() < 0.2:
            items.append(f"CRITICAL: Never delete {rng.choice(NOUNS)} {rng.randrange(10**6)}.")
        parts.append(f"## {rng.choice(NOUNS).title()}\n\n" + "".join(f"- {i}\n" for i in items))
    return "\n".join(parts)


def plain_module(rng: random.Random) -> str:
    """Return 500 lines that have nothing to do with prompts."""
    function = (
        "def {noun}_{n}(rows, "
        'limit=10):\n    """{doc}"""\n    totals = {{}}\n    for row in rows:\n'
        '        if row["size"] > limit:\n            continue\n'
        '        totals[row["id"]] = row["size"] * {n}\n    return sorted(totals.items())\n\n\n'
    )
    return "".join(
        function.format(noun=rng.choice(NOUNS), n=n, doc=sentence(rng)) for n in range(50)
    )


def agent_package(rng: random.Random, name: str) -> dict[str, str]:
    policy = " ".join(sentence(rng) for _ in range(150))
    prompts = f'''import json
from datetime import datetime

POLICY = "{policy}"


def system_prompt(settings):
    return f"It is {{datetime.now()}}. {{POLICY}} {{json.dumps(settings)}}"
'''
    chat = f"""import anthropic

from {name}.prompts import system_prompt


class Chat:
    def __init__(self, settings):
        self.client = anthropic.Anthropic()
        self.settings = settings
        self.history = []

    def ask(self, question):
        self.history.append({{"role": "user", "content": question}})
        return self.client.messages.create(
            model="claude-sonnet-4-6",
            max_tokens=500,
            system=system_prompt(self.settings),
            messages=self.history,
            cache_control={{"type": "ephemeral"}},
        )
"""
    return {f"{name}/__init__.py": "", f"{name}/prompts.py": prompts, f"{name}/chat.py": chat}


def build(root: Path, units: int) -> None:
    """Write and commit a project. A unit is 3 skills, a folder's CLAUDE.md and 10,000 lines."""
    rng = random.Random(0)
    files = agent_package(rng, "bot") | {"CLAUDE.md": prose(rng, 12, "bot/chat.py")}
    for unit in range(units):
        name = f"service{unit}"
        files |= agent_package(rng, name)
        files |= {f"{name}/part{n}.py": plain_module(rng) for n in range(20)}
        files[f"{name}/CLAUDE.md"] = prose(rng, 6, f"{name}/chat.py")
        for skill in (f"{name}-{noun}" for noun in NOUNS[:3]):
            header = f"---\nname: {skill}\ndescription: {sentence(rng)} Use when asked to.\n---\n\n"
            files[f".claude/skills/{skill}/SKILL.md"] = header + prose(rng, 15, f"{name}/part0.py")
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, encoding="utf-8")
    commit_all(root)


def copy(root: Path, original: Path) -> None:
    """Copy a real project without its history, since the benchmark edits and fixes it."""
    left_out = shutil.ignore_patterns(".git", ".venv", "node_modules")
    shutil.copytree(original, root, symlinks=True, ignore=left_out)
    commit_all(root)


def commit_all(root: Path) -> None:
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid"]
    for arguments in (["init", "-q"], ["add", "-A"], [*identity, "commit", "-qm", "Start"]):
        subprocess.run(["git", *arguments], cwd=root, check=True)
