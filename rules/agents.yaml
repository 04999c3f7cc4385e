# The files and folders that show that a project is set up for an agent. What each agent does with
# them is in clients/, which is read only for the agents that a project has.
claude: [CLAUDE.md, CLAUDE.local.md, .claude, .claude-plugin]
codex: [.codex]
gemini: [GEMINI.md, .gemini/settings.json, .gemini/skills]
opencode: [opencode.json, opencode.jsonc, .opencode]
cursor: [.cursorrules, .cursor/rules]
copilot: [.github/copilot-instructions.md, .github/instructions]
