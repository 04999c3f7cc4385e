# What Cursor's documentation says that it loads. codex.yaml describes the keys that are not here.
title: Cursor
window: 200000 # It depends on the model; this is a usual one.

instructions:
  names: [.cursorrules, AGENTS.md]
  pick: every
  order: outermost-first
  on-read: true

rules: # Those of agents/catalog.py. With neither key, a description lets the model ask for one.
  always: { key: alwaysApply, values: ["true"] }
  globs: globs
