# How each provider caches and sizes a request. docs/costs.md gives the sources.
# Prices and each model's shortest cached prefix are in models.yaml.

# The first provider whose `models` matches the model's name applies, or else the first that lists
# the SDK or API under `clients`, or else the last.
#
# entries      `breakpoint`: an entry ends at a breakpoint, and is read whole or not at all.
#              `prefix`: any leading part of an earlier request can be read.
# lifetimes    Seconds that an entry lasts after its last use, by name. The first is the default.
# implicit     With no marker, the provider puts a breakpoint on the newest message.
# markers      The most breakpoints in one request.
# strict       More than that, or a long lifetime after a short one, is refused with a 400.
#              Otherwise the last ones are used.
# look-back    How many blocks a breakpoint searches for an earlier entry, its own included.
# step         Reads are rounded down to a multiple of this many tokens.
# share        The part of a shared prefix that is typically read.
# certain      A hit can be relied on. Otherwise a predicted read is an upper bound.
# system-first In the chat API, the system text comes before the tools.
providers:
  - name: Anthropic
    models: claude
    clients: [anthropic, claude-agent-sdk]
    entries: breakpoint
    lifetimes: {5m: 300, 1h: 3600}
    markers: 4
    strict: true
    look-back: 20
    certain: true
  - name: Bedrock
    models: \bnova-
    clients: [bedrock, converse]
    entries: breakpoint
    lifetimes: {5m: 300, 1h: 3600}
    markers: 4
    strict: true
    look-back: 20
    certain: true
  - name: OpenAI from GPT-5.6
    models: \bgpt-(5\.[6-9]|[6-9])
    entries: breakpoint
    lifetimes: {30m: 1800, 12h: 43200}
    implicit: true
    markers: 4
    certain: true
  - name: OpenAI
    models: \b(gpt-|chatgpt-|o[134]\b)
    entries: prefix
    lifetimes: {in_memory: 3600, 24h: 86400}  # Often only ten minutes; an hour at most.
    step: 128
    system-first: true
  - name: Gemini
    models: gemini
    clients: [google-genai, google-adk, gemini]
    entries: prefix
    lifetimes: {implicit: 3600}  # Not published.
    share: 0.85
  - name: DeepSeek
    models: deepseek
    entries: prefix
    lifetimes: {disk: 86400}  # Hours to days.
    step: 64
  - name: another provider
    entries: prefix
    lifetimes: {automatic: 3600}

# Tokens that an API adds to the text of a request, fitted on recorded usage.
#
# request, message   For the request, and for each message.
# call, argument     For each tool call in the history, and for each of its arguments.
# result             For each tool result.
# tools, tool        For having any tool, and for each one.
# tools-early        How many of the `tools` tokens stand before the system text, if not all do.
# forced             For a `tool_choice` that requires a call.
# thinking           For thinking with a fixed budget.
# schema             For an output schema: a constant, and a share of its JSON.
# media              A guess at each image or document, whose size the request does not show.
overheads:
  claude: {request: 4, message: 2, call: 19, argument: 14, result: 19, tools: 496, tool: 6,
           tools-early: 165, forced: 93, thinking: 29, schema: [130, 1], media: 1500}
  chat: {request: 2, message: 5, call: 4, result: 4, tools: 12, tool: 8, schema: [0, 0.6], media: 800}
  responses: {request: 2, message: 5, call: 9, result: 9, tools: 12, tool: 8, schema: [0, 0.6], media: 800}
  gemini: {request: 0, message: 1, call: 4, result: 4, tools: 12, tool: 8, schema: [0, 0.6], media: 260}

# Where a model differs. Every pattern that matches its name applies, in order.
model-overheads:
  claude:
    claude-(3-|(sonnet|opus)-4-[01]): {tools: 315, forced: 0}
    claude-(sonnet|opus)-4-6: {tools: 497}
    claude-opus-4-7: {tools: 675, forced: 131}
    claude-opus-4-8: {tools: 290}
    claude-(opus|fable|mythos)-[5-9]: {tools: 286}  # Published for Opus 5; assumed for the rest.
    claude-(sonnet|haiku)-[5-9]: {tools: 354}  # Published for Sonnet 5; assumed for the rest.
  chat:
    gpt-[5-9]: {tools: 95}
    nova-: {tools: 365}

# These leave the thinking of finished turns out of the prompt.
drops-old-thinking: claude-(3-|sonnet-4-[05]|haiku-4-5|opus-4-[01])

# Both Anthropic and OpenAI charge this share of the price for a request in a batch.
batch-price: 0.5
