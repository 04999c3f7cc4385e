# What Codex does with a project's files. This file describes the keys. Every client needs `title`,
# `window`, and `names`, `pick` and `order` under `instructions`; it may leave out what it lacks.
title: Codex
version: 0.177.4 # The one recorded. A client without it is modelled from its documentation.
window: 272000
# The start of the personal paths below, and the environment variable that moves it.
home: { folder: ~/.codex, variable: CODEX_HOME }
# `path` is the folders from the git root down to the working folder, and without git the working
# folder alone. With this, it is then every folder above.
above-without-git: false

settings: # TOML, or JSON with comments. A later file wins.
  personal: [~/.codex/config.toml]
  project: [.codex/config.toml]
  search: path # Or `cwd`.
  untrusted: [projects, "{root}", trust_level] # If this is "untrusted", only skills load.
  sent: [developer_instructions] # Text that goes to the model as it is.
  not-counted: { mcp_servers: the tools of the MCP server }
  misplaced: [project_doc_max_bytes, project_doc_fallback_filenames] # Ignored inside a table.

instructions:
  personal: [~/.codex/AGENTS.override.md, ~/.codex/AGENTS.md]
  personal-pick: first-with-text # Or `first`, or `every`.
  names: [AGENTS.override.md, AGENTS.md]
  names-setting: project_doc_fallback_filenames # Adds names, after those above.
  # Or `every` name in each folder, or `first-on-path`: the first name that any folder has.
  pick: first-in-folder
  order: outermost-first # Or `innermost-first`, or `by-path`.
  bytes: 32768 # For all the project's files together, carriage returns included.
  bytes-setting: project_doc_max_bytes
  on-read: false # Whether reading a file loads those of the folders above it.

skills:
  folders: [.agents/skills, .codex/skills]
  personal: [~/.agents/skills, ~/.codex/skills]
  search: path
  depth: 6 # How many folders below those a SKILL.md may lie.
  one-per-name: false # If true, the first of the folders above wins.
  line: "- {name}: (file: r1/{short})"
  # With this setting false, descriptions are listed.
  bare-setting: features.omit_skill_descriptions
  described-line: "- {name}: {description} (file: r1/{short})"
  description-characters: 1024
  hidden-by: { file: agents/openai.yaml, key: policy.allow_implicit_invocation }
  header:
    refuses-bom: true
    name-from-folder: true
    name-characters: 64
    mappings: [metadata]
    # If the YAML does not parse, lines that match are rewritten and it is tried once more.
    repairs:
      - ['^(?P<key> *[\w-]+:) +(?P<value>(?:[\[{@`]|[^"''|> \n].*: ).*)$', "{key} {quoted}"]

wrappers: # What the client puts around a text.
  instructions: "# AGENTS.md instructions for {path}\n\n<INSTRUCTIONS>\n</INSTRUCTIONS>"
  file: "\n\n"
