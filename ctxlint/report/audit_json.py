"""The audit as JSON."""

from typing import Any

from ctxlint.audit.bill import Bill
from ctxlint.audit.launch_bill import Part
from ctxlint.audit.request_bills import RequestBill
from ctxlint.report.display import shown_path
from ctxlint.report.json_report import finding_json, span_json
from ctxlint.report.request_words import bill_json


def audit_json(bill: Bill) -> dict[str, Any]:
    project, pricing, folder = bill.project, bill.pricing, bill.on_demand.heaviest_folder

    def file(part: Part) -> dict[str, Any]:
        sections = [{"title": each.name, "tokens": each.tokens} for each in part.parts]
        return {"path": shown_path(project, part.name), "tokens": part.tokens, "sections": sections}

    def layer(part: Part) -> dict[str, Any]:
        return {"name": part.name, "tokens": part.tokens, "files": [*map(file, part.parts)]}

    return {
        "agent": bill.agent,
        "launch": {
            "tokens": bill.tokens,
            "usd": pricing.launch(bill.tokens),
            "usd_per_session": pricing.session(bill.tokens),
            "usd_per_month": pricing.month_of_launches(bill.tokens),
            "window": bill.window,
            "exact": bill.exact,
            "layers": [*map(layer, bill.layers)],
            "not_counted": bill.not_counted,
        },
        "on_demand": {
            "on_read": [*map(file, bill.on_demand.on_read)],
            "on_call": [*map(file, bill.on_demand.on_call)],
            "heaviest_folder": folder
            and {"path": shown_path(project, folder.name), "tokens": folder.tokens},
        },
        "plugins": [
            {
                **plugin._asdict(),
                "folder": shown_path(project, plugin.folder or "."),
                "layers": [*map(layer, plugin.layers)],
                "marketplace": plugin.marketplace or None,
                "fault": plugin.fault or None,
            }
            for plugin in bill.plugins
        ],
        "saving": {
            "launch_tokens": bill.saving.launch_tokens,
            "launch_tokens_by_trim": bill.saving.by_trim,
            "usd_per_month": bill.saving.usd,
        },
        "requests": [_request(bill, request) for request in bill.requests],
        "not_followed": [
            {"path": shown_path(project, sdk.path), "reason": sdk.reason} for sdk in bill.other_sdks
        ],
        "cuts": [
            {
                "rule": cut.rule,
                **span_json(project, cut.span),
                "summary": cut.summary,
                "edit": cut.edit,
                "to": cut.destination and shown_path(project, cut.destination),
                "tokens": cut.tokens,
                "per": cut.per,
                "usd_per_month": cut.usd_per_month,
            }
            for cut in bill.cuts
        ],
        "change": bill.change
        and {
            **bill.change._asdict(),
            "files": [
                f._asdict() | {"path": shown_path(project, f.path)} for f in bill.change.files
            ],
        },
        "assumptions": pricing._asdict() | {"model": pricing.model.id},
        "findings": [finding_json(project, finding) for finding in bill.findings],
    }


def _request(bill: Bill, request: RequestBill) -> dict[str, Any]:
    pieces = [piece._asdict() | {"changes": piece.changes or None} for piece in request.pieces]
    return bill_json(bill.project, request) | {"segments": pieces}
