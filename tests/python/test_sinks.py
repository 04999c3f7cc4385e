"""Each way in which text becomes part of a request."""

from textwrap import dedent

import pytest
from marked_code import marked_lines

CLOCK = 'f"It is {time.time()}."'
TEMPLATE = (
    "from langchain_core.prompts import ChatPromptTemplate; "
    'prompt = ChatPromptTemplate.from_messages([("system", "It is {t} now."), ("human", "{q}")])'
)
SINKS = {
    "a chat template in a chain": TEMPLATE + '; (prompt | client).invoke({"t": time.time()})',
    "a chat template's partial": TEMPLATE + "; prompt.partial(t=time.time)",
    "a short name": f"client.run(sys_prompt={CLOCK})",
    "a setter": f"client.set_system_prompt({CLOCK})",
    "a key": f'return {{"system_prompt": {CLOCK}}}',
    "an unlisted agent": f"from acme import Agent; Agent(instruction={CLOCK})",
    "a stamp on each replayed turn": (
        'client.messages.create(messages=[{"role": t.role, "content": f"[{time.time()}] {t.text}"}'
        " for t in turns])"
    ),
    "openai responses": f"client.responses.create(instructions={CLOCK}, input=turns)",
    "litellm": (
        f'import litellm; litellm.completion("gpt-5", [dict(role="system", content={CLOCK})])'
    ),
    "gemini": (
        f"client.models.generate_content(contents=turns, config=Config(system_instruction={CLOCK}))"
    ),
    "langchain messages": f"llm.invoke([SystemMessage({CLOCK}), *turns])",
    "langchain tuples": f'ChatPromptTemplate.from_messages([("system", {CLOCK}), *turns])',
    "langgraph": (
        "from langgraph.prebuilt import create_react_agent; create_react_agent(m, [], "
        f"prompt={CLOCK})"
    ),
    "openai-agents": (
        f"from agents import Agent; Agent(name='a', instructions=lambda c, a: {CLOCK})"
    ),
    "claude-agent-sdk": (
        "from claude_agent_sdk import ClaudeAgentOptions; "
        f"ClaudeAgentOptions(system_prompt={{'append': {CLOCK}}})"
    ),
    "google-adk": f"from google.adk.agents import LlmAgent; LlmAgent(instruction={CLOCK})",
    "llama-index": (
        f"from llama_index.core.agent import FunctionAgent; FunctionAgent(system_prompt={CLOCK})"
    ),
    "crewai": f"from crewai import Agent; Agent(role='a', backstory={CLOCK})",
    "strands": f"from strands import Agent; Agent(system_prompt={CLOCK})",
    "http": f'post(url, json={{"model": "m", "system": {CLOCK}, "messages": turns}})',
    "a tool's description": (
        f'client.messages.create(messages=turns, tools=[{{"name": "a", "description": {CLOCK}}}])'
    ),
    "a wrapper": f"run_model(system_prompt={CLOCK})",
    "an edit of the system message": (
        f'\n    if turns[0]["role"] == "system":\n        turns[0]["content"] += {CLOCK}'
    ),
}


@pytest.mark.parametrize("call", SINKS.values(), ids=SINKS)
def test_sink(tree, call):
    files = {"app.py": f"import time\ndef ask(client, turns):\n    {call}  <<<\n"}
    assert marked_lines(tree, files, "volatile-prefix") in (["warning"], ["error"])


NOT_A_PREFIX = {
    "an edit of the newest turn": (
        f'turns.insert(0, {{"role": "system", "content": "Hi."}}); turns[-1]["content"] = {CLOCK}'
    ),
    "a chat template's last turn": TEMPLATE + '; (prompt | client).invoke({"q": time.time()})',
    "adk's instruction after a static one": (
        "from google.adk.agents import LlmAgent; LlmAgent(static_instruction='a', "
        f"instruction={CLOCK})"
    ),
    "a system message after the history": (
        "client.chat.completions.create(messages=[*turns, "
        f'{{"role": "system", "content": {CLOCK}}}])'
    ),
    "a stored message": (
        f'client.log.append({{"role": "user", "content": {CLOCK}}}); '
        "client.messages.create(messages=client.log)"
    ),
    "another library's Agent": f"from mesa import Agent; Agent(instructions2={CLOCK})",
}


@pytest.mark.parametrize("call", NOT_A_PREFIX.values(), ids=NOT_A_PREFIX)
def test_not_a_prefix(tree, call):
    files = {"app.py": f"import time\ndef ask(client, turns):\n    {call}\n"}
    assert marked_lines(tree, files, "volatile-prefix") == []


def test_tests_are_left_out_unless_named(tree):
    tree.write({"tests/test_a.py": f"import time\nrun_model(system_prompt={CLOCK})\n"}).commit()
    assert not tree.findings("volatile-prefix")
    assert tree.findings("volatile-prefix", "tests")


def test_prompt_text_from_a_file_is_read_by_the_wording_rules(tree):
    code = 'from pathlib import Path\nrun(system_prompt=Path("prompts/a.txt").read_text())'
    tree.write({"app.py": code, "prompts/a.txt": "Hello.\n\nCRITICAL: YOU MUST answer.\n"})
    (found,) = tree.findings("aggressive-phrasing")
    assert (found["path"], found["line"]) == ("prompts/a.txt", 3)


@pytest.mark.parametrize(
    "tools",
    ["index.search(query)", "[t for t in index if any(word in query for word in t.words)]"],
)
def test_tools_that_are_chosen_by_the_question(tree, tools):
    code = f"""
        def ask(client, index, query, turns):
            client.messages.create(messages=turns, tools={tools})  <<<
    """
    assert marked_lines(tree, {"app.py": dedent(code)}, "varying-tools") == ["warning"]


def test_a_notice_in_an_interface_is_not_a_prompt(tree):
    code = f"import time\ndef note(log):\n    log.append(Line(role='system', content={CLOCK}))\n"
    assert marked_lines(tree, {"chat/tui.py": code}, "volatile-prefix") == []


def test_a_system_template_that_is_filled_by_name(tree):
    files = {
        "app.py": 'import time\ndef ask(kit): return kit.make("chat/system.j2", now=time.time())\n',
        "templates/chat/system.j2": "You plan routes.\nIt is {{ now }}.  <<<\n",
    }
    assert marked_lines(tree, files, "volatile-prefix") == ["warning"]


def test_a_system_message_that_is_tagged_after_it_is_made_still_leads(tree):
    code = """
from langchain_core.messages import HumanMessage, SystemMessage
def tagged(message):
    message.additional_kwargs["a"] = True
    return message
def turns(x):
    second = tagged(SystemMessage(content="Second part."))
    return [SystemMessage(content="First part."), second, HumanMessage(content=x)]
"""
    (request,) = tree.write({"app.py": code}).run("requests", "--format", "json").json["requests"]
    system = [each["text"] for each in request["segments"] if each["part"] == "system"]
    assert system == ["First part.", "Second part."]
