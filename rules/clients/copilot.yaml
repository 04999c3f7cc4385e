# What Copilot's documentation says that it loads. codex.yaml and cursor.yaml describe the keys.
title: Copilot
window: 128000 # It depends on the model; this is a usual one.

instructions:
  names: [.github/copilot-instructions.md, AGENTS.md]
  pick: every
  order: outermost-first
  on-read: true

rules:
  always: { key: applyTo, values: ["**", "**/*"] }
  globs: applyTo
