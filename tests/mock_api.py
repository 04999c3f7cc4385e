"""`count_tokens` on loopback. A word is a token."""

import json
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

FRAME = 6
TOOL_PREAMBLE = 300
TOKENS_A_TOOL = 50


class CountingApi(ThreadingHTTPServer):
    retired_model = "claude-2-1"

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.bodies = []
        self.failures = []  # Statuses to answer with first.
        self.refused_text = None
        self.delay = 0
        self.running = set()
        self.most_at_once = 0

    @property
    def texts(self):
        return [body["messages"][0]["content"] for body in self.bodies]

    def answer(self, body):
        text = body["messages"][0]["content"]
        if self.failures:
            return self.failures.pop(), {"error": {"message": "no\nluck"}}
        if body["model"] == self.retired_model:
            return 404, {}
        if text == self.refused_text or not text.strip():
            return 400, {}
        tools = TOOL_PREAMBLE + TOKENS_A_TOOL * len(body["tools"]) if "tools" in body else 0
        words = len(text.split()) + len(body.get("system", "").split())
        return 200, {"input_tokens": FRAME + tools + words}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        assert self.path == "/v1/messages/count_tokens"
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.bodies.append(body)
        server.running.add(self)
        server.most_at_once = max(server.most_at_once, len(server.running))
        time.sleep(server.delay)
        server.running.remove(self)
        status, reply = server.answer(body)
        with suppress(ConnectionError):  # The client may have given up.
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("retry-after-ms", "1")
            self.end_headers()
            self.wfile.write(json.dumps(reply, indent=1).encode())

    def log_message(self, *arguments):
        pass
