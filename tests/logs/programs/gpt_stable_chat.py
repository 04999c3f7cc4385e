from pathlib import Path

import openai

client = openai.OpenAI()
POLICY = Path("policy.md").read_text()
history = [{"role": "system", "content": POLICY}]


def answer(question):
    history.append({"role": "user", "content": question})
    reply = client.chat.completions.create(model="gpt-4o", messages=history)
    history.append({"role": "assistant", "content": reply.choices[0].message.content})


if __name__ == "__main__":
    for line in Path("questions.txt").read_text().splitlines():
        answer(line)
