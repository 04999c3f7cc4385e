"""Data flows one way: a package imports only from those before it."""

import ast
import subprocess
import sys
from pathlib import Path

import ctxlint

PACKAGE = Path(ctxlint.__file__).parent
LAYERS = [
    "project",
    "tokens",
    "caching",
    "markdown",
    "agents python logs",
    "cuts",
    "checks",
    "engine",
    "trim",
    "audit",
    "report",
    "guard",
    "cli",
]
RANKS = {name: rank for rank, names in enumerate(LAYERS, 1) for name in names.split()}
ANALYSER = ["syntax", "facts", "libraries", "flow", "text", "requests", "reuse", "analysis"]
# Each of these is slow to import or does I/O, and belongs to the packages named.
CONFINED = {"argparse": {"cli"}, "anthropic": {"tokens"}, "subprocess": {"project"}}
MODULES = [path for path in sorted(PACKAGE.rglob("*.py")) if path.name != "__main__.py"]


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*(node.module or "").split("."), alias.name] for alias in node.names)


def test_every_package_has_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} <= set(RANKS)


def test_imports_point_backwards():
    wrong = []
    for path in MODULES:
        own = path.relative_to(PACKAGE).parts[0]
        for top, *rest in imports(path):
            other = rest[0] if top == "ctxlint" and rest else own
            later = other != own and other in RANKS and RANKS[other] >= RANKS.get(own, 0)
            if later or own not in CONFINED.get(top, {own}):
                wrong.append(f"{path.relative_to(PACKAGE)} imports {'.'.join([top, *rest])}")
    assert wrong == []


def analyser_imports(path):
    """Yield what a module imports from the Python analyser, without the package's own name."""
    return (name[2:] for name in imports(path) if name[:2] == ["ctxlint", "python"])


def test_the_analysers_parts_import_only_from_earlier_ones():
    folder = PACKAGE / "python"
    assert {path.stem for path in folder.glob("[!_.]*")} == set(ANALYSER)
    wrong = []
    for path in folder.rglob("*.py"):
        own = Path(path.relative_to(folder).parts[0]).stem
        allowed = ANALYSER[: ANALYSER.index(own) + 1] if own in ANALYSER else []
        wrong += [(own, name) for name in analyser_imports(path) if name[0] not in allowed]
    assert wrong == []


def test_python_checks_read_requests_and_never_code():
    checks = sorted((PACKAGE / "checks" / "python").glob("*.py"))
    assert not {name[0] for path in checks for name in imports(path)} & {"ast", "libcst"}
    used = {".".join(name[:-1]) for path in checks for name in analyser_imports(path)}
    assert used == {"analysis", "syntax.rewrites"}


def test_any_part_of_the_graph_can_be_imported_first():
    names = [f"ctxlint.python.flow.{path.stem}" for path in PACKAGE.glob("python/flow/[!_]*.py")]
    code = f"""
import importlib, sys
for name in {names}:
    importlib.import_module(name)
    for loaded in [each for each in sys.modules if each.startswith("ctxlint.python")]:
        del sys.modules[loaded]
"""
    subprocess.run([sys.executable, "-c", code], check=True)
