"""The skills, commands and subagents that Claude Code offers the model, a line each."""

import re
from collections.abc import Container, Iterable, Iterator
from posixpath import basename, dirname
from typing import NamedTuple
from unicodedata import east_asian_width

from ctxlint.agents.client_facts import facts, shortened
from ctxlint.agents.entries import Entry, Layer, Scope
from ctxlint.agents.scope_patterns import scope_of
from ctxlint.agents.settings import ClientSettings
from ctxlint.agents.skills import subagent_fault, tools_of, with_occasion
from ctxlint.agents.visible_files import VisibleFiles
from ctxlint.markdown.document import Document

CUT, NO_ROOM = "description cut short", "name only: over the listing's budget"


class Offer(NamedTuple):
    layer: Layer
    name: str
    document: Document
    scope: Scope
    place: str  # Where the client found it, which may be a link.
    plugin: str = ""  # The name of the plugin that it comes from.
    summary: str = ""  # A description that a plugin's manifest gives in place of the header's.

    @property
    def patterns(self) -> tuple[str, ...]:
        can_be_scoped = self.layer == "skill" and not self.plugin
        return scope_of(self.document.header.fields.get("paths")) if can_be_scoped else ()

    def entry(self, text: str, wrapper: str = "", note: str = "") -> Entry:
        return Entry(self.layer, self.document.source.path, text, wrapper, self.scope, note=note)


def skills_in(visible: VisibleFiles, scope: Scope, folder: str) -> Iterator[Offer]:
    for name in visible.project.entries(f"{folder}/skills"):
        path = f"{folder}/skills/{name}/SKILL.md"
        if name != facts()["reserved-skill-folder"] and (document := visible.document(path)):
            yield Offer("skill", name, document, scope, path)


def commands_in(visible: VisibleFiles, scope: Scope, folder: str) -> Iterator[Offer]:
    for name, path in command_files(visible, f"{folder}/commands"):
        if document := visible.document(path):
            yield Offer("command", name, document, scope, path)


def command_files(visible: VisibleFiles, top: str) -> Iterator[tuple[str, str]]:
    """Yield the name and path of each command in a folder."""
    paths = list(visible.markdown_under(top))
    # A SKILL.md makes its whole folder one command.
    skills = {dirname(path): path for path in paths if basename(path).lower() == "skill.md"}
    for path in paths:
        if skills.get(dirname(path), path) == path:
            stem = dirname(path) if dirname(path) in skills else path.removesuffix(".md")
            yield stem[len(top) :].strip("/").replace("/", ":") or basename(top), path


def subagents_in(visible: VisibleFiles, scope: Scope, folder: str) -> Iterator[Offer]:
    """Yield them last first, because of two with one name the client keeps the later."""
    for path in reversed(list(visible.markdown_under(f"{folder}/agents"))):
        if (document := visible.document(path)) and not subagent_fault(document.header):
            yield Offer("subagent", document.header.text("name"), document, scope, path)


def first_of_each(offers: Iterable[Offer], clashes: dict[str, str]) -> list[Offer]:
    """Keep the first offer of each file and of each name, and note who took each lost name."""
    by_name: dict[str, Offer] = {}
    seen = set()
    for offer in offers:
        path = offer.document.source.path
        # Plugins that share a folder each list its commands and subagents again.
        if (file := (path, "" if offer.layer == "skill" else offer.plugin)) not in seen:
            seen.add(file)
            if (first := by_name.setdefault(offer.name, offer)) is not offer:
                clashes[path] = first.place
    return list(by_name.values())


def override_of(offer: Offer, settings: ClientSettings) -> str | None:
    """Return what `skillOverrides` says of a skill. It has no effect on a plugin's."""
    return None if offer.plugin else settings.get("skillOverrides", offer.name)


def is_for_the_model(offer: Offer, settings: ClientSettings) -> bool:
    header = offer.document.header
    if offer.plugin and not (offer.summary or with_occasion(header.text("description"), header)):
        return False
    hidden = override_of(offer, settings) in ("off", "user-invocable-only")
    return not hidden and not header.flag("disable-model-invocation")


def model_limits(settings: ClientSettings, model: str | None) -> tuple[int, int]:
    """Return the context window in tokens, and the skill listing's budget in columns."""
    name = str(model or settings.variable("ANTHROPIC_MODEL") or settings.get("model") or "")
    family = next(row for row in facts()["models"] if re.search(row["pattern"], name))
    window = facts()["long-window"] if name.endswith("[1m]") else family["window"]
    if settings.is_set("CLAUDE_CODE_DISABLE_1M_CONTEXT"):
        window = facts()["short-window"]
    fixed = re.fullmatch(r"[1-9][0-9]{0,9}", settings.variable("SLASH_COMMAND_TOOL_CHAR_BUDGET"))
    fraction = settings.get("skillListingBudgetFraction") or facts()["listing"]["budget-fraction"]
    return window, int(fixed[0]) if fixed else int(window * family["characters"] * fraction)


def skill_lines(offers: list[Offer], settings: ClientSettings, budget: int) -> list[Entry]:
    """Every name is listed. Descriptions are added in order, each if it still fits."""
    room = budget - bundled_width(settings, {offer.name for offer in offers})
    room -= sum(column_width(_name_line(offer)) + 1 for offer in offers)
    entries = []
    for offer in offers:
        entry, bare = skill_line(offer, settings), _name_line(offer)
        extra = column_width(entry.text) - column_width(bare)
        if extra and extra > room:
            entry = entry._replace(text=bare, note=NO_ROOM)
        else:
            room -= extra
        entries.append(entry)
    return entries


def bundled_width(settings: ClientSettings, taken: Container[str] = ()) -> int:
    """Return the share of the client's own skills, which keep their descriptions."""
    limits, total = facts()["listing"], 0
    for name, columns in limits["bundled"].items():
        is_disabled = settings.get("disableBundledSkills") and name not in limits["never-disabled"]
        state = settings.get("skillOverrides", name)
        if not is_disabled and name not in taken and state not in ("off", "user-invocable-only"):
            total += len(f"- {name}\n") if state == "name-only" else columns
    return total - 1  # The last line has no line end.


def skill_line(offer: Offer, settings: ClientSettings) -> Entry:
    if override_of(offer, settings) == "name-only":
        return offer.entry(_name_line(offer), "\n", "name only: set by `skillOverrides`")
    whole = full_description(offer)
    kept = shortened(whole, description_limit(settings))
    shown = re.sub(r"[\0-\x1f\x7f-\x9f]", " ", kept).replace("<", "&lt;").replace(">", "&gt;")
    return offer.entry(f"{_name_line(offer)}: {shown}", "\n", "" if kept == whole else CUT)


def description_limit(settings: ClientSettings) -> int:
    return int(settings.get("skillListingMaxDescChars") or facts()["listing"]["description-units"])


def full_description(offer: Offer) -> str:
    header = offer.document.header
    unnamed = "Skill" if offer.layer == "skill" else "Custom command"
    summary = offer.summary or header.text("description").strip()
    return with_occasion(summary or first_line(offer.document) or unnamed, header)


def first_line(document: Document) -> str:
    """Return what stands in for a missing description."""
    line = document.source.text[document.header.end :].lstrip().partition("\n")[0].strip()
    return shortened(re.sub(r"^#+\s+", "", line), facts()["listing"]["first-line-units"], "...")


def _name_line(offer: Offer) -> str:
    alias = offer.document.header.text("name") if offer.layer == "skill" or offer.plugin else ""
    if alias and offer.plugin:
        alias = f"{offer.name.rpartition(':')[0]}:{alias.removeprefix(f'{offer.plugin}:')}"
    return f"- {offer.name} ({alias})" if alias not in ("", offer.name) else f"- {offer.name}"


def subagent_line(offer: Offer) -> Entry:
    header = offer.document.header
    allowed, denied = tools_of(header)
    if allowed and header.text("memory"):  # It is given the tools to keep its memory with.
        allowed = list(dict.fromkeys((*allowed, "Write", "Edit", "Read")))
    tools = f"All tools except {', '.join(denied)}" if denied else "All tools"
    if allowed and "*" not in allowed:
        tools = ", ".join(tool for tool in allowed if tool not in denied) or "None"
    summary = header.text("description").replace("\\n", "\n")
    if offer.plugin:
        summary = summary.strip() or f"Agent from {offer.plugin} plugin"
    return offer.entry(f"- {offer.name}: {summary} (Tools: {tools})", "\n")


def column_width(text: str) -> int:
    """Return the terminal columns that the text takes, which is how the budget is counted."""
    if text.isascii():
        return len(text)
    widths = list(map(east_asian_width, text))
    return len(text) + widths.count("W") + widths.count("F")
