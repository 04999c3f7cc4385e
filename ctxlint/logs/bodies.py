"""Lays a request body of any API out as blocks, in the order in which its provider reads them."""

import json
import re
from functools import lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple

from ctxlint.caching.blocks import Block, BlockKind, Marker
from ctxlint.caching.providers import Provider, caching_rules, find_provider
from ctxlint.caching.sizes import find_overheads, plain_tool
from ctxlint.logs.apis import Api, Json, first_of, model_of
from ctxlint.prompt import Part
from ctxlint.tokens.models import find_model

_SERVER_SIDE = ("previous_response_id", "conversation", "cachedContent", "mcp_servers")
# Claude Code opens its system prompt with this line. It differs on each request, yet Claude's
# cache still hits. Passed on to another provider, it is a change like any other.
_BILLING_HEADER = "x-anthropic-billing-header:"
_SYSTEM_ROLES = ("system", "developer")
_MARKER_KEYS = ("cache_control", "prompt_cache_breakpoint")
_MEDIA_TYPES = frozenset(
    ("image", "image_url", "input_image", "input_audio", "input_file", "file", "document")
)
_CALL_KEYS = ("toolUse", "functionCall", "function_call")
_RESULT_KEYS = ("toolResult", "functionResponse", "function_response")
_ENCODED_DATA = re.compile(r"[A-Za-z0-9+/_-]{1000}")
_SIGNATURE_KEYS = ("thoughtSignature", "thought_signature")
_SIGNATURE_RATE = 0.1  # Tokens of thinking for each character of Gemini's signature of it.
_MEDIA_KEYS = ("image", "video", "document", "inlineData", "inline_data", "fileData", "file_data")
# OpenAI's encrypted reasoning is this many tokens a character, after a header of this length.
_REASONING_RATE, _REASONING_HEADER = 0.14, 900
_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=str).encode


class Layout(NamedTuple):
    model: str
    api: Api
    provider: Provider
    blocks: list[Block]
    markers: list[Marker]
    ttl: str
    is_partial: bool  # The server adds to the prompt: a stored history, or a tool of its own.
    has_media: bool


def lay_out(body: Json, url: str, api: Api, usual_model: str | None) -> Layout:
    """Return a body's blocks. `usual_model` stands in for a model whose price is not known."""
    model = model_of(body, url)
    if usual_model and find_model(model).prices is None:
        model = usual_model
    builder = _Builder(model, api)
    builder.add_request(body)
    is_partial = any(body.get(k) for k in _SERVER_SIDE)
    is_partial |= any(tool.get("type") not in (None, "function", "custom") for tool in _tools(body))
    return Layout(
        model,
        api,
        builder.provider,
        builder.blocks,
        builder.markers,
        builder.ttl,
        is_partial,
        builder.has_media,
    )


class _Builder:
    """The APIs' formats rarely clash and proxies mix them, so one reader serves them all."""

    def __init__(self, model: str, api: Api) -> None:
        self.api, self.model = api, model
        self.provider = find_provider(model, api)
        self.overheads = find_overheads(model, api)
        self.blocks: list[Block] = []
        self.markers: list[Marker] = []
        self.ttl = ""
        self.has_media = False
        self._pending = 0  # Overhead that the next block carries.
        self._keeps_thinking = True

    def add_request(self, body: Json) -> None:
        options = body.get("prompt_cache_options") or {}
        self.ttl = str(options.get("ttl") or body.get("prompt_cache_retention") or "")
        messages = _listed(body.get("messages") or body.get("input") or body.get("contents"))
        messages = [m if isinstance(m, dict) else {"role": "user", "content": m} for m in messages]
        roles = (
            n for n, message in enumerate(messages) if message.get("role") not in _SYSTEM_ROLES
        )
        first_turn = next(roles, len(messages))
        tools = _tools(body)

        self._add_setting("tools", body, "prompt_cache_key")
        is_system_first = self.provider.system_first and self.api == "chat"
        if not is_system_first:
            self._add_tools(tools)
        self._add_system(body, messages[:first_turn])
        if is_system_first:
            self._add_tools(tools)
        if self.provider.needs_marker:
            self._add_message_settings(body, bool(tools))
        self._add_turns(messages[first_turn:])

        last = len(self.blocks) - 1
        if isinstance(automatic := body.get("cache_control"), dict) and self.provider.needs_marker:
            self.markers.append(Marker(last, self._lifetime(automatic)))
        elif self.provider.implicit and options.get("mode") != "explicit":
            self.markers.append(Marker(last, self._lifetime({})))

    def _add_tools(self, tools: list[Json]) -> None:
        if tools:
            preamble = self.overheads.tools - self.overheads.tools_late
            self.blocks.append(Block("tools", "setting", "tools", "", preamble))
        for tool, block in zip(tools, _tool_blocks(_to_json(tools)), strict=True):
            if block:
                self.blocks.append(block)
            self._mark(tool)

    def _add_system(self, body: Json, leading: list[Json]) -> None:
        self._add_setting("system", body, "speed")
        if schema := _output_schema(body):
            constant, _ = self.overheads.schema
            self._add("system", "schema", "the output schema", _to_json(schema), int(constant))
        keys = ("system", "instructions", "systemInstruction", "system_instruction")
        if system := next((body[key] for key in keys if body.get(key)), None):
            leading = [
                {"content": system.get("parts") if type(system) is dict else system},
                *leading,
            ]
        for message in leading:
            self._pending = 0 if self.overheads.rendering == "claude" else self.overheads.message
            self._add_content("system", "system", message.get("content"))
            self._mark(message)

    def _add_message_settings(self, body: Json, has_tools: bool) -> None:
        """Add the options whose change costs Claude the cache of the messages."""
        choice = body.get("tool_choice") or (body.get("toolConfig") or {}).get("toolChoice")
        text = _to_json(choice) if choice else "auto"
        if re.fullmatch(r"\W*(type\W+)?auto\W*", text):
            text = "auto"
        if has_tools:
            is_forced = not re.search(r'^auto$|"auto"|"none"', text)
            overhead = self.overheads.tools_late + (self.overheads.forced if is_forced else 0)
            self.blocks.append(Block("messages", "setting", "tool_choice", text, overhead))
        thinking = (body.get("additionalModelRequestFields") or body).get("thinking") or {}
        if thinking.get("type") not in (None, "disabled"):
            overhead = self.overheads.thinking if thinking["type"] == "enabled" else 0
            self.blocks.append(
                Block("messages", "setting", "thinking", _to_json(thinking), overhead)
            )
        self._add_setting("messages", body.get("output_config") or {}, "effort")

    def _add_setting(self, part: Part, options: Json, name: str) -> None:
        if options.get(name):
            self.blocks.append(Block(part, "setting", name, str(options[name]), 0))

    def _add_turns(self, messages: list[Json]) -> None:
        drops_thinking = self.overheads.rendering != "claude" or re.search(
            caching_rules()["drops-old-thinking"], find_model(self.model).id
        )
        open_turn = _last_question(messages) if drops_thinking else 0
        for number, message in enumerate(messages):
            self._keeps_thinking = number >= open_turn
            if (role := message.get("role")) is None and "type" in message:
                self._add_item(message)
                continue
            role = "assistant" if role == "model" else str(role or "user")
            self._pending = self.overheads.message
            content = message.get("content") or message.get("parts")
            if role in ("tool", "function"):
                self._add_result(content)
            elif type(content) is str:
                self._add("messages", "text", role, content)
            else:
                self._add_content("messages", role, content)
            for call in message.get("tool_calls") or ():
                self._add_call(call | (first_of(call, "function", "custom") or {}))
            if "cache_control" in message:
                self._mark(message)

    def _add_item(self, item: Json) -> None:
        """Add an item of the Responses API that is not a message."""
        kind = str(item["type"])
        if kind == "reasoning":
            sealed = str(item.get("encrypted_content") or "")
            size = int(max(len(sealed) - _REASONING_HEADER, 0) * _REASONING_RATE)
            if self._keeps_thinking:
                self._add("messages", "thinking", "assistant", "", size)
        elif kind.endswith("_output"):
            self._add_result(item.get("output"))
        elif "name" in item:
            self._add_call(item)
        else:
            self._add("messages", "text", "assistant", _to_json(item))

    def _add_content(self, part: Part, role: str, content: Any) -> None:
        for piece in _listed(content):
            if not isinstance(piece, dict):
                self._add(part, "text", role, str(piece))
                continue
            kind = piece.get("type")
            if type(text := piece.get("text")) is str:
                if not text.startswith(_BILLING_HEADER) or self.overheads.rendering != "claude":
                    self._add(part, "text", role, text)
            elif call := piece if kind == "tool_use" else first_of(piece, *_CALL_KEYS):
                self._add_call(call)
            elif kind == "tool_result":
                self._add_result(piece.get("content"))
            elif result := first_of(piece, *_RESULT_KEYS):
                self._add_result(result.get("content") or _to_json(result.get("response")))
            elif kind in ("thinking", "redacted_thinking") or "reasoningContent" in piece:
                if self._keeps_thinking:
                    self._add(part, "thinking", role, _thought(piece))
            elif kind in _MEDIA_TYPES or first_of(piece, *_MEDIA_KEYS):
                self._add_media(part, role, piece)
            elif "cachePoint" not in piece:
                self._add_other(part, role, piece)
            if self.api == "gemini" and (sealed := first_of(piece, *_SIGNATURE_KEYS)):
                self._add(part, "thinking", role, "", int(len(sealed) * _SIGNATURE_RATE))
            self._mark(piece)

    def _add_call(self, call: Json) -> None:
        given = first_of(call, "input", "arguments", "args") or {}
        arguments = len(given) if type(given) is dict else 0
        overhead = self.overheads.call + self.overheads.argument * arguments
        text = f"{call.get('name')} {given if type(given) is str else _to_json(given)}"
        is_id_read = self.overheads.rendering == "claude"
        call_id = str(call.get("id") or call.get("toolUseId") or "") if is_id_read else ""
        self.blocks.append(
            Block("messages", "call", "assistant", text, overhead + self._pending, call_id)
        )
        self._pending = 0

    def _add_result(self, content: Any) -> None:
        self._pending += self.overheads.result
        start = len(self.blocks)
        if type(content) is str or not content:
            self._add("messages", "result", "tool", content or "")
            return
        self._add_content("messages", "tool", content)
        for at, block in enumerate(self.blocks[start:], start):
            if block.kind == "text":
                self.blocks[at] = block._replace(kind="result")

    def _add_other(self, part: Part, role: str, piece: Json) -> None:
        """A block of a kind that is not known counts as its JSON, unless it holds a file."""
        text = _to_json(_unmarked(piece))
        if _ENCODED_DATA.match(text, len(text) // 2):
            self._add_media(part, role, piece)
        else:
            self._add(part, "text", role, text)

    def _add_media(self, part: Part, role: str, piece: Json) -> None:
        source = piece.get("source")
        if isinstance(source, dict) and source.get("type") == "text":
            self._add(part, "text", role, str(source.get("data")))
            return
        self.has_media = True
        digest = blake2b(_to_json(_unmarked(piece)).encode(errors="replace"), digest_size=4)
        self._add(part, "media", role, f"<attachment {digest.hexdigest()}>", self.overheads.media)

    def _add(self, part: Part, kind: BlockKind, label: str, text: str, overhead: int = 0) -> None:
        self.blocks.append(Block(part, kind, label, text, overhead + self._pending))
        self._pending = 0

    def _mark(self, piece: Json) -> None:
        """Put a breakpoint after the last block, if this piece has a marker that counts here."""
        if self.provider.implicit:
            marker = piece.get("prompt_cache_breakpoint")
        else:
            marker = piece.get("cache_control") or piece.get("cachePoint")
        if isinstance(marker, dict) and self.blocks and self.provider.has_breakpoints:
            self.markers.append(Marker(len(self.blocks) - 1, self._lifetime(marker)))

    def _lifetime(self, marker: Json) -> str:
        return str(marker.get("ttl") or self.ttl or self.provider.default_ttl)


def _tools(body: Json) -> list[Json]:
    given = (
        body.get("tools") or body.get("functions") or (body.get("toolConfig") or {}).get("tools")
    )
    tools: list[Json] = []
    for tool in _listed(given):
        tools += _listed(first_of(tool, "functionDeclarations", "function_declarations") or tool)
    return tools


@lru_cache(maxsize=16)
def _tool_blocks(tools_json: str) -> list[Block | None]:
    """Return a block for each tool that is loaded. Most requests repeat the same few lists."""
    blocks: list[Block | None] = []
    for tool in json.loads(tools_json):
        name = str(plain_tool(tool)["name"] or tool.get("type"))
        is_loaded = "cachePoint" not in tool and not tool.get("defer_loading")
        blocks.append(
            Block("tools", "tool", name, _to_json(_unmarked(tool)), 0) if is_loaded else None
        )
    return blocks


def _output_schema(body: Json) -> Any:
    holders = (body.get("output_config"), body.get("text"))
    formats = [holder.get("format") for holder in holders if isinstance(holder, dict)]
    for each in (*formats, body.get("output_format"), body.get("response_format")):
        if isinstance(each, dict) and (schema := (each.get("json_schema") or each).get("schema")):
            return schema
    return (body.get("outputConfig") or {}).get("textFormat")


def _last_question(messages: list[Json]) -> int:
    """Return the index of the last user message that is more than the results of tools."""
    for number in range(len(messages) - 1, -1, -1):
        content = messages[number].get("content")
        first = content[0] if type(content) is list and content else {}
        is_result = type(first) is dict and ("toolResult" in first or "tool_use_id" in first)
        if messages[number].get("role") == "user" and not is_result:
            return number
    return 0


def _thought(piece: Json) -> str:
    converse = (piece.get("reasoningContent") or {}).get("reasoningText") or {}
    return str(piece.get("thinking") or converse.get("text") or "")


def _unmarked(piece: Json) -> Json:
    return {key: value for key, value in piece.items() if key not in _MARKER_KEYS}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []
