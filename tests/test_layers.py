"""Data flows one way: a package imports only from those before it."""

import ast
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
# Each of these is slow to import or does I/O, and belongs to the packages named.
CONFINED = {"click": {"cli"}, "anthropic": {"tokens"}, "subprocess": {"project"}}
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
