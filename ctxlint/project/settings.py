"""Settings, from `ctxlint.toml` or `[tool.ctxlint]` in `pyproject.toml`."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ctxlint.data import RULES
from ctxlint.errors import CtxlintError, unknown
from ctxlint.findings import Level
from ctxlint.pages import default_thresholds, pages, rules_named
from ctxlint.project.audit_settings import AuditSettings
from ctxlint.project.python_settings import PythonSettings
from ctxlint.tables import read_table

SETTINGS_FILES = ("ctxlint.toml", "pyproject.toml")
Reader = Callable[[Path], bytes | None]


class Budget(NamedTuple):
    """Limits in tokens. None is no limit."""

    launch: int | None = None  # The audit's headline figure.
    read: int | None = None  # The most that reading one file may add.


class PhraseRule(NamedTuple):
    """A team's own rule: words that its prompts should not hold."""

    name: str
    phrases: tuple[str, ...]
    message: str
    level: Level = "warning"
    case_sensitive: bool = False
    paths: tuple[str, ...] = ()  # Git-style globs; none means every prompt text.


class Settings(NamedTuple):
    """Each field is the key of that name, with `-` for `_`."""

    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    per_path_ignores: Mapping[str, tuple[str, ...]] = {}
    levels: Mapping[str, Level] = {}
    thresholds: Mapping[str, int] = {}
    fail_on: Level = "error"
    model: str | None = None
    agent: str | None = None  # None stands for the agent that the project has files for.
    budget: Budget = Budget()
    phrase_rules: tuple[PhraseRule, ...] = ()
    python: PythonSettings = PythonSettings()
    audit: AuditSettings = AuditSettings()

    def threshold(self, name: str) -> int:
        """Return a threshold that a rule's page declares, as this project sets it."""
        return self.thresholds.get(name) or default_thresholds()[name]


def agent_names() -> list[str]:
    """Return the agents that have a file in `rules/clients`."""
    stems = (path.stem for path in (RULES / "clients").glob("*.yaml"))
    return sorted(stem.removesuffix("-code") for stem in stems)


def read_if_present(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def settings_file(folder: Path, read: Reader = read_if_present) -> Path | None:
    own, shared = (folder / name for name in SETTINGS_FILES)
    if read(own) is not None:
        return own
    # A mention in a comment is no table.
    mentions = (read(shared) or b"").split(b"tool.ctxlint")[:-1]
    return shared if any(b"#" not in before.rpartition(b"\n")[2] for before in mentions) else None


def load_settings(root: Path, read: Reader = read_if_present) -> Settings:
    path = settings_file(root, read)
    return _checked(_merged_table(path, (), read), path) if path else Settings()


def _merged_table(path: Path, extended_by: tuple[Path, ...], read: Reader) -> dict[str, Any]:
    """Return the file's table laid over the one that it extends."""
    import tomllib

    try:
        table = tomllib.loads((read(path) or b"").decode("utf-8-sig"))
    except ValueError as error:
        raise CtxlintError(f"{path}: not valid TOML in UTF-8: {error}") from error
    if path.name == "pyproject.toml" or "tool" in table:
        table = table.get("tool", {}).get("ctxlint", {})
    extend = table.pop("extend", None)
    _checked(table, path)
    if extend is None:
        return table
    base = (path.parent / str(extend)).resolve()
    if read(base) is None:
        raise CtxlintError(f"{path}: `extend` names `{extend}`, which is not a file")
    if base in extended_by:
        raise CtxlintError(f"{path}: `extend` leads back to {base}")
    merged: dict[str, Any] = _overlay(_merged_table(base, (*extended_by, base), read), table)
    return merged


def _overlay(base: Any, own: Any, key: str = "") -> Any:
    if isinstance(base, dict):
        return base | {name: _overlay(base.get(name), value, name) for name, value in own.items()}
    # A project adds to shared lists; only its choice of rules replaces the shared one.
    return base + own if isinstance(base, list) and key != "select" else own


def _checked(table: dict[str, Any], path: Path) -> Settings:
    try:
        settings = read_table(Settings, table)
        for name, limit in settings.budget._asdict().items():
            if limit is not None and limit < 0:
                raise CtxlintError(f"`budget.{name}` must not be negative")
        for name, count in settings.audit._asdict().items():
            if count < 1:
                raise CtxlintError(f"`audit.{name.replace('_', '-')}` must be at least 1")
        for names in (settings.select, settings.ignore, *settings.per_path_ignores.values()):
            rules_named(names)
        if settings.agent is not None and settings.agent not in agent_names():
            raise unknown("agent", settings.agent, agent_names())
        for rule in settings.levels.keys() - pages().keys():
            raise unknown("rule", rule, pages())
        for name, value in settings.thresholds.items():
            if name not in default_thresholds():
                raise unknown("threshold", name, default_thresholds())
            if value < 1:
                raise CtxlintError(f"`thresholds.{name}` must be at least 1")
    except CtxlintError as error:
        raise CtxlintError(f"{path}: {error}") from error
    return settings
