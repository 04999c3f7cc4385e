"""The tools and skills that a subagent's header names, and that it does not get."""

from collections.abc import Iterator
from posixpath import basename, dirname

from ctxlint.agents.catalog import catalog
from ctxlint.agents.client_facts import facts
from ctxlint.agents.git_ignored import is_git_ignored
from ctxlint.agents.launch import checked_launch
from ctxlint.agents.skills import names_in
from ctxlint.agents.visible_files import document_at
from ctxlint.findings import Problem, quote
from ctxlint.markdown.frontmatter import Header
from ctxlint.project.files import Project, per_project


def tool_problems(header: Header) -> Iterator[Problem]:
    known = {tool.lower(): tool for tool in facts()["tools"].split()}
    names = [name.partition("(")[0] for name in names_in(header, "tools")]
    unknown = [n for n in names if known.get(n.lower()) != n and not n.startswith(("mcp__", "*"))]
    miscased = [
        name for name in unknown if name.lower() in known and known[name.lower()] not in names
    ]
    proper = ", ".join(f"`{known[name.lower()]}`" for name in miscased)
    if names and unknown == names:
        yield Problem(
            header.span("tools"),
            f"Claude Code refuses to start this subagent: it knows no tool in "
            f"{quote(', '.join(names))}.",
            f"Write {proper}." if proper else "Name its own tools, or leave `tools` out for all.",
        )
    elif miscased:
        summary = (
            f"This subagent does not get {quote(', '.join(miscased))}: names are matched by case."
        )
        yield Problem(header.span("tools"), summary, f"Write {proper}.")


def preload_problems(header: Header, project: Project) -> Iterator[Problem]:
    for name in names_in(header, "skills")[:100]:
        paths = _skills_by_name(project).get(name.rpartition(":")[2], [])
        documents = [document for path in paths if (document := document_at(project, path))]
        if documents and all(d.header.flag("disable-model-invocation") for d in documents):
            yield Problem(
                header.span("skills"),
                f"{quote(name)} is not preloaded, because it has `disable-model-invocation`.",
                "Drop that key from the skill, or have the subagent read its file.",
                involves=tuple(paths),
            )
        elif not paths and ":" not in name and not _may_come_later(project, name):
            yield Problem(
                header.span("skills"),
                f"{quote(name)} is not preloaded, unless each person has a skill of that name.",
                "Correct the name, or add the skill.",
                level="warning",
                involves=(f".claude/skills/{name}",),
            )


def _may_come_later(project: Project, name: str) -> bool:
    """Tell whether the client, an install step or a plugin that is out of view may supply it."""
    started, folder = checked_launch(project), f".claude/skills/{name}"
    has_plugins = not project.outside and any(started.settings.merged("enabledPlugins").values())
    is_linked = folder in project.files or folder in project.listing.submodules
    is_bundled = name in facts()["listing"]["bundled"]
    return (
        has_plugins
        or is_linked
        or is_bundled
        or is_git_ignored(started.visible.project, f"{folder}/")
    )


@per_project
def _skills_by_name(project: Project) -> dict[str, list[str]]:
    paths = {p.path: p.kind for p in catalog(project) if p.kind in ("skill", "command")}
    paths |= {offer.place: "skill" for offer in checked_launch(project).offerings.skills}
    found: dict[str, list[str]] = {}
    for path in paths:
        is_skill, document = basename(path) == "SKILL.md", document_at(project, path)
        own = basename(dirname(path)) if is_skill else basename(path).removesuffix(".md")
        for name in {own, document.header.text("name") if document else ""}:
            found.setdefault(name, []).append(path)
    return found
