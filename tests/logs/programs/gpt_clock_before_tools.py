import time
from pathlib import Path

import openai

client = openai.OpenAI()
POLICY = Path("policy.md").read_text()
SCHEMA = {"type": "object", "properties": {"number": {"type": "string"}}}
TRACK = {"name": "track", "description": "Say where a parcel is now. " * 80, "parameters": SCHEMA}


def answer(question):
    system = POLICY + f"\nSeconds since the epoch: {time.time()}\n"  # Changes.
    system += "Be brief, and quote the rule that you rely on. " * 30
    return client.chat.completions.create(
        model="gpt-4.1",
        tools=[{"type": "function", "function": TRACK}],
        messages=[{"role": "system", "content": system}, {"role": "user", "content": question}],
    )


if __name__ == "__main__":
    for line in Path("questions.txt").read_text().splitlines():
        answer(line)
