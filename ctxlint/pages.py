"""The rule pages in `rules/`: each rule's group, level, thresholds and explanation."""

import os
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

from ctxlint.data import RULES
from ctxlint.errors import CtxlintError, unknown
from ctxlint.findings import LEVELS, Level
from ctxlint.precompiled import precompiled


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
        return _read_page(f"{self.id}.md")[1]


@cache
def pages() -> dict[str, Page]:
    # The store is emptied whenever a file of `rules/` changes, so this key needs no more.
    headers = precompiled("pages", _read_headers)
    return {rule: Page(rule, **header) for rule, header in headers.items()}


def _read_headers() -> dict[str, dict[str, Any]]:
    names = sorted(name for name in os.listdir(RULES) if name.endswith(".md"))
    return {name.removesuffix(".md"): _read_page(name)[0] for name in names}


def _read_page(name: str) -> tuple[dict[str, Any], str]:
    import yaml

    try:
        written, _, body = (RULES / name).read_text(encoding="utf-8").partition("\n---\n")
        header = yaml.load(written, yaml.CSafeLoader)
        _validate(header if isinstance(header, dict) else {})
    except (yaml.YAMLError, CtxlintError) as error:
        raise CtxlintError(f"rules/{name}: {error}") from error
    return header, body.strip()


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
