from pathlib import Path

import anthropic

client = anthropic.Anthropic()
POLICY = Path("policy.md").read_text()


def answer(question):
    messages = [{"role": "user", "content": question}]
    with client.messages.stream(
        model="claude-haiku-4-5", max_tokens=100, system=POLICY, messages=messages
    ) as stream:
        return "".join(stream.text_stream)


if __name__ == "__main__":
    for line in Path("questions.txt").read_text().splitlines():
        answer(line)
