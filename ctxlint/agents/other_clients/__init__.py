"""One model of every client but Claude Code. Their differences are in `rules/clients/`."""
