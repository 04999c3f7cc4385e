"""Has each install precompile ctxlint's rule data and patterns, as pip does its bytecode."""

import subprocess
import sys
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Precompile(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        command = [sys.executable, "-B", "tools/precompile.py"]
        if subprocess.run(command, cwd=self.root).returncode == 0:
            build_data["artifacts"].append(f"precompiled.{sys.implementation.cache_tag}.bin")
        else:
            self.app.display_warning("Nothing was precompiled, so ctxlint will start more slowly.")
