import ast
import subprocess
import sys

import pytest

from ctxlint.python.syntax import parse
from ctxlint.python.syntax.outline import definition, outline

NEWER = {
    "type statement": "type Turn[T] = dict[str, T]",
    "type parameters": "def first[T: (int, str), *Ts, **P](items: list[T]) -> T: ...",
    "type parameters over lines": "class Box[\n    T,  # what it holds\n\n    U = int,\n]: ...",
    "nested quotes": 'text = f"Hello {user["name"]}, {f"{", ".join(rest)}"}"',
    "field over lines": 'text = f"Zones: {\n    zones  # all\n}."',
    "backslash in a field": """text = f"{'\\n'.join(rows)}" """,
    "t-string": 'text = t"Hello {name!r:>{width}}"',
    "bare except list": "try:\n    pass\nexcept KeyError, ValueError:\n    pass",
    "bare except* list": "try:\n    pass\nexcept* KeyError, ValueError:\n    pass",
}


@pytest.mark.parametrize("code", NEWER.values(), ids=NEWER)
def test_newer_syntax_keeps_the_lines_after_it(code):
    last = parse(f"{code}\nafter()\n").body[-1]
    assert (ast.unparse(last), last.lineno) == ("after()", code.count("\n") + 2)


@pytest.mark.parametrize(
    "string",
    [
        'f"a {b!r:>{width}} {{c}} \\N{BULLET}\\t\\x41 \\한 {d=} {e = :>3}"',
        '"plain {x} " f"{y}" " and " rf"\\n{{{z}}}"',
        'f"""two\n{lines}\\\n joined"""',
        'f""',
    ],
)
@pytest.mark.filterwarnings("ignore:.*invalid escape")
def test_a_rebuilt_f_string_equals_the_native_one(string):
    rebuilt = parse(f"try: pass\nexcept A, B: pass\ntype X = int\n({string})\n").body[-1]
    assert ast.dump(rebuilt) == ast.dump(ast.parse(f"({string})").body[0])


def test_columns_stay_exact_inside_and_after_a_newer_string():
    source = 'text = f"시각 {clock["지금"]()} {\n  later(1)}" + tail()\n'
    calls = [node for node in ast.walk(parse(source)) if isinstance(node, ast.Call)]
    found = {ast.get_source_segment(source, call) for call in calls}
    assert found == {'clock["지금"]()', "later(1)", "tail()"}


@pytest.mark.parametrize(
    ("source", "cause", "line"),
    [
        ("a = 1\nb = (2,\n", "'(' was never closed", 2),
        ("print 'old'\n", "Missing parentheses", 1),
        ("type X = int\n\n\n\nb = = 2\n", "invalid syntax", 5),
        ("a = 1\0\n", "NUL", None),
        ("a = " + "(" * 500 + ")" * 500, "too many nested parentheses", 1),
        ("a = " + "-" * 30_000 + "1", "nested too deeply", None),
        ("type X = t''\na = " + "-" * 12_000 + "1", "nested too deeply", None),
    ],
    ids=["bracket", "python 2", "after newer syntax", "NUL", "brackets", "signs", "newer, signs"],
)
def test_broken_code_names_its_cause(source, cause, line):
    with pytest.raises(SyntaxError) as raised:
        parse(source)
    assert cause in raised.value.msg
    assert raised.value.lineno == line


def test_ordinary_code_neither_warns_nor_imports_libcst():
    script = (
        "import sys; from ctxlint.python.syntax import parse;"
        r"parse('pattern = \'\\d\'; 1if pattern else 2'); print('libcst' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-Wall", "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("False\n", "")


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_other_line_endings_give_the_same_finding(tree, ending):
    lines = [
        "import time, anthropic",
        "def answer(turns):",
        "    head = f'It is {time.ctime()}. Be brief.'",
        "    return anthropic.Anthropic().messages.create(model='m', system=head, messages=turns)",
    ]
    found = tree.write({"app.py": ending.join(lines)}).findings()
    assert [(each["rule"], each["line"]) for each in found] == [("volatile-prefix", 3)]


ODD_LAYOUTS = '''
class Desk(Base):  # A note.
    # Another.
    @overload
    def ask(
        self, a: int
    ) -> int: ...

    def ask(  # Why.
        self, a
    ):  # More.
# At the margin.
        text = """
def inside():
    pass
"""
        return text

    def tell(self, a:  # Half.
             int):
        # First.
        return [
    1,
        ]
        # Last.
    size = 3
'''


def test_a_definition_that_is_parsed_alone_is_the_same_as_in_its_file():
    text = "x = 1\n" * 200 + ODD_LAYOUTS + "    y = 1\n" * 200
    lines = text.split("\n")

    def alone(stub):
        own = "\n".join(lines[stub.lineno - 1 : stub.end_lineno])
        return definition(own, stub.lineno, isinstance(stub, ast.ClassDef))

    whole, outlined = ast.parse(text).body[-1], alone(outline(text).body[-1])
    for real, stub in zip(whole.body[:3], outlined.body, strict=False):
        dumped = (
            [ast.dump(s, include_attributes=True) for s in f.body] for f in (real, alone(stub))
        )
        assert next(dumped) == next(dumped)
    assert len(whole.body) == len(outlined.body)


def test_an_outline_leaves_out_bodies_after_comments():
    text = "x = 1\n" * 200 + "def ask(a):  # Why.\n    # How.\n    return secret(a)\n"
    assert "secret" not in ast.dump(outline(text))
