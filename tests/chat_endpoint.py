"""An OpenAI-compatible endpoint on loopback. Until given another `reply`, it joins texts with the same first letter."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple

DRIP = object()  # As a reply: a space now and then, until the client hangs up.
TOKENS = 100  # What each completion says that it cost.


class Request(NamedTuple):
    path: str
    headers: dict[str, str]
    body: dict[str, Any]

    @property
    def question(self):
        return json.loads(self.body["messages"][-1]["content"])


def completion(content, tokens=TOKENS):
    content = json.dumps(content) if isinstance(content, dict) else content
    return 200, {"choices": [{"message": {"role": "assistant", "content": content}}], "usage": {"total_tokens": tokens}}


def answers_in(question):
    """The numbers of a `chat` method's answers, by text."""
    return {text: int(number) for part in [*question["draft"], question["alone"]] for number, text in part.items()}


def by_first_letter(question):
    if "first" in question:
        return completion("Yes." if question["first"][0] == question["second"][0] else "no")
    if "draft" in question:
        letters = {}
        for text, number in answers_in(question).items():
            letters.setdefault(text[0].upper(), []).append(number)
        groups = [{"title": f"With {letter}", "answers": numbers} for letter, numbers in letters.items()]
        return completion({"groups": groups})
    return completion({kind: {at: f"{kind.title()} {at}" for at in question[kind]} for kind in ("groups", "themes")})


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        self.server.requests.append(request)
        reply = self.server.refuse(body) or self.server.reply(request.question)
        if reply is DRIP:
            self._drip()
        elif reply:
            status, content, *headers = reply
            with suppress(OSError):
                self.send_response(status)
                for header in headers:
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(content if isinstance(content, bytes) else json.dumps(content).encode())

    def _drip(self):
        try:
            self.send_response(200)
            self.end_headers()
            while not self.server.over.wait(0.02):
                self.wfile.write(b" ")
        except OSError:
            self.server.hung_up.set()

    def log_message(self, *arguments):
        pass


class Endpoint(ThreadingHTTPServer):
    """`reply` gets the question, and gives a status, a body and any headers; None hangs up. `refuse` gets the body."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.over = threading.Event()
        self.reset()

    def reset(self):
        self.requests, self.hung_up = [], threading.Event()
        self.reply, self.refuse = by_first_letter, lambda body: None

    @property
    def sent(self):
        return json.dumps(self.requests, ensure_ascii=False)


@contextmanager
def chat_endpoint(monkeypatch=None):
    """With `monkeypatch`, it is this process's chat model."""
    with Endpoint() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        if monkeypatch:
            monkeypatch.setenv("IDEASTACK_JUDGE_URL", server.url)
            monkeypatch.setenv("IDEASTACK_JUDGE_MODEL", "chat")
            for name in "JUDGE_KEY", "CHAT_TOKENS", "CHAT_SECONDS":
                monkeypatch.delenv(f"IDEASTACK_{name}", raising=False)
        try:
            yield server
        finally:
            server.over.set()
            server.shutdown()
