# What Claude Code does with a project's files. docs/loading.md says how to check it on a new client.
title: Claude Code
version: 2.1.358

import-hops: 4
# An import is followed if its name has one of these extensions, in any case, or none.
import-extensions: >-
  md txt text rst adoc asciidoc org tex latex json yaml yml toml ini cfg conf config properties env
  xml csv html htm css scss sass less js jsx mjs cjs ts tsx mts cts vue svelte astro ejs hbs pug
  jade py pyi pyw rb erb rake go rs java kt kts scala c cc cpp cxx h hpp hxx cs swift php pl pm lua
  r dart ex exs erl hrl clj cljs cljc edn hs lhs elm ml mli f f90 f95 for sh bash zsh fish ps1 bat
  cmd sql graphql gql proto cmake make makefile gradle sbt lock log diff patch
brace-expansions: 1000
managed-folders:
  linux: /etc/claude-code
  darwin: /Library/Application Support/ClaudeCode
  win32: C:/Program Files/ClaudeCode

# The first pattern that a model's name holds gives its window, and the characters that the skill
# budget allows a token. A name that ends in [1m] has the long window.
models:
  - { pattern: 'claude-3|-4-[0-6](?!\d)|-4(?:-\d{8}|\[|$)', window: 200000, characters: 4 }
  - { pattern: "", window: 1000000, characters: 3 }
short-window: 200000
long-window: 1000000

listing:
  budget-fraction: 0.01
  # The columns that the client's own skills take. The last two give up their descriptions first.
  bundled:
    { dataviz: 1448, update-config: 708, keybindings-help: 249, code-review: 1076, simplify: 189,
      fewer-permission-prompts: 192, loop: 345, claude-api: 1187, workflow-authoring: 253, run: 369,
      plugin-authoring: 276, init: 7, security-review: 18 }
  never-disabled: [plugin-authoring]
  description-units: 1536
  first-line-units: 100
reserved-skill-folder: synced
skill-characters-after-compaction: 20000

memory:
  lines: 200
  units: 25000
  generated-lines: 140
  generated-line-units: 150
  generated-units: 17500
  folder-name-characters: 200
  types: [user, feedback, project, reference]

built-in-styles: [default, Default, Explanatory, Learning, Proactive, Concise]

header-keys:
  skill: &skill >-
    name description when_to_use argument-hint arguments disable-model-invocation user-invocable
    allowed-tools disallowed-tools model effort context agent background hooks paths shell metadata
    license compatibility
  command: *skill
  subagent: >-
    name description tools disallowedTools model permissionMode maxTurns skills mcpServers hooks
    memory background effort isolation color initialPrompt
  output-style: name description keep-coding-instructions force-for-plugin

# A subagent that names none of these, and no MCP tool, is refused. Some depend on the platform.
tools: >-
  Agent Task AskUserQuestion Artifact Bash CronCreate CronDelete CronList Edit EnterPlanMode
  EnterWorktree ExitPlanMode ExitWorktree Glob Grep KillShell
  ListAgents ListMcpResourcesTool LSP Monitor
  NotebookEdit PowerShell PushNotification Read ReadMcpResourceTool RemoteTrigger ReportFindings
  ScheduleWakeup SendMessage Skill TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate
  TodoWrite ToolSearch WebFetch WebSearch Workflow Write

# One value of another type makes the client drop the whole settings file. json_files.py has the
# types. This is not the whole schema: it has what shapes a launch, and the slips that people make.
setting-types:
  claudeMdExcludes: a list of strings
  outputStyle: a string
  model: a string
  agent: a string
  language: a string
  env: an object
  autoMemoryEnabled: true or false
  autoMemoryDirectory: a string
  skillListingBudgetFraction: a fraction from 0 to 1
  skillListingMaxDescChars: a whole number above 0
  skillOverrides: an object
  skillOverrides.*: ["on", "off", name-only, user-invocable-only]
  disableBundledSkills: true or false
  disableAllHooks: true or false
  permissions: an object
  permissions.allow: a list
  permissions.deny: a list
  permissions.ask: a list
  permissions.additionalDirectories: a list
  permissions.defaultMode: [default, manual, acceptEdits, plan, auto, dontAsk, bypassPermissions]
  permissions.disableBypassPermissionsMode: [disable]
  enabledPlugins: an object
  enabledPlugins.*: true, false or a list
  enableAllProjectMcpServers: true or false
  statusLine: an object
  statusLine.type!: [command]
  statusLine.command!: a string
  attribution: an object, or true or false
  attribution.commit: a string
  attribution.pr: a string
  includeCoAuthoredBy: true or false
  alwaysThinkingEnabled: true or false
  spinnerTipsEnabled: true or false
  respectGitignore: true or false
  cleanupPeriodDays: a whole number above 0
  plansDirectory: a string
  apiKeyHelper: a string
  sandbox: an object
agents-md-plugins: [cc-plugin-agents-md@builtin, agents-md@builtin]

hooks:
  events: >-
    PreToolUse PostToolUse PostToolUseFailure PostToolBatch Notification UserPromptSubmit
    UserPromptExpansion SessionStart SessionEnd Stop StopFailure Interrupt SubagentStart
    SubagentStop PreCompact PostCompact PreModelSwitch PostModelSwitch PermissionRequest
    PermissionDenied Setup TeammateIdle TaskCreated TaskCompleted Elicitation ElicitationResult
    ConfigChange WorktreeCreate WorktreeRemove InstructionsLoaded CwdChanged FileChanged
    DirectoryAdded MessageDisplay PreSkillShellCommand
  guards: [PreToolUse, PermissionRequest] # A fault in one of these drops the whole file.
  # The key that each type of hook needs.
  types: { command: command, prompt: prompt, agent: prompt, http: url, mcp_tool: tool }
  output-units: 10000
  preview-units: 2000
mcp-text-units: 4096 # Of a server's instructions, and of each tool's description.

plugins:
  manifest-types: { name!: a name without spaces, version: a string, dependencies: a list,
    userConfig.*.type!: a string, userConfig.*.title!: a string }
  entry-types: { name!: a name without spaces, version: a string, author: an object }
  marketplace-types: { name!: a string, owner!: an object, owner.name!: a string, plugins!: a list }
  # Each is a path that starts with `./`, or a list of them. Some may be given in place.
  components:
    skills: {}
    commands: { object: true }
    agents: { endings: [.md] }
    outputStyles: {}
    hooks: { endings: [.json], object: true }
    mcpServers: { endings: [.json, .mcpb, .dxt], object: true }
    lspServers: { endings: [.json], object: true }
  conflicting-keys: [skills, commands, agents, hooks, outputStyles]
  wrong-sources: [local]

# What the client puts around a file's text, which is paid for like the text.
wrappers:
  instructions: "<system-reminder>\nCodebase and user instructions are shown below. Be sure to adhere
    to these instructions. IMPORTANT: These instructions OVERRIDE any default behavior and you MUST
    follow them exactly as written.\n</system-reminder>"
  managed: "\n\nContents of {path} (organization-managed policy instructions):\n\n"
  user: "\n\nContents of {path} (user's private global instructions for all projects):\n\n"
  project: "\n\nContents of {path} (project instructions, checked into the codebase):\n\n"
  local: "\n\nContents of {path} (user's private project instructions, not checked in):\n\n"
  nested: "<system-reminder>\nContents of {path}:\n\n\n</system-reminder>\n"
  memory: "<system-reminder>\nAuto-memory is shown below.\n\nContents of {path} (user's auto-memory,
    persists across conversations):\n\nEach line's leading \"> \" was added here: leave it out of
    edits to the file.\n\n\n</system-reminder>"
  memory-cut: "\n\nWARNING: MEMORY.md is {size} (limit: {limit}). Only part of it was loaded: {lost}
    of {lines} lines were cut off, starting at line {line} (\"{quote}\"). Keep index entries to one
    line under ~200 chars; move detail into topic files."
  style: "# Output Style: {name}\n\n\n{name} output style is active. Remember to follow the specific
    guidelines for this style.\n\n"
  hook: "SessionStart:startup hook success: \n\n"
  hook-json: "SessionStart hook additional context: \n\n"
  hook-preview: "<persisted-output>\nOutput too large (10.9KB). Full output saved to:
    /home/user/.claude/projects/-home-user-code-project/tool-results/hook-stdout.txt\n\nPreview
    (first 2KB):\n\n...\n</persisted-output>"
  skill: "Base directory for this skill: {path}\n\n"
