"""Times each command, and prints a Markdown table.

With no FOLDER it uses made-up projects: a tiny one, a usual one and one ten times that.
Real projects are copied first, and left as they are. Run it where ctxlint is installed.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from typing import NamedTuple

from cases import CTXLINT, Case, prepared_cases
from projects import build, copy

SIZES = {"Tiny": 0, "Usual": 10, "Ten times that": 100}


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def run_once(root: Path, command: list[str], stdin: str = "") -> Usage:
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as errors:
        given.write(stdin.encode())
        given.seek(0)
        start = time.perf_counter()
        child = subprocess.Popen(
            command, cwd=root, stdin=given, stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        errors.seek(0)
        complaint = errors.read().decode(errors="replace")
    if os.waitstatus_to_exitcode(status) not in (0, 1) or "Traceback" in complaint:
        raise SystemExit(f"`{' '.join(command)}` could not run:\n{complaint}")
    megabyte = 2**20 if sys.platform == "darwin" else 2**10
    return Usage(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / megabyte)


def measure(root: Path, case: Case, rounds: int) -> list[Usage]:
    runs = []
    for number in range(rounds):
        if case.edited:
            with (root / case.edited).open("a") as file:
                file.write(f"\n# {number}\n")
            subprocess.run(["git", "add", case.edited], cwd=root, check=True)
        runs.append(run_once(root, [*CTXLINT, *case.arguments], case.stdin))
        if case.edited or "--fix" in case.arguments:
            subprocess.run(["git", "reset", "-q", "--hard"], cwd=root, check=True)
    return runs


def cell(runs: list[Usage], by_cpu: bool) -> str:
    seconds = median(run.cpu_seconds if by_cpu else run.seconds for run in runs)
    decimals = 3 if seconds < 0.1 else 2
    return f"{seconds:.{decimals}f} s, {max(run.megabytes for run in runs):.0f} MB"


def column(root: Path, cases: list[Case], options: argparse.Namespace) -> dict[str, str]:
    """Return the project's cell for each row that applies to it."""
    cells = {}
    for case in cases:
        if options.only in case.name:
            if "--no-cache" not in case.arguments:
                run_once(root, [*CTXLINT, "check"])  # Fills the cache.
            cells[case.name] = cell(measure(root, case, options.rounds), options.cpu)
    bare = [run_once(root, [sys.executable, "-c", ""]) for _ in range(options.rounds)]
    return cells | {"A bare interpreter": cell(bare, options.cpu)}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER", help="real projects")
    parser.add_argument("--only", default="", metavar="WORDS", help="the rows that hold these")
    parser.add_argument("--rounds", type=int, default=5, help="runs a cell, for the median")
    parser.add_argument("--cpu", action="store_true", help="give CPU time, for a busy machine")
    options = parser.parse_args()
    for folder in options.folders:
        if not folder.is_dir():
            parser.error(f"{folder} is not a folder")
    return options


def main() -> None:
    options = parse_arguments()
    projects = [(folder.resolve().name, copy, folder) for folder in options.folders]
    projects = projects or [(name, build, units) for name, units in SIZES.items()]
    columns = []
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch, "home")
        os.environ.pop("CLAUDE_CONFIG_DIR", None)
        os.environ |= {"HOME": str(home), "XDG_CACHE_HOME": str(home / ".cache")}
        for number, (name, make, source) in enumerate(projects):
            print(f"Timing {name}", file=sys.stderr)
            root = Path(scratch, f"project{number}")
            # In another process, since a child's peak memory starts from its parent's.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(make, root, source).result()
                cases = pool.submit(prepared_cases, root, home).result()
            columns.append(column(root, cases, options))
    print(f"| Command | {' | '.join(name for name, _, _ in projects)} |")
    print(f"|---|{'---:|' * len(projects)}")
    fullest_first = sorted(columns, key=len, reverse=True)
    for row in dict.fromkeys(row for cells in fullest_first for row in cells):
        print(f"| {row} | {' | '.join(cells.get(row, '') for cells in columns)} |")


if __name__ == "__main__":
    main()
