"""A clock is found in a prompt of any likely size. Past a limit, the file is reported."""

import pytest
from marked_code import HEAD, SEND

CLOCK = 'f"It is {time.time()}."'


def lines(form, count):
    return "".join(form.format(n=n, before=n - 1) + "\n" for n in range(1, count + 1))


def chain(count):
    calls = lines("def f{n}(): return f{before}()", count)
    return f"def f0(): return {CLOCK}\n{calls}def build(): return f{count}()\n"


def doubling(count):
    calls = lines("def f{n}(a): return f{before}(a + 'a') + f{before}(a + 'b')", count)
    return f"def f0(a): return a + {CLOCK}\n{calls}def build(): return f{count}('')\n"


def nested_fields(count):
    inner = "Box(" * count + CLOCK + ")" * count
    return f"@dataclass\nclass Box:\n    a: object\ndef build(): return {inner}{'.a' * count}\n"


def nested_keys(count):
    inner = "{'a': " * count + CLOCK + "}" * count
    return f"def build(): return {inner}" + "['a']" * count + "\n"


def sections(count):
    makers = lines("def f{n}(): return 'Rule {n} holds.'", count)
    every = ", ".join(f"f{n}" for n in range(1, count + 1))
    return (
        f"{makers}def z(): return {CLOCK}\ndef build(): return ''.join(f() for f in [{every}, z])\n"
    )


def subclasses(count):
    others = lines("class A{n}(Base):\n    def show(self): return 'Rule {n} holds.'", count)
    return (
        f"class Base:\n    def show(self): ...\n{others}"
        f"class Z(Base):\n    def show(self): return {CLOCK}\n"
        "def build(): return part().show()\ndef part() -> Base: return Z()\n"
    )


def writers(count):
    others = lines("def f{n}():\n    global A\n    A = 'Rule {n} holds for every fare.'", count)
    others += "A = ''\n"
    return f"{others}def z():\n    global A\n    A = {CLOCK}\ndef build(): return RULES + A\n"


def callers(count):
    others = lines("def f{n}(): return use('Rule {n} holds for every fare.')", count)
    ask = SEND.replace("ask(question)", "use(head, question='')").replace("build()", "RULES + head")
    return f"{others}def z(): return use({CLOCK})\ndef build(): return RULES\n{ask}"


def rules_found(tree, code):
    return {each["rule"] for each in tree.write({"app.py": HEAD + code + SEND}).findings()}


@pytest.mark.parametrize(
    ("program", "size"),
    [
        (chain, 100),
        (doubling, 6),
        (nested_fields, 6),
        (nested_fields, 12),
        (nested_keys, 6),
        (nested_keys, 12),
        (sections, 100),
        (subclasses, 60),
        (writers, 30),
        (writers, 300),
        (callers, 50),
    ],
)
def test_a_clock_is_found_in_a_large_program(tree, program, size):
    found = rules_found(tree, program(size))
    assert "volatile-prefix" in found
    assert "unchecked-file" not in found


def test_calls_that_are_nested_too_deeply_are_reported(tree):
    (found,) = tree.write({"app.py": HEAD + chain(2500) + SEND}).findings("unchecked-file")
    assert "nested too deeply" in found["message"]


def test_a_prompt_of_too_many_calls_is_reported(tree, monkeypatch):
    monkeypatch.setattr("ctxlint.python.flow.limits.MAX_FRAMES", 200)
    (found,) = tree.write({"app.py": HEAD + doubling(10) + SEND}).findings("unchecked-file")
    assert "calls or pieces" in found["message"]


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        (sections(200), "over 150 passes"),
        (writers(300), "so many callers"),
        (doubling(12), "so often"),
        (sections(3), None),
    ],
)
def test_a_limit_that_is_reached_is_listed_once(tree, code, reason):
    listed = tree.write({"app.py": HEAD + code + SEND}).run("requests", "--format", "json").json
    reasons = [each["reason"] for each in listed["not_followed"]]
    assert sum(reason in each for each in reasons) == 1 if reason else reasons == []


def test_a_prompt_and_a_question_of_many_optional_parts(tree):
    """Each option doubles the ways to put the texts together, so no step may try them all."""
    option = "    if wants.a{n}: head += wants.b{n}; ask += wants.c{n}; kinds = kinds | wants.d{n}"
    added = lines(option, 60) + "    head += ', '.join(kinds)\n"
    code = (
        f"import time\ndef answer(client, wants, ask, kinds, turns):\n    head = {CLOCK}\n{added}"
        "    newest = {'role': 'user', 'content': ask}\n"
        "    client.messages.create(system=head, messages=[*turns, newest])\n"
    )
    assert tree.write({"app.py": code}).findings("volatile-prefix")
