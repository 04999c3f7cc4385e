# What opencode does with a project's files. codex.yaml describes the keys that are not here.
title: opencode
version: 1.19.5
window: 200000 # It depends on the model; this is a usual one.
home: { folder: ~/.config, variable: XDG_CONFIG_HOME }
above-without-git: true

settings:
  personal: [~/.config/opencode/opencode.json, ~/.config/opencode/opencode.jsonc]
  project: [opencode.json, opencode.jsonc, .opencode/opencode.json, .opencode/opencode.jsonc]
  search: path
  not-counted: { mcp: the tools of the MCP server }

instructions:
  personal: [~/.config/opencode/AGENTS.md, ~/.claude/CLAUDE.md]
  personal-pick: first
  names: [AGENTS.md, CLAUDE.md, CONTEXT.md]
  pick: first-on-path
  order: innermost-first
  on-read: true
  globs-setting: instructions # Further files, from every settings file.

skills:
  folders: [.opencode/skills, .opencode/skill, .agents/skills, .claude/skills]
  personal: [~/.opencode/skills, ~/.config/opencode/skills, ~/.config/opencode/skill,
    ~/.agents/skills, ~/.claude/skills]
  folders-setting: skills.paths
  search: path
  depth: 20
  hidden-folders: true
  one-per-name: true
  line: "  <skill>\n    <name>{name}</name>\n    <description>{description}</description>\n
    \   <location>{path}</location>\n  </skill>"
  header:
    may-stay-open: true # The closing `---` may be missing.
    refuses-numbers: true
    repairs:
      - ['^(?P<key>[a-zA-Z_]\w*:) *(?P<value>[^"''|> \n].*:.*)$', "{key} |-\n  {value}"]
      - ['^\t+(?P<value>.*)$', "  {value}"]

subagents:
  folders: [.opencode/agents, .opencode/agent]
  personal: [~/.config/opencode/agents, ~/.config/opencode/agent]
  setting: agent
  unlisted: { mode: primary, disable: "true" }
  line: "- {name}: {description}"

wrappers:
  file: "Instructions from: {path}\n\n"
