"""Small defects for the tests that are about something other than a rule."""

SHOUT = "CRITICAL: YOU MUST run the linter before you commit.\n"
CALM = "Run the linter before you commit.\n"
DEAD_IMPORT = "@docs/gone.md\n"
KEY = "sk-ant-" + "api03-" + "Zq8vR2mX7kLp4Tn9Wb3YcH6dJf5Gs1AeUo0iNxVt" * 2 + "Qw7Er4Ty2Ui9OAA"
STABLE_HELPER = 'def greeting():\n    return "You help the customers of a shop."\n'
CLOCK_HELPER = (
    "from datetime import datetime\n\n\n"
    'def greeting():\n    return f"You help the customers of a shop. It is {datetime.now()}."\n'
)
CALLER = f'''import anthropic

from helper import greeting

POLICY = "{"Orders are packed on the day that they arrive. " * 400}"


def ask(question):
    text = greeting() + POLICY
    block = {{"type": "text", "text": text, "cache_control": {{"type": "ephemeral"}}}}
    return anthropic.Anthropic().messages.create(
        model="claude-sonnet-4-6",
        max_tokens=100,
        system=[block],
        messages=[{{"role": "user", "content": question}}],
    )
'''


def long_instructions(lines):
    return "".join(f"- Bay {n} holds the parcels for route {n}.\n" for n in range(lines))
