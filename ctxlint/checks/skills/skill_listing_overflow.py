from collections.abc import Iterator

from ctxlint.agents import listing
from ctxlint.agents.catalog import has_plugins
from ctxlint.agents.client_facts import utf16_length
from ctxlint.agents.launch import checked_launch
from ctxlint.agents.offerings import Offerings
from ctxlint.agents.visible_files import document_at
from ctxlint.findings import Problem, plural, quote
from ctxlint.markdown.document import Document
from ctxlint.markdown.frontmatter import read_header
from ctxlint.project.files import Project

CONCERNS = frozenset({"skill", "command"})
_NAMED = 5
_FIRST_LINE = 100  # The most that stands in for a missing description.


def check_project(project: Project) -> Iterator[Problem]:
    own, problems = checked_launch(project).offerings, list[Problem]()
    if not _surely_fits(own, [offer.document for offer in own.skills]):
        problems += _of(own, "The skill listing is")
    if has_plugins(project):
        problems += _of_plugins(project)
    yield from {(problem.span, problem.advice): problem for problem in problems}.values()


def _of_plugins(project: Project) -> Iterator[Problem]:
    from ctxlint.agents.plugins.additions import installed_alone, is_working
    from ctxlint.agents.plugins.shipped import shipped_components

    for plugin, components in shipped_components(project):
        alone = installed_alone(project, plugin, project.settings.model)
        paths = (each.path for each in components if each.layer in ("skill", "command"))
        documents = [document for path in paths if (document := document_at(project, path))]
        if not _surely_fits(alone, documents) and is_working(project, plugin):
            yield from _of(alone, f"With {quote(plugin.name)} alone installed, the listing is")


def _surely_fits(started: Offerings, documents: list[Document]) -> bool:
    """Spare the YAML parser where even the whole headers would fit, as they nearly always do."""
    limit, total = listing.description_limit(started.settings), 0
    for document in documents:
        source = started.visible.project.peek(document.source.path)
        header = source.text[: read_header(source).stop]
        if utf16_length(header) + _FIRST_LINE > limit:
            return False
        # The listing escapes `<` and `>`, and has the name of the skill and of its plugin.
        total += listing.column_width(header) + 3 * sum(map(header.count, "<>"))
        total += len(document.source.path) + (0 if "description" in header else 2 * _FIRST_LINE)
    return not total or total + listing.bundled_width(started.settings) <= started.listing_budget


def _of(started: Offerings, subject: str) -> Iterator[Problem]:
    lines = listing.skill_lines(started.listed_skills, started.settings, started.listing_budget)
    notes = {entry.path: entry.note for entry in lines}
    limit, dropped = listing.description_limit(started.settings), []
    for offer in started.listed_skills:
        note = notes.get(offer.document.source.path)
        if note == listing.NO_ROOM:
            dropped.append(offer)
        elif note == listing.CUT:
            size = utf16_length(listing.full_description(offer))
            yield Problem(
                offer.document.header.span("description"),
                f"The listing cuts the description of {quote(offer.name)} at {limit:,} of its "
                f"{size:,} characters.",
                "Shorten it, and say first when to use the skill.",
                size=(size, "characters of description"),
            )
    if dropped:
        first, *others = (offer.document.header.span("description") for offer in dropped)
        names = ", ".join(quote(offer.name) for offer in dropped[:_NAMED])
        names += ", …" if len(dropped) > _NAMED else ""
        yield Problem(
            first,
            f"{subject} over its budget of {started.listing_budget:,} characters, "
            f"so the model sees only the name of {plural(len(dropped), 'skill')}: {names}.",
            "Shorten the descriptions, or set `disable-model-invocation: "
            "true` on those that only people call.",
            tuple(span._replace(label="dropped too") for span in others[: 4 * _NAMED]),
            involves=tuple(offer.document.source.path for offer in started.listed_skills),
            size=(len(dropped), "dropped descriptions"),
        )
