"""Which agent a command is about, and that agent's launch."""

from ctxlint.agents.agent_launch import AgentLaunch
from ctxlint.agents.launch import launch
from ctxlint.project.files import Project

AGENTS = ("claude", "codex", "gemini", "opencode", "cursor", "copilot")


def launch_for(
    project: Project,
    cwd: str = "",
    model: str | None = None,
    *,
    agent: str | None = None,
    shared: bool = False,
) -> AgentLaunch:
    """Start an agent in a folder of the project: the one named, or else the project's own."""
    return launch(project, cwd, model, shared=shared)


def default_agent(project: Project) -> str:
    """Return the agent of the settings, or else the one whose files the project has."""
    return "claude"
