from pathlib import Path

import anthropic

client = anthropic.Anthropic()
POLICY = Path("policy.md").read_text()


def chat(questions):
    history = []
    for turn, question in enumerate(questions):
        history.append({"role": "user", "content": question})
        system = f"{POLICY}\nQuestions answered so far: {turn}"  # Changes.
        reply = client.messages.create(
            model="claude-sonnet-4-6",
            max_tokens=100,
            system=system,
            messages=history,
            cache_control={"type": "ephemeral"},
        )
        history.append({"role": "assistant", "content": reply.content[0].text})


if __name__ == "__main__":
    chat(Path("questions.txt").read_text().splitlines())
