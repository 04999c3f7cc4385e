"""The whole audit, ready for any report."""

from dataclasses import dataclass
from typing import NamedTuple

from ctxlint.agents.agent_choice import launch_for
from ctxlint.audit.cuts import Cut, ranked_cuts
from ctxlint.audit.launch_bill import (
    OnDemand,
    Part,
    PluginBill,
    layers_of,
    on_demand,
    plugin_bills,
    total,
)
from ctxlint.audit.launch_change import Change, change_since
from ctxlint.audit.other_languages import OtherSdk, other_sdks
from ctxlint.audit.pricing import Pricing
from ctxlint.audit.request_bills import RequestBill, request_bills
from ctxlint.engine.copies import without_copies
from ctxlint.engine.pipeline import find, priced
from ctxlint.engine.review import Options, review_project
from ctxlint.engine.selection import selected_rules
from ctxlint.findings import Finding
from ctxlint.project.files import Project
from ctxlint.project.subprojects import subprojects
from ctxlint.tokens.meter import Meter


class Saving(NamedTuple):
    launch_tokens: int
    by_trim: int  # Those of them that `trim` moves by itself.
    launch_usd: float  # Dollars are for a month, and are 0 where no price is known.
    request_usd: float

    @property
    def usd(self) -> float:
        return self.launch_usd + self.request_usd


@dataclass(frozen=True)
class Bill:
    project: Project
    name: str
    agent: str
    agent_title: str
    layers: tuple[Part, ...]
    window: int
    on_demand: OnDemand
    plugins: list[PluginBill]
    not_counted: tuple[str, ...]
    requests: list[RequestBill]
    other_sdks: list[OtherSdk]
    cuts: list[Cut]
    findings: list[Finding]
    pricing: Pricing
    exact: bool
    change: Change | None

    @property
    def tokens(self) -> int:
        return total(self.layers)

    @property
    def saving(self) -> Saving:
        """What all the cuts save together."""
        of_launch = [cut for cut in self.cuts if cut.per == "launch"]
        of_requests = [cut for cut in self.cuts if cut.per == "request"]
        return Saving(
            launch_tokens=sum(cut.tokens for cut in of_launch),
            by_trim=sum(cut.tokens for cut in of_launch if cut.destination),
            launch_usd=sum(cut.usd_per_month or 0 for cut in of_launch),
            request_usd=sum(cut.usd_per_month or 0 for cut in of_requests),
        )


def audit_bill(
    project: Project, cwd: str, meter: Meter, pricing: Pricing, base: str | None, agent: str | None
) -> Bill:
    started = launch_for(project, cwd, meter.model, agent=agent)
    change = change_since(base, started, meter) if base else None
    findings = priced(without_copies(project, _findings(project)), meter)
    return Bill(
        project=project,
        name=(project.root / cwd).name,
        agent=started.agent,
        agent_title=started.title,
        layers=layers_of(started, meter),
        window=started.window,
        on_demand=on_demand(started, meter),
        plugins=plugin_bills(project, meter),
        not_counted=started.not_counted,
        requests=request_bills(project, meter),
        other_sdks=other_sdks(project),
        cuts=ranked_cuts(findings, started, meter, pricing),
        findings=findings,
        pricing=pricing,
        exact=meter.exact,
        change=change,
    )


def _findings(project: Project) -> list[Finding]:
    """Return what `check --all --no-baseline` finds."""
    if not subprojects(project):
        # This way keeps the rebuilt requests, which the bill needs next.
        return find(project, selected_rules(project.settings))
    review = review_project(project, Options(with_info=True, use_baseline=False))
    project.failures += review.failures
    return review.findings
