#!/usr/bin/env python3
"""Print the findings on real repositories that differ between two versions of ctxlint.

    compare_versions.py main               # The working tree against a commit.
    compare_versions.py v0.1.0 HEAD --all  # Two commits, with info findings.

A version is a git revision of this repository, which runs with this interpreter's packages, or
the path of an installed `ctxlint`. The report is Markdown. The exit status is 0 if nothing differs,
1 if something does, and 2 if a repository could not be fetched or a version failed on it.
"""

import argparse
import fnmatch
import io
import json
import os
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

ROOT = Path(__file__).resolve().parents[1]
TIMEOUT_SECONDS = 600


class CompareError(Exception):
    """A command that the comparison rests on failed."""


class Version(NamedTuple):
    name: str
    command: list[str]
    env: dict[str, str]


class Finding(NamedTuple):
    path: str
    line: int
    column: int
    rule: str
    level: str
    message: str

    def __str__(self) -> str:
        words = " ".join(self.message.split())
        return f"{self.path}:{self.line}:{self.column}: {self.level} {self.rule}: {words}"


class Difference(NamedTuple):
    """A finding that went, came, or stayed in its place with another level or message."""

    old: Finding | None
    new: Finding | None

    @property
    def kind(self) -> str:
        if self.old and self.new:
            return "changed"
        return "added" if self.new else "removed"

    @property
    def finding(self) -> Finding:
        return next(filter(None, self))


def git(folder: Path, *arguments: str) -> bytes:
    # A repository that has gone private would ask for a password, and LFS files are never linted.
    env = os.environ | {"GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "1"}
    done = subprocess.run(["git", *arguments], cwd=folder, env=env, capture_output=True)
    if done.returncode:
        raise CompareError(f"git {arguments[0]}: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def prepared_version(name: str | None, scratch: Path) -> Version:
    """Return how to run a version. None stands for the working tree."""
    if name and Path(name).is_file():
        return Version(name, [os.path.abspath(name)], {})
    source = ROOT
    if name:
        source = Path(tempfile.mkdtemp(dir=scratch))
        archive = git(ROOT, "archive", "--format=zip", "--end-of-options", name, "ctxlint", "rules")
        zipfile.ZipFile(io.BytesIO(archive)).extractall(source)
    # Without -P, a module in the repository being linted could stand in for one of ours.
    command = [sys.executable, "-P", "-m", "ctxlint"]
    return Version(name or "the working tree", command, {"PYTHONPATH": str(source)})


def checked_out(repository: str, commit: str, remote: str, checkouts: Path) -> Path:
    """Return a clean checkout of the commit, fetching it only if it is not there yet."""
    owner, name = repository.split("/")
    folder = checkouts / f"{owner}+{name}"
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init", "-q")
    try:
        git(folder, "checkout", "-qf", "--detach", commit)
    except CompareError:
        git(folder, "fetch", "-q", "--depth=1", remote.format(owner=owner, name=name), commit)
        git(folder, "checkout", "-qf", "--detach", commit)
    git(folder, "clean", "-qfdx")
    return folder


def findings(version: Version, folder: Path, options: list[str]) -> list[Finding]:
    command = [*version.command, "check", "--no-cache", "--no-baseline", "--format=json", *options]
    env = os.environ | version.env
    try:
        done = subprocess.run(
            command, cwd=folder, env=env, capture_output=True, timeout=TIMEOUT_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise CompareError(f"{version.name}: {error}") from error
    # A traceback exits 1 as findings do, but leaves no report.
    if done.returncode not in (0, 1) or not done.stdout:
        complaint = done.stderr.decode(errors="replace").strip()
        raise CompareError(f"{version.name} exited {done.returncode}: {complaint}")
    listed = json.loads(done.stdout)["findings"]
    return [Finding(*(found[field] for field in Finding._fields)) for found in listed]


def differences(old: list[Finding], new: list[Finding]) -> list[Difference]:
    """Return what differs, in order of place."""

    def place(finding: Finding) -> tuple[str, int, str]:
        return finding.path, finding.line, finding.rule

    gone: dict[tuple[str, int, str], list[Finding]] = {}
    for finding in (Counter(old) - Counter(new)).elements():
        gone.setdefault(place(finding), []).append(finding)
    found = []
    for finding in (Counter(new) - Counter(old)).elements():
        earlier = gone.get(place(finding))
        found.append(Difference(earlier.pop(0) if earlier else None, finding))
    found += (Difference(finding, None) for rest in gone.values() for finding in rest)
    return sorted(found, key=lambda difference: difference.finding)


def diff_lines(found: list[Difference]) -> Iterator[str]:
    for difference in found:
        if difference.old:
            yield f"- {difference.old}"
        if difference.new:
            yield f"+ {difference.new}"


def table_by_rule(found: list[Difference]) -> str:
    counts = Counter((difference.finding.rule, difference.kind) for difference in found)
    rows = ["| Rule | Added | Removed | Changed |", "|---|---:|---:|---:|"]
    for rule, _ in Counter(difference.finding.rule for difference in found).most_common():
        cells = (str(counts[rule, kind]) for kind in ("added", "removed", "changed"))
        rows.append(f"| {rule} | {' | '.join(cells)} |")
    return "\n".join(rows)


def parse_arguments(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("old", help="a git revision, or an executable")
    parser.add_argument("new", nargs="?", help="the same (default: the working tree)")
    parser.add_argument("--all", action="store_true", help="compare info findings too")
    parser.add_argument("--select", metavar="RULES", help="run only these rules or groups")
    parser.add_argument("--only", default="*", metavar="GLOB", help="select repositories by name")
    parser.add_argument(
        "--list",
        type=Path,
        default=ROOT / "tools" / "repositories.toml",
        help="the repositories and their commits (default: %(default)s)",
    )
    parser.add_argument(
        "--remote",
        default="https://github.com/{owner}/{name}",
        help="a URL or absolute path to fetch from (default: %(default)s)",
    )
    parser.add_argument(
        "--checkouts",
        type=Path,
        default=user_cache_path("ctxlint-checkouts", appauthor=False),
        help="where checkouts are kept; any change to them is undone (default: %(default)s)",
    )
    return parser.parse_args(arguments)


def compare(options: argparse.Namespace, old: Version, new: Version) -> int:
    """Print the report, and return the exit status."""
    pins = tomllib.loads(options.list.read_text(encoding="utf-8-sig"))
    selected = fnmatch.filter(pins, options.only)
    if not selected:
        raise CompareError(f"no repository matches {options.only}")
    passed_on = ["--all"] if options.all else []
    passed_on += [f"--select={options.select}"] if options.select else []
    everything, failures = [], 0
    print(f"# From {old.name} to {new.name}\n")
    for repository in selected:
        heading = f"## {repository} at {pins[repository][:10]}"
        try:
            folder = checked_out(repository, pins[repository], options.remote, options.checkouts)
            found = differences(findings(old, folder, passed_on), findings(new, folder, passed_on))
        except CompareError as error:
            failures += 1
            print(f"{heading}: not compared\n\n```\n{error}\n```\n", flush=True)
            continue
        everything += found
        if found:
            print(heading, "", "```diff", *diff_lines(found), "```", "", sep="\n", flush=True)
    if everything:
        print(table_by_rule(everything), end="\n\n")
    compared = f"{len(selected) - failures} of {len(selected)}"
    print(f"Repositories compared: {compared}. Findings that differ: {len(everything)}.")
    return 2 if failures else int(bool(everything))


def main(arguments: list[str]) -> int:
    options = parse_arguments(arguments)
    try:
        with tempfile.TemporaryDirectory() as scratch:
            old = prepared_version(options.old, Path(scratch))
            new = prepared_version(options.new, Path(scratch))
            return compare(options, old, new)
    except (CompareError, OSError, tomllib.TOMLDecodeError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
