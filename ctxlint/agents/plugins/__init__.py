"""Claude Code's plugins and marketplaces."""
