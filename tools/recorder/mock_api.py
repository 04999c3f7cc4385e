"""A model that makes scripted tool calls and then says "ok", in each provider's protocol."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple

from recorder import Json


class Api(NamedTuple):
    route: str  # How the path of a request for the model ends.
    # The events of one streamed reply, from the request, its number and the tool call to make.
    reply: Callable[[Json, int, Json | None], list[Json]]


def _messages_reply(request: Json, turn: int, step: Json | None) -> list[Json]:
    block: Json = {"type": "text", "text": ""}
    delta: Json = {"type": "text_delta", "text": "ok"}
    if step:
        block = {"type": "tool_use", "id": f"toolu_{turn}", "name": step["name"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step["input"])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{turn}", "type": "message", "role": "assistant", "content": []}
    stop = {"stop_reason": "tool_use" if step else "end_turn"}
    return [
        {
            "type": "message_start",
            "message": {**message, "model": request["model"], "usage": usage},
        },
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def _responses_reply(request: Json, turn: int, step: Json | None) -> list[Json]:
    content = [{"type": "output_text", "text": "ok"}]
    item: Json = {"type": "message", "role": "assistant", "content": content}
    if step:
        item = {"type": "function_call", "call_id": f"call_{turn}", "name": step["name"]}
        item["arguments"] = json.dumps(step["input"])
    response = {"id": f"resp_{turn}"}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response},
    ]


def _gemini_reply(request: Json, turn: int, step: Json | None) -> list[Json]:
    part: Json = {"text": "ok"}
    if step:
        part = {"functionCall": {"name": step["name"], "args": step["input"]}}
    content = {"role": "model", "parts": [part]}
    return [{"candidates": [{"content": content, "finishReason": "STOP"}]}]


ANTHROPIC = Api("/v1/messages", _messages_reply)
OPENAI = Api("/responses", _responses_reply)
GEMINI = Api(":streamGenerateContent", _gemini_reply)


def _server_sent_event(event: Json) -> str:
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


@contextmanager
def serve(
    api: Api, steps: list[Json], is_agent_request: Callable[[Json], bool]
) -> Iterator[tuple[str, list[Json]]]:
    """Serve the API on loopback. Yield its URL and the growing list of the agent's requests."""
    requests: list[Json] = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if not self.path.partition("?")[0].endswith(api.route):
                self.send_error(404)
                return
            body = json.loads(raw)
            turn, step = len(requests), None
            if is_agent_request(body):
                requests.append(body)
                step = steps[turn] if turn < len(steps) else None
            payload = "".join(map(_server_sent_event, api.reply(body, turn, step))).encode()
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.send_header("Content-Length", str(len(payload)))
            self.end_headers()
            self.wfile.write(payload)

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()
