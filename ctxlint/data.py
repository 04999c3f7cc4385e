"""The `rules/` folder: rule pages, phrases, SDKs and models."""

import zlib
from pathlib import Path
from typing import Any

from ctxlint.errors import CtxlintError
from ctxlint.precompiled import precompiled

_PACKAGE = Path(__file__).parent
# A wheel holds the folder inside the package; a checkout keeps it beside the package.
RULES = _PACKAGE / "rules" if (_PACKAGE / "rules").is_dir() else _PACKAGE.parent / "rules"


def parse_yaml(text: str) -> Any:
    """Parse ctxlint's own YAML, never a user's."""

    def parse() -> Any:
        import yaml

        try:
            return yaml.load(text, yaml.CSafeLoader)
        except yaml.YAMLError as error:
            raise CtxlintError(str(error)) from error

    return precompiled(("yaml", len(text), zlib.crc32(text.encode())), parse)


def load_yaml(name: str) -> Any:
    """Read a file of `rules/`, such as `models.yaml`."""
    return parse_yaml((RULES / name).read_text(encoding="utf-8"))
