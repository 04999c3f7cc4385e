# Prices, cache minimums, context windows and tokenizers. docs/costs.md gives the sources.
date: "2027-01-01"
default: claude-opus-5-6  # What Claude Code 2.1.358 starts with.

# A row is [input price, cache read price, shortest cacheable prefix, window], in US dollars for a
# million tokens and in tokens. `write`, `write-1h` and `regional` multiply the input price.
# `long` is [tokens, factor]: a prompt over that size costs that many times as much.
groups:
  - tokenizer: claude-4.7
    write: 1.25
    write-1h: 2
    regional: 1.1
    long: {claude-haiku-5-5: [100000, 5]}
    models:
      claude-fable-5-2:  [8,    0.20, 512,  1000000]
      claude-fable-5-1:  [10,   0.25, 512,  1000000]
      claude-fable-5:    [10,   1.00, 512,  1000000]
      claude-mythos-5-2: [8,    0.20, 512,  1000000]
      claude-mythos-5-1: [10,   0.25, 512,  1000000]
      claude-mythos-5:   [10,   1.00, 512,  1000000]
      claude-opus-5-6:   [4,    0.20, 512,  1000000]
      claude-opus-5-5:   [4,    0.20, 512,  1000000]
      claude-opus-5:     [5,    0.50, 512,  1000000]
      claude-opus-4-8:   [5,    0.50, 1024, 1000000]
      claude-opus-4-7:   [5,    0.50, 2048, 1000000]
      claude-sonnet-5-6: [2,    0.10, 512,  1000000]
      claude-sonnet-5-5: [2,    0.10, 512,  1000000]
      claude-sonnet-5:   [2,    0.20, 1024, 1000000]
      claude-haiku-5-5:  [0.10, 0.01, 512,  1000000]
  - tokenizer: claude-3
    write: 1.25
    write-1h: 2
    regional: 1.1
    long: {claude-sonnet-4-5: [200000, 2]}
    models:
      claude-opus-4-6:   [5, 0.50, 4096, 1000000]
      claude-opus-4-5:   [5, 0.50, 4096, 200000]
      claude-sonnet-4-6: [3, 0.30, 1024, 1000000]
      claude-sonnet-4-5: [3, 0.30, 1024, 200000]
      claude-haiku-4-5:  [1, 0.10, 4096, 200000]
  - tokenizer: claude-3
    write: 1.25
    write-1h: 2
    models:
      claude-opus-4-1:   [15,   1.50, 1024, 200000]
      claude-opus-4-0:   [15,   1.50, 1024, 200000]
      claude-sonnet-4-0: [3,    0.30, 1024, 200000]
      claude-3-7-sonnet: [3,    0.30, 1024, 200000]
      claude-3-5-sonnet: [3,    0.30, 1024, 200000]
      claude-3-5-haiku:  [0.80, 0.08, 2048, 200000]
  - tokenizer: o200k
    write: 1.25
    write-1h: 2.5  # The `12h` lifetime, which is the only longer one.
    long:
      gpt-6.3-astra: &doubled [272000, 2]
      gpt-6.2-astra: *doubled
      gpt-6.2-sol: *doubled
      gpt-6.1-sol: *doubled
      gpt-6.1-terra: *doubled
      gpt-6-astra: *doubled
      gpt-6-sol: *doubled
      gpt-6-luna: *doubled
      gpt-5.6-sol: *doubled
      gpt-5.6-terra: *doubled
      gpt-5.6-luna: *doubled
    models:
      gpt-6.3-astra: [8,    0.40, 1024, 1050000]
      gpt-6.2-astra: [8,    0.40, 1024, 1050000]
      gpt-6.2-sol:   [2,    0.10, 1024, 1050000]
      gpt-6.1-sol:   [2,    0.10, 1024, 1050000]
      gpt-6.1-terra: [1,    0.05, 1024, 1050000]
      gpt-6-astra:   [10,   1.00, 1024, 1050000]
      gpt-6-sol:     [2,    0.20, 1024, 1050000]
      gpt-6-luna:    [0.10, 0.01, 1024, 1050000]
      gpt-5.6-sol:   [5,    0.50, 1024, 1050000]
      gpt-5.6-terra: [2,    0.20, 1024, 1050000]
      gpt-5.6-luna:  [0.20, 0.02, 1024, 1050000]
  # These charge nothing extra for a write. Only OpenAI's tokenizer has an estimate yet.
  - tokenizer: o200k
    long:
      gpt-5.5: *doubled
      gpt-5.4: *doubled
      gemini-3.1-pro-preview: [200000, 2]
      gemini-3-pro-preview: [200000, 2]
    models:
      gpt-5.5:      [5,    0.50,  1024, 1000000]
      gpt-5.4:      [2.50, 0.25,  1024, 1050000]
      gpt-5.4-mini: [0.75, 0.075, 1024, 400000]
      gpt-5.4-nano: [0.20, 0.02,  1024, 400000]
      gpt-5.3-codex: [1.75, 0.175, 1024, 400000]
      gpt-5.2:      [1.75, 0.175, 1024, 400000]
      gpt-5.1:      [1.25, 0.125, 1024, 400000]
      gpt-5:        [1.25, 0.125, 1024, 400000]
      gpt-5-mini:   [0.25, 0.025, 1024, 400000]
      gpt-5-nano:   [0.05, 0.005, 1024, 400000]
      gpt-4.1:      [2,    0.50,  1024, 1000000]
      gpt-4.1-mini: [0.40, 0.10,  1024, 1000000]
      gpt-4.1-nano: [0.10, 0.025, 1024, 1000000]
      gpt-4o:       [2.50, 1.25,  1024, 128000]
      gpt-4o-mini:  [0.15, 0.075, 1024, 128000]
      o1:           [15,   7.50,  1024, 200000]
      o3:           [2,    0.50,  1024, 200000]
      o3-mini:      [1.10, 0.55,  1024, 200000]
      o4-mini:      [1.10, 0.275, 1024, 200000]
      gemini-4-carbon:        [4,    0.20,  4096, 1048576]
      gemini-4-hydrogen:      [1.50, 0.075, 4096, 1048576]
      gemini-4-argon:         [4,    0.20,  4096, 1048576]
      gemini-4-neon:          [3,    0.15,  4096, 1048576]
      gemini-3.5-flash-lite:  [0.30, 0.03,  4096, 1000000]
      gemini-3.5-flash:       [1.50, 0.15,  4096, 1000000]
      gemini-3.1-pro-preview: [2,    0.20,  4096, 1048576]
      gemini-3.1-flash-lite:  [0.25, 0.025, 4096, 1000000]
      gemini-3-pro-preview:   [2,    0.20,  4096, 1048576]
      gemini-3-flash-preview: [0.50, 0.05,  4096, 1000000]
      gemini-2.5-pro:         [1.50, 0.15,  2048, 1048576]
      gemini-2.5-flash:       [0.30, 0.03,  2048, 1048576]
      gemini-2.5-flash-lite:  [0.10, 0.01,  2048, 1000000]
      # Off-peak prices. The `v4` and `flash` models cost twice as much for seven hours a day.
      deepseek-v4-pro:   [0.66, 0.022,  64, 1000000]
      deepseek-v4-flash: [0.15, 0.003,  64, 1000000]
      deepseek-flash:    [0.15, 0.003,  64, 1000000]
      deepseek-chat:     [0.14, 0.0028, 64, 64000]
      deepseek-reasoner: [0.14, 0.0028, 64, 64000]
      nova-premier: [2.50,  0.625,   1024, 1000000]
      nova-pro:     [0.80,  0.20,    1024, 300000]
      nova-lite:    [0.06,  0.015,   1024, 300000]
      nova-micro:   [0.035, 0.00875, 1024, 128000]

# Dates, versions and the prefixes of Bedrock, Vertex and routers are dropped before this look-up.
aliases:
  fable: claude-fable-5-2
  opus: claude-opus-5-6
  sonnet: claude-sonnet-5-6
  haiku: claude-haiku-5-5
  claude-opus-4: claude-opus-4-0
  claude-sonnet-4: claude-sonnet-4-0
  gpt-5.6: gpt-5.6-sol

# The tokenizer of a model that is in no group, by the first of these that starts its name.
other-tokenizers:
  claude-2: claude-3
  claude-3: claude-3
  claude: claude-4.7
  "": o200k
