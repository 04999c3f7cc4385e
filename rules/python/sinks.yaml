# The calls that send a prompt. Each entry was read from the source of the version named.
#
# calls       How the callee's dotted name ends.
# packages    What it must be imported from.
# signs       Keywords that identify the call when its receiver's type is not known.
# needs       Keywords without one of which the call adds nothing to a request.
# tools, system, messages, model
#             Where each part is: a keyword, a position or a dotted path into one.
# caching     `opt-in`, `automatic`, or `by-model`: opt-in for Claude and automatic for others.
# switches    Names that turn caching on when one starts a keyword, key or class in the call.
#             A project that uses one anywhere counts as asking for caching, so list no common word.
# api         Which of OpenAI's two it is.
# agent       It builds an agent, so a conversation follows the system text.
# clocks      Options that add the time to the system text, and how often that changes.
# clock-format  The option that gives that time its format.
# displaced   System arguments that move out of the prefix when another one is given.

- sdk: anthropic  # 2.25.0
  calls: [messages.create, messages.stream, messages.parse, messages.tool_runner]
  packages: [anthropic]
  signs: [messages]
  tools: [tools]
  system: [system]
  messages: [messages]
  caching: opt-in
  switches: [cache_control]
- sdk: anthropic
  calls: [MessageCreateParamsNonStreaming]
  packages: [anthropic]
  tools: [tools]
  system: [system]
  messages: [messages]
  caching: opt-in
  switches: [cache_control]
- sdk: anthropic
  calls: [beta.agents.create]
  packages: [anthropic]
  tools: [tools]
  system: [system]
  agent: true

- sdk: openai  # 3.77.0
  calls: [
    chat.completions.create, chat.completions.parse, chat.completions.stream,
    ChatCompletion.create, ChatCompletion.acreate,
  ]
  packages: [openai]
  signs: [messages]
  api: chat
  tools: [tools, functions]
  messages: [messages]
- sdk: openai
  calls: [responses.create, responses.parse, responses.stream]
  packages: [openai]
  signs: [input]
  api: responses
  tools: [tools]
  system: [instructions]
  messages: [input]
- sdk: openai
  calls: [beta.assistants.create]
  packages: [openai]
  signs: [instructions]
  tools: [tools]
  system: [instructions]
  agent: true
- sdk: openai
  calls: [session.update]
  packages: [openai]
  signs: [session.instructions]
  tools: [session.tools]
  system: [session.instructions]
  agent: true

- sdk: litellm  # 1.115.1
  calls: [completion, acompletion]
  packages: [litellm]
  tools: [tools]
  messages: [messages, "1"]
  model: [model, "0"]
  switches: [cache_control_injection_points]
- sdk: litellm
  calls: [responses, aresponses]
  packages: [litellm]
  tools: [tools]
  system: [instructions]
  messages: [input, "0"]
  switches: [cache_control_injection_points]

- sdk: bedrock  # botocore 1.45.11
  calls: [converse, converse_stream]
  packages: [boto3, aioboto3, botocore]
  signs: [modelId]
  tools: [toolConfig.tools]
  system: [system]
  messages: [messages]
  model: [modelId]
  caching: opt-in

- sdk: google-genai  # 3.12.0
  calls: [models.generate_content, models.generate_content_stream, chats.create]
  packages: [google]
  signs: [contents, config]
  tools: [config.tools]
  system: [config.system_instruction]
  messages: [contents, history]
  caching: automatic
- sdk: google-genai
  calls: [interactions.create]
  packages: [google]
  signs: [system_instruction]
  tools: [tools]
  system: [system_instruction]
  messages: [input]
  caching: automatic

- sdk: langchain  # 1.7.1, with langgraph-prebuilt 1.2.0
  calls: [create_agent, create_react_agent, create_deep_agent]
  packages: [langchain, langgraph, deepagents]
  tools: [tools, "1"]
  system: [system_prompt, prompt]
  model: [model, "0"]
  switches: [AnthropicPromptCachingMiddleware]
  agent: true
- sdk: langchain
  calls: [bind_tools]
  signs: [tools, "0"]
  tools: [tools, "0"]
  agent: true

- sdk: pydantic-ai  # 2.85.0
  calls: [Agent]
  packages: [pydantic_ai]
  tools: [tools, toolsets]
  system: [system_prompt, instructions]
  model: [model, "0"]
  switches: [anthropic_cache, Caching, CachePoint]
  agent: true
- sdk: pydantic-ai
  calls: [run, run_sync, run_stream]
  packages: [pydantic_ai]
  signs: [message_history]
  needs: [instructions, message_history]
  system: [instructions]
  messages: [message_history]
  agent: true

- sdk: openai-agents  # 0.30.0
  calls: [Agent, Agent.clone, RealtimeAgent]
  packages: [agents]
  tools: [tools, handoffs]
  system: [instructions]
  caching: automatic
  agent: true
- sdk: openai-agents
  calls: [Runner.run, Runner.run_sync, Runner.run_streamed]
  packages: [agents]
  messages: [input, "1"]
  caching: automatic

- sdk: claude-agent-sdk  # 0.2.205
  calls: [ClaudeAgentOptions, AgentDefinition]
  packages: [claude_agent_sdk]
  tools: [tools]
  system: [system_prompt, prompt]
  caching: automatic
  agent: true

- sdk: google-adk  # 2.17.1
  calls: [LlmAgent, Agent]
  packages: [google]
  tools: [tools]
  system: [static_instruction, global_instruction, instruction]
  displaced: {instruction: static_instruction}
  agent: true

- sdk: llama-index  # 0.14.26
  calls: [FunctionAgent, ReActAgent, from_tools_or_functions]
  packages: [llama_index]
  tools: [tools, tools_or_functions, "0"]
  system: [system_prompt]
  model: [llm]
  switches: [cache_idx]
  agent: true
- sdk: llama-index
  calls: [chat_with_tools, achat_with_tools]
  signs: [user_msg, chat_history]
  tools: [tools, "0"]
  messages: [chat_history]

- sdk: crewai  # 1.15.56
  calls: [Agent]
  packages: [crewai]
  tools: [tools]
  system: [system_template, role, backstory, goal]
  model: [llm]
  caching: automatic
  agent: true
  clocks: {inject_date: day}
  clock-format: date_format

- sdk: strands  # 1.70.0
  calls: [Agent]
  packages: [strands]
  tools: [tools]
  system: [system_prompt]
  messages: [messages]
  switches: [cache_config]
  agent: true

- sdk: agno  # 3.1.10
  calls: [Agent, Team]
  packages: [agno]
  tools: [tools]
  system: [system_message, description, role, instructions, expected_output, additional_context]
  switches: [cache_system_prompt, cache_tools]
  agent: true
  clocks: {add_datetime_to_context: request}
  clock-format: datetime_format

- sdk: google-generativeai  # 0.8.6
  calls: [GenerativeModel]
  packages: [google, vertexai]
  tools: [tools]
  system: [system_instruction]
  model: [model_name, "0"]
  caching: automatic

- sdk: any-llm  # any-llm-sdk 1.40.2
  calls: [completion, acompletion, messages, amessages]
  packages: [any_llm]
  tools: [tools]
  system: [system]
  messages: [messages, "1"]
  model: [model, "0"]
  switches: [cache_control]
- sdk: any-llm
  calls: [responses, aresponses]
  packages: [any_llm]
  tools: [tools]
  system: [instructions]
  messages: [input_data, "1"]
  model: [model, "0"]

- sdk: mistralai  # 3.14.0
  calls: [
    chat.complete, chat.complete_async, chat.stream, chat.stream_async,
    chat.parse, chat.parse_async, chat.parse_stream, chat.parse_stream_async,
  ]
  packages: [mistralai]
  tools: [tools]
  messages: [messages]
- sdk: mistralai
  calls: [
    beta.agents.create, beta.agents.create_async, conversations.start, conversations.start_async,
    conversations.start_stream,
  ]
  packages: [mistralai]
  tools: [tools]
  system: [instructions]
  agent: true

- sdk: ollama  # 0.6.5
  calls: [chat]
  packages: [ollama]
  tools: [tools]
  messages: [messages, "1"]
  model: [model, "0"]
- sdk: ollama
  calls: [generate]
  packages: [ollama]
  system: [system]
  model: [model, "0"]

- sdk: cohere  # 7.4.0
  calls: [chat, chat_stream]
  packages: [cohere]
  tools: [tools]
  system: [preamble]
  messages: [messages, chat_history]

- sdk: xai  # xai-sdk 1.21.0
  calls: [chat.create]
  packages: [xai_sdk]
  tools: [tools]
  messages: [messages]
  model: [model, "0"]
  caching: automatic

- sdk: ag2  # 1.2.1
  calls: [Agent]
  packages: [ag2]
  tools: [tools]
  system: [prompt, "1"]
  agent: true

- sdk: autogen  # autogen-agentchat 0.7.5
  calls: [AssistantAgent]
  packages: [autogen_agentchat]
  tools: [tools]
  system: [system_message]
  agent: true
- sdk: autogen  # ag2 0.9.10
  calls: [AssistantAgent, ConversableAgent]
  packages: [autogen]
  tools: [functions]
  system: [system_message, "1"]
  agent: true
- sdk: autogen
  calls: [update_system_message]
  packages: [autogen]
  system: [system_message, "0"]
  agent: true

- sdk: agent-framework  # agent-framework-core 1.26.0 and 1.0.0b251120
  calls: [Agent, ChatAgent, as_agent, create_agent]
  packages: [agent_framework]
  tools: [tools]
  system: [instructions, "1"]
  agent: true

- sdk: semantic-kernel  # 1.45.0
  calls: [ChatCompletionAgent]
  packages: [semantic_kernel]
  system: [instructions]
  agent: true

- sdk: livekit  # livekit-agents 1.9.0
  calls: [Agent, AgentTask]
  packages: [livekit]
  tools: [tools]
  system: [instructions]
  agent: true

- sdk: dspy  # 3.5.1
  calls: [Signature, make_signature]
  packages: [dspy]
  system: [instructions, "1"]
- sdk: dspy
  calls: [with_instructions]
  packages: [dspy]
  system: [instructions, "0"]

- sdk: smolagents  # 1.26.0
  calls: [CodeAgent, ToolCallingAgent]
  packages: [smolagents]
  tools: [tools, "0"]
  system: [instructions]
  agent: true

- sdk: langgraph-supervisor  # 0.0.31
  calls: [create_supervisor]
  packages: [langgraph_supervisor]
  tools: [tools]
  system: [prompt]
  agent: true

- sdk: camel  # camel-ai 0.2.90
  calls: [ChatAgent]
  packages: [camel]
  tools: [tools]
  system: [system_message, "0"]
  agent: true

- sdk: letta  # letta-client 1.12.1
  calls: [agents.create]
  packages: [letta_client]
  system: [system]
  agent: true

- sdk: agentscope  # 2.0.11
  calls: [Agent]
  packages: [agentscope]
  system: [system_prompt, "1"]
  agent: true
