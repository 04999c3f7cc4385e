"""A static linter for what an AI agent is sent."""

__version__ = "0.2.0"
