# What Gemini CLI does with a project's files. codex.yaml describes the keys that are not here.
title: Gemini CLI
version: 0.72.0
window: 1048576

settings:
  personal: [~/.gemini/settings.json]
  project: [.gemini/settings.json]
  search: cwd
  not-counted: { mcpServers: the tools of the MCP server, hooks: the output of the hooks of }
  former: { contextFileName: context.fileName } # Keys that it no longer reads.

instructions:
  personal: ["~/.gemini/{name}"]
  personal-pick: every
  personal-last: true # They are in the system instruction, which ends the request.
  names: [GEMINI.md]
  names-setting: context.fileName
  names-setting-first: true
  names-may-be-paths: true
  pick: every
  order: by-path
  on-read: true
  import-hops: 5 # `@path` is replaced by the file.

skills:
  folders: [.agents/skills, .gemini/skills]
  personal: [~/.agents/skills, ~/.gemini/skills]
  search: cwd
  depth: 1
  one-per-name: true
  disabled-setting: skills.disabled # A list of names.
  line: "  <skill>\n    <name>{name}</name>\n    <description>{description}</description>\n
    \   <location>{path}</location>\n  </skill>"
  header:
    falls-back-to-lines: true # What YAML cannot give is taken from the lines as written.

wrappers:
  instructions: "<loaded_context>\n<project_context>\n</project_context>\n</loaded_context>"
  file: "--- Context from: {path} ---\n\n--- End of Context from: {path} ---\n\n"
  import: "<!-- Imported from: {word} -->\n\n<!-- End of import from: {word} -->"
  import-again: "<!-- File already processed: {word} -->"
  import-outside: "<!-- Import failed: {word} - Path traversal attempt -->"
  import-missing: "<!-- Import failed: {word} - ENOENT: no such file or directory, access '{path}' -->"
