"""What Claude Code's configuration folders and plugins add to a launch, besides instructions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from posixpath import basename, join
from typing import TYPE_CHECKING

from ctxlint.agents import listing
from ctxlint.agents.auto_memory import subagent_memory
from ctxlint.agents.client_facts import wrapper
from ctxlint.agents.entries import Entry, Layer, Scope
from ctxlint.agents.listing import Offer
from ctxlint.agents.settings import ClientSettings
from ctxlint.agents.skills import body_of, tools_of, written_name

if TYPE_CHECKING:
    from ctxlint.agents.hooks import StartHook
    from ctxlint.agents.plugins.contents import Component
    from ctxlint.agents.plugins.enabled import Enabled
    from ctxlint.agents.plugins.manifests import Plugin


class Offerings:
    """With `only`, this is what someone gets who has that plugin and no other configuration."""

    def __init__(
        self, settings: ClientSettings, cwd: str, model: str | None, only: Plugin | None = None
    ) -> None:
        self.settings, self.visible, self.cwd, self._only = settings, settings.visible, cwd, only
        self.window, self.listing_budget = listing.model_limits(settings, model)
        self._clashes: dict[str, str] = {}

    @cached_property
    def listed(self) -> tuple[Entry, ...]:
        """The line that each subagent, skill and command gets in the first message."""
        subagents = self.subagents if self._has_tool("Agent") else []
        allowed = (offer for offer in subagents if not self.settings.denies("Agent", offer.name))
        skills = listing.skill_lines(self.listed_skills, self.settings, self.listing_budget)
        return (*map(listing.subagent_line, allowed), *skills)

    @cached_property
    def listed_skills(self) -> list[Offer]:
        return [offer for offer in self.offered if not offer.patterns and self._has_skill_tool]

    @cached_property
    def skills(self) -> list[Offer]:
        """Every skill and command, in the order of the listing."""
        visible = self.visible
        found = [o for pair in self._folders("skills") for o in listing.skills_in(visible, *pair)]
        for pair in self._folders("commands"):
            found += listing.commands_in(visible, *pair)
        return [*found, *self._of_plugins("command"), *self._of_plugins("skill")]

    @cached_property
    def offered(self) -> list[Offer]:
        """The skills and commands that the model may call."""
        offers = (offer for offer in self.skills if listing.is_for_the_model(offer, self.settings))
        return listing.first_of_each(offers, self._clashes)

    @cached_property
    def subagents(self) -> list[Offer]:
        folders = sorted(self._folders("agents"), key=_is_personal)
        found = [offer for pair in folders for offer in listing.subagents_in(self.visible, *pair)]
        kept = listing.first_of_each((*found, *self._of_plugins("subagent")), self._clashes)
        return sorted(kept, key=lambda offer: offer.name.lower())

    @property
    def may_clash(self) -> bool:
        """Tell, without parsing any header, whether two files could have one name."""
        names = [offer.name for offer in self.skills]
        folders = (f"{folder}/agents" for _, folder in self._folders("agents"))
        paths = (path for folder in folders for path in self.visible.markdown_under(folder))
        documents = filter(None, map(self.visible.document, paths))
        written = [written_name(self.visible.project, each) for each in documents]
        return len(set(names)) < len(names) or len(set(written)) < len(written)

    @property
    def clashes(self) -> dict[str, str]:
        """For each file that lost its name to another, where that other one is."""
        kept = {offer.document.source.path for offer in (*self.offered, *self.subagents)}
        return {path: first for path, first in self._clashes.items() if path not in kept}

    @cached_property
    def styles(self) -> dict[str, Offer]:
        found: dict[str, Offer] = {}
        for scope, folder in sorted(self._folders("output-styles"), key=_is_personal):
            for path in self.visible.markdown_under(f"{folder}/output-styles"):
                if document := self.visible.document(path):
                    name = document.header.text("name") or basename(path).removesuffix(".md")
                    found.setdefault(name, Offer("style", name, document, scope, path))
        return found | {offer.name: offer for offer in self._of_plugins("style")}

    @cached_property
    def main_agent(self) -> Offer | None:
        """The subagent that the `agent` setting puts in charge of the session."""
        name = self.settings.get("agent")
        if not name and self.plugins:
            from ctxlint.agents.plugins.contents import main_agent_of

            name = next(filter(None, (main_agent_of(self.visible, p) for p in self.plugins)), None)
        subagents = self.subagents if name else ()
        in_plugins = (o for o in subagents if o.plugin and o.name == f"{o.plugin}:{name}")
        return next((o for o in subagents if o.name == name), next(in_plugins, None))

    def before_instructions(self) -> Iterator[Entry]:
        if offer := self.main_agent:
            body = offer.entry(body_of(offer.document), note="chosen by the `agent` setting")
            yield body._replace(layer="main-agent")
            yield from filter(None, [self.memory_of(offer)])

    def after_instructions(self) -> Iterator[Entry]:
        if self.start_hooks:
            from ctxlint.agents.hooks import hook_entries

            yield from hook_entries(self.visible, self.start_hooks)
        if style := self._style():
            yield style.entry(body_of(style.document), wrapper("style", name=style.name))

    def memory_of(self, subagent: Offer) -> Entry | None:
        kind = subagent.document.header.text("memory")
        return subagent_memory(self.settings, self.cwd, subagent.name, kind) if kind else None

    @cached_property
    def start_hooks(self) -> list[StartHook]:
        layers = [layer for layer in self.settings.layers if "hooks" in layer.values]
        if not (layers or self.plugins) or self.settings.get("disableAllHooks"):
            return []
        from ctxlint.agents.hooks import HookTable, start_hooks

        tables = [HookTable(layer.values["hooks"], layer.path, layer.scope) for layer in layers]
        if self.plugins:
            from ctxlint.agents.plugins.contents import hooks_of

            tables += (table for plugin in self.plugins for table in hooks_of(self.visible, plugin))
        return start_hooks(self.visible, self.cwd, tables)

    def not_counted(self) -> Iterator[str]:
        """Yield a phrase for each part that is known only by running or installing something."""
        from ctxlint.agents.hooks import uncounted_hooks
        from ctxlint.agents.plugins.contents import servers_of

        yield from uncounted_hooks(self.start_hooks)
        for plugin in self.plugins:
            for name in servers_of(self.visible, plugin):
                yield f"the tools of the MCP server `{name}`"
        unseen = self._enabled.unseen if self._enabled else ()
        where = "is not installed" if self.visible.is_personal else "--user adds once installed"
        yield from (f"the plugin `{key}`, which {where}" for key in unseen)
        if self.main_agent and self.main_agent.document.header.text("memory"):
            yield f"the client's instructions for the memory of `{self.main_agent.name}`"

    @property
    def plugins(self) -> Sequence[Plugin]:
        return [self._only] if self._only else self._enabled.loading if self._enabled else ()

    @property
    def dropped_plugins(self) -> Sequence[Plugin]:
        return self._enabled.dropped if self._enabled else ()

    @cached_property
    def _enabled(self) -> Enabled | None:
        if self._only:
            return None
        visible = self.visible
        # Unlike a skill, a plugin in the skills folder of a folder above is not found.
        places = (
            f"{folder}/skills/{name}/.claude-plugin/plugin.json"
            for folder in filter(None, (visible.user_folder, join(self.cwd, ".claude")))
            for name in visible.project.entries(f"{folder}/skills")
        )
        manifests = list(filter(visible.has, places))
        if not manifests and not self.settings.get("enabledPlugins"):
            return None
        from ctxlint.agents.plugins.enabled import enabled_plugins

        return enabled_plugins(self.settings, self.cwd, manifests)

    def _of_plugins(self, layer: Layer) -> Iterator[Offer]:
        for plugin, components in self._components:
            from ctxlint.agents.plugins.contents import offers_of

            yield from offers_of(self.visible, plugin, (c for c in components if c.layer == layer))

    @cached_property
    def _components(self) -> list[tuple[Plugin, list[Component]]]:
        if not self.plugins:
            return []
        from ctxlint.agents.plugins.contents import components_of

        return [(plugin, components_of(self.visible, plugin)) for plugin in self.plugins]

    def _style(self) -> Offer | None:
        of_plugins = (offer for offer in self.styles.values() if offer.plugin)
        for offer in of_plugins:
            if offer.document.header.flag("force-for-plugin"):
                return offer
        return self.styles.get(self.settings.get("outputStyle"))

    @cached_property
    def _has_skill_tool(self) -> bool:
        return self._has_tool("Skill")

    def _has_tool(self, tool: str) -> bool:
        """A list is sent only along with the tool that uses it."""
        if self.settings.denies(tool):
            return False
        if not self.main_agent:
            return True
        allowed, denied = (
            {name.partition("(")[0].replace("Task", "Agent") for name in names}
            for names in tools_of(self.main_agent.document.header)
        )
        return tool not in denied and (not allowed or bool(allowed & {tool, "*"}))

    def _folders(self, kind: str) -> list[tuple[Scope, str]]:
        """Return the `.claude` folders that are searched: personal, then from `cwd` upwards."""
        visible = self.visible
        folders: list[tuple[Scope, str]] = []
        if self._only:
            return folders
        if visible.managed_folder:
            folders.append(("managed", f"{visible.managed_folder}/.claude"))
        if visible.user_folder:
            folders.append(("user", visible.user_folder))
        top = visible.repository_root(self.cwd)
        for folder in reversed(visible.down_to(self.cwd)):
            if visible.absolute(folder) == visible.home:
                break
            folders.append(("project", join(folder, ".claude")))
            if folder == top:
                break
        # A worktree with no folder of its own for this kind borrows the main checkout's.
        main = visible.main_checkout(self.cwd)
        if main and not visible.is_folder(join(top or "", ".claude", kind)):
            folders.append(("project", f"{main}/.claude"))
        return folders


def _is_personal(pair: tuple[Scope, str]) -> bool:
    return pair[0] == "user"
