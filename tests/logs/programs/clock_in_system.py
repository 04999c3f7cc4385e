from datetime import datetime
from pathlib import Path

import anthropic

client = anthropic.Anthropic()
POLICY = Path("policy.md").read_text()


def answer(question):
    system = f"The depot's clock says {datetime.now()}.\n{POLICY}"  # Changes.
    return client.messages.create(
        model="claude-sonnet-4-6",
        max_tokens=100,
        system=[{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}],
        messages=[{"role": "user", "content": question}],
    )


if __name__ == "__main__":
    for line in Path("questions.txt").read_text().splitlines():
        answer(line)
