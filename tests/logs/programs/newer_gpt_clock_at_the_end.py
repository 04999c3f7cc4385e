from datetime import datetime
from pathlib import Path

import openai

client = openai.OpenAI()
POLICY = Path("policy.md").read_text()


def answer(question):
    instructions = f"{POLICY}\nCurrent time: {datetime.now().isoformat()}"  # Changes.
    return client.responses.create(model="gpt-6.2-sol", instructions=instructions, input=question)


if __name__ == "__main__":
    for line in Path("questions.txt").read_text().splitlines():
        answer(line)
