from pathlib import Path

import openai

client = openai.OpenAI()
POLICY = Path("policy.md").read_text()


def answer(question):
    system = "The customer has asked: " + question + "\n" + POLICY  # Changes.
    return client.chat.completions.create(
        model="gpt-5-mini",
        messages=[{"role": "system", "content": system}, {"role": "user", "content": question}],
    )


if __name__ == "__main__":
    for line in Path("questions.txt").read_text().splitlines():
        answer(line)
