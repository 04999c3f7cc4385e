"""The tokens that an API adds around the text of a request, and the size of a tool."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, Literal, NamedTuple

from ctxlint.caching.providers import caching_rules
from ctxlint.tables import read_table
from ctxlint.tokens.estimate import estimate
from ctxlint.tokens.models import find_model

Rendering = Literal["claude", "chat", "responses", "gemini"]
_SCHEMA_KEYS = (
    "input_schema",
    "parameters",
    "inputSchema",
    "parametersJsonSchema",
    "parameters_json_schema",
)
# OpenAI rewrites a schema as a type declaration: this much for a property and for a comment.
_PER_PROPERTY = 5
_PER_NOTE = 1


class Overheads(NamedTuple):
    """`rules/caching.yaml` describes each field."""

    rendering: Rendering
    request: int
    message: int
    call: int
    result: int
    tools: int
    tool: int
    schema: tuple[float, ...]
    media: int
    argument: int = 0
    forced: int = 0
    thinking: int = 0
    tools_early: int | None = None

    @property
    def tools_late(self) -> int:
        """The part of the tool preamble that only a breakpoint among the messages covers."""
        return 0 if self.tools_early is None else self.tools - self.tools_early


@cache
def find_overheads(model: str | None, api: str = "") -> Overheads:
    """Return the overheads of a model. Only OpenAI's depend on the API that it is called by."""
    name = find_model(model).id.lower()
    rendering = "responses" if api == "responses" else "chat"
    rendering = next((family for family in ("claude", "gemini") if family in name), rendering)
    rules = caching_rules()
    row = {"rendering": rendering, **rules["overheads"][rendering]}
    for pattern, changes in rules["model-overheads"].get(rendering, {}).items():
        if re.search(pattern, name):
            row.update(changes)
    return read_table(Overheads, row, "overheads")


def tool_tokens(tool: Mapping[str, Any], model: str | None, api: str = "") -> int:
    """Return the size of one tool's definition, which may be in any provider's shape."""
    overheads, definition = find_overheads(model, api), plain_tool(tool)
    if overheads.rendering == "claude":
        return overheads.tool + estimate(json.dumps(definition, ensure_ascii=False), model)
    words = [(0, definition["name"]), (0, definition["description"])]
    words += _schema_words(definition["parameters"])
    return overheads.tool + sum(extra + estimate(str(text), model) for extra, text in words)


def plain_tool(tool: Mapping[str, Any]) -> dict[str, Any]:
    """Return a tool's description, name and parameters, whichever provider's shape it has."""
    inner = tool.get("function") or tool.get("toolSpec")
    tool = inner if isinstance(inner, dict) else tool
    schema: Any = next((tool[key] for key in _SCHEMA_KEYS if tool.get(key)), {})
    if isinstance(schema, dict) and schema.keys() == {"json"}:  # Bedrock's wrapper.
        schema = schema["json"]
    return {
        "description": str(tool.get("description") or ""),
        "name": str(tool.get("name") or ""),
        "parameters": schema,
    }


def _schema_words(schema: Any) -> Iterator[tuple[int, Any]]:
    """Yield each thing in a schema that OpenAI shows the model, after the tokens around it."""
    if isinstance(schema, list):
        for item in schema:
            yield from _schema_words(item)
    elif isinstance(schema, dict):
        for key, value in schema.items():
            if key == "properties" and isinstance(value, dict):
                yield from ((_PER_PROPERTY, name) for name in value)
                yield from _schema_words(list(value.values()))
            elif key == "enum" and isinstance(value, list):
                yield from ((_PER_NOTE, option) for option in value)
            elif key in ("description", "default"):
                yield _PER_NOTE, value
            else:
                yield from _schema_words(value)
