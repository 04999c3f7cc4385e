"""Skills that another client reads, judged by that client's own parser."""

from collections.abc import Iterator

from ctxlint.agents.agent_choice import agents_of, known_agents
from ctxlint.agents.client_facts import facts
from ctxlint.findings import Level, Problem
from ctxlint.project.files import Project
from ctxlint.source import Source


def other_readers(project: Project, places: list[str]) -> list[str]:
    """Return the other clients that find a skill at one of these places."""
    readers = []
    for place in places:
        # One that also reads Claude Code's folder counts there only if the project uses it.
        for agent in agents_of(project) if ".claude/skills/" in place else known_agents():
            folders = facts(agent).get("skills", {}).get("folders", ())
            readers += [agent for folder in folders if f"/{folder}/" in f"/{place}"]
    return list(dict.fromkeys(readers))


def dropped_by(project: Project, source: Source, readers: list[str]) -> Iterator[Problem]:
    from ctxlint.agents.other_clients.headers import read_skill_header

    headers = {a: read_skill_header(source, facts(a)["skills"].get("header", {})) for a in readers}
    droppers = [agent for agent in readers if headers[agent].fault]
    used = [agent for agent in droppers if agent in agents_of(project)]
    if not droppers:
        return
    # Codex has no other usual place for skills, so a shared folder is likely meant for it.
    level: Level = "warning" if len(droppers) > 1 or "codex" in droppers else "info"
    first, titles = headers[(used or droppers)[0]], [facts(agent)["title"] for agent in droppers]
    who = f"{', '.join(titles[:-1])} and {titles[-1]} drop" if titles[1:] else f"{titles[0]} drops"
    yield Problem(
        source.line_span(first.line),
        f"{who} this skill, because {first.fault}.",
        "Start the file with a header that has a `name` and a `description`, and quote any value "
        "that holds YAML's own characters.",
        level="error" if used or droppers == readers else level,
    )
