"""An OpenAI-compatible server on loopback whose replies a test can bend. As a program: mock_server.py PORT"""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TEMPLATE_TOKENS, TOKENS_A_WORD = 9, 2


def prompt_of(body):
    """Its token ids, or its words."""
    prompt = body["messages"][0]["content"] if "messages" in body else body["prompt"]
    if isinstance(prompt, list) and isinstance(prompt[0], dict):
        prompt = prompt[0]["text"]
    return prompt.split() if isinstance(prompt, str) else prompt


class Request(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        if self.path == "/metrics" and self.server.metrics:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(self.server.metrics().encode())
            return
        if self.path in self.server.pages:
            return self.whole(200, self.server.pages[self.path])
        known = self.path in ("/health", "/v1/models") and self.server.models
        self.whole(200 if known else 404, {"data": [{"id": name} for name in self.server.models]})

    def do_POST(self):
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with self.server.lock:
            self.server.requests.append(self)
            self.number = len(self.server.requests)
        self.server.respond(self)

    def whole(self, status, value):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())

    def tokens(self, count):
        self.send_response(200)
        self.end_headers()
        for _ in range(count):
            self.event({"choices": [{"delta": {"content": "REPLY"}} if "messages" in self.body else {"text": "REPLY"}]})

    def event(self, value):
        self.wfile.write(f"data: {value if isinstance(value, str) else json.dumps(value)}\n\n".encode())

    def length(self):
        if "messages" in self.body:
            words = sum(len(prompt_of({"messages": [message]})) for message in self.body["messages"])
            return TEMPLATE_TOKENS + TOKENS_A_WORD * words
        prompt = prompt_of(self.body)
        return len(prompt) * (TOKENS_A_WORD if isinstance(prompt[0], str) else 1)

    def answer(self, count=None, **usage):
        count = self.body["max_tokens"] if count is None else count
        self.tokens(count)
        self.event({"choices": [], "usage": {"prompt_tokens": self.length(), "completion_tokens": count, **usage}})
        self.event("[DONE]")


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, respond=Request.answer, port=0):
        super().__init__(("127.0.0.1", port), Request)
        self.respond, self.requests, self.models, self.lock = respond, [], ["first", "second"], threading.Lock()
        self.metrics = None  # or a function that gives the text of /metrics
        self.pages = {}  # further JSON answers, by path
        self.url = f"http://127.0.0.1:{self.server_port}"

    def handle_error(self, request, address):
        if not isinstance(sys.exc_info()[1], OSError):  # a client may hang up
            super().handle_error(request, address)

    def stop(self):
        self.shutdown()
        self.server_close()


if __name__ == "__main__":
    Server(port=int(sys.argv[1])).serve_forever()
