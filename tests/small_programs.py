"""The programs in `python/programs/`, in the form that `test_cases.py` describes.

Their names tell nothing, so only the code's flow can show a fault. `wire.send` is there for all.
"""

import re
import tomllib
from pathlib import Path

MARK = re.compile(r"[ \t]*<<< ([a-z-]+)$", re.MULTILINE)
FILLER = " ".join(f"Parcels for zone {n} leave from the north gate at dusk." for n in range(95))
WIRE = """\
import anthropic

client = anthropic.Anthropic()


def send(head, turns, kit=()):
    return client.messages.create(
        model="claude-opus-4-8", max_tokens=500, cache_control={"type": "ephemeral"},
        system=head, messages=turns, tools=list(kit),
    )
"""
PROGRAMS = {
    f"{path.stem}: {name}": program
    for path in sorted(Path(__file__).with_name("python").glob("programs/*.toml"))
    for name, program in tomllib.loads(path.read_text(encoding="utf-8")).items()
}


def runnable(files):
    """Return the files as they are checked: no marks, long texts, and `wire.py` if it is used."""
    plain = {path: MARK.sub("", text).replace("<filler>", FILLER) for path, text in files.items()}
    is_wired = any("from wire import" in text for text in plain.values())
    return {"wire.py": WIRE, **plain} if is_wired else plain
