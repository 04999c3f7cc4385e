"""Tells from the marker words in a case's files which of them reached the model."""

import base64
import json
import re

from recorder import Json, RecordError

MARKER = re.compile(r"(?:BODY|DESC|MARK)_[A-Z0-9]+")
OUTPUTS = ("startup", "listed", "present", "absent", "lazy")


def marker_owners(files: Json) -> dict[str, str]:
    """Map each marker word to the file that holds it."""
    owners: dict[str, str] = {}
    for name, content in files.items():
        if not isinstance(content, str):  # Dropping NULs reveals markers in UTF-16 text.
            data = base64.b64decode(content.get("base64", ""))
            content = data.replace(b"\0", b"").decode("latin-1")
        for word in MARKER.findall(content):
            if owners.setdefault(word, name) != name:
                raise RecordError(f"{word} is in both {owners[word]} and {name}")
    return owners


def observe(case: Json, requests: list[Json]) -> Json:
    """Turn captured requests into the recorded fields of a case."""
    owners = marker_owners(case["files"])

    def seen(request: Json) -> list[str]:
        # The Messages API's parts go in the order that the model reads them, then any others.
        text = json.dumps({"tools": None, "system": None, "messages": None} | request)
        return [word for word in MARKER.findall(text) if word in owners]

    def files(words: list[str], prefix: str) -> list[str]:
        return list(dict.fromkeys(owners[word] for word in words if word.startswith(prefix)))

    first = seen(requests[0])
    result: Json = {
        "startup": files(first, "BODY_"),
        "listed": sorted(files(first, "DESC_")),
        "present": sorted(set(first)),
        "absent": sorted(set(owners) - set(first)),
    }
    if case.get("steps"):
        later = [word for request in requests[1:] for word in seen(request)]
        result["lazy"] = files([word for word in later if word not in first], "BODY_")
    if case.get("unordered"):
        return {key: sorted(values) for key, values in result.items()}
    return result
