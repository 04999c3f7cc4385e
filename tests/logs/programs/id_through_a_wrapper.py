import uuid
from pathlib import Path

import anthropic

client = anthropic.Anthropic()
POLICY = Path("policy.md").read_text()
AN_HOUR = {"type": "ephemeral", "ttl": "1h"}


def send(details, question):
    system = [
        {"type": "text", "text": POLICY, "cache_control": AN_HOUR},
        {"type": "text", "text": details, "cache_control": AN_HOUR},
    ]
    return client.messages.create(
        model="claude-opus-5",
        max_tokens=100,
        system=system,
        messages=[{"role": "user", "content": question}],
    )


def answer(question):
    details = f"문의 번호는 {uuid.uuid4()} 입니다.\n"  # Changes.
    return send(details + "항상 존댓말로 짧고 정확하게 답하세요. " * 40, question)


if __name__ == "__main__":
    for line in Path("questions.txt").read_text().splitlines():
        answer(line)
