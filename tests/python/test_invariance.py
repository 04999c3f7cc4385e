"""What flow proves depends on what a program does, and not on how it is written or run."""

import ast
import os
import random
import re
import subprocess
import sys

import pytest
from small_programs import PROGRAMS, runnable

# Set these two for a longer search than the usual run makes.
SEED = int(os.environ.get("INVARIANCE_SEED", "0"))
SAMPLE = int(os.environ.get("INVARIANCE_SAMPLE", "25"))  # Programs for each kind of change.
NAMES = ["add_catalog", "blue", "gemini", "helper", "log", "render", "tmp", "validate", "값"]
COMMENTS = [
    "One day, try gemini.",
    'system = f"{datetime.now()}"',
    'block.pop("cache_control", None)',
    "TODO: compact, trim or summarize the history, and repair each orphan tool_result.",
    "import openai, tiktoken",
    "class Agent: deprecated, for debug and tests only",
]
UNRELATED = [
    'def for_the_archive(block):\n    block.pop("cache_control", None)\n',
    "import time\ndef send(head, turns):\n    print(time.time(), head, turns)\n",
    "import time\nclass Clock:\n    def show(self):\n        return time.ctime()\n"
    "    def add(self, a, b):\n        self.text = self.head = time.ctime()\n",
    "def compact(rows):\n    return [row for row in rows if row['role'] != 'tool'][-3:]\n",
    "import uuid\ndef head():\n    return uuid.uuid4().hex\nturns = [head()]\n",
]
HARMLESS_CALLER = """\
from wire import send
def greet():
    return send("Greet visitor {0}.", [{{"role": "user", "content": "Hello."}}])
"""


def modules(files):
    return {path: ast.parse(text) for path, text in files.items() if path.endswith(".py")}


def own_names(files):
    """Return the variables and functions that can be renamed without changing the program."""
    bound, fixed = set(), {"self", "cls"}
    for path, text in files.items():
        fixed.update(re.findall(r"\w+", path if path.endswith(".py") else text))
    for node in (node for module in modules(files).values() for node in ast.walk(module)):
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.FunctionDef(name):
                bound.add(name)
            case ast.Attribute(_, name) | ast.keyword(name):
                fixed.add(name)
            case ast.Constant(str(text)):
                fixed.update(re.findall(r"\w+", text))
            case ast.Import(names):
                fixed.update(alias.name for alias in names)
            case ast.ImportFrom(module, names) if f"{module}.py" not in files:
                fixed.update(alias.name for alias in names)
            case ast.ClassDef(body=members):
                # A library may look a member up, or pass a method's arguments, by name.
                for each in members:
                    fixed.update(re.findall(r"\w+", ast.unparse(each).partition("(")[0]))
    # A framework passes these by keyword.
    return sorted(bound - fixed - {"callback_context", "llm_request"})


def renamed(files, rng):
    # An underscore says that no other project calls a function, so it is kept.
    names = {
        old: f"{'_' * old.startswith('_')}{rng.choice(NAMES)}_{number}"
        for number, old in enumerate(own_names(files))
    }
    parsed = modules(files)
    for node in (node for module in parsed.values() for node in ast.walk(module)):
        for field in ("id", "arg", "name"):
            if getattr(node, field, None) in names:
                setattr(node, field, names[getattr(node, field)])
        if isinstance(node, ast.Global | ast.Nonlocal):
            node.names = [names.get(name, name) for name in node.names]
    return files | {path: ast.unparse(module) for path, module in parsed.items()}


def reformatted(files, rng):
    """Change the quotes, indentation and line ends, and break lines inside brackets."""

    def spread(line):
        # Only up to the first quote, so that no string is touched.
        return re.sub(r"""^([^'"]*[(\[{])""", "\\1\n", line)

    changed = dict(files)
    for path, module in modules(files).items():
        lines = re.sub(r"(?m)^ +", lambda gap: gap[0][::2], ast.unparse(module)).split("\n")
        changed[path] = rng.choice(["\n", "\n\n", "\r\n"]).join(map(spread, lines))
    return changed


def commented(files, rng):
    def comment(line):
        return f"# {rng.choice(COMMENTS)}\n{line}  # {rng.choice(COMMENTS)}\n"

    return files | {path: "".join(map(comment, files[path].split("\n"))) for path in modules(files)}


def with_unrelated_files(files, rng):
    return files | {f"{rng.choice('az')}_other{n}.py": text for n, text in enumerate(UNRELATED)}


def with_harmless_callers(files, rng):
    count = rng.choice([1, 12, 40]) if "wire.py" in files else 0
    return files | {
        f"{rng.choice('az')}_more{n}.py": HARMLESS_CALLER.format(n) for n in range(count)
    }


def statement_at(path, text, line):
    """Number a finding's place by its statement, which a change of layout does not move."""
    if not path.endswith(".py"):
        return line
    statements = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.stmt)]
    return max(n for n, node in enumerate(statements) if node.lineno <= line <= node.end_lineno)


def proven(tree, files):
    return sorted(
        (f["rule"], f["level"], f["path"], statement_at(f["path"], files[f["path"]], f["line"]))
        for f in tree.clear().write(files).findings()
        if f["level"] != "info" and "This is a guess" not in f["message"]
    )


def sample(topic):
    rng = random.Random(f"{SEED} {topic}")
    names = rng.sample(sorted(PROGRAMS), min(SAMPLE, len(PROGRAMS)))
    return [(name, runnable(PROGRAMS[name]["files"]), rng) for name in names]


def side_by_side(topic):
    """Return one project that holds many programs, each in a folder of its own."""
    return {
        f"p{number}/{path}": text
        for number, (_, files, _) in enumerate(sample(topic))
        for path, text in files.items()
    }


@pytest.mark.parametrize(
    "change", [renamed, reformatted, commented, with_unrelated_files, with_harmless_callers]
)
def test_a_change_that_does_nothing_changes_no_finding(tree, change):
    before, after = {}, {}
    for name, files, rng in sample(change.__name__):
        before[name], after[name] = proven(tree, files), proven(tree, change(files, rng))
    assert any(before.values())
    changed = [
        f"{name}: {was} -> {after[name]}" for name, was in before.items() if was != after[name]
    ]
    assert not changed, "\n".join(changed)


def test_the_order_of_files_changes_nothing(tree):
    files = side_by_side("order")
    paths = [path for path in files if path.endswith(".py")]
    expected = tree.write(files).findings(None, *paths)
    assert expected
    rng = random.Random(SEED)
    for _ in range(2):
        rng.shuffle(paths)
        tree.clear().write(dict(rng.sample(sorted(files.items()), len(files))))
        assert tree.findings(None, *paths) == expected


def test_the_name_that_a_file_sorts_by_changes_nothing(tree):
    for name, files, _ in sample("sorting"):
        moved = {"zz.py" if path == "app.py" else path: text for path, text in files.items()}
        after = [(*f[:2], f[2].replace("zz.py", "app.py"), f[3]) for f in proven(tree, moved)]
        assert sorted(after) == proven(tree, files), name


def test_the_hash_seed_changes_nothing(tree):
    tree.write(side_by_side("hashes"))
    command = [sys.executable, "-m", "ctxlint", "check", "--all", "--no-cache", "--format", "json"]
    outputs = {
        subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONHASHSEED": n}).stdout
        for n in ("1", "2", "3")
    }
    (output,) = outputs
    assert b"volatile-prefix" in output


def test_a_warm_cache_gives_what_no_cache_gives(tree):
    """Each program is an edit of the one before, and is then moved down its file."""
    for name, files, rng in sample("cache"):
        for path in tree.root.rglob("*.py"):
            path.unlink()
        for version in (files, commented(files, rng)):
            warm = tree.write(version).run("check", "--all", "--format", "json")
            assert warm.json["findings"] == tree.findings(), name
