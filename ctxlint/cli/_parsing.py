"""Reads a command's arguments. It uses argparse, as click would add a tenth to a hook's time."""

import os
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from functools import partial
from typing import Any, NoReturn

from ctxlint.errors import CtxlintError, unknown


class Parser(ArgumentParser):
    def __init__(self, prog: str, description: str, usage: str) -> None:
        super().__init__(
            prog,
            usage=f"%(prog)s [OPTIONS] {usage}",
            description=description,
            # Asking the terminal for its width would import three compression libraries.
            formatter_class=partial(RawDescriptionHelpFormatter, max_help_position=32, width=100),
            allow_abbrev=False,
        )

    def add_flag(self, name: str, help: str, dest: str | None = None) -> None:
        self.add_argument(name, action="store_true", dest=dest, help=help)

    def values(self, words: list[str]) -> dict[str, Any]:
        """Return each argument's value. Options may stand before, between or after paths."""
        if "--hook" in words:
            # pre-commit puts file names straight after the options, and one may start with a dash.
            at = words.index("--hook") + 1
            words = [*words[:at], *(_as_path(w) if os.path.lexists(w) else w for w in words[at:])]
        if "--" in words:  # Some versions of argparse lose it among intermixed arguments.
            at = words.index("--")
            words = [*words[:at], *map(_as_path, words[at + 1 :])]
        values, others = self.parse_known_intermixed_args(words)
        for word in others:
            if word.startswith("-"):
                name = word.partition("=")[0]
                self.error(str(unknown("option", name, self._option_string_actions)))
            self.error(f"`{word}` is one argument too many")
        return vars(values)

    def error(self, message: str) -> NoReturn:
        raise CtxlintError(f"{message}. See `{self.prog} --help`.")


def _as_path(word: str) -> str:
    return f"./{word}" if word.startswith("-") and word != "-" else word
