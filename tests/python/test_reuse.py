"""The requests are kept through an edit that they do not rest on, and only through such a one."""

import random

import pytest
from small_programs import PROGRAMS, runnable

from ctxlint.project.cache import Cache
from ctxlint.project.files import Project
from ctxlint.project.settings import Settings
from ctxlint.python import analysis

APP = '''\
import time
from wire import send
import json


def unrelated(value):
    return value + 1


class Desk:
    def tidy(self):
        return 1

    def stamp(self):
        return f"It is {time.time()}."


STYLE = """Be brief.

# Always answer in full sentences."""


def answer(question, before):
    head = Desk().stamp() + STYLE + str(later()) + "<filler>"
    return send(head, [*before, {"role": "user", "content": question}])
'''


@pytest.fixture
def analyse(tree, tmp_path, monkeypatch):
    """Return whether the cached requests were reused, having compared them with new ones."""
    runs, real = [], analysis._analyse
    monkeypatch.setattr(analysis, "_analyse", lambda *given: runs.append(1) or real(*given))

    def is_reused():
        runs.clear()
        cached = Project(tree.root, Settings(), cache=Cache(tmp_path / "cache"))
        found, was_run = analysis._analysed(cached), bool(runs)
        fresh = Project(tree.root, Settings())
        assert found == analysis._analysed(fresh)
        assert cached.unchecked == fresh.unchecked
        return not was_run

    return is_reused


@pytest.mark.parametrize(
    ("old", "new", "is_reused"),
    [
        ("value + 1", "(\n        value + 2\n    )", True),
        ("        return 1", "        # One.\n        return 2", True),
        ("class Desk:", "def added():\n    return 3\n\n\n# A note.\nclass Desk:", True),
        ("    def stamp", "    def added(self):\n        pass\n\n    def stamp", True),
        ("import json\n", "import csv\nimport zlib\n", True),
        ("def unrelated(value):\n    return value + 1\n", "", True),
        ("time.time()", "time.ctime()", False),
        ("Be brief.\n", "Be brief.\n\n", False),
        ("# Always", "# Never", False),
        ("def unrelated", "def later", False),
        ("import json", "from time import ctime as later", False),
        ("value + 1", "answer(value, [])", False),
        ("    return value + 1", "    global STYLE\n    STYLE = time.ctime()", False),
        ("def unrelated", "def build_system_prompt", False),
        ("class Desk:", "class Desk(", False),
    ],
)
def test_an_edit(tree, analyse, old, new, is_reused):
    tree.write(runnable({"app.py": APP}))
    assert not analyse()
    assert old in APP
    tree.write(runnable({"app.py": APP.replace(old, new)}))
    assert analyse() == is_reused


def test_a_function_that_another_file_imports_is_seen_when_it_is_added(tree, analyse):
    tree.write(runnable({"app.py": "from parts import later\n" + APP, "parts.py": "# later\n"}))
    analyse()
    tree.write({"parts.py": "# later\n\ndef later(): return id(later)\n"})
    assert not analyse()


def test_an_edit_to_a_template_is_seen(tree, analyse):
    tree.write(runnable({"app.py": APP.replace("later()", "open('a.md').read()"), "a.md": "Hi."}))
    analyse()
    tree.write({"a.md": "Hello there."})
    assert not analyse()


def edited(text, others, chance):
    """Return a file with a line added, dropped, or taken from some program."""
    lines = text.split("\n")
    at = chance.randrange(len(lines))
    indent = lines[at][: len(lines[at]) - len(lines[at].lstrip())]
    name = chance.choice(["added", *(word for word in text.split() if word.isidentifier())])
    added = [
        [""],
        [f"{indent}# {name}"],
        [f"{indent}import {name}"],
        [f"{indent}def {name}(*given):", f"{indent}    return {chance.choice(others).strip()!r}"],
        [indent + chance.choice(others).strip()],
    ]
    lines[at : at + chance.choice([0, 0, 0, 1])] = chance.choice(added)
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_never_change_the_answer(tree, analyse, seed):
    chance, reused = random.Random(seed), 0
    for program in chance.sample(list(PROGRAMS.values()), 12):
        files = runnable(program["files"])
        code = [path for path in files if path.endswith(".py")]
        others = [line for path in code for line in files[path].split("\n")]
        tree.clear().write(files)
        analyse()
        for path in chance.choices(code, k=8):
            tree.write({**files, path: edited(files[path], others, chance)})
            reused += analyse()
    assert reused
