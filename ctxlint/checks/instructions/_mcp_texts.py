"""The instructions and tool descriptions of a Python MCP server, which Claude Code cuts."""

import ast
from collections.abc import Iterator
from inspect import cleandoc

from ctxlint.agents.client import facts, units
from ctxlint.findings import Problem
from ctxlint.project.files import Project
from ctxlint.project.python_files import python_files

_SERVERS = ("FastMCP", "MCPServer", "Server")
_PACKAGES = ("mcp", "fastmcp")


def cut_mcp_texts(project: Project) -> Iterator[Problem]:
    """Only text that is written out in the server's own file is measured."""
    limit = facts()["mcp-text-units"]
    for path in python_files(project)[0]:
        data = project.data(path) or b""
        is_server = b"mcp" in data and (b"instructions" in data or b".tool" in data)
        source = project.read_python(path) if is_server and len(data) > limit else None
        try:
            tree = ast.parse(source.text) if source else None
        except (SyntaxError, ValueError, RecursionError):
            continue  # The analysis of Python reports a file that does not parse.
        if not source or not tree or not _imports_mcp(tree):
            continue
        for what, line, text in _texts(tree):
            if (size := units(text)) > limit:
                yield Problem(
                    source.line_span(line),
                    f"Claude Code cuts {what} at {limit:,} of its {size:,} characters.",
                    "Shorten it, and put what matters most first.",
                    level="warning",
                    size=(size, "characters"),
                )


def _imports_mcp(tree: ast.Module) -> bool:
    modules = (node.module or "" for node in ast.walk(tree) if isinstance(node, ast.ImportFrom))
    names = (a.name for node in tree.body if isinstance(node, ast.Import) for a in node.names)
    return any(name.partition(".")[0] in _PACKAGES for name in (*modules, *names))


def _texts(tree: ast.Module) -> Iterator[tuple[str, int, str]]:
    """Yield what each text is, its line and as much of it as is known."""
    constants = {
        target.id: node.value
        for node in tree.body
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value
        for target in (node.targets if isinstance(node, ast.Assign) else [node.target])
        if isinstance(target, ast.Name)
    }
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            what, key = "this tool's description", "description"
            if _last_name(node) in _SERVERS:
                what, key = "this server's instruction text", "instructions"
            elif _last_name(node) not in ("tool", "Tool"):
                continue
            for value in (keyword.value for keyword in node.keywords if keyword.arg == key):
                written = constants.get(value.id, value) if isinstance(value, ast.Name) else value
                yield what, written.lineno, _literal(written)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            tools = [each for each in node.decorator_list if _last_name(each) == "tool"]
            keys = {keyword.arg for each in tools for keyword in getattr(each, "keywords", ())}
            if tools and "description" not in keys:
                yield "this tool's description", node.body[0].lineno, ast.get_docstring(node) or ""


def _last_name(node: ast.expr) -> str:
    called = node.func if isinstance(node, ast.Call) else node
    return str(getattr(called, "attr", None) or getattr(called, "id", ""))


def _literal(node: ast.expr) -> str:
    """Return the text that is sure to be in a string, such as the fixed parts of an f-string."""
    if isinstance(node, ast.Constant):
        return node.value if isinstance(node.value, str) else ""
    if isinstance(node, ast.JoinedStr):
        return "".join(map(_literal, node.values))
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        return _literal(node.left) + _literal(node.right)
    if isinstance(node, ast.Call) and _last_name(node) in ("dedent", "cleandoc") and node.args:
        return cleandoc(_literal(node.args[0]))
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        return _literal(node.func.value).strip() if node.func.attr == "strip" else ""
    return ""
