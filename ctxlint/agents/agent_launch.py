"""What every agent's launch has to tell, whichever client it is a model of."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

from ctxlint.agents.catalog import paths_under
from ctxlint.agents.client_facts import facts
from ctxlint.agents.entries import Entry, Skipped
from ctxlint.agents.visible_files import VisibleFiles


class AgentLaunch(ABC):
    window: int  # The context window, in tokens.

    def __init__(self, agent: str, visible: VisibleFiles, cwd: str) -> None:
        self.agent, self.visible, self.cwd = agent, visible, cwd
        self.facts: dict[str, Any] = facts(agent)
        self.title: str = self.facts["title"]

    @property
    @abstractmethod
    def startup(self) -> tuple[Entry, ...]:
        """The texts that are sent whole with the first message, in order."""

    @property
    @abstractmethod
    def listed(self) -> tuple[Entry, ...]:
        """The line that each subagent, skill and command gets in the first message."""

    @property
    @abstractmethod
    def on_read(self) -> tuple[Entry, ...]:
        """Everything that a read of some file can add."""

    @property
    @abstractmethod
    def on_call(self) -> tuple[Entry, ...]:
        """The bodies of skills, commands and subagents."""

    @property
    @abstractmethod
    def skipped(self) -> tuple[Skipped, ...]:
        """The files that look like configuration and never load."""

    @property
    @abstractmethod
    def not_counted(self) -> tuple[str, ...]:
        """What else reaches the model at launch, as phrases that can follow "Not counted:"."""

    @abstractmethod
    def reading(self, paths: Iterable[str]) -> tuple[Entry, ...]:
        """Return what reading these files, one after another, adds."""

    def heaviest_reads(self) -> dict[str, tuple[Entry, ...]]:
        """Return what reading a folder's own files adds, for the first folder with each result."""
        if not self.on_read:
            return {}
        samples: dict[str, dict[str, str]] = {}
        for path in paths_under(self.visible.project, self.cwd):
            folder, _, name = path.rpartition("/")
            # One file for each ending keeps this quick, and patterns seldom name single files.
            samples.setdefault(folder, {}).setdefault(name.partition(".")[2], path)
        first: dict[frozenset[Entry], tuple[str, tuple[Entry, ...]]] = {}
        for folder in sorted(samples, key=lambda folder: (folder.count("/"), folder)):
            if entries := self.reading(samples[folder].values()):
                first.setdefault(frozenset(entries), (folder, entries))
        return dict(first.values())
