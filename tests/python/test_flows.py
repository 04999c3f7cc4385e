"""Each way in which a value can travel to a prompt."""

from textwrap import dedent

import pytest
from marked_code import SEND, built, marked_lines

FLOWS = {
    "re.sub of the text": """
        import re
        def build(): return re.sub(" +", " ", f"It is {time.time()} now.")  <<<""",
    "a pattern's replacement": """
        import re
        SLOT = re.compile("<now>")
        def build(): return SLOT.sub(time.ctime(), "It is <now>.")  <<<""",
    "a library's clean-up": """
        from scrub import sanitize
        def build(): return sanitize(f"It is {time.time()} now.")  <<<""",
    "StringIO": """
        import io
        def build():
            out = io.StringIO()
            out.write(f"It is {time.time()} now.")  <<<
            return out.getvalue()""",
    "locals": """
        def build():
            now = time.ctime()  <<<
            return "It is {now} now.".format(**locals())""",
    "a dict that forgives": """
        class Forgiving(dict):
            def __missing__(self, key): return ""
        def build(): return "It is {t} now.".format_map(Forgiving(t=time.ctime()))  <<<""",
    "__str__": """
        class Clock:
            def __str__(self): return f"It is {time.ctime()} now."  <<<
        def build(): return f"{RULES} {Clock()}" """,
    "percent": 'def build(): return "It is %s now. %d" % (datetime.now(), 3)  <<<',
    "percent by name": 'def build(): return "It is %(t)s now." % {"t": time.time()}  <<<',
    "format by position": 'def build(): return "It is {} now.".format(uuid.uuid4())  <<<',
    "format_map": 'def build(): return "It is {t} now.".format_map({"t": time.ctime()})  <<<',
    "Template": 'def build(): return Template("It is $t now.").substitute(t=time.time())  <<<',
    "a format spec": 'def build(): return f"It is {datetime.now():%H:%M} now."  <<<',
    "time.strftime": 'def build(): return "It is now " + time.strftime("%H:%M")  <<<',
    "a lambda": 'build = lambda: f"Ticket number {random.randint(1, 9)}"  <<<',
    "+= in a branch": """
        def build():
            text = RULES
            if os.environ.get("CLOCK"):
                text += f"It is {datetime.now()}."  <<<
            return text""",
    "replace in a loop": """
        def build():
            text = "The time is {{now}} in {{city}}."
            for key, value in {"{{city}}": "Seoul", "{{now}}": str(datetime.now())}.items():  <<<
                text = text.replace(key, value)
            return text""",
    "a helper that fills a list": """
        def add_clock(parts):
            parts.append(f"It is {datetime.now()}.")  <<<
        def build():
            parts = [RULES]
            add_clock(parts)
            return "\\n".join(parts)""",
    "a generator": """
        def sections():
            yield RULES
            yield f"It is {datetime.now()}."  <<<
        def build(): return "\\n".join(sections())""",
    "a tuple": """
        def both(): return "A fixed text.", f"It is {datetime.now()}."  <<<
        def build():
            _, text = both()
            return text""",
    "**kwargs": """
        def fill(template, **values): return template.format(**values)
        def build(): return fill("It is {now} in {city}.", city="Seoul", now=time.time())  <<<""",
    "a closure": """
        def stamper(label):
            def stamp(): return f"{label} is {datetime.now()}."  <<<
            return stamp
        def build(): return stamper("The time")()""",
    "a callback": """
        def render(make): return RULES + make()
        def build(): return render(lambda: f"It is {time.time()}.")  <<<""",
    "a decorator": """
        def traced(function): return function
        @traced
        def build(): return f"It is {time.time()}."  <<<""",
    "partial": """
        def line(label, value): return f"{label} is {value}."
        def build(): return functools.partial(line, value=time.time())("The time")  <<<""",
    "a property": """
        class Desk:
            @property
            def opening(self): return f"It is {datetime.now()}."  <<<
        def build(): return Desk().opening""",
    "a dataclass": """
        @dataclass
        class Prompt:
            stable: str
            live: str
        def build(): return Prompt(RULES, f"It is {time.time()}.").live  <<<""",
    "an override": """
        class Base:
            def text(self): return RULES + self.extra()
            def extra(self): return ""
        class Timed(Base):
            def extra(self): return super().extra() + f"It is {time.time()}."  <<<
        def build(): return Timed().text()""",
    "a builder object": """
        class Builder:
            def __init__(self): self.parts = [RULES]
            def clock(self):
                self.parts.append(f"It is {time.time()}.")  <<<
                return self
            def text(self): return "\\n".join(self.parts)
        def build(): return Builder().clock().text()""",
    "a dict of sections": """
        def build():
            sections = {"rules": RULES}
            sections["clock"] = f"It is {time.time()}."  <<<
            return "\\n".join(f"## {name}\\n{text}" for name, text in sections.items())""",
    "try": """
        def build():
            try:
                now = datetime.now().astimezone().isoformat()  <<<
            except OSError:
                now = "unknown"
            return f"It is {now}." """,
    "recursion": """
        def ping(n): return pong(n - 1) if n else f"It is {time.time()}."  <<<
        def pong(n): return ping(n - 1)
        def build(): return pong(3)""",
}


@pytest.mark.parametrize("code", FLOWS.values(), ids=FLOWS)
def test_a_clock_is_followed_through(tree, code):
    assert built(tree, code) in (["warning"], ["error"])


CLEARED = {
    "reassignment": 'def build():\n    t = time.time()\n    t = "noon"\n    return f"It is {t}."',
    "the other field": """
        @dataclass
        class Prompt:
            stable: str
            live: str
        def build(): return Prompt(RULES, f"It is {time.time()}.").stable""",
    "a flag that is off": """
        def text(clock=False): return f"It is {time.time()}." if clock else RULES
        def build(): return text()""",
    "another caller's argument": """
        def line(value): return f"The value is {value}."
        def log(): print(line(time.time()))
        def build(): return line("fixed")""",
    "a comparison": 'def build(): return f"The shop is open: {datetime.now().hour < 18}."',
    "the zone": "def build(): return f\"The zone is {time.strftime('%Z')}.\"",
}


@pytest.mark.parametrize("code", CLEARED.values(), ids=CLEARED)
def test_nothing_changes_after(tree, code):
    assert built(tree, code) == []


@pytest.mark.parametrize(
    ("value", "level"),
    [
        ("datetime.now().date()", "info"),
        ("datetime.now().isoformat()[:10]", "info"),
        ("str(datetime.now()).split()[0]", "info"),
        ("datetime.now().strftime('%B %Y')", "info"),
        ("date.today()", "info"),
        ("datetime.now().strftime('%d %H')", "info"),
        ("STARTED", "warning"),
        ("os.getpid()", "warning"),
        ("datetime.now()", "error"),
    ],
)
def test_the_level_follows_how_often_it_changes(tree, value, level):
    code = f'STARTED = time.time()\ndef build(): return f"It is {{{value}}}. {{unknown()}}"  <<<'
    assert built(tree, code) == [level]


ORDERS = {
    "a shuffle": """
        def build():
            examples = ["First one.", "Second one."]
            random.shuffle(examples)  <<<
            return RULES + " ".join(examples)""",
    "a dict built from a set": (
        'def build(): return "Zones: " + json.dumps({z: 1 for z in set(zones())})  <<<'
    ),
    "keys in common": 'def build(): return "Both have " + ", ".join(a().keys() & b().keys())  <<<',
    "listdir": """
        def build():
            text = RULES
            for name in os.listdir("skills"):  <<<
                text += f"- the skill {name}"
            return text""",
    "completion": """
        def build():
            return "Found: " + " ".join(t.result() for t in asyncio.as_completed(tasks()))  <<<""",
}


@pytest.mark.parametrize("code", ORDERS.values(), ids=ORDERS)
def test_an_order_that_is_not_fixed(tree, code):
    assert built(tree, code, "unordered-prefix") == ["warning"]


def test_imports_resolve_through_aliases_re_exports_and_a_src_layout(tree):
    assert built(
        tree,
        "from shop import opening as build",
        **{
            "src/shop/__init__.py": "from .words.clock import line as opening",
            "src/shop/words/__init__.py": "",
            "src/shop/words/clock.py": """
                from ..timing import now as moment
                def line(): return f"It is {moment()}."  <<<""",
            "src/shop/timing.py": "import datetime as d\ndef now(): return d.datetime.utcnow()",
        },
    ) == ["warning"]


def test_one_cause_is_one_finding_however_many_calls_it_reaches(tree):
    code = 'def build(): return f"It is {time.time()}."  <<<\n' + SEND.replace("ask", "ask_again")
    assert len(built(tree, code)) == 1


def test_a_large_file_is_read_body_by_body_with_true_lines(tree):
    filler = "".join(
        f"def other{n}():\n    return '''\ndef text():\n    {n}\n'''\n" for n in range(200)
    )
    assert built(tree, f'{filler}def build():\n    return f"It is {{time.time()}}."  <<<') == [
        "warning"
    ]


def test_the_settings_declare_sources_sinks_and_stable_values(tree):
    settings = """
        [python]
        stable = ["release_time"]
        sources = {"shop.weather" = "request"}
        sinks = [{call = "desk.send", system = "briefing"}]
    """
    code = """
        import shop, time
        def release_time(): return time.time()
        def ask(desk):
            desk.send(briefing=f"Released at {release_time()}.")
            desk.send(briefing=f"The weather is {shop.weather()}.")  <<<
    """
    files = {"ctxlint.toml": dedent(settings), "app.py": dedent(code)}
    assert marked_lines(tree, files, "volatile-prefix") == ["warning"]


def test_one_clock_in_two_prompts_names_both(tree):
    code = """
        def now(): return time.ctime()
        def build(): return f"It is {now()} now."  <<<
        def other(model): model.run(system_prompt=f"The time is {now()}.")
    """
    assert len(built(tree, code)) == 1
    (found,) = tree.findings("volatile-prefix")
    assert "it enters another prompt here" in [span["label"] for span in found["related"]]
