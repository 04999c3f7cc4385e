from pathlib import Path

import anthropic

client = anthropic.Anthropic()
POLICY = Path("policy.md").read_text()
SCHEMA = {"type": "object", "properties": {"number": {"type": "string"}}}
TOOLS = [
    {"name": "track", "description": "Say where a parcel is.", "input_schema": SCHEMA},
    {"name": "refund", "description": "Pay an order back.", "input_schema": SCHEMA},
]


def answer(question):
    return client.messages.create(
        model="claude-opus-4-7",
        max_tokens=100,
        tools=TOOLS,
        system=[{"type": "text", "text": POLICY, "cache_control": {"type": "ephemeral"}}],
        messages=[{"role": "user", "content": question}],
    )


if __name__ == "__main__":
    for line in Path("questions.txt").read_text().splitlines():
        answer(line)
