from pathlib import Path

import anthropic

client = anthropic.Anthropic()
POLICY = Path("policy.md").read_text()


def answer(question):
    return client.messages.create(
        model="claude-sonnet-5-6",
        max_tokens=100,
        system=POLICY,
        messages=[{"role": "user", "content": question}],
        cache_control={"type": "ephemeral"},
    )


if __name__ == "__main__":
    for line in Path("questions.txt").read_text().splitlines():
        answer(line)
