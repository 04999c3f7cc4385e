from collections.abc import Iterator
from dataclasses import replace

from ctxlint.agents import listing
from ctxlint.agents.catalog import has_plugins
from ctxlint.agents.client import units
from ctxlint.agents.launch import checked_launch
from ctxlint.agents.offerings import Offerings
from ctxlint.findings import Problem, plural, quote
from ctxlint.project.files import Project

_NAMED = 5


def check_project(project: Project) -> Iterator[Problem]:
    problems = list(_of(checked_launch(project).offerings, "The skill listing is"))
    if has_plugins(project):
        from ctxlint.agents.plugins.additions import installed_alone, working_plugins

        for plugin in working_plugins(project):
            alone = installed_alone(project, plugin, project.settings.model)
            problems += _of(alone, f"With {quote(plugin.name)} alone installed, the listing is")
    yield from {(problem.span, problem.advice): problem for problem in problems}.values()


def _of(started: Offerings, subject: str) -> Iterator[Problem]:
    notes = {entry.path: entry.note for entry in started.listed}
    limit, dropped = listing.description_limit(started.settings), []
    for offer in started.listed_skills:
        note = notes.get(offer.document.source.path)
        if note == listing.NO_ROOM:
            dropped.append(offer)
        elif note == listing.CUT:
            size = units(listing.full_description(offer))
            yield Problem(
                offer.document.header.span("description"),
                f"The listing cuts the description of {quote(offer.name)} at {limit:,} of its "
                f"{size:,} characters.",
                "Shorten it, and say first when to use the skill.",
                size=(size, "characters of description"),
            )
    if dropped:
        first, *others = (offer.document.header.span("description") for offer in dropped)
        names = ", ".join(quote(offer.name) for offer in dropped[:_NAMED]) + ", …" * (
            len(dropped) > _NAMED
        )
        yield Problem(
            first,
            f"{subject} over its budget of {started.listing_budget:,} characters, "
            f"so the model sees only the name of {plural(len(dropped), 'skill')}: {names}.",
            "Shorten the descriptions, or set `disable-model-invocation: "
            "true` on those that only people call.",
            tuple(replace(span, label="dropped too") for span in others[: 4 * _NAMED]),
            involves=tuple(offer.document.source.path for offer in started.listed_skills),
            size=(len(dropped), "dropped descriptions"),
        )
