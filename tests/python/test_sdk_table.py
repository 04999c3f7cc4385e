"""Every entry of `sinks.yaml` is needed, and a new entry needs no code."""

import re

import pytest

from ctxlint.data import load_yaml
from ctxlint.python.libraries import tables

# An import and a call for each entry, in the table's order. `S` is text, `H` a history, `M` both.
CALLS = [
    (
        "anthropic",
        "import anthropic",
        "anthropic.Anthropic().messages.create(system=S, messages=H)",
    ),
    (
        "anthropic",
        "from anthropic.types.message_create_params import MessageCreateParamsNonStreaming",
        "MessageCreateParamsNonStreaming(system=S, messages=H)",
    ),
    ("anthropic", "import anthropic", "anthropic.Anthropic().beta.agents.create(system=S)"),
    ("openai", "import openai", "openai.OpenAI().chat.completions.create(messages=M)"),
    ("openai", "import openai", "openai.OpenAI().responses.create(instructions=S, input=H)"),
    ("openai", "import openai", "openai.OpenAI().beta.assistants.create(instructions=S)"),
    ("openai", "import openai", "H.session.update(session={'instructions': S})"),
    ("litellm", "import litellm", "litellm.completion('gpt-5', M)"),
    ("litellm", "import litellm", "litellm.responses(H, instructions=S)"),
    ("bedrock", "import boto3", "boto3.client('a').converse(modelId='a', system=[{'text': S}])"),
    (
        "google-genai",
        "from google import genai",
        "genai.Client().models.generate_content(contents=H, config={'system_instruction': S})",
    ),
    (
        "google-genai",
        "from google import genai",
        "genai.Client().interactions.create(input=H, system_instruction=S)",
    ),
    (
        "langchain",
        "from langchain.agents import create_agent",
        "create_agent('a', system_prompt=S)",
    ),
    (
        "langchain",
        "from models import llm",
        "llm.bind_tools([{'name': 'a', 'description': S}])",
    ),
    ("pydantic-ai", "from pydantic_ai import Agent", "Agent('a', instructions=S)"),
    ("pydantic-ai", "from pydantic_ai import Agent", "Agent('a').run_sync('a', instructions=S)"),
    ("openai-agents", "from agents import Agent", "Agent(name='a', instructions=S)"),
    ("openai-agents", "from agents import Runner", "Runner.run(H, M)"),
    (
        "claude-agent-sdk",
        "from claude_agent_sdk import AgentDefinition",
        "AgentDefinition(prompt=S)",
    ),
    ("google-adk", "from google.adk.agents import LlmAgent", "LlmAgent(instruction=S)"),
    ("llama-index", "from llama_index.core.agent import ReActAgent", "ReActAgent(system_prompt=S)"),
    ("llama-index", "from models import llm", "llm.chat_with_tools([], chat_history=M)"),
    ("crewai", "from crewai import Agent", "Agent(goal=S)"),
    ("strands", "from strands import Agent", "Agent(system_prompt=S)"),
    ("agno", "from agno.team import Team", "Team(description=S)"),
    (
        "google-generativeai",
        "import google.generativeai as genai",
        "genai.GenerativeModel('a', system_instruction=S)",
    ),
    ("any-llm", "import any_llm", "any_llm.completion('a', M)"),
    ("any-llm", "import any_llm", "any_llm.responses('a', M)"),
    ("mistralai", "from mistralai.client import Mistral", "Mistral().chat.complete(messages=M)"),
    (
        "mistralai",
        "from mistralai.client import Mistral",
        "Mistral().beta.agents.create(instructions=S)",
    ),
    ("ollama", "import ollama", "ollama.chat('a', M)"),
    ("ollama", "import ollama", "ollama.generate('a', H, system=S)"),
    ("cohere", "import cohere", "cohere.Client().chat(preamble=S, message='a')"),
    ("xai", "import xai_sdk", "xai_sdk.Client().chat.create('a', messages=M)"),
    ("ag2", "from ag2 import Agent", "Agent('a', S)"),
    (
        "autogen",
        "from autogen_agentchat.agents import AssistantAgent",
        "AssistantAgent('a', system_message=S)",
    ),
    ("autogen", "from autogen import AssistantAgent", "AssistantAgent('a', S)"),
    (
        "autogen",
        "from autogen import AssistantAgent",
        "AssistantAgent('a').update_system_message(S)",
    ),
    ("agent-framework", "from agent_framework import Agent", "Agent(H, S)"),
    (
        "semantic-kernel",
        "from semantic_kernel.agents import ChatCompletionAgent",
        "ChatCompletionAgent(instructions=S)",
    ),
    ("livekit", "from livekit.agents import Agent", "Agent(instructions=S)"),
    ("dspy", "import dspy", "dspy.Signature('a -> b', S)"),
    ("dspy", "import dspy", "dspy.Signature('a -> b').with_instructions(S)"),
    ("smolagents", "from smolagents import CodeAgent", "CodeAgent([], instructions=S)"),
    (
        "langgraph-supervisor",
        "from langgraph_supervisor import create_supervisor",
        "create_supervisor([], prompt=S)",
    ),
    ("camel", "from camel.agents import ChatAgent", "ChatAgent(S)"),
    ("letta", "from letta_client import Letta", "Letta().agents.create(system=S)"),
    ("agentscope", "from agentscope.agent import Agent", "Agent('a', S)"),
]
PROGRAM = """\
import time
{}
def ask(H):
    S = f"It is {{time.time()}}. Quote every fare in euros."
    return {}
"""
TOY = {"sdk": "toy", "calls": ["talk.go"], "packages": ["toykit"], "system": ["opening"]}
TOY_PROGRAMS = {
    "an alias": {
        "app.py": PROGRAM.format("from toykit import Line as L", "L().talk.go(opening=S)")
    },
    "a client from another file": {
        "app.py": PROGRAM.format("from shared import line", "line.talk.go(opening=S)"),
        "shared.py": "import toykit as kit\nline = kit.Line()\n",
    },
}


def is_sent_by_an_sdk(tree):
    """A name or a message's shape can show a prompt too, but not where it is sent."""
    spans = (span for each in tree.findings("volatile-prefix") for span in each["related"])
    return any(span["label"] == "the request is sent here" for span in spans)


def use_table(monkeypatch, entries):
    def load(name):
        return entries if name == "python/sinks.yaml" else load_yaml(name)

    monkeypatch.setattr(tables, "load_yaml", load)


def test_every_entry_has_a_call_here():
    assert [entry["sdk"] for entry in load_yaml("python/sinks.yaml")] == [sdk for sdk, *_ in CALLS]


@pytest.mark.parametrize("number", range(len(CALLS)), ids=[sdk for sdk, *_ in CALLS])
def test_a_call_is_found_by_its_own_entry_alone(tree, monkeypatch, number):
    _, imports, call = CALLS[number]
    call = re.sub(r"\bM\b", "[{'role': 'system', 'content': S}, *H]", call)
    tree.write({"app.py": PROGRAM.format(imports, call)})
    assert is_sent_by_an_sdk(tree)
    entries = load_yaml("python/sinks.yaml")
    use_table(monkeypatch, [*entries[:number], *entries[number + 1 :]])
    assert not is_sent_by_an_sdk(tree)


@pytest.mark.parametrize("files", TOY_PROGRAMS.values(), ids=TOY_PROGRAMS)
def test_a_new_entry_is_found_through(tree, monkeypatch, files):
    assert not is_sent_by_an_sdk(tree.write(files))
    use_table(monkeypatch, [TOY])
    assert is_sent_by_an_sdk(tree)


def test_the_same_call_of_another_package_is_not(tree, monkeypatch):
    use_table(monkeypatch, [TOY])
    code = PROGRAM.format("import toykit, radio", "radio.Line().talk.go(opening=S)")
    assert not is_sent_by_an_sdk(tree.write({"app.py": code}))
