"""The old name of `coloading`, until its last importer has switched."""

from ctxlint.agents.coloading import launch_texts, load_together, per
from ctxlint.agents.coloading import load_contexts as seats_by_path

__all__ = ["launch_texts", "load_together", "per", "seats_by_path"]
