"""Runs real agent clients against a mock API, cut off from the network and the user's files."""

from typing import Any

Json = dict[str, Any]


class RecordError(Exception):
    """A case could not be recorded faithfully."""
