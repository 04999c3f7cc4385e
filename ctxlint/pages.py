"""The rule pages in `rules/`: each rule's group, level, thresholds and explanation."""

import os
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

from ctxlint.data import RULES, parse_yaml
from ctxlint.errors import CtxlintError, unknown
from ctxlint.findings import LEVELS, Level


class Page(NamedTuple):
    id: str
    group: str
    level: Level
    summary: str
    # The most that its check gives, where that is above `level`. The hook relies on it.
    highest: Level | None = None
    thresholds: Mapping[str, int] = {}

    @property
    def body(self) -> str:
        return _parts(self.id)[1].strip()


@cache
def pages() -> dict[str, Page]:
    rules = sorted(name.removesuffix(".md") for name in os.listdir(RULES) if name.endswith(".md"))
    return {rule: Page(rule, **_header(rule)) for rule in rules}


def _header(rule: str) -> dict[str, Any]:
    try:
        header: dict[str, Any] = parse_yaml(_parts(rule)[0])
        _validate(header if isinstance(header, dict) else {})
    except CtxlintError as error:
        raise CtxlintError(f"rules/{rule}.md: {error}") from error
    return header


def _parts(rule: str) -> tuple[str, str]:
    # Every run reads every page, and text mode would take twice as long.
    with open(os.path.join(RULES, f"{rule}.md"), "rb", buffering=0) as file:
        header, _, body = file.read().replace(b"\r\n", b"\n").decode().partition("\n---\n")
    return header, body


def _validate(header: Mapping[str, object]) -> None:
    keys = Page._fields[1:]
    for key in header.keys() - keys:
        raise unknown("key", key, keys)
    for key in set(keys).difference(header, Page._field_defaults):
        raise CtxlintError(f"the header needs the key `{key}`")
    for key in header.keys() & {"level", "highest"}:
        if header[key] not in LEVELS:
            raise unknown(key, str(header[key]), LEVELS)


def rules_named(names: Iterable[str]) -> set[str]:
    """Return the ids that these rule and group names stand for."""
    groups = {page.group for page in pages().values()}
    wanted = set(names)
    for name in sorted(wanted - pages().keys() - groups):
        raise unknown("rule or group", name, [*pages(), *groups])
    return {page.id for page in pages().values() if page.id in wanted or page.group in wanted}


@cache
def default_thresholds() -> dict[str, int]:
    return {name: value for page in pages().values() for name, value in page.thresholds.items()}
