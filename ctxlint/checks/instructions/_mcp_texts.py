"""The instructions and tool descriptions of a Python MCP server, which Claude Code cuts."""

import ast
import re
from collections.abc import Iterator
from inspect import cleandoc

from ctxlint.agents.client_facts import facts, utf16_length
from ctxlint.findings import Problem
from ctxlint.project.content_cache import cached_map
from ctxlint.project.files import Project
from ctxlint.project.python_files import python_files

_SERVERS = ("FastMCP", "MCPServer", "Server")
_IMPORT = rb"(?m)^[ \t]*(?:from|import) (?:fast)?mcp\b"


def cut_mcp_texts(project: Project) -> Iterator[Problem]:
    """Only text that is written out in the server's own file is measured."""
    limit = facts()["mcp-text-units"]
    paths = [path for path in python_files(project)[0] if _may_be_server(project, path, limit)]

    def measured(path: str) -> list[tuple[str, int, int]]:
        source = project.read_python(path)
        try:
            texts = _texts(ast.parse(source.text)) if source else ()
            return [(what, line, utf16_length(text)) for what, line, text in texts]
        except (SyntaxError, ValueError, RecursionError):
            return []  # The analysis of Python reports a file that does not parse.

    sizes = cached_map(
        project.cache, "mcp-texts", measured, paths, lambda p: project.data(p) or b""
    )
    for path, texts in zip(paths, sizes, strict=True):
        for what, line, size in texts:
            if size > limit and (source := project.read_python(path)):
                yield Problem(
                    source.line_span(line),
                    f"Claude Code cuts {what} at {limit:,} of its {size:,} characters.",
                    "Shorten it, and put what matters most first.",
                    level="warning",
                    size=(size, "characters"),
                )


def _may_be_server(project: Project, path: str, limit: int) -> bool:
    data = project.data(path) or b""
    return len(data) > limit and b"mcp" in data and bool(re.search(_IMPORT, data))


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
