"""Which agents a project is set up for, which one a command is about, and its launch."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from ctxlint.agents.agent_launch import AgentLaunch
from ctxlint.agents.client_facts import facts
from ctxlint.agents.launch import launch
from ctxlint.data import load_yaml
from ctxlint.project.files import Project, per_project

if TYPE_CHECKING:
    from ctxlint.agents.other_clients.launch import OtherLaunch


def launch_for(
    project: Project,
    cwd: str = "",
    model: str | None = None,
    *,
    agent: str | None = None,
    shared: bool = False,
) -> AgentLaunch:
    """Start an agent in a folder of the project: the one named, or else the project's own."""
    agent = agent or _default_agent(project)
    if agent == "claude":
        return launch(project, cwd, model, shared=shared)
    from ctxlint.agents.other_clients.launch import other_launch

    return other_launch(project, agent, cwd, shared=shared)


def _default_agent(project: Project) -> str:
    """Return the agent of the settings, or the only one that the project has files for."""
    agents = agents_of(project)
    if project.settings.agent or len(agents) > 1:
        return project.settings.agent or "claude"
    if not agents:  # Claude Code reads AGENTS.md too, but not these skills.
        return "codex" if ".agents/skills" in project.folders else "claude"
    is_left_out = "AGENTS.md" in project.files and not _reads_agents_md(project, agents[0])
    return "claude" if is_left_out else agents[0]


def _reads_agents_md(project: Project, agent: str) -> bool:
    loaded = launch_for(project, agent=agent, shared=True).startup
    is_default = "AGENTS.md" in facts(agent).get("instructions", {}).get("names", ())
    return is_default or project.real("AGENTS.md") in {entry.path for entry in loaded}


@per_project
def agents_of(project: Project) -> list[str]:
    """Return the agents that the project has files for, with the one that its settings name."""

    def has(sign: str) -> bool:
        return sign in project.by_name or sign in project.files or sign in project.folders

    chosen = project.settings.agent
    return [agent for agent, signs in _signs().items() if agent == chosen or any(map(has, signs))]


@per_project
def recorded_others(project: Project) -> list[OtherLaunch]:
    """Return the checked launch of each recorded client but Claude Code that the project has."""
    agents = [a for a in agents_of(project) if a != "claude" and "version" in facts(a)]
    if not agents:
        return []
    from ctxlint.agents.other_clients.launch import other_launch

    return [other_launch(project, agent, shared=not project.outside) for agent in agents]


def known_agents() -> list[str]:
    return list(_signs())


@cache
def _signs() -> dict[str, list[str]]:
    signs: dict[str, list[str]] = load_yaml("agents.yaml")
    return signs
