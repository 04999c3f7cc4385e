"""The text that is rebuilt from files and builders, as `requests` shows it."""

SEND = """
import anthropic

def ask(question):
    return anthropic.Anthropic().messages.create(
        model="claude-sonnet-4-6", system={system}, messages=[{{"role": "user", "content": {user}}}]
    )
"""
RULES = "Weigh each parcel before you quote a price for sending it."
OTHER = "Summarise the conversation so far in five short sentences."


def rebuilt(tree, code, system, user="question", files=None):
    tree.write({"app.py": code + SEND.format(system=system, user=user), **(files or {})})
    segments = tree.run("requests", "--format", "json").json["requests"][0]["segments"]
    return [
        "".join(each["text"] or "" for each in segments if each["part"] == part)
        for part in ("system", "messages")
    ]


def test_a_path_that_has_its_scheme_cut_off(tree):
    code = """
import os

def load(name):
    return open(os.path.join(os.path.dirname(__file__), name[len("builtin://") :])).read()
"""
    files = {"ask.txt": RULES, "other.txt": OTHER}
    assert rebuilt(tree, code, 'load("builtin://ask.txt")', files=files)[0] == RULES


def test_a_list_that_is_filled_through_a_conditional_name(tree):
    code = f"""
def build():
    stable, changing = [], []
    for text, changes in [("{RULES}", False), ("Be brief, and stay polite.", False)]:
        target = changing if changes else stable
        target.append(text)
    return " ".join(stable)
"""
    assert rebuilt(tree, code, "build()")[0] == f"{RULES} Be brief, and stay polite."


def test_a_settings_table_gives_only_its_own_texts(tree):
    code = 'from dynaconf import Dynaconf\nsettings = Dynaconf().get("ask_prompt")\n'
    toml = f'[ask_prompt]\nsystem = ""\nuser = "{RULES}"\n[other]\nsystem = "{OTHER}"\n'
    texts = rebuilt(tree, code, "settings.system", "settings.user", {"prompts.toml": toml})
    assert texts == ["", RULES]


def test_a_long_one_off_prompt_comes_before_a_short_one_with_system_text(tree):
    long = SEND.replace("def ask", "def write").format(system="None", user=repr(RULES * 20))
    tree.write({"app.py": SEND.format(system=repr(OTHER), user="question") + long})
    listed = tree.run("requests", "--format", "json").json["requests"]
    assert [request["function"] for request in listed] == ["write", "ask"]
