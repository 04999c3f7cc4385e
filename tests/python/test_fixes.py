"""`sorted` and `sort_keys` are added only where the code gives no sign that they would fail."""

from textwrap import dedent

import pytest
from marked_code import HEAD, SEND

JOINED = "def build():\n    return RULES + str(list({}))\n"
DUMPED = "def build():\n    return RULES + json.dumps({})\n"
FIXED = {
    "a set of words": (JOINED.format('{"a", "b"}'), 'str(sorted({"a", "b"}))'),
    "a listing": (JOINED.format('os.listdir(".")'), 'sorted(os.listdir("."))'),
    "paths": (JOINED.format('Path().glob("*")'), 'sorted(Path().glob("*"))'),
    "`sorted` in use elsewhere": (
        "A = sorted([])  # Kept sorted here.\n" + JOINED.format('{"a", "b"}'),
        "str(sorted(",
    ),
    "unknown data": (DUMPED.format("client.stock"), "client.stock, sort_keys=True)"),
    "words as keys": (DUMPED.format('{"a": 1} | client.stock'), "stock, sort_keys=True)"),
}
WORDS = JOINED.format('{"a", "b"}')
LEFT = {
    "words and numbers": JOINED.format('{"a", 1}'),
    "words and None": JOINED.format('{"a", None}'),
    "None added later": 'TAGS = {"a", "b"}\nTAGS.add(None)\n' + JOINED.format("TAGS"),
    "None in a union": JOINED.format('{"a", "b"} | {None}'),
    "objects": "class A: ...\n" + JOINED.format("{A(), A()}"),
    "objects from a loop": "class A: ...\n" + JOINED.format("{A() for _ in client.rows}"),
    "classes": "class A: ...\nclass B: ...\n" + JOINED.format("{A, B}"),
    "functions": "def a(): ...\ndef b(): ...\n" + JOINED.format("{a, b}"),
    "built-in types": JOINED.format("{int, str}"),
    "an enum's members": 'from enum import Enum\nclass A(Enum):\n    X = "x"\n    Y = "y"\n'
    + JOINED.format("{A.X, A.Y}"),
    "a whole enum": 'from enum import Enum\nclass A(Enum):\n    X = "x"\n    Y = "y"\n'
    + JOINED.format("set(A)"),
    "a word and a pair": JOINED.format('{"a", ("b", "c")}'),
    "pairs that differ in type": JOINED.format('{("a", 1), ("a", None)}'),
    "directory entries": JOINED.format('os.scandir(".")'),
    "`sorted` as a global": "sorted = True\n" + WORDS,
    "`sorted` as a function": "def sorted(a, b): ...\n" + WORDS,
    "`sorted` as an import": "from ranking import sorted\n" + WORDS,
    "`sorted` as a parameter": WORDS.replace("build()", "build(sorted=False)"),
    "`sorted` bound further down": WORDS + "    sorted = True\n",
    "`sorted` in an enclosing function": dedent("""
        def build(sorted=False):
            def inner():
                return ", ".join({"a", "b"})
            return RULES + inner()
    """),
    "`sorted` as a comprehension's variable": (
        'def build():\n    return RULES + "".join(", ".join({"a", "b"}) for sorted in RULES)\n'
    ),
    "keys of two types": DUMPED.format('{1: "a", "b": 2} | client.stock'),
    "None as a key": DUMPED.format('{None: "a"} | client.stock'),
    "keys of two types in a global": 'A = {1: "a", "b": 2}\n' + DUMPED.format("A | client.stock"),
    "keys of two types further in": 'A = {1: "a", "b": 2}\n'
    + DUMPED.format('{"a": A} | client.stock'),
}
UNREPORTED = {
    "`sort_keys` turned off": DUMPED.format("client.stock, sort_keys=False"),
    "options that may hold `sort_keys`": DUMPED.format("client.stock, **client.options"),
    "another library as `json`": "import orjson as json\n" + DUMPED.format("client.stock"),
}


def after_fixing(tree, code):
    outcome = tree.write({"app.py": HEAD + code + SEND}).run(
        "check", "--all", "--fix", "--unsafe-fixes"
    )
    assert outcome.status in (0, 1), outcome.err
    return (tree.root / "app.py").read_text(encoding="utf-8")


@pytest.mark.parametrize(("code", "expected"), FIXED.values(), ids=FIXED)
def test_it_is_put_in_order(tree, code, expected):
    assert expected in after_fixing(tree, code)


@pytest.mark.parametrize("code", LEFT.values(), ids=LEFT)
def test_it_is_reported_and_left_alone(tree, code):
    assert after_fixing(tree, code) == HEAD + code + SEND
    assert {"unordered-prefix", "unsorted-json"} & {each["rule"] for each in tree.findings()}


@pytest.mark.parametrize("code", UNREPORTED.values(), ids=UNREPORTED)
def test_a_call_that_cannot_take_sort_keys_is_left_alone(tree, code):
    assert after_fixing(tree, code) == HEAD + code + SEND
