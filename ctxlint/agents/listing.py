"""The skills, commands and subagents that Claude Code offers the model, a line each."""

import re
from collections.abc import Iterable, Iterator
from posixpath import basename, dirname, join
from typing import Any, NamedTuple
from unicodedata import east_asian_width

from ctxlint.agents.client import facts, shortened
from ctxlint.agents.entries import Entry, Layer, Scope
from ctxlint.agents.patterns import scope_of
from ctxlint.agents.settings import ClientSettings
from ctxlint.agents.skills import subagent_fault, with_occasion
from ctxlint.agents.visible_files import VisibleFiles
from ctxlint.markdown.document import Document

CUT, NO_ROOM = "description cut short", "name only: over the listing's budget"


class Offer(NamedTuple):
    layer: Layer
    name: str
    document: Document
    scope: Scope
    place: str  # Where the client found it, which may be a link.

    @property
    def patterns(self) -> tuple[str, ...]:
        return scope_of(self.document.header.fields.get("paths")) if self.layer == "skill" else ()

    def entry(self, text: str, wrapper: str = "", note: str = "") -> Entry:
        return Entry(self.layer, self.document.source.path, text, wrapper, self.scope, note=note)


def configuration_folders(visible: VisibleFiles, cwd: str) -> list[tuple[Scope, str]]:
    """Return the `.claude` folders that are searched: personal first, then from `cwd` upwards."""
    folders: list[tuple[Scope, str]] = []
    if visible.managed_folder:
        folders.append(("managed", f"{visible.managed_folder}/.claude"))
    if visible.user_folder:
        folders.append(("user", visible.user_folder))
    top = visible.repository_root(cwd)
    for folder in reversed(visible.down_to(cwd)):
        if visible.absolute(folder) == visible.home:
            break
        folders.append(("project", join(folder, ".claude")))
        if folder == top:
            break
    return folders


def skills_in(visible: VisibleFiles, scope: Scope, folder: str) -> Iterator[Offer]:
    for name in visible.project.entries(f"{folder}/skills"):
        if document := visible.document(path := f"{folder}/skills/{name}/SKILL.md"):
            yield Offer("skill", name, document, scope, path)


def commands_in(visible: VisibleFiles, scope: Scope, folder: str) -> Iterator[Offer]:
    paths = list(visible.markdown_under(top := f"{folder}/commands"))
    # A SKILL.md makes its whole folder one command.
    skills = {dirname(path): path for path in paths if basename(path).lower() == "skill.md"}
    for path in paths:
        if skills.get(dirname(path), path) == path and (document := visible.document(path)):
            stem = dirname(path) if dirname(path) in skills else path.removesuffix(".md")
            name = stem[len(top) + 1 :].replace("/", ":") or "commands"
            yield Offer("command", name, document, scope, path)


def subagents_in(visible: VisibleFiles, scope: Scope, folder: str) -> Iterator[Offer]:
    for path in visible.markdown_under(f"{folder}/agents"):
        if (document := visible.document(path)) and not subagent_fault(document.header):
            yield Offer("subagent", document.header.text("name"), document, scope, path)


def first_of_each(offers: Iterable[Offer], skipped: dict[str, str]) -> list[Offer]:
    """Keep the first offer of each file and of each name."""
    by_name: dict[str, Offer] = {}
    paths = set()
    for offer in offers:
        if (path := offer.document.source.path) not in paths:
            paths.add(path)
            if (first := by_name.setdefault(offer.name, offer)) is not offer:
                skipped[path] = f"`{first.place}` has the same name"
    return list(by_name.values())


def is_for_the_model(offer: Offer, settings: ClientSettings) -> bool:
    hidden = settings.get("skillOverrides", offer.name) in ("off", "user-invocable-only")
    return not hidden and not offer.document.header.flag("disable-model-invocation")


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
    room = budget - facts()["listing"]["bundled-width"]
    room -= sum(width(_name_line(offer)) + 1 for offer in offers)
    entries = []
    for offer in offers:
        entry, bare = skill_line(offer, settings), _name_line(offer)
        extra = width(entry.text) - width(bare)
        if extra and extra > room:
            entry = entry._replace(text=bare, note=NO_ROOM)
        else:
            room -= extra
        entries.append(entry)
    return entries


def skill_line(offer: Offer, settings: ClientSettings) -> Entry:
    if settings.get("skillOverrides", offer.name) == "name-only":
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
    summary = header.text("description").strip() or first_line(offer.document) or unnamed
    return with_occasion(summary, header)


def first_line(document: Document) -> str:
    """Return what stands in for a missing description."""
    line = document.source.text[document.header.end :].lstrip().partition("\n")[0].strip()
    return shortened(re.sub(r"^#+\s+", "", line), facts()["listing"]["first-line-units"], "...")


def _name_line(offer: Offer) -> str:
    alias = offer.document.header.text("name") if offer.layer == "skill" else ""
    return f"- {offer.name} ({alias})" if alias not in ("", offer.name) else f"- {offer.name}"


def subagent_line(offer: Offer) -> Entry:
    header = offer.document.header
    allowed, denied = (_tools(header.fields.get(key)) for key in ("tools", "disallowedTools"))
    tools = f"All tools except {', '.join(denied)}" if denied else "All tools"
    if allowed and "*" not in allowed:
        tools = ", ".join(tool for tool in allowed if tool not in denied) or "None"
    summary = header.text("description").replace("\\n", "\n")
    return offer.entry(f"- {offer.name}: {summary} (Tools: {tools})", "\n")


def _tools(value: Any) -> list[str]:
    items = (item for item in (value if isinstance(value, list) else [value]) if type(item) is str)
    return [tool for item in items for tool in re.findall(r"(?:\([^()]*+\)|[^,\s])+", item)]


def width(text: str) -> int:
    """Return the terminal columns that the text takes, which is how the budget is counted."""
    if text.isascii():
        return len(text)
    return len(text) + sum(east_asian_width(character) in "WF" for character in text)
